import { describe, expect, it } from 'vitest';
import { move, worldOn } from '../../support/engine.js';
import { range } from '../../support/oracle.js';
import { apart, outcomes, placeOf, trailOf } from '../../support/scenes.js';

const OPEN = Array.from({ length: 50 }, () => '.'.repeat(90));
const SIX = range(6);
const GOAL = [60, 25];
const extent = (agents, axis) =>
  Math.max(...agents.map(({ at }) => at[axis])) - Math.min(...agents.map(({ at }) => at[axis]));
const six = async (world) => (await world.agents()).slice(0, 6);

/** Agent 0 is the slowest. */
async function squad() {
  const world = await worldOn(OPEN);
  await world.spawn(...SIX.map((id) => ({ id, at: [10 + (id % 2), 24 + (id >> 1)], speed: id === 0 ? 5 : 9 })));
  await world.spawn({ id: 9, at: GOAL, solid: false });
  return world;
}

async function give(world, order, by) {
  if (by === 'the game') return world.order({ ...order, agents: SIX });
  const root = { type: 'sequence', children: [{ type: 'order', order }, { type: 'wait' }] };
  await world.call('minds.define', { minds: [{ name: 'once', root }] });
  return world.batch('groups.set', { groups: [{ id: 1, agents: SIX, mind: 'once' }] });
}

const TO_THE_GOAL = [
  { type: 'move', to: GOAL },
  { type: 'attackMove', to: GOAL },
  { type: 'path', points: [[30, 25], GOAL] },
  { type: 'patrol', points: [GOAL, [10, 25]], pause: 60 },
  { type: 'guard', at: GOAL },
  { type: 'follow', target: 9 },
];
const TO_NO_FIXED_GOAL = [
  { type: 'chase', target: 9 },
  { type: 'flee', from: [0, 25], distance: 60 },
  { type: 'wander', home: GOAL, radius: 1, pause: [60, 60] },
];

describe.each(['the game', 'a mind'])('from %s', (by) => {
  it.each(TO_THE_GOAL)('a $type ends in its formation, spacing and facing', async (order) => {
    const world = await squad();
    await give(world, { ...order, formation: 'line', spacing: 2, facing: [0, 1] }, by);
    await world.step(400);
    const agents = await six(world);
    expect(extent(agents, 0)).toBeCloseTo(10, 0);
    expect(extent(agents, 1)).toBeLessThan(0.6);
    for (const { heading } of agents) expect(heading).toEqual([0, 1]);
  });

  it.each([...TO_THE_GOAL, ...TO_NO_FIXED_GOAL])('a $type marches at the pace of the slowest', async (order) => {
    const world = await squad();
    await give(world, { ...order, march: true }, by);
    await world.step(80);
    for (const { at } of await six(world)) expect(Math.abs(at[0] - 29)).toBeLessThan(4);
  });
});

it.each([...TO_THE_GOAL, TO_NO_FIXED_GOAL[0], TO_NO_FIXED_GOAL[2]])('a $type keeps to a graph', async (order) => {
  const world = await squad();
  const nodes = [[10, 25], [20, 45], [30, 25], [45, 45], GOAL];
  await world.call('graphs.define', { graph: 'road', nodes, edges: range(4).map((from) => ({ from, to: from + 1 })) });
  await world.order({ ...order, agents: [3], graph: 'road' });
  const trail = await trailOf(world, 3, 150, 2);
  for (const node of nodes.slice(1)) expect(Math.min(...trail.map((at) => apart(at, node)))).toBeLessThan(3.2);
});

it.each([
  [{ type: 'chase', target: 9 }, 110],
  [{ type: 'flee', from: [0, 25], distance: 40 }, 200],
  [{ type: 'wander', home: GOAL, radius: 1, pause: [60, 60] }, 300],
])('a $0.type goes in its formation', async (order, ticks) => {
  const world = await squad();
  await world.order({ ...order, agents: SIX, formation: 'line', spacing: 2, march: true });
  const events = await world.step(ticks);
  expect(extent(await six(world), 1)).toBeCloseTo(10, 0);
  expect(extent(await six(world), 0)).toBeLessThan(1.5);
  expect(outcomes(events)).toEqual(order.type === 'flee' ? SIX.map(() => 'arrived') : []);
});

it('forms an attack-move again after some of it have fought', async () => {
  const world = await squad();
  await world.set(...SIX.map((id) => ({ id, sight: id === 5 ? 10 : 0.1 })));
  await world.spawn({ id: 8, at: [30, 31], team: 1 });
  await world.order({ type: 'attackMove', agents: SIX, to: [80, 25], formation: 'line', spacing: 2, march: true });
  const fighters = (await world.step(100)).filter(({ type }) => type === 'inRange');
  // One whose place takes it into range fights too, however little it sees.
  expect(fighters[0]).toMatchObject({ agent: 5 });
  expect(fighters.length).toBeLessThan(3);
  await world.batch('agents.remove', { ids: [8] });
  expect(outcomes(await world.finish(6, 400))).toEqual(SIX.map(() => 'arrived'));
  expect(extent(await six(world), 1)).toBeCloseTo(10, 0);
});

it('has an attack-move go to an area or an obstacle', async () => {
  const world = await squad();
  await world.add({ id: 1, circle: { at: [40, 10], radius: 3 } });
  await world.order(
    { type: 'attackMove', agents: [1], obstacle: 1 },
    { type: 'attackMove', agents: [5], area: { circle: { at: [40, 40], radius: 3 } } },
  );
  expect(outcomes(await world.finish(2, 200))).toEqual(['arrived', 'arrived']);
  expect(apart(await placeOf(world, 1), [40, 10])).toBeLessThan(5);
});

it.each([
  [{ type: 'guard', spacing: 2 }, 'spacing: these guards stay where they stand'],
  [{ type: 'patrol', points: [GOAL], shortcuts: true }, 'so give graph'],
  [{ type: 'patrol', points: [GOAL], graph: 'none' }, 'unknownGraph'],
  [{ type: 'patrol', points: [GOAL], range: 1 }, 'so give fight'],
  [{ type: 'patrol', points: [GOAL], laps: 1, start: 2 }, 'start: it is beyond'],
  [{ type: 'path', points: [GOAL], facing: [0, 0] }, 'facing'],
  [{ type: 'attackMove' }, 'give one of to, area and obstacle'],
])('refuses %j', async (order, message) => {
  await expect((await squad()).order({ ...order, agents: SIX })).rejects.toThrow(message);
});

describe('a follower', () => {
  it.each([
    ['near', 20, {}],
    ['far', 20, {}],
    ['near', 4, {}],
    ['near', 20, { formation: 'wedge' }],
  ])("matches its leader's pace at the %s tier and %i ticks a second, with %j", async (tier, tickRate, keys) => {
    const world = await worldOn(OPEN, { tickRate, lod: { unobserved: tier } });
    await world.spawn(
      { id: 9, at: [12, 25], speed: 2.5 },
      ...range(3).map((id) => ({ id, at: [8, 24 + id], speed: 8 })),
    );
    await world.order(move([9], [85, 25]), { type: 'follow', target: 9, agents: range(3), ...keys });
    await world.step(8 * tickRate);
    const trail = await trailOf(world, 1, 5 * tickRate);
    for (const [tick, at] of trail.slice(1).entries()) expect(apart(at, trail[tick]) * tickRate).toBeCloseTo(2.5, 0);
    expect(apart(trail.at(-1), await placeOf(world, 9))).toBeLessThan(5);
  });
});
