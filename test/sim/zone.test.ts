// A baked zone with bridges, storeys and a scattered population, as an MMO has.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { makeRealm } from '../../maps/realm.js';
import { move, startEngine, worldOn } from '../support/engine.js';
import { openRows, range } from '../support/oracle.js';
import { temporaryFolder } from '../support/process.js';

const realm = makeRealm(256, 1);
const NPCS = 4200;

async function populatedZone(workers) {
  const maps = temporaryFolder();
  writeFileSync(join(maps, 'realm.obj'), realm.obj);
  const source = { file: 'realm.obj', radii: [0.5], bake: { cellSize: 0.5 } };
  const world = await (await startEngine({ workers, maps })).world(source, { lod: { near: 60, far: 120 } });
  const queries = range(NPCS).map(() => ({ around: realm.entrance }));
  const { points } = await world.call('points.random', { queries, radius: 0.4 });
  await world.call('minds.define', { files: ['guard.yaml'] });
  await world.spawn(...points.map((at, id) => ({ id, at, team: id % 100 ? 0 : 1, mind: 'guard' })));
  await world.batch('observers.set', { observers: [{ id: 1, at: realm.entrance }] });
  return { world, points };
}

async function playOn(world, round) {
  await world.add({ id: round, box: realm.doorways[round] });
  await world.step(30);
  return world.hash();
}

it('joins its storeys, keeps everyone on the ground at every tier, and is the same at any worker count', async () => {
  const [{ world, points }, other] = [await populatedZone(0), await populatedZone(2)];
  for (const height of [0, -5, -10, -15]) expect(points.some((point) => point[1] === height)).toBe(true);
  for (const round of range(4)) {
    expect(await playOn(other.world, round)).toEqual(await playOn(world, round));
    const places = (await world.agents()).map(({ at }) => at);
    const nearest = (await world.call('points.nearest', { points: places, radius: 0.4 })).points;
    const gaps = places.map((at, index) => Math.hypot(...at.map((value, axis) => value - nearest[index][axis])));
    expect(Math.max(...gaps)).toBeLessThan(1e-3);
  }
  expect(Math.min(...Object.values((await world.stats()).tiers))).toBeGreaterThan(100);
}, 120_000);

it('names the right items of a scattered batch that is seated by place', async () => {
  const world = await worldOn({ rows: openRows(400, 400) });
  await world.spawn({ id: 9, at: [1, 1] });
  const agents = range(5000).map((id) => ({ id, at: [1 + ((id * 151) % 398), 1 + ((id * 97) % 397)] }));
  agents[4000].at = [-50, -50];
  agents[7].profile = 'none';
  const { errors } = await world.call('agents.spawn', { agents });
  expect(errors.map(({ index, error }) => `${index} ${error.split(':')[0]}`)).toEqual([
    '7 unknownProfile',
    '9 duplicateId',
    '4000 offMap',
  ]);
  expect((await world.agent(4999)).at).toEqual(agents[4999].at);
});

it('notices an enemy among more teams than the spatialHash has bits for, and one who changes sides', async () => {
  const world = await worldOn({ rows: openRows(1300, 8) });
  await world.spawn(
    ...range(80).map((id) => ({ id, at: [5 + 30 * (id >> 1) + (id % 2), 4], team: id >> 1, sight: 8 })),
  );
  expect(await world.step(10)).toEqual([]);
  await world.set({ id: 1, team: 7 }, { id: 79, team: 38 });
  const noticed = (await world.step(10)).map(({ agent, target }) => [agent, target]);
  expect(noticed.sort()).toEqual([
    [0, 1],
    [1, 0],
    [78, 79],
    [79, 78],
  ]);
});

it('goes round a lone body on hold that shuts one of two doorways', async () => {
  const rows = openRows(21, 21);
  rows[10] = '@@@@.@@@@@@@@@@@.@@@@';
  const world = await worldOn({ rows });
  await world.spawn({ id: 1, at: [4.5, 3] }, { id: 2, at: [4.5, 10.5], team: 1 });
  await world.order({ type: 'hold', agents: [2] }, move([1], [4.5, 18]));
  expect(await world.step(600)).toMatchObject([{ agent: 1, outcome: 'arrived' }]);
});
