import { describe, expect, it } from 'vitest';
import { move } from '../../support/engine.js';
import { distance, range } from '../../support/oracle.js';
import { CORNERS, ring, ringRoad } from '../../support/roads.js';

const [A, B, C, D] = CORNERS;
const ON_ROADS = { graph: 'roads' };
const block = (world, edges, blocked = true) => world.call('graphs.block', { ...ON_ROADS, edges, blocked });

/** Runs until `count` orders end. Gives their outcomes, and the sides on which anybody crossed the middle of the map. */
async function outcomeOf(world, count) {
  const sides = new Set();
  const done = await world.finish(count, 1500, (agents) => {
    for (const { at } of agents)
      if (Math.abs(at[0] - 25) < 1) sides.add(at[1] < 12 ? 'first' : at[1] > 18 ? 'third' : 'field');
  });
  return [...new Set(done.map(({ outcome }) => outcome)), ...[...sides].sort()];
}

describe.each([
  ['one agent', 1, {}, 'near'],
  ['a far agent', 1, {}, 'far'],
  ['a group', 45, {}, 'near'],
  ['a far group on a navmesh', 20, { as: 'mesh' }, 'far'],
])('%s ordered along a graph', (_, count, source, unobserved) => {
  const ids = range(count);
  async function start(first = {}) {
    const world = await ringRoad(first, source, { lod: { unobserved } });
    await world.spawn(...ids.map((id) => ({ id, at: [2 + (id % 7), 2 + Math.floor(id / 7)], speed: 8 })));
    return world;
  }

  it('keeps to one-way edges, in a queued order too', async () => {
    const world = await start({ oneWay: true });
    await world.order(move(ids, B, ON_ROADS), move(ids, A, { ...ON_ROADS, queue: true }));
    expect(await outcomeOf(world, 2 * count)).toEqual(['arrived', 'first', 'third']);
    for (const { at } of await world.agents()) expect(distance(at, A)).toBeLessThan(7);
  });

  it.each([1, 25])('turns back from an edge that is blocked %i ticks after it sets off', async (ticks) => {
    const world = await start();
    await world.order(move(ids, B, ON_ROADS));
    await world.step(ticks);
    await block(world, [0]);
    expect(await outcomeOf(world, count)).toEqual(['arrived', 'third']);
  });

  it('goes round an edge that is built over', async () => {
    const world = await start();
    await world.order(move(ids, B, ON_ROADS));
    await world.step(10);
    await world.add({
      id: 1,
      box: [
        [22, 0],
        [23, 9],
      ],
    });
    expect(await outcomeOf(world, count)).toEqual(['arrived', 'third']);
  });

  it('stops at the nearest node that the graph leads to', async () => {
    const world = await start({ blocked: true });
    await block(world, [1]);
    await world.order(move(ids, B, ON_ROADS));
    expect(await outcomeOf(world, count)).toEqual(['partial', 'third']);
    for (const { at } of await world.agents()) expect(distance(at, C)).toBeLessThan(7);
  });

  it('goes on to its goal if a way opens meanwhile', async () => {
    const world = await start({ blocked: true });
    await block(world, [1]);
    await world.order(move(ids, B, ON_ROADS));
    await world.step(90);
    await block(world, [1], false);
    expect(await outcomeOf(world, count)).toEqual(['arrived', 'third']);
  });

  it('arrives though the graph changes in every tick', async () => {
    const world = await start({ blocked: true });
    await world.call('graphs.define', {
      ...ring({ blocked: true }),
      edges: [...ring({ blocked: true }).edges, { from: 1, to: 2 }],
    });
    await world.order(move(ids, B, ON_ROADS));
    const done = [];
    for (let tick = 0; tick < 900 && done.length < count; tick++) {
      await block(world, [4], tick % 2 === 0);
      done.push(...(await world.step()));
    }
    expect(done.map(({ outcome }) => outcome)).toEqual(ids.map(() => 'arrived'));
  });

  it('takes the ground once its graph is removed', async () => {
    const world = await start({ blocked: true });
    await world.order(move(ids, B, ON_ROADS));
    await world.step(3);
    await world.call('graphs.remove', ON_ROADS);
    expect(await outcomeOf(world, count)).not.toContain('third');
  });
});

it('goes round a line of agents on hold, and then keeps to the graph', async () => {
  const world = await ringRoad({ blocked: true });
  const line = range(13).map((index) => ({ id: index + 1, at: [0.4 + 0.8 * index, 15] }));
  await world.spawn({ id: 0, at: A, speed: 8 }, ...line);
  await world.order({ type: 'hold', agents: line.map(({ id }) => id) }, move([0], B, ON_ROADS));
  expect(await outcomeOf(world, 1)).toEqual(['arrived', 'third']);
});

it('refuses an order with a graph that is not there, and takes the others', async () => {
  const world = await ringRoad();
  await world.spawn({ id: 0, at: A });
  const { ids, errors } = await world.call('orders.submit', {
    orders: [move([0], D, { graph: 'rails' }), move([0], D)],
  });
  expect([ids, errors]).toEqual([[null, 1], [{ index: 0, error: 'unknownGraph: there is no graph "rails"' }]]);
});
