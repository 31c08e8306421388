// The game and a mind share one `move` schema, so each field must work for both.
import { describe, expect, it } from 'vitest';
import { move, startEngine } from '../../support/engine.js';
import { apart, ofType, once, order, signalsIn } from '../../support/minds.js';
import { openRows, range } from '../../support/oracle.js';
import { ring } from '../../support/roads.js';

const ROWS = openRows(50, 30);
const SQUAD = range(6);
const GOAL = [30, 15];
// biome-ignore format: one box
const HOUSE = { id: 7, box: [[28, 12], [32, 18]] };
const AREA = { circle: { at: GOAL, radius: 3 } };
/** Neighbours may push an agent that has arrived, but its body stays on the area. */
const TOUCHING_AREA = AREA.circle.radius + 0.4;
const LINE = { to: GOAL, formation: 'line', facing: [0, 1], spacing: 2 };

const spread = (agents, axis) =>
  Math.max(...agents.map(({ at }) => at[axis])) - Math.min(...agents.map(({ at }) => at[axis]));
const gapToHouse = ({ at: [x, y] }) => Math.hypot(Math.max(28 - x, 0, x - 32), Math.max(12 - y, 0, y - 18));
const define = (world, fields) =>
  world.call('minds.define', { minds: [{ name: 'm', root: once(order('move', fields)) }] });

/** Several agents share a group's mind, and a lone agent has its own. The order begins with the first step. */
async function ordered(fields, ids = SQUAD, settings = {}) {
  const world = await (await startEngine(settings)).world({ rows: ROWS });
  await define(world, fields);
  await world.spawn(...ids.map((id) => ({ id, at: [5, 5 + id], speed: 6, ...(ids.length === 1 && { mind: 'm' }) })));
  if (ids.length > 1) await world.batch('groups.set', { groups: [{ id: 9, agents: ids, mind: 'm' }] });
  return world;
}

/** Steps until the mind says how its order ended. */
async function resultOf(world) {
  for (let tick = 0; tick < 1000; tick += 5) {
    const events = await world.step(5);
    expect(ofType(events, 'done')).toEqual([]);
    if (signalsIn(events).length > 0) return signalsIn(events).join();
  }
  return 'running';
}

async function restored(world, source = {}) {
  const engine = await startEngine();
  await engine.call('map.load', { name: world.name, rows: ROWS, ...source });
  const copy = engine.attach('copy');
  const { data } = await world.call('world.snapshot');
  await copy.call('world.restore', { data, remap: Object.keys(source).length > 0 });
  return copy;
}

async function expectLine(world) {
  expect(await resultOf(world)).toBe('success');
  await world.step(30);
  const agents = await world.agents();
  expect(spread(agents, 0)).toBeCloseTo(10, 0);
  expect(spread(agents, 1)).toBeLessThan(0.8);
  for (const id of SQUAD) expect((await world.agent(id)).heading[1]).toBeCloseTo(1, 1);
}

describe.each([
  ["an agent's mind", [0]],
  ["a group's mind", SQUAD],
])('a move from %s', (_, ids) => {
  it('ends in its area', async () => {
    const world = await ordered({ area: AREA }, ids);
    expect(await resultOf(world)).toBe('success');
    for (const { at } of await world.agents()) expect(apart(at, GOAL)).toBeLessThan(TOUCHING_AREA);
  });

  it('ends at the edge of its obstacle', async () => {
    const world = await ordered({ obstacle: 7 }, ids);
    await world.add(HOUSE);
    expect(await resultOf(world)).toBe('success');
    for (const agent of await world.agents()) expect(gapToHouse(agent)).toBeLessThan(2);
  });

  it.each([{ obstacle: 7 }, { to: GOAL, graph: 'roads' }])(
    'fails, and moves nobody, if %j is missing',
    async (fields) => {
      const world = await ordered(fields, ids);
      expect(await resultOf(world)).toBe('failure');
      expect((await world.agents()).map(({ at }) => at)).toEqual(ids.map((id) => [5, 5 + id]));
    },
  );

  it('goes on when its obstacle and its graph are removed on the way', async () => {
    const world = await ordered({ obstacle: 7, graph: 'roads' }, ids);
    await world.add(HOUSE);
    await world.call('graphs.define', ring());
    await world.step(20);
    await world.clear(7);
    await world.call('graphs.remove', { graph: 'roads' });
    expect(await resultOf(world)).toBe('success');
    for (const agent of await world.agents()) expect(gapToHouse(agent)).toBeLessThan(2);
  });

  it('keeps to its graph', async () => {
    const world = await ordered({ to: [45, 5], graph: 'roads' }, ids);
    await world.call('graphs.define', ring());
    await world.call('graphs.block', { graph: 'roads', edges: [0], blocked: true });
    await world.step(140);
    for (const { at } of await world.agents()) expect(at[1]).toBeGreaterThan(20);
    expect(await resultOf(world)).toBe('success');
  });

  it.each([
    ['flow', 'field'],
    ['path', expect.stringMatching(/waypoints|lane/)],
  ])('is routed by %s', async (routing, by) => {
    const world = await ordered({ to: [45, 15], routing, priority: 'high', keepTogether: false }, ids);
    await world.add(HOUSE);
    await world.step(20);
    expect((await world.batch('agents.explain', { ids: [0] })).agents[0].route.by).toEqual(by);
    expect(await resultOf(world)).toBe('success');
  });

  it('turns to its facing', async () => {
    const world = await ordered({ to: GOAL, facing: [-1, 0] }, ids);
    expect(await resultOf(world)).toBe('success');
    await world.step(30);
    for (const id of ids) expect((await world.agent(id)).heading[0]).toBeCloseTo(-1, 1);
  });

  it('fails at its timeout', async () => {
    expect(await resultOf(await ordered({ area: AREA, timeout: 1 }, ids))).toBe('failure');
  });
});

describe("a move from a group's mind", () => {
  it('forms its formation', async () => {
    await expectLine(await ordered(LINE));
  });

  it.each([
    [{ march: true }, 2],
    [{ march: true, speed: 1 }, 1],
  ])('with %j goes at %d', async (fields, speed) => {
    const world = await ordered({ to: GOAL, ...fields });
    await world.set({ id: 3, speed: 2 });
    await world.step(60);
    for (const { velocity } of await world.agents()) expect(Math.hypot(...velocity)).toBeCloseTo(speed, 0);
  });

  it.each([1, 30])('forms it on a map of another scale, after a remap at tick %i', async (ticks) => {
    const world = await ordered(LINE);
    await world.step(ticks);
    await expectLine(await restored(world, { rows: openRows(100, 60), cellSize: 0.5, as: 'mesh' }));
  });

  it('ends in its area after a remap', async () => {
    const world = await ordered({ area: AREA });
    await world.step(30);
    const copy = await restored(world, { rows: openRows(100, 60), cellSize: 0.5 });
    expect(await resultOf(copy)).toBe('success');
    for (const { at } of await copy.agents()) expect(apart(at, GOAL)).toBeLessThan(TOUCHING_AREA);
  });

  it.each([
    { ...LINE, to: [40, 15], march: true },
    { obstacle: 7, routing: 'flow', speed: 4 },
    { area: { circle: { at: [45, 25], radius: 3 } }, graph: 'roads', shortcuts: true },
  ])('with %j is the same on 2 workers and from a snapshot', async (fields) => {
    const start = async (settings?) => {
      const world = await ordered(fields, SQUAD, settings);
      await world.add(HOUSE);
      await world.call('graphs.define', ring());
      await world.step(12);
      return world;
    };
    const finish = async (world) => [await resultOf(world), await world.agents(), await world.hash()];
    const inline = await start();
    const copy = await restored(inline);
    const expected = await finish(inline);
    expect(expected[0]).toBe('success');
    expect(await finish(copy)).toEqual(expected);
    expect(await finish(await start({ workers: 2 }))).toEqual(expected);
  });
});

it.each([
  [{}, /give one of to, area and obstacle/],
  [{ to: 'home', obstacle: 7 }, /give one of to, area and obstacle/],
  [{ area: AREA, formation: 'line' }, /formation: a formation stands at a point/],
  [{ area: {} }, /area: give one of box, circle and polygon/],
  [{ to: GOAL, facing: [0, 0] }, /facing: the direction has no length/],
  [{ to: GOAL, facing: 'home' }, /facing/],
  [{ to: GOAL, shortcuts: true }, /shortcuts: .* give graph/],
  [{ to: GOAL, graph: 'roads', routing: 'flow' }, /routing: a flow field does not keep to a graph/],
])('a mind with the move %j is refused with its cause', async (fields, cause) => {
  await expect(define(await (await startEngine()).world({ rows: ROWS }), fields)).rejects.toThrow(cause);
});

it("the game's move keeps to its speed, in the queue and after a remap too, and never speeds an agent up", async () => {
  const world = await (await startEngine()).world({ rows: ROWS });
  await world.spawn({ id: 1, at: [5, 5], speed: 4 });
  const queued = (to, speed) => move([1], to, { speed, queue: true });
  await world.order(queued([10, 5], 1), queued([20, 5], 2), queued([45, 5], 9));
  const speedAfterStart = async (each) => {
    await each.step(30);
    const speed = Math.hypot(...(await each.agent(1)).velocity);
    await each.finish(1, 200);
    return speed;
  };
  expect(await speedAfterStart(world)).toBeCloseTo(1);
  const copy = await restored(world, { rows: openRows(100, 60), cellSize: 0.5 });
  expect(await speedAfterStart(copy)).toBeCloseTo(2);
  expect(await speedAfterStart(copy)).toBeCloseTo(4);
});
