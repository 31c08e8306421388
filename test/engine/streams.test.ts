import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Mirror } from '../../src/client/mirror.js';
import { LIMITS } from '../../src/core/limits.js';
import { seededRandom } from '../../src/core/random.js';
import { move, startEngine } from '../support/engine.js';

const open = (side) => ({ rows: Array(side).fill('.'.repeat(side)) });
const idsOf = (agents) => agents.map(({ id }) => id);
const byId = (mirror) => [...mirror.agents.values()].sort((first, second) => first.id - second.id);

async function setUp(source = open(64), options = {}) {
  const engine = await startEngine();
  const world = await engine.world(source, options);
  const observe = (...observers) => world.batch('observers.set', { observers });
  async function subscribe(params = {}) {
    const info = await world.call('subscribe', params);
    const { subscription } = info;
    const mirror = new Mirror();
    const call = (method, more = {}) => engine.call(method, { subscription, ...more });
    return { info, mirror, call, pull: async () => mirror.apply(await call('frames.pull')) };
  }
  return { engine, world, observe, subscribe };
}

describe('frames', () => {
  it('start with a keyframe, and then carry only those who entered, changed and left', async () => {
    const { world, subscribe } = await setUp();
    await world.spawn({ id: 9, at: [5, 5] }, { id: 2, at: [20, 20] }, { id: 4, at: [30, 30] });
    const { pull } = await subscribe();
    const first = await pull();
    expect([first.keyframe, first.number, idsOf(first.entered)]).toEqual([true, 1, [2, 4, 9]]);
    await world.order(move([9], [40, 5]));
    await world.batch('agents.remove', { ids: [2] });
    await world.spawn({ id: 7, at: [20, 20] }); // In the slot that 2 had.
    await world.step(5);
    const { keyframe, tick, entered, changed, left } = await pull();
    expect([keyframe, tick, idsOf(entered), idsOf(changed), left]).toEqual([false, 5, [7], [9], [2]]);
  });

  it('have the bytes that the manual gives, and the same values in the plain form', async () => {
    const { world, subscribe } = await setUp();
    await world.spawn({ id: 0xffff_fffe, at: [1.5, 2], team: 258, heading: [0, 1], pin: 'far' });
    const { entered } = await (await subscribe()).call('frames.pull');
    const hex = Object.entries(entered).map(([name, bin]) => [name, name === 'count' ? bin : bin.toString('hex')]);
    expect(Object.fromEntries(hex)).toEqual({
      count: 1,
      id: 'feffffff',
      at: '000000000000f83f0000000000000040',
      velocity: '0000000000000000',
      heading: '000000000000803f',
      team: '02010000',
      tier: '02',
    });
    expect((await (await subscribe({ format: 'plain' })).call('frames.pull')).entered).toEqual([
      { id: 0xffff_fffe, at: [1.5, 2], velocity: [0, 0], heading: [0, 1], team: 258, tier: 'far' },
    ]);
  });

  const FAR = 1e9;
  const floor = (point) => ({
    vertices: [point(0, 0), point(60, 0), point(60, 60), point(0, 60)],
    polygons: [[0, 1, 2, 3]],
  });
  const flat = (x, y) => [FAR + x, FAR + y];
  const yUp = (x, y) => [FAR + x, 7 + x / 4, FAR + y];
  const zUp = (x, y) => [FAR + x, FAR + y, 7 + x / 4];
  it.each([
    ['a scaled grid', { ...open(30), cellSize: 2, origin: [FAR, FAR] }, flat],
    ['a slope with y up', { mesh: floor(yUp) }, yUp],
    ['a slope with z up', { mesh: floor(zUp), up: 'z' }, zUp],
  ])('are exact on %s far from zero, with radii in its units', async (_, source, point) => {
    const { world, observe, subscribe } = await setUp(source);
    await world.spawn({ id: 1, at: point(10, 10) }, { id: 2, at: point(10, 26) });
    await observe({ id: 1, at: point(10, 15) });
    const { pull } = await subscribe({ observer: 1, enter: 10 });
    await world.order(move([1], point(30, 17)));
    await world.step(10);
    const [{ at, velocity, heading }] = await world.agents();
    expect((await pull()).entered).toEqual([
      { id: 1, at, velocity: velocity.map(Math.fround), heading: heading.map(Math.fround), team: 0, tier: 'near' },
    ]);
  });

  it.each([1, 2])('add up to the next keyframe and change nothing, whatever happens (seed %i)', async (seed) => {
    const random = seededRandom(seed);
    const below = (count) => Math.floor(random() * count);
    const anywhere = () => [1 + 94 * random(), 1 + 94 * random()];
    const options = { lod: { near: 8, far: 20 } };
    const { engine, world, subscribe } = await setUp(open(96), options);
    const twin = await engine.world(open(96), options);
    const inBoth = async (method, params) => {
      await twin.call(method, params);
      return world.call(method, params);
    };
    await inBoth('agents.spawn', {
      agents: Array.from({ length: 80 }, (_, id) => ({ id, at: anywhere(), team: id % 8 })),
    });
    await inBoth('observers.set', { observers: [{ id: 1, agent: 0, team: 3 }] });
    const radii = { enter: 22, leave: 27 };
    const streams = [];
    for (const params of [{}, { observer: 1, ...radii, rate: 5 }, { team: 3, ...radii, events: 'all' }])
      streams.push({ params, events: [], ...(await subscribe(params)) });
    const stepped = [];
    const tiers = new Set();
    for (let round = 0; round < 120; round++) {
      const [gone, back] = [below(100), below(100)];
      await inBoth('agents.remove', { ids: [gone, back] });
      await inBoth('agents.spawn', {
        agents: [below(100), back].map((id) => ({ id, at: anywhere(), team: below(8) })),
      });
      await inBoth('agents.set', { agents: [{ id: below(100), at: anywhere(), team: below(8) }] });
      await inBoth('orders.submit', { orders: [0, 1, 2].map(() => move([below(100)], anywhere())) });
      stepped.push(...(await inBoth('world.step', { ticks: 1 + below(4) })).events);
      const { agents } = await world.call('agents.get', { detail: true });
      const [observer] = (await world.call('observers.get')).observers;
      for (const { params, mirror, pull, call, events } of streams) {
        if (round < 119 && random() < 0.3) continue;
        events.push(...(await pull()).events);
        const centres = [observer, ...agents.filter(({ team }) => team === params.team)];
        for (const { id, at, team, tier } of agents) {
          const distance = params.enter
            ? Math.min(...centres.map((centre) => Math.hypot(centre.at[0] - at[0], centre.at[1] - at[1])))
            : 0;
          const shown = mirror.agents.get(id);
          if (distance <= radii.enter || distance > radii.leave)
            expect(shown !== undefined).toBe(distance <= radii.enter);
          if (shown) expect([...shown.at, shown.team, shown.tier]).toEqual([...at, team, tier]);
          if (shown && params.observer) tiers.add(tier);
        }
        if (round % 10 !== 9) continue;
        const fromDeltas = byId(mirror);
        await call('frames.keyframe');
        expect(await pull()).toMatchObject({ keyframe: true, entered: fromDeltas, changed: [], left: [] });
      }
    }
    expect(tiers.size).toBe(3);
    expect(stepped.length).toBeGreaterThan(100);
    expect([streams[0].events, streams[2].events]).toEqual([stepped, stepped]);
    expect(await world.hash()).toBe(await twin.hash());
    expect((await world.stats()).events).toEqual((await twin.stats()).events);
  });
});

describe('a view', () => {
  it.each(['observer', 'team'])('of %s has an agent at 13, 9, 11, 9, 13 enter once and leave once', async (kind) => {
    const { world, observe, subscribe } = await setUp();
    await world.spawn({ id: 1, at: [60, 60] });
    await observe({ id: 5, at: [20, 20], team: 5 });
    const { pull } = await subscribe({ [kind]: 5, enter: 10, leave: 12 });
    const story = [];
    for (const distance of [13, 11, 9, 11, 9, 13, 11]) {
      await world.set({ id: 1, at: [20 + distance, 20] });
      await world.step();
      const { entered, left } = await pull();
      story.push(entered.length - left.length);
    }
    expect(story).toEqual([0, 0, 1, 0, 0, -1, 0]);
  });

  it("reaches as far as its observer's near distance by default, as that changes", async () => {
    const { world, observe, subscribe } = await setUp();
    await world.spawn({ id: 1, at: [5, 5] }, { id: 2, at: [25, 5] }, { id: 3, at: [55, 5] });
    await observe({ id: 1, agent: 1 });
    const { pull } = await subscribe({ observer: 1 });
    expect(idsOf((await pull()).entered)).toEqual([1, 2]);
    await observe({ id: 1, near: 10 });
    expect((await pull()).left).toEqual([2]);
  });

  it('carries the events of those who were in it, even if no frame showed them', async () => {
    const { world, observe, subscribe } = await setUp();
    await world.spawn({ id: 1, at: [2, 20] }, { id: 2, at: [2, 60] }, { id: 3, at: [20, 22] });
    await observe({ id: 1, at: [20, 20] });
    const streams = [];
    for (const events of [undefined, 'all', 'none']) streams.push(await subscribe({ observer: 1, enter: 5, events }));
    await world.order(
      move([1], [20, 20]),
      move([1], [40, 20], { queue: true }),
      move([2], [9, 60]),
      move([3], [50, 50]),
    );
    await world.batch('agents.remove', { ids: [3] });
    const all = await world.finish(4, 600);
    const [seen, every, none] = await Promise.all(streams.map(({ pull }) => pull()));
    expect(seen.entered).toEqual([]);
    expect(seen.events.map(({ agent, outcome }) => `${agent} ${outcome}`)).toEqual(['3 cancelled', '1 arrived']);
    expect([every.events, none.events]).toEqual([all, []]);
  });
});

describe('a pulled stream', () => {
  it('is told how many events it missed, past the limit', async () => {
    const { world, subscribe } = await setUp();
    const agents = Array.from({ length: 512 }, (_, id) => ({ id, at: [1 + (id % 32), 1 + (id >> 5)], solid: false }));
    await world.spawn(...agents);
    const streams = [await subscribe({ agents: false }), await subscribe({ agents: false, team: 0 })];
    const cancel = () =>
      world.order(...Array(64).fill(move(idsOf(agents), [50, 50])), { type: 'stop', agents: idsOf(agents) });
    let count = 0;
    while (count <= LIMITS.streamEvents) count += (await cancel().then(() => world.step())).length;
    for (const { pull } of streams) {
      const { events, missed, entered } = await pull();
      expect([events.length, missed, entered]).toEqual([LIMITS.streamEvents, count - LIMITS.streamEvents, []]);
      expect([events[0].seq, events.at(-1).seq]).toEqual([missed + 1, count]);
      expect(await pull()).toMatchObject({ events: [], missed: 0 });
    }
  });

  it('gives a frame again whose reply was lost', async () => {
    const { world, subscribe } = await setUp();
    const { call } = await subscribe();
    const first = await call('frames.pull', { after: 0 });
    await world.step();
    expect(await call('frames.pull', { after: 0 })).toEqual(first);
    expect(await call('frames.pull', { after: 1 })).toMatchObject({ number: 2, tick: 1 });
    await expect(call('frames.pull', { after: 0 })).rejects.toThrow(/^badParams: after/);
  });

  it("waits its turn behind its world's calls", async () => {
    const { world, subscribe } = await setUp();
    const { pull } = await subscribe();
    const [, , { tick }] = await Promise.all([world.step(3), world.step(4), pull()]);
    expect(tick).toBe(7);
  });

  it('ends with its observer or world, in a last frame that has the last events', async () => {
    const { world, observe, subscribe } = await setUp();
    await world.spawn({ id: 1, at: [5, 5] });
    await observe({ id: 1, agent: 1 });
    const [near, whole] = [await subscribe({ observer: 1 }), await subscribe()];
    await world.order(move([1], [9, 9]), { type: 'stop', agents: [1] });
    await world.batch('observers.remove', { ids: [1] });
    await observe({ id: 1, agent: 1 });
    await world.call('world.destroy');
    const events = [{ outcome: 'cancelled' }];
    expect(await near.pull()).toMatchObject({ ended: 'observerRemoved', events });
    expect(await whole.pull()).toMatchObject({ ended: 'worldDestroyed', events });
    await expect(whole.pull()).rejects.toThrow(/^unknownSubscription/);
  });

  it('expires when it is not pulled', async () => {
    const { world, subscribe } = await setUp();
    const timers = vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void timers.useRealTimers());
    const { info, pull } = await subscribe();
    expect(info).toMatchObject({ push: false, expireSeconds: 60 });
    for (let round = 0; round < 3; round++) await pull().then(() => timers.advanceTimersByTime(59_000));
    timers.advanceTimersByTime(1000);
    await expect(pull()).rejects.toThrow(/^unknownSubscription: .* expired/);
    expect((await world.stats()).subscriptions).toBe(0);
  });
});

describe('subscribe', () => {
  it.each([
    [{ observer: 1, team: 1 }, /^badParams: team/],
    [{ observer: 1 }, /^unknownObserver/],
    [{ enter: 5 }, /^badParams: enter/],
    [{ team: 1, leave: 5 }, /^badParams: leave/],
    [{ team: 1, enter: 5, leave: 4 }, /^badParams: leave/],
    [{ agents: false, events: 'none' }, /^badParams: events/],
    [{ rate: 0 }, /^badParams: rate/],
    [{ push: true }, /^badParams: push/],
  ])('refuses %j', async (params, error) => {
    await expect((await setUp()).subscribe(params)).rejects.toThrow(error);
  });

  it('has a limit, under which unsubscribe frees a place', async () => {
    const { subscribe } = await setUp();
    const { call } = await subscribe();
    for (let count = 1; count < LIMITS.subscriptions; count++) await subscribe();
    await expect(subscribe()).rejects.toThrow(/^tooLarge/);
    await call('unsubscribe');
    await subscribe();
  });
});
