import { describe, expect, it, vi } from 'vitest';
import { LIMITS } from '../../../src/core/limits.js';
import { commands } from '../../../src/sim/world/index.js';
import { move, startEngine, worldOn } from '../../support/engine.js';
import { block, heightOfHills, house, levelOf, piece, SCENE, slab } from '../../support/games/building-game.js';
import { range } from '../../support/oracle.js';
import { apart, box, named, placeOf } from '../../support/scenes.js';
import { storedEngine } from '../../support/stored.js';

const PLAIN = levelOf(slab(0, 0, 40, 30));
/** Two banks at a height of 5, which meet only beyond z = 56. */
const GORGE = levelOf([...slab(0, 0, 20, 60, 5), ...slab(30, 0, 50, 60, 5), ...slab(20, 56, 30, 60, 5)]);
const BRIDGE = piece(1, block(19, 4.7, 8, 31, 5, 12));
const [WEST, EAST] = [
  [5, 5, 10],
  [45, 5, 10],
];

async function edit(world, method, params) {
  const { dueTick } = await world.batch(method, params);
  return world.step(dueTick - (await world.stats()).tick);
}
const build = (world, ...pieces) => edit(world, 'geometry.add', { pieces });
const raze = (world, ...ids) => edit(world, 'geometry.remove', { ids });
const lengthIn = async (world, options = {}) => (await world.path(WEST, EAST, options)).length;
const rayIn = async (world, from, to) => (await world.call('rays.trace', { queries: [{ from, to }] })).rays[0].status;

describe('a bridge', () => {
  it('is ground and blocks sight from its due tick, for one world, until it is taken away', async () => {
    const engine = await startEngine();
    const world = await engine.world(GORGE);
    await engine.call('world.create', { world: 'twin', map: world.name });
    const survey = async (each) => [await each.path(WEST, EAST), await rayIn(each, [25, 9, 10], [25, 0, 10])];
    const [before, { mapVersion }] = [await survey(world), await world.stats()];
    expect(await world.batch('geometry.add', { pieces: [BRIDGE] })).toEqual({ dueTick: 20, errors: [] });
    await world.step(19);
    expect(await survey(world)).toEqual(before);
    await world.step();
    expect(await survey(world)).toMatchObject([{ length: expect.closeTo(40, 3) }, 'hit']);
    expect((await world.stats()).mapVersion).toBeGreaterThan(mapVersion);
    expect(await survey(engine.attach('twin'))).toEqual(before);
    await raze(world, 1);
    expect(await survey(world)).toEqual(before);
  });

  it.each(['near', 'far'])('is taken by a %s agent under way, which goes round once it is gone', async (unobserved) => {
    const world = await worldOn(GORGE, { lod: { unobserved } });
    await world.spawn({ id: 0, at: WEST, speed: 4 });
    await world.order(move([0], EAST));
    await build(world, BRIDGE);
    expect(named(await world.finish(1, 260))).toEqual(['arrived']);
    await world.order(move([0], WEST));
    await raze(world, 1);
    const watch = ([{ at }]) => expect(at[0] > 20 && at[0] < 30 && at[2] < 56).toBe(false);
    expect(named(await world.finish(1, 700, watch))).toEqual(['arrived']);
  });

  it('is written ahead of its due tick, which then has nothing to wait for', async () => {
    const engine = await startEngine();
    const world = await engine.world(GORGE);
    const hosted = engine.context.worlds.get(world.name);
    const before = await lengthIn(world);
    await world.batch('geometry.add', { pieces: [BRIDGE] });
    await hosted.world.geometryQueue.finishBy(20);
    await world.step(19);
    await vi.waitFor(() => expect(commands.stageDueGeometry(hosted.world)).toBeUndefined());
    expect(await lengthIn(world)).toBe(before);
  });

  it('leads out of a dead end', async () => {
    const maze = [slab(0, 0, 40, 4), slab(0, 4, 4, 40), slab(4, 36, 40, 40), slab(36, 14, 40, 36)].flat();
    const world = await worldOn(levelOf(maze));
    await build(world, piece(1, slab(36, 4, 40, 14)));
    expect((await world.path([30, 0, 2], [30, 0, 38])).length).toBeLessThan(50);
  });

  it('serves the classes and sizes that are first used later, each as far as it can', async () => {
    const world = await worldOn({ ...GORGE, classes: { cart: { costs: { swamp: 255 } } } });
    await build(
      world,
      piece(1, slab(19, 9, 31, 10.9, 5)),
      piece(2, slab(19, 20, 31, 25, 5), { type: 'swamp', cost: 2 }),
    );
    expect(await lengthIn(world, { class: 'cart' })).toBeLessThan(41);
    expect(await world.path(WEST, EAST, { radius: 0.9 })).toMatchObject({ length: expect.closeTo(48, -1) });
    expect(await lengthIn(world, { radius: 0.9, class: 'cart' })).toBeGreaterThan(95);
  });

  it('takes doors that stood before it or come after, and the end of a link', async () => {
    const world = await worldOn(GORGE);
    await world.add({ id: 1, box: box(24, 4, 6, 26, 7, 14), open: [1] });
    await build(world, BRIDGE);
    expect([await lengthIn(world), await lengthIn(world, { team: 1 })].map((each) => each < 41)).toEqual([false, true]);
    await world.batch('links.add', { links: [{ id: 1, from: [22, 5, 10], to: [28, 5, 10] }] });
    expect(await lengthIn(world)).toBeCloseTo(40, 1);
    await raze(world, 1);
    expect(await lengthIn(world, { team: 1 })).toBeGreaterThan(95);
  });

  it('is in the waypoint graph that its own world generates, and in no other', async () => {
    const engine = await startEngine();
    const [world, twin] = [await engine.world(GORGE), engine.attach('twin')];
    await twin.call('world.create', { map: world.name });
    await build(world, BRIDGE);
    for (const each of [world, twin]) await each.call('graphs.define', { graph: 'ways', generate: true });
    const lengths = [await lengthIn(world, { graph: 'ways' }), await lengthIn(twin, { graph: 'ways' })];
    expect(lengths.map((length) => length < 45)).toEqual([true, false]);
  });

  it('is built on a stored map, and is there after a restart, pending or not', async () => {
    const first = await storedEngine();
    const call = (engine, method, params = {}) => engine.call(method, { world: 'gorge', ...params });
    await first.call('map.load', { name: 'gorge', ...GORGE });
    await call(first, 'world.create', { map: 'gorge' });
    await call(first, 'geometry.add', { pieces: [BRIDGE] });
    await call(first, 'world.step', { ticks: 20 });
    await call(first, 'geometry.remove', { ids: [1] });
    const hash = await first.hash('gorge');
    const lengthOn = async (engine) =>
      (await call(engine, 'paths.find', { queries: [{ from: WEST, to: EAST }] })).paths[0].length;
    for (const again of [await first.afterCrash(), await first.afterStop()]) {
      expect([await again.hash('gorge'), await lengthOn(again)]).toEqual([hash, expect.closeTo(40, 3)]);
      await call(again, 'world.step', { ticks: 20 });
      expect(await lengthOn(again)).toBeGreaterThan(95);
    }
  });

  it('goes with its world to a changed map, and a map with no level is refused', async () => {
    const engine = await startEngine();
    const world = await engine.world(GORGE);
    await build(world, BRIDGE);
    await world.spawn({ id: 0, at: [25, 5, 10] });
    const { data } = await world.call('world.snapshot');
    const wider = levelOf([...slab(-90, -70, 20, 20, 5), ...slab(30, 0, 50, 20, 5)]);
    const restoreOn = async (source) => {
      const other = await startEngine();
      await other.call('map.load', { name: world.name, ...source });
      const moved = other.attach('moved');
      return { moved, ...(await moved.call('world.restore', { data, remap: true })) };
    };
    const { moved, displaced } = await restoreOn(wider);
    expect([displaced, await lengthIn(moved)]).toEqual([[], expect.closeTo(40, 3)]);
    const refused = restoreOn({ ...wider, bake: false, radii: undefined });
    await expect(refused).rejects.toThrow('badSnapshot: the world has pieces of geometry');
  });
});

it('a house on hills is entered by its door, climbed to its upper floor, and hides who is in it', async () => {
  const world = await worldOn(SCENE);
  const floor = heightOfHills(19, 17) + 0.2;
  const [outside, upstairs] = [
    [22, heightOfHills(22, 40), 40],
    [19, floor + 3, 19],
  ];
  await build(world, piece(1, house(17, 17)));
  await world.spawn({ id: 0, at: outside, speed: 6 });
  await world.order(move([0], upstairs));
  const trail = [];
  expect(named(await world.finish(1, 400, ([{ at }]) => trail.push(at)))).toEqual(['arrived']);
  expect(apart(trail.at(-1), upstairs)).toBeLessThan(0.3);
  expect(trail.some((at) => apart(at, [19, floor, 17]) < 0.8)).toBe(true);
  expect(await rayIn(world, [22, floor + 4, 40], [19, floor + 4, 19])).toBe('hit');
  expect((await world.path(outside, upstairs, { radius: 0.9 })).status).not.toBe('complete');
});

it('a pier beyond the map can be walked, drawn at random and seen in its shape', async () => {
  const world = await worldOn(PLAIN, { lod: { unobserved: 'far' } });
  await build(world, piece(1, slab(-40, 10, 0, 16, 4, 0)));
  await world.spawn({ id: 0, at: [30, 0, 13], speed: 10 });
  await world.order(move([0], [-38, 3.8, 13]));
  const watch = ([{ at }]) => expect(at[1]).toBeCloseTo(Math.max(0, -at[0] / 10), 0);
  expect(named(await world.finish(1, 200, watch))).toEqual(['arrived']);
  const { points } = await world.call('points.random', { seed: 1, queries: range(2000).map(() => ({})) });
  expect(points.filter(([x]) => x < 0).length / 2000).toBeCloseTo(0.145, 1);
  const { corners, bounds } = await world.call('map.shape');
  expect(Math.min(...new Float64Array(Uint8Array.from(corners).buffer))).toBeLessThan(-39);
  expect(bounds[0][0]).toBeLessThan(-39);
});

it.each([
  ['a kerb', 0.4],
  ['a crate', 1.5],
  ['a tower', 12],
])('those who stand where %s appears end on top of it or beside it', async (_, height) => {
  const world = await worldOn(PLAIN);
  await world.spawn(...range(25).map((id) => ({ id, at: [9 + 2.5 * (id % 5), 0, 9 + 2.5 * Math.floor(id / 5)] })));
  await world.spawn({ id: 25, at: [22, 0, 22] });
  await build(world, piece(1, block(9, -1, 9, 19, height, 19)));
  for (const { at } of await world.agents()) {
    const isBeside = Math.max(Math.abs(at[0] - 14), Math.abs(at[2] - 14)) >= 5;
    expect(isBeside || at[1] > height / 2).toBe(true);
  }
  expect(await placeOf(world, 25)).toEqual([22, 0, 22]);
});

it('one falls through the gap in a bridge that replaces its own, and is not caught inside a tower on the way', async () => {
  const world = await worldOn(levelOf([...slab(0, 0, 10, 20, 60), ...slab(0, 0, 40, 20)], { radii: [0.4] }));
  await build(world, piece(1, slab(10, 8, 30, 12, 60)));
  await world.spawn({ id: 0, at: [20, 60, 10] });
  await world.batch('geometry.remove', { ids: [1] });
  await world.batch('geometry.add', {
    pieces: [piece(1, [...block(10, 59, 8, 15, 61, 12), ...block(25, 59, 8, 30, 61, 12)])],
  });
  expect(named(await world.step(20))).toEqual(['fell']);
  expect(named(await build(world, piece(2, block(17, 0, 6, 24, 58, 14))))).toEqual(['displaced']);
  const [x, y] = await placeOf(world, 0);
  expect(y > 57 || x < 17).toBe(true);
});

it('memory does not grow while pieces come and go', async () => {
  const engine = await startEngine();
  const world = await engine.world({ ...PLAIN, radii: [0.4] });
  await world.add({ id: 1, box: box(8, 0, 8, 9, 1, 9) });
  await build(world, piece(0, block(1, 0, 1, 4, 1, 4)));
  const { map, world: view } = engine.context.worlds.get(world.name);
  const bytes = [];
  for (const id of range(12)) {
    await build(world, piece(id + 1, block(5, 0, 5, 9, 1, 9)));
    await world.path([1, 0, 20], [20, 0, 1]);
    await raze(world, id + 1);
    bytes.push(map.nav.bytes + view.dynamicMap.geometry.store.bytes);
  }
  expect(bytes.at(-1)).toBe(bytes[3]);
});

it('edits take effect in the order of their calls, and a large one takes longer', async () => {
  const world = await worldOn({ ...PLAIN, radii: [0.4] });
  const dueOf = async (method, params) => (await world.batch(method, params)).dueTick;
  expect(await dueOf('geometry.add', { pieces: [piece(1, slab(0, 0, 100, 100, 9))] })).toBe(40);
  await world.step();
  expect(await dueOf('geometry.remove', { ids: [1] })).toBe(41);
  expect(await dueOf('geometry.add', { pieces: [piece(1, slab(0, 0, 5, 5, 4))] })).toBe(41);
  await world.step(39);
  expect(await rayIn(world, [2, 20, 2], [2, 8, 2])).toBe('hit');
  await world.step();
  expect([await rayIn(world, [2, 20, 2], [2, 8, 2]), await rayIn(world, [2, 8, 2], [2, 2, 2])]).toEqual([
    'clear',
    'hit',
  ]);
});

it('bad pieces are refused with their cause, and change nothing', async () => {
  const world = await worldOn(PLAIN);
  const [hash, good] = [await world.hash(), piece(1, slab(0, 0, 5, 5, 1))];
  const add = (...pieces) => world.call('geometry.add', { pieces });
  await expect(add(good, { ...good, triangles: [[0, 1, 4]] })).rejects.toThrow(
    'pieces[1].triangles[0]: the piece has only 4',
  );
  await expect(add({ ...good, vertices: [[0, 0], ...good.vertices] })).rejects.toThrow(
    'pieces[0].vertices[0]: a point',
  );
  await expect(add({ ...good, triangles: [] })).rejects.toThrow('badParams');
  const faults = [
    [{ ...good, type: 'lava' }, 'no terrain type "lava"'],
    [piece(1, slab(0, 0, 1e6, 1e6)), 'tiles from the level'],
    [piece(1, slab(0, 0, 900, 900)), `pieceTiles of ${LIMITS.pieceTiles}`],
    [
      piece(
        1,
        range(40).flatMap((y) => slab(0, 0, 100, 100, y)),
      ),
      'pieceCover',
    ],
    [piece(1, slab(0, 0, 5, 5, 3000)), "cells' heights"],
  ];
  for (const [bad, cause] of faults) expect((await add(bad)).errors[0].error).toContain(cause);
  expect((await world.call('geometry.remove', { ids: [1] })).errors[0].error).toMatch(/^unknownPiece/);
  expect(await world.hash()).toBe(hash);
  expect((await add(good, good)).errors).toEqual([{ index: 1, error: 'duplicateId: there is a piece 1 already' }]);
  await expect((await worldOn(['..'])).call('geometry.add', { pieces: [good] })).rejects.toThrow(
    /badState.*cells\.set/,
  );
});
