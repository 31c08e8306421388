// The same calls give the same world with waypoint graphs and hexagons: at any worker count, and across a snapshot.

import { describe, expect, it } from 'vitest';
import { move, startEngine } from '../../support/engine.js';
import { command, ROUNDS, rows, SCENES } from '../../support/games/graph-game.js';
import { openRows, range } from '../../support/oracle.js';
import { CORNERS, ring } from '../../support/roads.js';
import { storedEngine } from '../../support/stored.js';

async function finishRound(world) {
  const queries = range(30).map((index) => ({ from: [3 + index, 4], to: [45 - index, 40] }));
  const asked = [{ graph: 'corners', radius: 0.4 }, { smooth: 'none' }, { heuristic: 'euclidean', maxExpanded: 40 }];
  const paths = await Promise.all(asked.map((options) => world.paths(queries, options)));
  return { paths, events: await world.step(50), hash: await world.hash() };
}

async function play(world, first, between = async () => {}) {
  const rounds = [];
  for (let round = first; round < ROUNDS; round++) {
    await command(world, round);
    await between();
    rounds.push(await finishRound(world));
  }
  return rounds;
}

describe.each(Object.entries(SCENES))('orders along a graph on %s', (_, source) => {
  const start = async (workers) => (await startEngine({ workers })).world(source, { lod: { near: 10, far: 20 } });

  it('are the same on workers, and from a snapshot', async () => {
    const [saved, snapshots] = [await start(0), []];
    const expected = await play(saved, 0, async () => {
      snapshots.push({ data: (await saved.call('world.snapshot')).data, hash: await saved.hash() });
    });
    expect(expected.flatMap(({ events }) => events.map(({ outcome }) => outcome))).toContain('arrived');
    expect(await play(await start(2), 0)).toEqual(expected);
    const engine = await startEngine();
    await engine.call('map.load', { name: saved.name, ...source });
    const world = engine.attach('restored');
    await world.call('world.restore', { data: snapshots[1].data });
    expect(await world.hash()).toBe(snapshots[1].hash);
    expect([await finishRound(world), ...(await play(world, 2))]).toEqual(expected.slice(1));
  });
});

it('hashes a graph and its blocks, and carries them over to a map with other cells', async () => {
  const world = await (await startEngine()).world({ rows: openRows(50, 30) });
  const other = await (await startEngine()).world({ rows: openRows(50, 30) });
  await world.call('graphs.define', ring({ width: 3, blocked: true }));
  await other.call('graphs.define', ring({ width: 3 }));
  expect(await other.hash()).not.toBe(await world.hash());
  await world.spawn({ id: 1, at: CORNERS[0], speed: 9 });
  await world.order(move([1], CORNERS[1], { graph: 'roads' }));
  const engine = await startEngine();
  await engine.call('map.load', { name: world.name, rows: openRows(30, 20), cellSize: 2, origin: [-4, -2] });
  const carried = engine.attach('carried');
  await carried.call('world.restore', { data: (await world.call('world.snapshot')).data, remap: true });
  const [before, after] = await Promise.all(
    [world, carried].map((each) => each.call('graphs.get', { graph: 'roads' })),
  );
  expect([after.nodes, after.edges]).toEqual([before.nodes, before.edges]);
  let furthest = 0;
  await carried.finish(1, 400, ([{ at }]) => {
    furthest = Math.max(furthest, at[1]);
  });
  expect(furthest).toBeGreaterThan(24);
});

it('generates a graph again when a journal is replayed', async () => {
  const server = await storedEngine();
  const inGraph = { world: 'zone', graph: 'corners' };
  await server.call('map.load', { name: 'yard', rows });
  await server.call('world.create', { world: 'zone', map: 'yard' });
  await Promise.all([
    server.call('graphs.define', { ...inGraph, generate: true, radius: 0.9 }),
    server.call('graphs.block', { ...inGraph, edges: [3] }),
  ]);
  const again = await server.afterCrash();
  expect((await again.call('graphs.get', inGraph)).edges[3].blocked).toBe(true);
  expect(await again.hash('zone')).toBe(await server.hash('zone'));
});
