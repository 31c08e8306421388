import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { startEngine, worldOn } from '../support/engine.js';
import { brokenGround, distance, Oracle, openRows, range } from '../support/oracle.js';

async function fieldOf(world, params) {
  const field = await world.call('fields.get', params);
  const [costs, flow] = [Buffer.from(field.integration), Buffer.from(field.flow)];
  const cellAt = (x, y) => (Math.floor(y) - field.firstCell[1]) * field.width + Math.floor(x) - field.firstCell[0];
  return {
    ...field,
    cost: (x, y) => costs.readFloatLE(4 * cellAt(x, y)),
    heading: (x, y) => [flow.readInt8(2 * cellAt(x, y)), flow.readInt8(2 * cellAt(x, y) + 1)],
  };
}

describe('fields.get', () => {
  it.each([1, 2, 3])('lies between the straight line and the 8-way optimum for a body %i wide', async (size) => {
    const oracle = new Oracle(brokenGround(seededRandom(size), 70, 45, '##39', 0.005));
    const stands = oracle.stands(size);
    const to = stands[stands.length >> 1];
    const field = await fieldOf(await worldOn(oracle.rows), { to, radius: size / 2 - 0.1 });
    const optimumAt = oracle.costsFrom(to, size);
    const faults = stands.filter((at) => {
      const [x, y] = at.map((value) => value - 0.5);
      const [cost, heading] = [field.cost(x, y), field.heading(x, y)];
      if (optimumAt(at) === Infinity) return cost < Infinity || Math.hypot(...heading) > 0;
      if (at === to) return cost > 0;
      const [nextX, nextY] = [x + Math.sign(heading[0]), y + Math.sign(heading[1])];
      const isDownhill = field.cost(nextX, nextY) < cost && Math.hypot(...heading) > 126;
      return !isDownhill || cost < distance(at, to) - 0.01 || cost > 1.05 * optimumAt(at) + 8;
    });
    expect(faults).toEqual([]);
  });

  it('leads to the nearest of several goals', async () => {
    const goals = [
      [0.5, 0.5],
      [19.25, 0.5],
    ];
    const field = await fieldOf(await worldOn(openRows(20, 1)), { goals });
    expect([field.cost(4, 0), field.heading(4, 0)]).toEqual([4, [-127, 0]]);
    expect([field.cost(15, 0), field.heading(15, 0)]).toEqual([4.25, [127, 0]]);
  });

  it('gives in a window, on a worker, the values of the whole map', async () => {
    const rows = brokenGround(seededRandom(7), 200, 150, '##9', 0.1);
    const world = await (await startEngine({ workers: 1 })).world({ rows });
    const params = { to: [30, 30], snap: 10 };
    const whole = await fieldOf(world, params);
    const window = [
      [-5, 40.5],
      [50.2, 70],
    ];
    const part = await fieldOf(world, { ...params, window });
    expect(part).toMatchObject({ firstCell: [0, 40], origin: [0, 40], width: 51, height: 30 });
    const read = (field) =>
      range(30).map((y) => range(51).map((x) => [field.cost(x, 40 + y), ...field.heading(x, 40 + y)]));
    expect(read(part)).toEqual(read(whole));
  });

  it("works in the game's units, and honours doors", async () => {
    const world = await worldOn({ rows: openRows(10, 1), cellSize: 2, origin: [100, 50] });
    const box = [
      [110, 50],
      [112, 52],
    ];
    await world.add({ id: 1, box, open: [7] });
    const to = [101, 51];
    expect((await fieldOf(world, { to })).cost(9, 0)).toBe(Infinity);
    expect((await fieldOf(world, { to, team: 7 })).cost(9, 0)).toBe(18);
    expect(await fieldOf(world, { to, window: box })).toMatchObject({ firstCell: [5, 0], origin: [110, 50], width: 1 });
  });

  it('says what is wrong', async () => {
    const world = await worldOn(['..####']);
    const to = [0.5, 0.5];
    const refusalOf = (params, on = world) => on.call('fields.get', params).catch(({ message }) => message);
    expect(await refusalOf({})).toMatch(/^badParams: to/);
    expect(await refusalOf({ to, goals: [to] })).toMatch(/^badParams: to/);
    expect(await refusalOf({ goals: [to, [5, 0.5]] })).toMatch(/^offMap: goals\[1\]/);
    expect(await refusalOf({ to, window: [to, to] })).toMatch(/^badParams: window/);
    expect(await refusalOf({ to, class: 'boat' })).toMatch(/^unknownClass/);
    expect(await refusalOf({ to }, await worldOn({ rows: openRows(4, 4), as: 'mesh' }))).toMatch(/navmesh/);
  });
});
