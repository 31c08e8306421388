// The same calls give the same world with waypoint graphs and hexagons: at any worker count, and across a snapshot.
import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { move, startEngine } from '../support/engine.js';
import { brokenGround, openRows, range } from '../support/oracle.js';
import { CORNERS, ring } from '../support/roads.js';
import { storedEngine } from '../support/stored.js';

const ROUNDS = 4;
const ARMY = 40;
const rows = brokenGround(seededRandom(2), 56, 56, '#3', 0.01);

async function command(world, round) {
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

describe.each([
  ['a grid', { rows }],
  ['hexagons', { rows, hex: {} }],
])('orders along a graph on %s', (_, source) => {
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
