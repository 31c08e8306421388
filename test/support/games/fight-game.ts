// Two mixed armies fight among buildings, and those who are hit fall.
import { generateRows } from '../../../maps/generators.js';
import { range } from '../oracle.js';

export const ROUNDS = 5;
const COUNT = 100;
const ROWS = generateRows('battlefield', 48, 5);
export const SCENES = { 'a grid': { rows: ROWS }, 'a navmesh': { rows: ROWS, as: 'mesh' } };

const TYPES = [
  { range: 5 },
  { range: 5, preferredKinds: [1] },
  { range: 0.2, speed: 5, targets: 'ground', visibleWithin: 6 },
  { range: 4, targetKinds: [0, 2], targetPriority: 1 },
  { range: 8, minRange: 3, radius: 0.8, turnRate: 3, kind: 1 },
];

export async function command(world, round, earlier) {
  const { points } = await world.call('points.random', {
    seed: round,
    radius: 0.8,
    queries: range(COUNT).map((id) => ({ around: id % 2 ? [32, 24] : [16, 24], within: 7 })),
  });
  const places = points.filter(Boolean);
  const fallen = earlier.filter(({ type, isObstacle }) => type === 'inRange' && !isObstacle).slice(0, 6);
  await world.call('agents.remove', { ids: fallen.map(({ target }) => target) });
  // The fallen come back, and the rest are refused.
  await world.call('agents.spawn', {
    agents: range(COUNT).map((id) => ({ id, at: points[id] ?? places[0], team: id % 2, ...TYPES[id % 5] })),
  });
  await world.add({
    id: round,
    circle: { at: points[2 * round + 1] ?? places[0], radius: 1.2 },
    team: round % 2,
    kind: 2,
  });
  if (round === 3) await world.clear(2);
  const side = (team, from, to) => range(COUNT).filter((id) => id % 2 === team && id >= from && id < to);
  const orders = [0, 1].flatMap((team) => [
    { type: 'attackMove', agents: side(team, 0, 60), to: team ? [8, 24] : [40, 24], leash: 6 },
    { type: 'hold', agents: side(team, 60, 70) },
    { type: 'hold', agents: side(team, 70, 80), range: 3, queue: true },
    { type: 'guard', agents: side(team, 80, 90) },
    { type: 'chase', agents: side(team, 90, 100), ...(team ? { obstacle: round } : { target: 1, minRange: 1 }) },
  ]);
  if (round % 2 === 0) await world.order(...orders);
}
