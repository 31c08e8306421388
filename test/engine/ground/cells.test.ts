import { describe, expect, it } from 'vitest';
import { generateRows } from '../../../maps/generators.js';
import { LIMITS } from '../../../src/core/limits.js';
import { seededRandom } from '../../../src/core/random.js';
import { move, startEngine, worldOn } from '../../support/engine.js';
import { brokenGround, Oracle, openRows, range, rowsWhere } from '../../support/oracle.js';
import { storedEngine } from '../../support/stored.js';

const box = (x, y, width, height) => [
  [x, y],
  [x + width, y + height],
];
const set = (world, ...patches) => world.batch('cells.set', { patches });
/** A wall down the middle, with a gap at the far end. */
const DIVIDED = rowsWhere(40, 80, (x, y) => (x === 20 && y < 76 ? '#' : '.'));

function randomPatches(random, side, count, costs, longest = 12) {
  const below = (limit) => Math.floor(random() * limit);
  return range(count).map(() => ({
    box: box(below(side - 2), below(side - 2), 1 + below(longest), 1 + below(5)),
    cost: costs[below(costs.length)],
  }));
}

function patched(rows, patches) {
  const letters = rows.map((row) => [...row]);
  for (const {
    box: [[left, top], [right, bottom]],
    cost,
  } of patches)
    for (const row of letters.slice(top, bottom)) row.fill(cost === 255 ? '#' : String(cost), left, right);
  return letters.map((row) => row.join(''));
}

function journeysOn(rows, random, count, size = 1) {
  const stands = new Oracle(rows).stands(size);
  const any = () => stands[Math.floor(random() * stands.length)];
  return range(count).map(() => ({ from: any(), to: any() }));
}

const landmarksOf = (engine, world) =>
  engine.context.worlds.get(world.name).world.dynamicMap.view(0).terrain.layer.landmarks;

describe('paths over set cells', () => {
  it.each([
    ['one cost', (random) => brokenGround(random, 140, 140, '#', 0.02), [1, 1, 255]],
    [
      'many costs',
      (random) => brokenGround(random, 140, 140, '#7', 0.02).map((row) => row.replaceAll('.', '3')),
      [1, 2, 9, 255],
    ],
  ])('are the cheapest on ground of %s, for every size, before and after each rebuild', async (_, makeRows, costs) => {
    const random = seededRandom(3);
    let rows = makeRows(random);
    const world = await worldOn(rows);
    await world.add({ id: 1, box: box(60, 60, 9, 9), open: [1] });
    for (const round of range(6)) {
      const patches = randomPatches(random, 140, 15, costs, 30);
      rows = patched(rows, patches);
      await set(world, ...patches);
      await world.step([0, 1, 25][round % 3]);
      const [size, team] = [1 + (round >> 1), round % 2];
      const seen = team === 1 ? rows : patched(rows, [{ box: box(60, 60, 9, 9), cost: 255 }]);
      const journeys = journeysOn(seen, random, 6, size);
      const best = new Oracle(seen).costsFrom(journeys[0].from, size);
      const queries = journeys
        .filter(({ to }) => best(to) < Infinity)
        .map(({ to }) => ({ from: journeys[0].from, to }));
      const options = { radius: size / 2, team, smooth: 'none' };
      for (const [index, { cost }] of (await world.paths(queries, options)).entries())
        expect(cost).toBeCloseTo(best(queries[index].to), 2);
      for (const [index, { cost }] of (await world.paths(queries, { ...options, algorithm: 'hierarchical' })).entries())
        expect(cost).toBeLessThanOrEqual(1.25 * best(queries[index].to));
    }
  });

  it('expand as many nodes as on a map loaded that way, once rebuilt or asked for enough', async () => {
    const [engine, random, rows] = [await startEngine(), seededRandom(1), generateRows('maze', 160, 1)];
    const patches = randomPatches(random, 160, 100, [1, 255, 1], 4);
    const [ticked, asked] = [await engine.world({ rows }), await engine.world({ rows })];
    const loaded = await engine.world({ rows: patched(rows, patches) });
    const journeys = journeysOn(patched(rows, patches), random, 200);
    const expandedIn = async (world, count) =>
      (await world.paths(journeys.slice(0, count))).map(({ expanded }) => expanded);
    for (const world of [ticked, asked]) await set(world, ...patches);
    expect(await expandedIn(ticked, 5)).not.toEqual(await expandedIn(loaded, 5));
    await ticked.step(21);
    expect(await expandedIn(ticked, 5)).toEqual(await expandedIn(loaded, 5));
    expect(await expandedIn(asked, 200)).toEqual(await expandedIn(loaded, 200));
  });

  it('keep their landmarks while a wood is felled tree by tree', async () => {
    const engine = await startEngine();
    const world = await engine.world({
      rows: rowsWhere(128, 128, (x, y) => (x > 40 && x < 90 && y > 40 && y < 60 ? 'T' : '.')),
    });
    let ticksWith = 0;
    for (const tree of range(40)) {
      await set(world, { box: box(41 + (tree >> 3), 41 + (tree % 8), 1, 1), cost: 1 });
      await world.step(5);
      ticksWith += landmarksOf(engine, world).count > 0 ? 5 : 0;
    }
    expect(ticksWith).toBeGreaterThan(150);
  });

  it('get no landmarks that the next breach would spoil, even after a lull, and get them once the breaches end', async () => {
    const engine = await startEngine();
    const world = await engine.world({ rows: rowsWhere(704, 704, (x) => (x === 300 ? '#' : '.')) });
    const { landmarks } = engine.context.worlds.get(world.name).world;
    for (const breach of range(8)) {
      await set(world, { box: box(300, 80 * breach, 1, 2), cost: 1 });
      await world.step(breach === 5 ? 25 : 4);
      expect(landmarks.pending ?? landmarks.inForce).toBeUndefined();
    }
    await world.step(100);
    expect(landmarksOf(engine, world).count).toBeGreaterThan(0);
  });

  it('go by the type for a class, also one that is first used afterward', async () => {
    const world = await worldOn(openRows(40, 8));
    await set(world, { box: box(0, 2, 40, 3), type: 'water' });
    expect((await world.path([1, 3.5], [39, 3.5], { class: 'water', radius: 1 })).length).toBeCloseTo(38);
    expect((await world.path([1, 1], [1, 7])).status).toBe('partial');
    expect((await world.path([1, 1], [1, 7], { class: 'air' })).status).toBe('complete');
  });
});

describe('agents', () => {
  it.each([
    ['a route', 1],
    ['a field', 48],
  ])('on %s take a breach, and go round a new wall', async (_, count) => {
    const world = await worldOn(DIVIDED);
    await world.spawn(...range(count).map((id) => ({ id, at: [3 + (id % 8), 3 + (id >> 3)] })));
    await world.order(move(range(count), [32, 8]));
    await world.step(20);
    await set(world, { box: box(20, 4, 1, 6), cost: 1 });
    await world.step(20);
    await set(world, { box: box(24, 0, 1, 14), cost: 255 });
    const done = await world.finish(count, 500, (agents) => {
      for (const { at } of agents) expect(at[1]).toBeLessThan(40);
    });
    expect(done.every(({ outcome }) => outcome === 'arrived')).toBe(true);
  });

  it('on a field go on when the cheapest cost changes', async () => {
    const world = await worldOn(rowsWhere(100, 40, () => '4'));
    await world.spawn(...range(40).map((id) => ({ id, at: [3 + (id % 8), 3 + (id >> 3)], speed: 10 })));
    await world.order(move(range(40), [90, 20]));
    await world.step(10);
    await set(world, { box: box(0, 30, 100, 6), cost: 1 });
    await world.step(10);
    const { data } = await world.call('world.snapshot');
    const hash = await world.hash();
    expect((await world.finish(40, 500)).every(({ outcome }) => outcome === 'arrived')).toBe(true);
    await world.call('world.destroy');
    await world.call('world.restore', { data });
    expect(await world.hash()).toBe(hash);
  });

  it('get out of a new wall, and not through an old one', async () => {
    const world = await worldOn(DIVIDED);
    await world.spawn({ id: 0, at: [19.5, 10] });
    await set(world, { box: box(12, 2, 8, 16), cost: 255 });
    await world.step();
    expect((await world.agent(0)).at[0]).toBeLessThan(12);
  });
});

describe('sight', () => {
  const isVisible = async (world, x) => {
    const { visible } = await world.call('fog.get', { team: 0 });
    return ((visible[x >> 3] >> (x & 7)) & 1) === 1;
  };

  it('passes a wall that is dug out and trees that are felled, in that world alone', async () => {
    const engine = await startEngine();
    const [world, twin] = [await engine.world({ rows: ['..#.T....'] }), engine.attach('twin')];
    await twin.call('world.create', { map: world.name });
    const seenIn = async (each) => {
      await each.step();
      const { rays } = await each.call('rays.trace', { queries: [{ from: [0.5, 0.5], to: [8.5, 0.5] }] });
      return [rays[0].type, await isVisible(each, 3), await isVisible(each, 8)];
    };
    for (const each of [world, twin]) {
      await each.spawn({ id: 0, at: [0.5, 0.5] });
      await each.call('fog.set', { teams: [0], rate: 20 });
    }
    await set(world, { box: box(2, 0, 1, 1), cost: 1 });
    expect(await seenIn(world)).toEqual(['trees', true, false]);
    await set(world, { box: box(4, 0, 1, 1), type: 'water' });
    expect(await seenIn(world)).toEqual([null, true, true]);
    await set(world, { box: box(6, 0, 1, 1), cost: 255 });
    expect(await seenIn(world)).toEqual(['wall', true, false]);
    expect(await seenIn(twin)).toEqual(['wall', false, false]);
  });

  it('is traced as the world was when the rays were asked for', async () => {
    const world = await worldOn(['..#......']);
    await set(world, { box: box(2, 0, 1, 1), cost: 1 });
    const traced = world.call('rays.trace', { queries: [{ from: [0.5, 0.5], to: [8.5, 0.5] }] });
    await set(world, { box: box(2, 0, 1, 1), cost: 255 });
    expect((await traced).rays[0].status).toBe('clear');
  });
});

describe('the rest of a world', () => {
  it('has the cells in its shape, its sites, its links and its graphs', async () => {
    const world = await worldOn(rowsWhere(30, 12, (x) => (x >= 10 && x < 20 ? '#' : '.')));
    await set(world, { box: box(10, 4, 10, 3), type: 'swamp', cost: 2 });
    const { costs, types, typeNames } = await world.call('map.shape');
    expect([costs[5 * 30 + 15], typeNames[types[5 * 30 + 15]]]).toEqual([2, 'swamp']);
    const { sites } = await world.call('obstacles.check', {
      sites: [
        {
          box: box(14, 4, 2, 3),
          points: [
            [2, 2],
            [28, 2],
          ],
        },
      ],
    });
    expect(sites).toEqual([{ fits: true, covers: [], cuts: [[0, 1]] }]);
    await world.call('graphs.define', { graph: 'corners', generate: true, radius: 0.4 });
    expect((await world.path([2, 1], [28, 1], { graph: 'corners', radius: 0.4 })).status).toBe('complete');
    await world.batch('links.add', { links: [{ id: 1, from: [15, 5], to: [28, 10] }] });
  });

  it('does not grow with patches of the same cells', async () => {
    const engine = await startEngine();
    const world = await engine.world({ rows: DIVIDED });
    const sizesAfter = async (count) => {
      for (const turn of range(count)) {
        await set(world, { box: box(18, 4, 2 + (turn % 3), 4), cost: 1 + (turn % 2) });
        await world.path([10, 5], [30, 5]);
      }
      return [(await world.call('world.snapshot')).data.length, engine.context.worlds.get(world.name).map.nav.bytes];
    };
    expect(await sizesAfter(30)).toEqual(await sizesAfter(90));
  });

  it('comes back the same from its journal and from a checkpoint', async () => {
    const first = await storedEngine();
    const call = (engine, method, params = {}) => engine.call(method, { world: 'mine', ...params });
    await first.call('map.load', { name: 'mine', rows: rowsWhere(256, 256, (x) => (x === 20 ? '#' : '.')) });
    await call(first, 'world.create', { map: 'mine' });
    await call(first, 'agents.spawn', { agents: [{ id: 0, at: [10, 5] }] });
    await call(first, 'cells.set', { patches: [{ box: box(0, 30, 256, 200), type: 'swamp' }] });
    await call(first, 'world.step', { ticks: 25 });
    await call(first, 'cells.set', { patches: [{ box: box(20, 12, 1, 2), cost: 1 }] });
    await call(first, 'orders.submit', { orders: [move([0], [30, 5], { terrainWeights: { swamp: 255 } })] });
    await call(first, 'world.step', { ticks: 3 });
    const hash = await first.hash('mine');
    for (const again of [await first.afterCrash(), await first.afterStop()]) {
      expect(await again.hash('mine')).toBe(hash);
      expect((await call(again, 'world.step', { ticks: 250 })).events).toMatchObject([{ outcome: 'arrived' }]);
    }
  });

  it('keeps the cells in their places on a changed map, and loses them on a navmesh', async () => {
    const engine = await startEngine();
    const world = await engine.world({ rows: DIVIDED });
    await world.spawn({ id: 0, at: [10, 5] });
    await set(world, { box: box(20, 4, 1, 4), cost: 1 });
    await world.step(30);
    const { data } = await world.call('world.snapshot');
    const finer = rowsWhere(90, 160, (x, y) => DIVIDED[y >> 1][x >> 1] ?? '.');
    const lengthOn = async (source) => {
      const other = await startEngine();
      await other.call('map.load', { name: world.name, ...source });
      const copy = other.attach('copy');
      await copy.call('world.restore', { data, remap: true });
      await copy.step(30);
      return (await copy.path([10, 6], [30, 6])).length;
    };
    expect(await lengthOn({ rows: finer, cellSize: 0.5, legend: { a: { type: 'ash' } } })).toBeCloseTo(20);
    expect(await lengthOn({ rows: DIVIDED, as: 'mesh' })).toBeGreaterThan(100);
  });
});

describe('cells.set', () => {
  it('takes the cells that a box overlaps, in order, and gives a type its usual cost', async () => {
    const world = await worldOn({
      rows: ['....r'],
      legend: { r: { type: 'reeds', cost: 4 } },
      cellSize: 2,
      origin: [10, 0],
    });
    await set(
      world,
      {
        box: [
          [15, 1],
          [-5, 0],
        ],
        cost: 7,
      },
      { box: box(12, 0, 2, 2), type: 'reeds' },
      { box: box(16, 0, 2, 2), type: 'trees' },
    );
    expect([...(await world.call('map.shape')).costs]).toEqual([7, 4, 7, 255, 4]);
  });

  it('says what is wrong', async () => {
    const world = await worldOn(openRows(600, 600));
    const patches = [
      { box: box(-3, 0, 3, 1), cost: 1 },
      { box: box(0, 0, 1, 1), type: 'lava' },
    ];
    expect((await world.call('cells.set', { patches })).errors.map(({ error }) => error)).toEqual([
      'offMap: the box covers no cell of the map',
      expect.stringContaining('no terrain type "lava"'),
    ]);
    await expect(set(world, { box: box(0, 0, 1, 1) })).rejects.toThrow('patches[0]: give cost, type or both');
    const all = range(200).map(() => ({ box: box(0, 0, 600, 600), cost: 2 }));
    await expect(set(world, ...all)).rejects.toThrow(`the limit patchCells of ${LIMITS.patchCells}`);
    const mesh = await worldOn({ rows: openRows(4, 4), as: 'mesh' });
    await expect(set(mesh, all[0])).rejects.toThrow('needs a grid of squares, and map "w1" is a navmesh');
  });
});
