// Moves along a waypoint graph that is blocked and built on.
import { seededRandom } from '../../../src/core/random.js';
import { move } from '../engine.js';
import { brokenGround, range } from '../oracle.js';

export const ROUNDS = 4;
const ARMY = 40;
export const rows = brokenGround(seededRandom(2), 56, 56, '#3', 0.01);

export const SCENES = { 'a grid': { rows }, hexagons: { rows, hex: {} } };

export async function command(world, round) {
  const random = seededRandom(round);
  const { points } = await world.call('points.random', {
    seed: round,
    radius: 0.4,
    queries: range(ARMY).map(() => ({})),
  });
  const place = () => points[Math.floor(random() * ARMY)];
  if (round === 0) await world.spawn(...range(ARMY).map((id) => ({ id, at: points[id < 20 ? 0 : id], speed: 6 })));
  if (round % 3 === 0) await world.call('graphs.define', { graph: 'corners', generate: true, radius: 0.4 });
  await world.batch('observers.set', { observers: [{ id: 1, at: place() }] });
  const along = { graph: 'corners', shortcuts: round % 2 === 1, queue: round === 2 };
  await world.order(move(range(20), place(), along), ...range(20).map((index) => move([20 + index], place(), along)));
  await world.step();
  const edges = range(50).map(() => Math.floor(random() * 200));
  await world.call('graphs.block', { graph: 'corners', edges, blocked: round !== 2 });
  await world.add({ id: round, circle: { at: place(), radius: 2 } });
}
