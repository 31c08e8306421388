import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { restoreField } from '../../src/nav/flow/field.js';
import { savedField } from '../../src/nav/flow/field-saved.js';
import { castSight } from '../../src/nav/flow/sight.js';
import { buildTiles } from '../../src/nav/flow/tile-job.js';
import { FLOW_TILE_BYTES } from '../../src/nav/flow/tile-store.js';
import { packCell } from '../../src/nav/grid/directions.js';
import { Vector3 } from '../../src/nav/vector.js';
import { corridorOf, FlowRig } from '../support/flow-fields.js';
import { brokenGround, distance, Oracle, openRows, range, rowsWhere } from '../support/oracle.js';

const SEEDS = range(Number(process.env.TEST_SEEDS ?? 4));

/** Broken ground, a target on its cheapest cells, and a start that is far from it but connected. */
function scene(seed, options = {}) {
  const random = seededRandom(seed, 5);
  const rows = brokenGround(random, 100, 70, '###9', seed % 2 ? 0.03 : 0);
  const rig = new FlowRig(rows, options);
  const { cells, shift } = rig.terrain;
  const anywhere = (isWanted) => {
    for (;;) {
      const [x, y] = [Math.floor(random() * 100), Math.floor(random() * 70)];
      const point = [x + 0.5 + shift, y + 0.5 + shift];
      if (cells.isOpen(x, y) && isWanted(point)) return point;
    }
  };
  const islandOf = (point) => rig.terrain.islandAt(new Vector3(...point));
  const to = anywhere((point) => rig.terrain.costAt(new Vector3(...point)) === 1);
  const starts = range(8).map(() => anywhere((point) => islandOf(point) === islandOf(to)));
  const [from] = starts.sort((first, second) => distance(second, to) - distance(first, to));
  return { random, rows, rig, from, to, anywhere };
}

/** Every walk from where the field has a value must end. */
function walkFromAnywhere({ rig, anywhere }, field, count) {
  for (const from of range(count).map(() => anywhere(() => true))) {
    if (rig.terrain.costAt(new Vector3(...from)) < 255 && rig.extend(field, from)) rig.walk(field, from);
  }
}

describe('a flow field', () => {
  it('leads straight to a target in sight, across sectors', () => {
    const rig = new FlowRig(openRows(150, 150));
    const from = [3.5, 10.5];
    const to = [141.2, 67.9];
    const field = rig.field(to, rig.corridor(from, to));
    expect(rig.sample(field, from).remaining).toBeCloseTo(distance(from, to), 9);
    expect(rig.walk(field, from).length).toBeCloseTo(distance(from, to), 6);
  });

  it('goes round a swamp that the target is seen across', () => {
    const rig = new FlowRig(rowsWhere(60, 40, (x, y) => (x >= 25 && x < 35 && y >= 8 && y < 32 ? '9' : '.')));
    const { length } = rig.walk(rig.field([54.5, 20.5], corridorOf([1, 3, 2, 0])), [5.5, 20.5]);
    expect(length).toBeGreaterThan(54);
    expect(length).toBeLessThan(59);
  });

  it('passes no corner where two walls touch', () => {
    const rig = new FlowRig(['..#.', '..#.', '##..', '....']);
    expect(rig.sample(rig.field([0.5, 0.5], corridorOf([0])), [2.5, 2.5])).toBeUndefined();
  });

  it('ends at the edge of an area, and has no direction inside it', () => {
    const rig = new FlowRig(openRows(70, 40));
    rig.build(28, 10, 36, 20);
    const shape = { kind: 'polygon', corners: [28, 10, 36, 10, 36, 20, 28, 20] };
    const field = rig.field([27.5, 15.5], corridorOf([0, 1, 2]), { shape, reach: 1 });
    const { end } = rig.walk(field, [68.5, 15.5]);
    expect(end.map(Math.floor)).toEqual([36, 15]);
    expect(rig.sample(field, end)).toEqual({ direction: [0, 0], remaining: 0 });
  });

  it.each(SEEDS)('sees the target only along clear lines, whichever sectors are asked (seed %i)', (seed) => {
    const random = seededRandom(seed);
    const oracle = new Oracle(rowsWhere(70, 70, () => (random() < 0.99 ? '.' : '#3'[Math.floor(2 * random())])));
    const [eyeX, eyeY] = range(2).map(() => Math.floor(70 * random()));
    const { cells } = new FlowRig(oracle.rows).terrain;
    const places = range(9).map((at) => packCell(at % 3, Math.floor(at / 3)));
    const cast = (asked) => [...castSight(cells, 1, packCell(eyeX, eyeY), asked)];
    const masks = cast(places);
    expect(places.flatMap((place) => cast([place]))).toEqual(masks);

    const barriers = range(4900)
      .map((cell) => [(cell % 70) - eyeX, Math.floor(cell / 70) - eyeY])
      .filter(([x, y]) => oracle.cost(x + eyeX, y + eyeY) > 1);
    const shades = (x, y, [wallX, wallY]) =>
      Math.abs(2 * wallX - x) < 2 + Math.abs(x) &&
      Math.abs(2 * wallY - y) < 2 + Math.abs(y) &&
      Math.abs(x * wallY - y * wallX) < Math.abs(x) + Math.abs(y);
    const isClear = ([x, y]) => !barriers.some((barrier) => shades(x - eyeX, y - eyeY, barrier));
    const isLit = ([x, y]) => (masks[32 * (3 * (y >> 5) + (x >> 5)) + (y & 31)] >> x) & 1;
    const others = oracle
      .stands()
      .map((at) => at.map(Math.floor))
      .filter(([x, y]) => x !== eyeX || y !== eyeY);
    const lit = others.filter(isLit);
    expect(lit.filter((cell) => !isClear(cell))).toEqual([]);
    expect(lit.length).toBeGreaterThanOrEqual(0.75 * others.filter(isClear).length);
  });

  it.each(SEEDS)('leads near the optimum over broken ground, and never round in a loop (seed %i)', (seed) => {
    const size = seed % 3 === 2 ? 2 : 1;
    const ground = scene(seed, { size });
    const { rig, rows, from, to } = ground;
    const field = rig.field(to, rig.corridor(from, to));
    expect(rig.walk(field, from).length).toBeLessThan(1.05 * new Oracle(rows).costsFrom(to, size)(from) + 2);
    walkFromAnywhere(ground, field, 60);
  });
});

describe('a field after an edit', () => {
  const hall = rowsWhere(128, 64, (x, y) => ((x === 10 && y > 3) || y === 32 ? '#' : '.'));
  const start = [120.5, 16.5];
  const inHall = () => {
    const rig = new FlowRig(hall);
    return { rig, field: rig.field([2.5, 28.5], corridorOf([0, 1, 2, 3])) };
  };

  it('is untouched by a building elsewhere, and rebuilds one tile for one on its way', () => {
    const { rig, field } = inHall();
    const before = rig.survey(field);
    expect(rig.repair(field, rig.build(70, 50, 73, 53))).toBe('untouched');
    const building = rig.build(80, 10, 83, 13);
    expect(rig.repair(field, building)).toBe('repaired');
    expect(rig.counts.built).toBe(5);
    expect(rig.sample(field, [81, 11])).toBeUndefined();
    rig.walk(field, start);
    building.remove();
    expect(rig.repair(field, building)).toBe('repaired');
    expect(rig.survey(field).equals(before)).toBe(true);
  });

  it.each([
    ['a wall across its way', [80, 0, 81, 32]],
    ['a wall on a border', [63, 0, 64, 32]],
    ['a deep swamp', [70, 0, 80, 32, 9]],
    ['a building on its target', [2, 28, 3, 29]],
  ])('is broken by %s', (_, box) => {
    const { rig, field } = inHall();
    expect(rig.repair(field, rig.build(...box))).toBe('broken');
  });

  it('loses sight of its target behind a building in a sector that has no tile', () => {
    const rig = new FlowRig(openRows(96, 32));
    const field = rig.field([2.5, 16.5], corridorOf([0, 2]));
    expect(rig.repair(field, rig.build(48, 15, 51, 18))).toBe('repaired');
    expect(rig.sample(field, [64.5, 16.5]).direction[1]).not.toBe(0);
    rig.walk(field, [90.5, 16.5]);
  });

  // At seed 10 a ray of sight is so thin that it meets one cell's centre, far from the last.
  it.each([...SEEDS, 10])('still leads to the target unless it says that it is broken (seed %i)', (seed) => {
    const ground = scene(seed);
    const { rig, random, from, to } = ground;
    const field = rig.field(to, rig.corridor(from, to));
    const standing = [];
    for (let edit = 0; edit < 12; edit++) {
      const [x, y] = [97 * random(), 67 * random()];
      const isRemoval = edit % 3 === 2;
      const box = isRemoval ? standing.shift() : rig.build(x, y, x + 2, y + 2, random() < 0.8 ? 255 : 4);
      if (isRemoval) box.remove();
      else standing.push(box);
      if (rig.repair(field, box) === 'broken') break;
      walkFromAnywhere(ground, field, edit < 6 ? 1 : 10);
    }
  });

  it.each(SEEDS)('is the same restored as kept, and with any cache (seed %i)', (seed) => {
    const lives = [0, 2 * FLOW_TILE_BYTES, 1 << 22].map((cacheBytes, index) => {
      const { rig, from, to, anywhere } = scene(seed, { cacheBytes });
      const corridor = rig.corridor(from, to);
      rig.field(to, corridor).release();
      let field = rig.field(to, corridor);
      const life = range(8).map((step) => {
        const [x, y] = anywhere(() => true);
        const outcome = step % 2 ? rig.extend(field, [x, y]) : rig.repair(field, rig.build(x, y, x + 2, y + 2));
        const saved = field.save();
        if (index === 0) {
          field.release();
          field = restoreField(rig.store, savedField.parse(structuredClone(saved)));
        }
        return JSON.stringify([outcome, saved, rig.survey(field).toString('base64')]);
      });
      field.release();
      const { pinned, cached, takenBytes } = rig.store.usage;
      expect([pinned, takenBytes]).toEqual([0, cached * FLOW_TILE_BYTES]);
      expect(takenBytes).toBeLessThanOrEqual(cacheBytes);
      return life.join();
    });
    expect(new Set(lives).size).toBe(1);
  });

  it('is not restored from a recipe that is cut short', () => {
    const saved = inHall().field.save();
    saved.tiles[0].recipe = saved.tiles[0].recipe.subarray(0, 20);
    expect(savedField.safeParse(saved).success).toBe(false);
  });
});

describe('the store of tiles', () => {
  const rooms = rowsWhere(320, 32, (x, y) => (x % 32 === 16 && y !== (x % 64 === 16 ? 3 : 28) ? '#' : '.'));
  const corridor = corridorOf(range(10));

  it('builds nothing for the same order again, and little for a target that has moved', () => {
    const rig = new FlowRig(rooms);
    rig.field([3.5, 20.5], corridor);
    expect(rig.store.usage.pinned).toBeLessThan(6);
    rig.field([3.5, 20.5], corridor);
    expect(rig.counts).toEqual({ built: 10, reused: 10, evicted: 0 });
    rig.field([5.5, 23.5], corridor);
    expect(rig.counts.built).toBe(11);
  });

  it('keeps a tile that a job has found, though it is evicted before the job ends', () => {
    const rig = new FlowRig(rooms, { cacheBytes: 0 });
    const first = rig.field([3.5, 20.5], corridor);
    const expected = rig.survey(first);
    const order = rig.order([3.5, 20.5], corridor);
    const result = buildTiles(structuredClone(order.job));
    first.release(rig.counts);
    expect(rig.counts.evicted).toBeGreaterThan(0);
    rig.field([300.5, 9.5], corridorOf(range(10).reverse()));
    const second = order.finish(result, rig.counts);
    rig.field([200.5, 9.5], corridorOf(range(7).reverse()));
    expect(rig.survey(second).equals(expected)).toBe(true);
  });

  it('lets a job run twice or be abandoned, over several slabs, and leaks nothing', () => {
    const rig = new FlowRig(rooms, { cacheBytes: 0 });
    const orders = range(60).map(() => rig.order([3.5, 20.5], corridor));
    expect(rig.store.view.slabs.length).toBeGreaterThan(1);
    const last = orders.pop();
    buildTiles(last.job);
    const field = last.finish(buildTiles(last.job), rig.counts);
    buildTiles(orders[0].job);
    for (const order of orders) order.abandon();
    rig.walk(field, [318.5, 1.5]);
    field.release();
    expect(rig.store.usage).toMatchObject({ pinned: 0, cached: 0, takenBytes: 0 });
  });
});
