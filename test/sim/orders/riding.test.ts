import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../../src/core/limits.js';
import { move, startEngine, worldOn } from '../../support/engine.js';
import { range } from '../../support/oracle.js';
import { apart, box, named, outcomes, placeOf, SETTINGS, YARD, yard } from '../../support/scenes.js';

const [CART, RIDER] = [1, 2];
const mount = (world, ...riders) =>
  world.batch('agents.mount', { riders: riders.map((rider) => ({ agent: RIDER, carrier: CART, ...rider })) });
const dismount = async (world, ...riders) =>
  (await world.batch('agents.dismount', { riders: riders.map((rider) => ({ agent: RIDER, ...rider })) })).points;
const remove = (world, ...ids) => world.batch('agents.remove', { ids });
const leastGap = (agents) =>
  Math.min(...agents.flatMap((first, index) => agents.slice(0, index).map((second) => apart(first.at, second.at))));
/** Land up to x = 10 and from x = 40, with water between. */
const STRAIT = {
  rows: range(20).map(() => `${'.'.repeat(10)}${'~'.repeat(30)}${'.'.repeat(10)}`),
  legend: { '~': { type: 'water', cost: 255 } },
};

async function cart(ground = 'grid', tier = 'near', rider = {}) {
  const world = await yard(ground, tier);
  await world.spawn({ id: CART, at: [10, 12], speed: 8 }, { id: RIDER, at: [5, 5], ...rider });
  return world;
}

describe.each(SETTINGS)('on a %s at the %s tier', (ground, tier) => {
  it('a rider keeps its seat as the carrier turns, and passes triggers there', async () => {
    const world = await cart(ground, tier);
    await world.batch('triggers.add', { triggers: [{ id: 1, box: box(25, 0, 27, 24) }] });
    await mount(world, { offset: [-2, 0] });
    await world.order(move([CART], [35, 20]));
    const events = [];
    for (const _ of range(60)) {
      events.push(...(await world.step(3)));
      const [{ at, heading, velocity }, rider] = await world.agents();
      expect(apart(rider.at, [at[0] - 2 * heading[0], at[1] - 2 * heading[1]])).toBeLessThan(1e-9);
      expect([rider.heading, rider.velocity]).toEqual([heading, velocity]);
    }
    expect(named(events.filter(({ agent }) => agent === RIDER))).toEqual(['mounted', 'triggerEntered', 'triggerLeft']);
    expect(outcomes(events)).toEqual(['arrived']);
    await dismount(world, {});
    await world.order(move([RIDER], [5, 5]));
    expect(outcomes(await world.step(400))).toEqual(['arrived']);
  });

  it("riders are put down apart, on the carrier's side of a wall", async () => {
    const world = await yard(ground, tier);
    const ids = range(30).map((index) => 10 + index);
    await world.spawn({ id: CART, at: [19.4, 12] }, ...ids.map((id) => ({ id, at: [5, 5] })));
    await mount(world, ...ids.map((agent) => ({ agent, offset: [3, 0] })));
    const points = await dismount(world, ...ids.map((agent) => ({ agent })));
    for (const at of points) expect([at[0] < 20, apart(at, [19.4, 12]) < 5]).toEqual([true, true]);
    expect(leastGap(await world.agents())).toBeGreaterThanOrEqual(0.8);
  });
});

it('ferries agents over water, and puts them down only at a shore', async () => {
  const world = await worldOn(STRAIT);
  await world.spawn({ id: CART, at: [12, 10], class: 'water', radius: 1.5, speed: 10 }, { id: RIDER, at: [8, 10] });
  await mount(world, { inside: true });
  await world.order(move([CART], [38, 10]));
  await world.step(25);
  await world.add({ id: 1, circle: { at: [25, 2], radius: 1 } });
  await expect(dismount(world, {})).rejects.toThrow('offMap: there is no free ground for agent 2 near its carrier');
  await world.step(60);
  expect((await dismount(world, {}))[0][0]).toBeCloseTo(40.4);
});

it("cancels a rider's orders, and refuses what would move it", async () => {
  const world = await cart();
  await world.order(move([RIDER], [5, 20]), move([RIDER], [8, 20], { queue: true }));
  await mount(world, {});
  expect(named(await world.step())).toEqual(['cancelled', 'cancelled', 'mounted']);
  const refusal = 'badState: agent 2 rides agent 1, so dismount it first';
  await expect(world.order(move([RIDER], [5, 20]))).rejects.toThrow(refusal);
  await expect(world.set({ id: RIDER, at: [5, 20] })).rejects.toThrow(refusal);
  const forces = [{ type: 'knockBack', agent: RIDER, by: [1, 0] }];
  await expect(world.batch('agents.force', { forces })).rejects.toThrow(refusal);
  const inputs = [{ agent: RIDER, number: 1, direction: [1, 0] }];
  expect((await world.call('avatars.input', { inputs })).results).toMatchObject([
    { status: 'corrected', at: [10, 12] },
  ]);
  await world.set({ id: RIDER, radius: 0.8, team: 3 }, { id: CART, at: [30, 20] });
  expect(await world.agent(RIDER)).toMatchObject({
    at: [30, 20],
    state: 'riding',
    ride: { carrier: CART, inside: false },
  });
  expect(await world.agent(CART)).toMatchObject({ ride: null, riders: [RIDER] });
  await world.step(20);
});

it("fails a mind's orders while it rides, and no longer", async () => {
  const world = await cart();
  const root = { type: 'order', order: { type: 'move', to: [5, 20] } };
  await world.call('minds.define', { minds: [{ name: 'homing', root }] });
  await world.set({ id: RIDER, mind: 'homing' });
  await world.step(10);
  await mount(world, {});
  await world.step(40);
  await dismount(world, { at: [6, 18] });
  await world.step(40);
  expect(await placeOf(world, RIDER)).toEqual([5, 20]);
});

describe('one that is inside', () => {
  it('is out of sight, blind, and in no trigger, unlike one on top', async () => {
    const world = await cart('grid', 'near', { team: 1, sight: 20 });
    await world.spawn({ id: 3, at: [10, 16], sight: 20, memory: 0.5 });
    await world.batch('triggers.add', { triggers: [{ id: 1, circle: { at: [10, 12], radius: 1 }, teams: [1] }] });
    await mount(world, {});
    expect(named(await world.step(10)).sort()).toEqual(['mounted', 'noticed', 'noticed', 'triggerEntered']);
    await mount(world, { inside: true });
    expect(named(await world.step(40)).sort()).toEqual(['forgot', 'forgot', 'triggerLeft']);
    await mount(world, {});
    expect(named(await world.step(10)).sort()).toEqual(['noticed', 'noticed', 'triggerEntered']);
  });

  it('is lost to a chaser', async () => {
    const world = await cart();
    await world.spawn({ id: 3, at: [10, 20] });
    await world.order({ type: 'chase', agents: [3], target: RIDER });
    await world.step(5);
    await mount(world, { inside: true });
    expect(outcomes(await world.step(10))).toEqual(['targetLost']);
  });

  it("is in its own team's stream and the world's, and in no other", async () => {
    const world = await cart('grid', 'near', { team: 1 });
    await world.batch('observers.set', { observers: [{ id: 1, agent: RIDER }] });
    await mount(world, { inside: true });
    await world.step(2);
    const idsIn = async (scope) => {
      const { subscription } = await world.call('subscribe', { ...scope, format: 'plain', push: false });
      return (await world.engine.call('frames.pull', { subscription })).entered.map(({ id }) => id);
    };
    expect([await idsIn({}), await idsIn({ team: 1 })]).toEqual([[CART, RIDER], [RIDER]]);
    expect([await idsIn({ team: 0 }), await idsIn({ observer: 1 })]).toEqual([[CART], [CART]]);
  });
});

describe('a chain', () => {
  async function chain(world) {
    await world.spawn({ id: CART, at: [10, 12] }, { id: RIDER, at: [5, 5] }, { id: 3, at: [5, 8] });
    await mount(world, { agent: 3, carrier: RIDER, offset: [0, 1] }, { offset: [2, 0] });
    return world;
  }

  it('moves at once with its lowest carrier, and is never a cycle or too deep', async () => {
    const world = await chain(await yard());
    await world.set({ id: CART, at: [30, 12], heading: [0, 1] });
    expect(await placeOf(world, 3)).toEqual([29, 14]);
    await expect(mount(world, { agent: CART, carrier: 3 })).rejects.toThrow('would carry itself');
    await expect(mount(world, { carrier: RIDER })).rejects.toThrow('would carry itself');
    const ids = range(LIMITS.rideDepth - 1).map((index) => 4 + index);
    await world.spawn(...ids.map((id) => ({ id, at: [5, 5] })));
    await expect(mount(world, ...ids.map((agent) => ({ agent, carrier: agent - 1 })))).rejects.toThrow('rideDepth');
  });

  it('closes up when its middle is removed, and is put down when its foot is', async () => {
    const world = await chain(await yard());
    await remove(world, RIDER);
    expect(await world.agent(3)).toMatchObject({ at: [12, 12], ride: { carrier: CART } });
    await remove(world, CART);
    expect(await world.agent(3)).toMatchObject({ state: 'idle', ride: null });
    const events = named(await world.step());
    expect(events.filter((type) => type === 'mounted')).toHaveLength(events.length / 2);
  });

  it('goes on the same from a snapshot', async () => {
    const engine = await startEngine();
    const world = await chain(await engine.world({ rows: YARD }));
    await world.order(move([CART], [30, 12]));
    await world.step(20);
    await engine.call('world.restore', { world: 'copy', data: (await world.call('world.snapshot')).data });
    const copy = engine.attach('copy');
    expect(await copy.step(50)).toEqual(await world.step(50));
    expect(await copy.hash()).toBe(await world.hash());
  });

  it('stays aboard through a transfer, but for those who are left behind', async () => {
    const engine = await startEngine();
    const [world, next] = [
      await chain(await engine.world({ rows: YARD })),
      await engine.world({ rows: YARD, cellSize: 2 }),
    ];
    const agents = [
      { id: CART, newId: 7, at: [60, 30] },
      { id: RIDER, at: [-50, -50] },
    ];
    await world.batch('agents.transfer', { toWorld: next.name, agents });
    expect(await next.agent(RIDER)).toMatchObject({ at: [62, 30], ride: { carrier: 7, offset: [2, 0] } });
    expect(await world.agent(3)).toMatchObject({ state: 'idle' });
    for (const each of [world, next]) await each.step(5);
  });
});
