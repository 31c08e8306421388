// Crowds that get in each other's way, and every steering behaviour.
import { block, idsOf } from '../crowd.js';
import { move } from '../engine.js';
import { range, rowsWhere } from '../oracle.js';

export const ROUNDS = 3;

/** A wall with a door two wide, and beyond it a passage one wide. */
const rows = rowsWhere(96, 64, (x, y) => {
  const isWall = x === 30 && (y < 20 || y > 21);
  return isWall || (x > 60 && x < 72 && y > 40 && y !== 50) ? '#' : '.';
});

export const SCENES = { 'a grid': { rows }, 'a navmesh': { rows, as: 'mesh', radii: [0.4, 0.8] } };

const sized = (index) => (index % 9 === 0 ? { radius: 0.8, turnRate: 3 } : {});
const WEST = block(0, 70, 7, [14, 12], 1.7, sized);
const EAST = block(100, 30, 5, [34, 17], 1.2, { team: 1 });
const LINE = block(200, 14, 1, [50, 4], 0.85, { team: 1 });
const WALKERS = block(300, 4, 1, [45, 8]);
const PASSERS = [
  { id: 400, at: [58, 50.5] },
  { id: 401, at: [75, 50.5] },
  { id: 402, at: [8, 40] },
];
const FLOCK = block(500, 36, 6, [70, 10], 1.5);
const PILE = block(600, 60, 1, [12, 52], 0, (index) => ({ team: 2 + (index % 2) }));
const SQUARE = [
  [66, 6],
  [88, 6],
  [88, 30],
  [66, 30],
];

const BEHAVIOURS = [
  [{ type: 'seek', to: [40, 40] }, { type: 'avoidObstacles' }],
  [
    { type: 'flee', target: 402, within: 90 },
    { type: 'avoidWalls', probe: 'whiskers' },
  ],
  [
    { type: 'arrive', to: [80, 35] },
    { type: 'avoidWalls', probe: 'parallel' },
  ],
  [
    { type: 'pursue', target: 401 },
    { type: 'evade', target: 500 },
    { type: 'avoidWalls', probe: 'shape' },
  ],
  [
    { type: 'path', points: SQUARE, loop: true, lookAhead: 2 },
    { type: 'path', points: SQUARE, weight: 0.2 },
  ],
  [{ type: 'separation' }, { type: 'cohesion' }, { type: 'alignment' }, { type: 'wander' }],
];

export async function command(world, round) {
  const isBack = round % 2 === 1;
  if (round === 0) await world.spawn(...WEST, ...EAST, ...LINE, ...WALKERS, ...PASSERS, ...FLOCK, ...PILE);
  await world.order(
    move(idsOf(WEST), isBack ? [10, 30] : [44, 30], { routing: round === 2 ? 'path' : 'auto', timeout: 25 }),
    move(idsOf(EAST), isBack ? [40, 24] : [16, 24], { formation: round === 2 ? 'box' : undefined }),
    { type: 'hold', agents: idsOf(LINE) },
    ...WALKERS.map(({ id, at }) => move([id], [isBack ? 45 : 55, at[1]])),
    move([400], [isBack ? 58 : 78, 50.5]),
    move([401], [isBack ? 78 : 55, 50.5]),
    round === 1 ? { type: 'chase', agents: idsOf(PILE), target: 402 } : { type: 'guard', agents: idsOf(PILE) },
    ...BEHAVIOURS.map((behaviours, index) => ({
      type: 'steer',
      agents: range(6).map((each) => 500 + 6 * ((index + round) % 6) + each),
      behaviours: behaviours.filter(({ target }) => target !== 500 || round === 0),
    })),
  );
  const { at } = await world.agent(402);
  await world.call('avatars.input', {
    inputs: [{ agent: 402, number: round + 1, at: [at[0] + 0.1 + 9 * round, at[1]] }],
  });
  if (round === 2)
    await world.add({
      id: 1,
      box: [
        [30, 20],
        [31, 22],
      ],
    });
}
