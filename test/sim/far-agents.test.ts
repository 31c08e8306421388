// Mid and far agents may cheat in the computing, and in nothing that a player could notice.
import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { move, startEngine, worldOn } from '../support/engine.js';
import { distance, openRows, range, rowsWhere } from '../support/oracle.js';

const SPEED = 6;
const STEP = SPEED / 20;
const isWall = (x, y) =>
  (x === 40 && (y < 18 || y > 21)) || (x >= 70 && x < 76 && y > 10) || (x >= 100 && x < 104 && y < 25);
const COURSE = rowsWhere(150, 40, (x, y) => (isWall(x, y) ? '#' : '.'));
const CORRIDOR = rowsWhere(60, 9, (x, y) => (x === 30 && y !== 4 ? '#' : '.'));
const GOAL = [138, 15];

const allAt = (unobserved, more = {}) => ({ lod: { unobserved, ...more } });
const observe = (world, ...observers) => world.batch('observers.set', { observers });
const troop = (count, traits = {}) =>
  range(count).map((id) => ({
    id,
    at: [4 + (id % 10) * 1.1, 14 + Math.floor(id / 10) * 1.1],
    speed: SPEED,
    ...traits,
  }));
const overlapping = (agents) =>
  agents.filter((agent) => agents.some((other) => other !== agent && distance(agent.at, other.at) < 0.55)).length;

/** Returns a watcher that holds every tick's move to so many steps. */
function atMostSteps(steps) {
  let before = [];
  return (agents) => {
    const longest = Math.max(0, ...before.map(({ at }, index) => distance(at, agents[index].at)));
    expect(longest).toBeLessThanOrEqual(steps * STEP);
    before = agents;
  };
}

async function expectOnGround(world, points) {
  const nearest = (await world.call('points.nearest', { points, radius: 0.35 })).points;
  expect(points.filter((point, index) => !nearest[index] || distance(point, nearest[index]) > 0.01)).toEqual([]);
}

const SWAMPS = rowsWhere(150, 40, (x) => (x % 21 < 3 ? '9' : '.'));
const link = { id: 1, from: [30, 20], to: [110, 20], duration: 2, cost: 1 };
const JOURNEYS = {
  'one agent': { agents: troop(1) },
  'one on a navmesh': { agents: troop(1), source: { rows: COURSE, as: 'mesh' } },
  'one up three storeys': {
    agents: [{ id: 0, at: [20, 0, 40], speed: SPEED }],
    source: { file: 'keep.obj', radii: [0.4] },
    orders: [{ to: [14, 8, 10] }],
  },
  'a heavy vehicle': { agents: troop(1, { acceleration: 2, turnRate: 1.5 }) },
  'one that swamps slow': { agents: troop(1, { slowedByCost: true }), source: { rows: SWAMPS } },
  'one over a link': { agents: troop(1), links: [link] },
  'a squad with queued orders': { agents: troop(6), orders: [{ to: [60, 30] }, { to: GOAL, queue: true }] },
  'a group on lanes': { agents: troop(16) },
  'a group sent to an area': { agents: troop(16), orders: [{ area: { circle: { at: GOAL, radius: 6 } } }] },
  'a formation that marches': {
    agents: troop(9).map((agent) => ({ ...agent, speed: SPEED + agent.id })),
    orders: [{ to: GOAL, formation: 'wedge', march: true }],
  },
};

describe('mid and far agents', () => {
  it.each(Object.entries(JOURNEYS))('arrive when near ones do, over the ground, and rest: %s', async (_, journey) => {
    const { agents, source = { rows: COURSE }, orders = [{ to: GOAL }], links = [] } = journey as Record<string, never>;
    const engine = await startEngine({ maps: 'maps' });
    const seconds = {};
    for (const tier of ['near', 'mid', 'far']) {
      const world = await engine.world(source, allAt(tier));
      await world.batch('links.add', { links });
      await world.spawn(...agents);
      await world.order(...orders.map((order) => ({ type: 'move', agents: range(agents.length), ...order })));
      const points = [];
      const done = await world.finish(agents.length * orders.length, 2000, (now) =>
        points.push(...now.map(({ at }) => at)),
      );
      if (links.length === 0) await expectOnGround(world, points);
      expect(new Set(done.map(({ outcome }) => outcome))).toEqual(new Set(['arrived']));
      seconds[tier] = done.at(-Math.ceil(agents.length / 2)).tick / 20;
      expect(Math.abs(seconds[tier] - seconds.near), tier).toBeLessThan(0.1 * seconds.near + 2);
      expect(await world.step(200)).toEqual([]);
      expect((await world.stats()).awakeAgents).toBe(0);
    }
  });

  it.each([
    ['grid', undefined, {}],
    ['navmesh', 'mesh', { midPeriod: 2, farPeriod: 33 }],
  ])('do not jump at any change of tier, on a %s', async (_, as, periods) => {
    const world = await worldOn({ rows: COURSE, as }, { lod: periods });
    await world.spawn(...troop(50));
    await world.order(move(range(50), GOAL));
    await world.step(3);
    const watch = atMostSteps(1.55);
    const done = [];
    for (let tick = 0; done.length < 50; tick++) {
      expect(tick).toBeLessThan(1200);
      const pin = ['mid', 'far', 'near', 'far', 'mid', 'near'][(tick / 23) % 6];
      if (pin) await world.set(...range(50).map((id) => ({ id, pin })));
      done.push(...(await world.step()));
      watch(await world.agents());
    }
    expect(new Set(done.map(({ agent, outcome }) => outcome === 'arrived' && agent))).toEqual(new Set(range(50)));
  });

  it.each(['mid', 'far'])('stop at a door that shuts just ahead, and go on when it opens: %s', async (tier) => {
    const world = await worldOn(CORRIDOR, allAt(tier));
    await world.add({ id: 1, circle: { at: [30.5, 4.5], radius: 0.4 }, open: true });
    await world.spawn({ id: 1, at: [2, 4.5], speed: SPEED });
    await world.order(move([1], [55, 4.5]));
    while ((await world.agent(1)).at[0] < 29) await world.step();
    await world.batch('doors.set', { doors: [{ id: 1, open: false }] });
    const [{ outcome }] = await world.finish(1, 100, ([{ at }]) => expect(at[0]).toBeLessThan(29.65));
    expect(outcome).toBe('partial');
    await world.batch('doors.set', { doors: [{ id: 1, open: true }] });
    await world.order(move([1], [55, 4.5]));
    expect(await world.finish(1, 200)).toMatchObject([{ outcome: 'arrived' }]);
  });

  it('are not taken back by a door that shuts just behind', async () => {
    const world = await worldOn(CORRIDOR, allAt('mid', { midPeriod: 20 }));
    await world.spawn({ id: 1, at: [2, 4.5], speed: SPEED });
    await world.order(move([1], [55, 4.5]));
    while ((await world.agent(1)).at[0] < 31.5) await world.step();
    const { at } = await world.agent(1);
    await world.add({ id: 1, circle: { at: [30.5, 4.5], radius: 0.4 } });
    expect((await world.agent(1)).at).toEqual(at);
  });

  it.each([undefined, 'mesh'])('go round a building that is put on their lanes (as %s)', async (as) => {
    const world = await worldOn({ rows: openRows(100, 40), as }, allAt('far'));
    await world.spawn(...troop(40));
    await world.order(move(range(40), [90, 16]));
    await world.step(67);
    await world.add({ id: 1, circle: { at: [38, 16], radius: 6 } });
    const points = [];
    const done = await world.finish(40, 600, (agents) => points.push(...agents.map(({ at }) => at)));
    await expectOnGround(world, points);
    expect(done.filter(({ outcome }) => outcome !== 'arrived')).toEqual([]);
  });
});

it.each([
  ['near', 2],
  ['mid', 4],
  ['far', 4],
])('a %s agent has its way round a new building after %i ticks, and keeps out of it', async (tier, ticks) => {
  const world = await worldOn(openRows(100, 40), allAt(tier));
  await world.spawn({ id: 0, at: [10, 20], speed: SPEED });
  await world.order(move([0], [90, 20]));
  await world.step(40);
  const [{ at }] = await world.agents();
  await world.add({ id: 1, circle: { at: [at[0] + 5, 20], radius: 3 } });
  const hasBend = async () => (await world.call('agents.get', { detail: true })).agents[0].route.length > 1;
  await world.step(ticks - 1);
  expect(await hasBend()).toBe(false);
  await world.step(1);
  expect(await hasBend()).toBe(true);
  const points = [];
  const done = await world.finish(1, 600, (agents) => points.push(agents[0].at));
  await expectOnGround(world, points);
  expect(done).toMatchObject([{ outcome: 'arrived' }]);
});

describe('a far group', () => {
  it.each([
    ['on lanes', 100, 'far'],
    ['that left a flow field', 100, 'near'],
    ['whose members have routes of their own', 30, 'near'],
  ])('%s is no heap when an observer appears on it', async (_, count, first) => {
    const world = await worldOn(COURSE, allAt(first));
    await world.spawn(...troop(count));
    await world.order(move(range(count), GOAL));
    await world.step(10);
    await observe(world, { id: 1, at: [-500, 0] });
    await world.step(260);
    const unseen = await world.agents();
    expect(unseen.every(({ tier }) => tier === 'far')).toBe(true);
    const neighbours = ({ at }) => unseen.filter((other) => distance(at, other.at) < 0.55).length - 1;
    expect(unseen.reduce((sum, agent) => sum + neighbours(agent), 0) / count).toBeLessThan(1.5);
    await observe(world, { id: 1, agent: 5 });
    await world.step(20);
    expect(overlapping(await world.agents())).toBe(0);
  });

  it('stands apart at a goal to which each was sent alone', async () => {
    const world = await worldOn(openRows(60, 40), allAt('far'));
    await world.spawn(...troop(40));
    await world.order(...range(40).map((id) => move([id], [45, 20])));
    await world.finish(40, 300);
    expect(overlapping(await world.agents())).toBe(0);
  });
});

describe('idle agents in a room that is too small for them', () => {
  async function awakeAfterSpawning(side, count, seed, pinOf) {
    const world = await worldOn(openRows(side, side), allAt('mid'));
    const random = seededRandom(seed);
    const anywhere = () => [side * random(), side * random()];
    await world.spawn(
      ...range(count).map((id) => ({ id, at: anywhere(), radius: 0.45, speed: SPEED, pin: pinOf(id) })),
    );
    await world.step(600);
    return (await world.stats()).awakeAgents;
  }

  it('come to rest at the mid tier', async () => {
    expect(await awakeAfterSpawning(3, 20, 1, () => 'none')).toBe(0);
  });

  it('come to rest when some of them are near', async () => {
    expect(await awakeAfterSpawning(3, 20, 1, (id) => (id % 3 ? 'none' : 'near'))).toBe(0);
  });

  it('come to rest though one swings between the others', async () => {
    expect(await awakeAfterSpawning(4, 24, 25, () => 'none')).toBe(0);
  });
});
