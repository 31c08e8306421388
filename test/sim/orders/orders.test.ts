import { describe, expect, it } from 'vitest';
import { move, worldOn } from '../../support/engine.js';
import { distance, Oracle, openRows, range, rowsWhere } from '../../support/oracle.js';

const ends = (events) => events.map(({ order, outcome }) => [order, outcome]);
const squad = (count, [left, top], more = {}) =>
  range(count).map((id) => ({ id, at: [left + (id % 8), top + (id >> 3)], ...more }));
const idsOf = (agents) => agents.map(({ id }) => id);
const TWO_DOORS = rowsWhere(30, 20, (x, y) => (x === 15 && y !== 2 && y !== 17 ? '#' : '.'));
const door = (y, more = {}) => ({
  id: y,
  box: [
    [15, y],
    [16, y + 1],
  ],
  ...more,
});

function closestPair(agents) {
  return Math.min(
    ...agents.flatMap((first, index) => agents.slice(0, index).map((second) => distance(first.at, second.at))),
  );
}

describe('an order', () => {
  it('that is queued begins when the one before ends, and a queued hold follows', async () => {
    const world = await worldOn(openRows(20, 20));
    await world.spawn({ id: 1, at: [2, 2] });
    const ids = await world.order(move([1], [8, 2]), move([1], [8, 8], { queue: true }), {
      type: 'hold',
      agents: [1],
      queue: true,
    });
    expect(await world.agent(1)).toMatchObject({ state: 'planning', order: ids[0], queued: ids.slice(1) });
    expect(ends(await world.finish(2, 200))).toEqual([
      [ids[0], 'arrived'],
      [ids[1], 'arrived'],
    ]);
    expect(await world.agent(1)).toMatchObject({ at: [8, 8], state: 'holding' });
  });

  it('that replaces others cancels each of them once', async () => {
    const world = await worldOn(openRows(20, 20));
    await world.spawn({ id: 1, at: [2, 2] });
    const ids = await world.order(move([1, 1], [8, 2]), move([1], [8, 8], { queue: true }), {
      type: 'stop',
      agents: [1],
    });
    expect(ends(await world.step(100))).toEqual([
      [ids[0], 'cancelled'],
      [ids[1], 'cancelled'],
    ]);
    expect((await world.agent(1)).at).toEqual([2, 2]);
  });

  it('gets no id if none of its agents exists', async () => {
    const world = await worldOn(openRows(4, 4));
    await world.spawn({ id: 1, at: [2, 2] });
    const { ids, errors } = await world.call('orders.submit', { orders: [move([7], [1, 1]), move([8, 1], [1, 1])] });
    expect(ids).toEqual([null, 1]);
    expect(errors).toEqual([7, 8].map((id, index) => ({ index, error: `unknownAgent: there is no agent ${id}` })));
  });

  it("is not inherited by an agent that takes a removed one's place", async () => {
    const world = await worldOn(openRows(20, 20));
    await world.spawn({ id: 1, at: [2, 2] });
    await world.order(move([1], [18, 18]));
    await world.step();
    await world.batch('agents.remove', { ids: [1] });
    await world.spawn({ id: 2, at: [5, 5] });
    expect(await world.step(50)).toMatchObject([{ agent: 1, outcome: 'cancelled' }]);
    expect((await world.agent(2)).at).toEqual([5, 5]);
  });

  it.each([1, 9])('given anew every tick still takes %i agents round a wall', async (count) => {
    const world = await worldOn(TWO_DOORS);
    const agents = squad(count, [2, 8]);
    await world.spawn(...agents);
    for (const _ of range(300)) await Promise.all([world.order(move(idsOf(agents), [25, 8])), world.step()]);
    for (const { at } of await world.agents()) expect(distance(at, [25, 8])).toBeLessThan(3);
  });
});

describe('the budget for routes', () => {
  async function flooded(priority) {
    const world = await worldOn(openRows(100, 100), { routeBudget: 1000 });
    const agents = range(5001).map((id) => ({ id, at: [1 + (id % 90), 1 + id / 90] }));
    await world.spawn(...agents);
    await world.order(...range(5000).map((id) => move([id], [99, 99], { priority })));
    await world.step(2);
    return world;
  }

  it.each([
    ['normal', 'high'],
    ['high', 'low'],
  ])('spreads a flood of %s orders over ticks, and serves a later %s one at once', async (flood, later) => {
    const world = await flooded(flood);
    await world.order(move([5000], [1, 99], { priority: later }));
    await world.step(2);
    expect((await world.agent(5000)).state).toBe('moving');
    expect((await world.stats()).routes.waiting).toBeGreaterThan(4500);
  });

  it('gets through the flood in the end, and counts no wait as stuck', async () => {
    const world = await flooded('low');
    const events = await world.step(1500);
    expect([events.length, events.every(({ outcome }) => outcome === 'arrived')]).toEqual([5000, true]);
  });
});

describe('a group', () => {
  it('gets a place each around the goal, on its side of a wall', async () => {
    const rows = rowsWhere(60, 40, (x, y) => (x === 42 && y > 0 ? '#' : '.'));
    const world = await worldOn(rows);
    const agents = squad(64, [2, 15]);
    await world.spawn(...agents);
    await world.order(move(idsOf(agents), [40, 20]));
    expect(new Set((await world.finish(64, 400)).map(({ outcome }) => outcome))).toEqual(new Set(['arrived']));
    const settled = await world.agents();
    expect(closestPair(settled)).toBeGreaterThan(0.779);
    for (const { at } of settled) expect([at[0] < 42, distance(at, [40, 20]) < 6.5]).toEqual([true, true]);
  });

  it('lines up in a corridor too narrow for two', async () => {
    const world = await worldOn(rowsWhere(30, 30, (x, y) => (x === 14 || y < 3 ? '.' : '#')));
    const agents = squad(10, [2, 1]);
    await world.spawn(...agents);
    await world.order(move(idsOf(agents), [14.5, 20]));
    await world.finish(10, 400);
    expect(closestPair(await world.agents())).toBeGreaterThan(0.779);
  });

  it('takes one side of a lake, though the other is shorter for half of it', async () => {
    const world = await worldOn(rowsWhere(80, 60, (x, y) => (x >= 30 && x < 50 && y >= 15 && y < 45 ? '#' : '.')));
    const agents = squad(64, [4.5, 26.5]);
    await world.spawn(...agents);
    await world.order(move(idsOf(agents), [70, 30]));
    const sides = new Set();
    await world.finish(64, 800, (now) => {
      for (const { at } of now) if (Math.abs(at[0] - 40) < 5) sides.add(at[1] < 30);
    });
    expect(sides.size).toBe(1);
  });

  it('of mixed sizes ends honestly: those that fit the door arrive', async () => {
    const world = await worldOn(TWO_DOORS);
    const agents = [...squad(6, [2, 8]), { id: 6, at: [5, 12], radius: 1.4 }, { id: 7, at: [9, 12], radius: 1.4 }];
    await world.spawn(...agents);
    await world.order(move(idsOf(agents), [25, 10]));
    for (const { agent, outcome } of await world.finish(8, 400))
      expect(outcome).toBe(agent < 6 ? 'arrived' : 'partial');
    expect(closestPair((await world.agents()).slice(6))).toBeGreaterThan(2.73);
  });

  it('keeps places of its own when the order is queued, or its members are scattered', async () => {
    const world = await worldOn(openRows(90, 90));
    const agents = range(12).map((id) => ({ id, at: [2 + 7 * id, 88 - 7 * id], speed: 12 }));
    await world.spawn(...agents);
    await world.order(
      ...agents.map(({ id, at }) => move([id], [at[0], 45])),
      move(idsOf(agents), [45, 80], { queue: true }),
    );
    await world.finish(24, 400);
    expect(closestPair(await world.agents())).toBeGreaterThan(0.779);
  });

  it('ordered anew every tick takes along a member that stands far off', async () => {
    const world = await worldOn(openRows(60, 40));
    await world.spawn(...[2.5, 3.5, 25.5].map((x, id) => ({ id, at: [x, 2.5] })));
    for (const _ of range(300)) await Promise.all([world.order(move([0, 1, 2], [10, 30])), world.step()]);
    for (const { at } of await world.agents()) expect(distance(at, [10, 30])).toBeLessThan(2);
  });

  it('never calls it arriving when the goal is out of reach, whatever is built elsewhere meanwhile', async () => {
    const world = await worldOn(rowsWhere(40, 20, (x) => (x === 20 ? '#' : '.')));
    const agents = squad(10, [2.5, 9]);
    await world.spawn(...agents);
    await world.order(move(idsOf(agents), [35, 10]));
    const events = [];
    for (const tick of range(200)) {
      await (tick % 2
        ? world.clear(1)
        : world.add({
            id: 1,
            box: [
              [38, 0],
              [39, 1],
            ],
          }));
      events.push(...(await world.step()));
    }
    expect(events.map(({ outcome }) => outcome)).toEqual(agents.map(() => 'partial'));
  });

  it('whose order was queued ends as near as it can get by then', async () => {
    const world = await worldOn(rowsWhere(40, 10, (x) => (x === 30 ? '#' : '.')));
    await world.add({
      id: 1,
      box: [
        [10, 0],
        [11, 10],
      ],
    });
    await world.spawn(...squad(2, [1.5, 2]));
    await world.order(move([0, 1], [3, 5]), move([0, 1], [38, 5], { queue: true }));
    await world.step(3);
    await world.clear(1);
    await world.finish(4, 400);
    for (const { at } of await world.agents()) expect(distance(at, [29.6, 5])).toBeLessThan(1.5);
  });

  it.each([
    [60, 'partial'],
    [58, 'arrived'],
  ])('is not left in places that a wall %i long parts from the goal', async (length, outcome) => {
    const world = await worldOn(openRows(60, 60));
    const agents = squad(30, [2, 28], { speed: 9 });
    await world.spawn(...agents);
    await world.order(move(idsOf(agents), [40.5, 30.5]));
    await world.step(3);
    await world.add({
      id: 1,
      box: [
        [39, 0],
        [40, length],
      ],
    });
    expect((await world.finish(30, 600)).map((event) => event.outcome)).toEqual(agents.map(() => outcome));
    expect((await world.agents()).map(({ at }) => at[0] > 40)).toEqual(agents.map(() => outcome === 'arrived'));
  });

  it('finds new places when a building goes up on its goal', async () => {
    const world = await worldOn(openRows(60, 40));
    const agents = squad(24, [2, 18]);
    await world.spawn(...agents);
    await world.order(move(idsOf(agents), [45, 20]));
    await world.step(20);
    await world.add({ id: 1, circle: { at: [45, 20], radius: 9 } });
    expect(new Set((await world.finish(24, 400)).map(({ outcome }) => outcome))).toEqual(new Set(['partial']));
    expect(closestPair(await world.agents())).toBeGreaterThan(0.779);
  });
});

describe('an edit', () => {
  async function onItsWay(ticks, ...standing) {
    const world = await worldOn(TWO_DOORS);
    if (standing.length > 0) await world.add(...standing);
    await world.spawn({ id: 1, at: [2.5, 2.5] });
    await world.order(move([1], [27.5, 2.5]));
    await world.step(ticks);
    return world;
  }

  it.each([1, 30].flatMap((ticks) => [255, 200].map((cost) => [cost, ticks])))(
    'of cost %i on the route, %i ticks after the order, sends the agent the other way',
    async (cost, ticks) => {
      const world = await onItsWay(ticks);
      await world.add(door(2, { cost }));
      await world.step(2);
      expect((await world.agent(1)).route[0][1]).toBeGreaterThan(16);
      expect((await world.finish(1, 400))[0].outcome).toBe('arrived');
    },
  );

  it.each([1, 30])('that opens a way %i ticks after the order lets the agent arrive', async (ticks) => {
    const world = await onItsWay(ticks, door(2), door(17));
    await world.clear(17);
    expect((await world.finish(1, 500))[0].outcome).toBe('arrived');
  });

  it('that uncovers the goal lets the agent get all the way', async () => {
    const world = await onItsWay(5, {
      id: 1,
      box: [
        [27, 2],
        [28, 3],
      ],
    });
    await world.clear(1);
    await world.finish(1, 300);
    expect((await world.agent(1)).at).toEqual([27.5, 2.5]);
  });

  it('that fills a whole room moves the agent out through the wall', async () => {
    const world = await worldOn(['...#....', '...#....']);
    await world.spawn({ id: 1, at: [1, 1] });
    await world.add({
      id: 1,
      box: [
        [0, 0],
        [3, 2],
      ],
    });
    await world.step();
    expect((await world.agent(1)).at).toEqual([4.4, 1]);
  });

  it('elsewhere plans nothing again', async () => {
    const world = await onItsWay(10);
    await world.add(door(17));
    await world.step(5);
    expect((await world.stats()).routes.planned).toBe(1);
  });

  it('made beside the goal on every tick does not keep the agent from arriving', async () => {
    const world = await onItsWay(1, {
      id: 9,
      box: [
        [27, 3],
        [28, 4],
      ],
    });
    const events = [];
    for (const _ of range(220)) {
      await Promise.all([
        world.clear(9),
        world.add({
          id: 9,
          box: [
            [27, 3],
            [28, 4],
          ],
        }),
      ]);
      events.push(...(await world.step()));
    }
    expect(ends(events)).toEqual([[1, 'arrived']]);
  });

  it('moves a covered agent out on its own side of a wall', async () => {
    const rows = rowsWhere(20, 20, (x, y) => (x === 10 && y > 0 ? '#' : '.'));
    const world = await worldOn(rows);
    await world.spawn(
      { id: 1, at: [9.5, 10] },
      { id: 2, at: [3.5, 10], radius: 1.2, solid: false },
      { id: 3, at: [6, 10], class: 'air' },
    );
    await world.add({
      id: 1,
      box: [
        [4, 4],
        [10, 16],
      ],
    });
    await world.step();
    const [small, big, flying] = await world.agents();
    expect([small.at, big.at, flying.at]).toEqual(
      [
        [3.6, 10],
        [2.8, 10],
        [6, 10],
      ].map((at) => at.map((value) => expect.closeTo(value, 6))),
    );
  });

  it('that leaves an agent no way out frees it when it is taken away', async () => {
    const world = await worldOn(openRows(10, 4));
    await world.spawn({ id: 1, at: [2, 2] });
    await world.add(
      {
        id: 1,
        box: [
          [0, 0],
          [5, 4],
        ],
      },
      {
        id: 2,
        box: [
          [5, 0],
          [10, 4],
        ],
      },
    );
    await world.order(move([1], [8, 2]));
    expect((await world.finish(1, 5))[0].outcome).toBe('partial');
    await world.clear(2);
    await world.step();
    expect(new Oracle(rowsWhere(10, 4, (x) => (x < 5 ? '#' : '.'))).fits((await world.agent(1)).at, 0.4)).toBe(true);
  });
});
