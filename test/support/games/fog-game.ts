// Teams with cells of fog, among doors, buildings and alliances that change.
import { generateRows } from '../../../maps/generators.js';
import { generateHills } from '../../../maps/hills.js';
import { seededRandom } from '../../../src/core/random.js';
import { move } from '../engine.js';
import { range } from '../oracle.js';

export const ROUNDS = 4;
const ARMY = 90;
/** Four bands, so that the smallest chunks are more than one. */
const SIDE = 200;
export const OPTIONS = { lod: { near: 20, far: 40 } };
export const SCENES = {
  'a battlefield': { rows: generateRows('battlefield', SIDE, 3) },
  hills: { data: generateHills(SIDE, 12, 1), fileName: 'hills.png', heights: { range: 9, maxSlope: 60 } },
};

export async function command(world, round) {
  const random = seededRandom(round);
  const { points } = await world.call('points.random', {
    seed: round,
    radius: 0.4,
    queries: range(ARMY).map(() => ({})),
  });
  const place = () => points[Math.floor(random() * ARMY)];
  const builds = [{}, { sight: 25, height: 4 }, { fieldOfView: 2 }, { class: 'air', sight: 6 }];
  if (round === 0)
    await world.spawn(...range(ARMY).map((id) => ({ id, at: points[id], team: id % 3, speed: 6, ...builds[id % 4] })));
  await world.call('fog.set', { teams: round === 2 ? [0, 1] : [0, 1, 2], rate: round === 1 ? 20 : 4 });
  const allies = round % 2 === 1;
  await world.batch('teams.set', { teams: [0, 1].map((team) => ({ team, friendly: allies ? [1 - team] : [] })) });
  await world.batch('observers.set', { observers: [{ id: 1, agent: round, team: 1 }] });
  await world.order(...range(ARMY).map((id) => move([id], place())));
  const ids = range(20).map((index) => 20 * round + index);
  await world.add(...ids.map((id) => ({ id, circle: { at: place(), radius: 2 }, open: id % 2 ? [0] : false })));
  if (round > 0) await world.clear(...ids.slice(10).map((id) => id - 20));
}
