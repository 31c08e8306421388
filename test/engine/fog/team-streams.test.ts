import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../../src/core/random.js';
import { Vector3 } from '../../../src/nav/vector.js';
import { currentPosition } from '../../../src/sim/body/pose.js';
import { hasLineOfSight } from '../../../src/sim/perception/line-of-sight.js';
import { GROUNDS, idsOf } from '../../support/crowd.js';
import { move, startEngine } from '../../support/engine.js';
import { distance, range, rowsWhere } from '../../support/oracle.js';

/** 80 by 40, with a wall at x = 30 from y = 0 to 30. */
const WALLED = rowsWhere(80, 40, (x, y) => (x === 30 && y < 30 ? '#' : '.'));
const ALLIES = [
  { team: 1, friendly: [3] },
  { team: 3, friendly: [1] },
];

async function setUp(agents, source = { rows: WALLED }, options = {}) {
  const engine = await startEngine();
  const world = await engine.world(source, options);
  await world.batch('teams.set', { teams: ALLIES });
  await world.spawn(...agents);
  const open = async (params = {}) => {
    const { subscription } = await world.call('subscribe', { team: 1, format: 'plain', push: false, ...params });
    const pull = () => engine.call('frames.pull', { subscription });
    return { pull, events: async () => (await pull()).events.map(({ type, agent }) => `${type} ${agent}`) };
  };
  const seen = async (params = {}) => idsOf((await (await open(params)).pull()).entered);
  return { engine, world, open, seen };
}

describe("a team's view", () => {
  it.each(Object.keys(GROUNDS))('goes by walls, by allies and by the sight of each, on a %s', async (ground) => {
    const { world, seen } = await setUp(
      [
        { id: 0, team: 1, at: [28, 10] },
        { id: 1, team: 1, sight: 20, at: [40, 35] },
        { id: 2, team: 3, sight: 5, at: [70, 5] },
        { id: 10, team: 2, at: [33, 10] },
        { id: 11, team: 2, at: [58, 35] },
        { id: 12, team: 2, at: [76, 5] },
        { id: 13, team: 2, at: [73, 5] },
      ],
      { rows: WALLED, ...GROUNDS[ground] },
    );
    expect(await seen()).toEqual([0, 1, 2, 11, 13]);
    expect(await seen({ enter: 8 })).toEqual([0, 1, 2, 12, 13]);
    await world.batch('teams.set', { teams: [{ team: 3, friendly: [] }] });
    expect(await seen()).toEqual([0, 1, 11]);
  });

  it('heeds a field of view but for one at its back, and has nothing from one inside a carrier', async () => {
    const { world, seen } = await setUp([
      { id: 0, team: 1, at: [10, 10], heading: [1, 0], fieldOfView: 2 },
      { id: 1, team: 3, at: [10, 12], sight: 20 },
      { id: 10, team: 2, at: [15, 11] },
      { id: 11, team: 2, at: [5, 10] },
      { id: 12, team: 2, at: [9.1, 10] },
    ]);
    expect(await seen()).toEqual([0, 1, 10, 11, 12]);
    await world.batch('agents.mount', { riders: [{ agent: 1, carrier: 0, inside: true }] });
    expect(await seen()).toEqual([0, 1, 10, 12]);
  });

  it('has one that is hard to see only from near, with no hysteresis, unless it is an ally', async () => {
    const { world, open } = await setUp([
      { id: 0, team: 1, at: [10, 10] },
      { id: 1, team: 3, at: [70, 10], visibleWithin: 1 },
      { id: 10, team: 2, at: [12.9, 10], visibleWithin: 3 },
      { id: 11, team: 2, at: [10, 14], visibleWithin: 3 },
    ]);
    await world.batch('observers.set', { observers: [{ id: 1, team: 1, at: [10, 20], near: 10 }] });
    const { pull } = await open();
    expect(idsOf((await pull()).entered)).toEqual([0, 1, 10]);
    await world.set({ id: 10, at: [13.1, 10] });
    expect((await pull()).left).toEqual([10]);
  });

  it('loses an enemy when a building goes up, and tells only its id', async () => {
    const { world, open } = await setUp([
      { id: 0, team: 1, at: [10, 10] },
      { id: 10, team: 2, at: [18, 10] },
    ]);
    const { pull } = await open();
    await pull();
    await world.add({ id: 1, circle: { at: [14, 10], radius: 2 } });
    await world.set({ id: 10, at: [18, 10.5] });
    expect(await pull()).toMatchObject({ entered: [], changed: [], left: [10] });
  });

  it.each([40, 1500])('is what trying every pair gives, with %i of its own among all tiers', async (own) => {
    const random = seededRandom(own);
    const anywhere = () => [1 + 298 * random(), 1 + 298 * random()];
    const rows = rowsWhere(300, 300, (x, y) => (x % 12 === 0 && y % 12 < 7 ? '#' : '.'));
    const agents = range(3000).map((id) => ({
      id,
      at: anywhere(),
      team: id < own ? 1 + 2 * (id % 2) : [2, 65][id % 2],
      sight: id === 0 ? 60 : 2 + 6 * random(),
    }));
    const { engine, world, seen } = await setUp(agents, { rows }, { lod: { near: 4, far: 8 }, routeBudget: 1e9 });
    await world.batch('observers.set', { observers: [{ id: 1, agent: 0 }] });
    await world.order(...range(600).map((index) => move([5 * index], anywhere())));
    await world.step(13);
    const inside = engine.context.worlds.get(world.name).world;
    const slots = agents.map(({ id }) => inside.agents.slotOf(id));
    const at = slots.map((slot) => currentPosition(inside, slot, new Vector3()));
    const points = at.map(({ x, y }) => [x, y]);
    const sees = (viewer, id) =>
      distance(points[viewer], points[id]) <= agents[viewer].sight &&
      hasLineOfSight(inside, slots[viewer], at[viewer], slots[id], at[id]);
    const viewers = range(own);
    const expected = range(3000).filter((id) => id < own || viewers.some((viewer) => sees(viewer, id)));
    expect(expected.length).toBeGreaterThan(own + 50);
    expect(await seen()).toEqual(expected);
  });
});

describe("a team's events", () => {
  const THREE = [
    { id: 1, team: 1, at: [10, 10], sight: 10 },
    { id: 2, team: 2, at: [14, 10], sight: 10 },
    { id: 3, team: 3, at: [10, 14], sight: 10 },
  ];

  it('are its own, and no private one of an enemy or an ally, also when it catches up', async () => {
    const { world, open } = await setUp(THREE);
    const live = await open();
    await world.batch('triggers.add', { triggers: [{ id: 1, circle: { at: [14, 10], radius: 2 } }] });
    await world.order(...THREE.map(({ id, at: [x, y] }) => move([id], [x + 1, y])));
    await world.call('world.step', { ticks: 40, collect: false });
    expect((await (await open({ events: 'all', after: 0 })).events()).length).toBe(7);
    expect(await live.events()).toEqual(['noticed 1', 'done 1']);
    expect(await (await open({ after: 0 })).events()).toEqual(['noticed 1', 'done 1']);
  });

  it('include the last of its own that is removed, and none of one that changes sides', async () => {
    const { world, open } = await setUp([1, 2, 4].map((id) => ({ id, team: id === 2 ? 2 : 1, at: [10, 10 + id] })));
    const { events } = await open();
    await world.set({ id: 4, team: 2, at: [70, 30] });
    await world.order(...[1, 2, 4].map((id) => move([id], [20, 35])));
    await world.batch('agents.remove', { ids: [1, 2] });
    await world.order({ type: 'stop', agents: [4] });
    expect(await events()).toEqual(['done 1']);
  });

  it('name no target that is out of view, and keep their pairs whole', async () => {
    const { world, open } = await setUp(THREE.slice(0, 2));
    const [wide, narrow] = [await open(), await open({ enter: 2 })];
    await world.step(10);
    await world.set({ id: 2, at: [70, 30] });
    await world.step(140);
    expect([await wide.events(), await narrow.events()]).toEqual([['noticed 1', 'forgot 1'], []]);
  });

  it("show an enemy's jump without its order, and no jump out of sight", async () => {
    const { world, open } = await setUp([
      { id: 1, team: 1, at: [28, 31.5], sight: 6 },
      { id: 2, team: 2, at: [25, 29] },
      { id: 4, team: 2, at: [25, 34] },
    ]);
    await world.batch('links.add', {
      links: [
        { id: 1, from: [25, 30], to: [28, 28], cost: 0.1 },
        { id: 2, from: [26, 34], to: [70, 5], cost: 0.1, kind: 'teleporter' },
      ],
    });
    const { pull } = await open();
    await world.order(move([2], [28, 28]), move([4], [71, 5]));
    const raised = await world.step(80);
    expect(raised.filter(({ type }) => type === 'linkLeft').length).toBe(2);
    const shown = (await pull()).events.filter(({ agent }) => agent !== 1);
    expect(shown.filter(({ agent }) => agent === 2)).toMatchObject([
      { type: 'linkEntered', order: 0, link: 1 },
      { type: 'linkLeft', order: 0, link: 1 },
    ]);
    expect(shown.filter(({ type, agent }) => type === 'linkLeft' && agent === 4)).toEqual([]);
  });

  it('show an enemy that boards in sight', async () => {
    const { world, open } = await setUp([
      { id: 1, team: 1, at: [10, 10] },
      ...[2, 4].map((id) => ({ id, team: 2, at: [14, 10 + id] })),
      { id: 5, team: 2, at: [70, 10] },
    ]);
    const { events } = await open();
    await world.batch('agents.mount', { riders: [{ agent: 2, carrier: 4, inside: true }] });
    expect(await events()).toEqual(['mounted 2']);
    await world.batch('agents.mount', { riders: [{ agent: 4, carrier: 5, inside: true }] });
    expect(await events()).toEqual([]);
  });
});
