import { readFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Pool } from '../../src/engine/jobs/pool.js';
import { move, startEngine, worldOn } from '../support/engine.js';
import { range } from '../support/oracle.js';
import { distance, expectClear, GROUND, LAKE, LAKE_WATER, levelOf, pieceOf, TOWN } from './boxes.js';

const SPEED = 8;
const flyer = (id, at, more = {}) => ({ id, at, class: 'air', speed: SPEED, ...more });
const flock = (count, [x, y, z], more = {}) =>
  range(count).map((id) => flyer(id, [x + (id % 5), y, z + Math.floor(id / 5)], more));
const outcomes = (events) => events.map(({ outcome }) => outcome);
const clearOf = (boxes, radius?) => (agents) => {
  for (const { at } of agents) expectClear(boxes, at, radius);
};

/** Steps, and returns the events. */
async function watch(world, ticks, look) {
  const events = [];
  for (let tick = 0; tick < ticks; tick++) {
    events.push(...(await world.step()));
    look(await world.agents(), tick);
  }
  return events;
}

it("leaves a flyer's search to a worker, and lets the tick take over a walker's", async () => {
  const submit = vi.spyOn(Pool.prototype, 'submit');
  onTestFinished(() => submit.mockRestore());
  const world = await worldOn(levelOf(TOWN));
  await world.spawn(flyer(1, [30, 10, 30]), { id: 2, at: [30, 0, 30] });
  for (const id of [1, 2]) {
    await world.order(move([id], [70, 0, 30]));
    await world.step();
  }
  const plans = submit.mock.calls.map(([job]) => job).filter(({ kind }) => kind === 'plan');
  expect(plans.map(({ prefersWorker }) => prefersWorker)).toEqual([true, false]);
});

describe.each(['near', 'mid', 'far'])('a flyer in the %s tier', (tier) => {
  const start = () => worldOn(levelOf(TOWN), { lod: { unobserved: tier } });

  it.each([
    ['straight up', [5, 0, 5], [5, 30, 5]],
    ['down a slant', [5, 30, 5], [15, 0, 20]],
    ['round a tower', [30, 10, 30], [70, 15, 30]],
    ['from under a bridge onto it', [23, 0, 30], [23, 4, 30]],
    ['in at a door', [90, 10, 10], [77, 1, 12]],
  ])('goes %s at its speed, and stays where it arrives', async (_, from, to) => {
    const world = await start();
    await world.spawn(flyer(1, from));
    await world.order(move([1], to));
    const { length } = await world.path(from, to, { class: 'air', radius: 0.4 });
    let before = from;
    const done = await world.finish(1, Math.ceil((length / SPEED + 2.5) * 20), ([{ at }]) => {
      expectClear(TOWN, at);
      expect(distance(at, before)).toBeLessThan((1.01 * SPEED) / 20);
      before = at;
    });
    expect(outcomes(done)).toEqual(['arrived']);
    await world.step(20);
    expect(distance((await world.agent(1)).at, to)).toBeLessThan(1e-3);
  });

  it('ends partial beside a sealed room', async () => {
    const world = await start();
    await world.spawn(flyer(1, [60, 10, 50]));
    await world.order(move([1], [89, 1, 44]));
    expect(outcomes(await world.finish(1, 200, clearOf(TOWN)))).toEqual(['partial']);
    expect(distance((await world.agent(1)).at, [89, 1, 44])).toBeLessThan(4.6);
  });

  it('goes round an obstacle that is put in its way', async () => {
    const world = await start();
    await world.spawn(flyer(1, [30, 10, 50]));
    await world.order(move([1], [80, 10, 50]));
    await world.step(20);
    await world.add({
      id: 1,
      box: [
        [50, 0, 44],
        [54, 20, 56],
      ],
      classes: ['air'],
    });
    expect(outcomes(await world.finish(1, 200, clearOf([[50, 0, 44, 54, 20, 56]])))).toEqual(['arrived']);
  });

  it.each([[[50, 0, 44, 54, 20, 56]], [[50, 60, 44, 54, 80, 56]]])(
    'goes round a house at %j that is built in its way',
    async (house) => {
      const world = await start();
      const y = house[1] + 10;
      await world.spawn(flyer(1, [20, y, 50]), flyer(2, [51, y + 5, 50]));
      await world.order(move([1], [80, y, 50]));
      await world.step(10);
      const { dueTick } = await world.batch('geometry.add', { pieces: [pieceOf(1, house)] });
      await world.step(Number(dueTick) - 10);
      expectClear([house], (await world.agent(2)).at);
      expect(outcomes(await world.finish(1, 200, clearOf([house])))).toEqual(['arrived']);
      const removal = await world.batch('geometry.remove', { ids: [1] });
      await world.step(Number(removal.dueTick) - Number((await world.stats()).tick));
      expect((await world.path([20, y, 50], [80, y, 50], { class: 'air' })).length).toBe(60);
    },
  );

  it('in a group ends in a place of its own', async () => {
    const world = await start();
    await world.spawn(...flock(30, [28, 10, 27]));
    await world.order(move(range(30), [70, 15, 30]));
    expect(new Set(outcomes(await world.finish(30, 400, clearOf(TOWN))))).toEqual(new Set(['arrived']));
    const agents = await world.agents();
    for (const { id, at } of agents) {
      expect(distance(at, [70, 15, 30])).toBeLessThan(5);
      for (const other of agents) if (other.id !== id) expect(distance(at, other.at)).toBeGreaterThan(0.7);
    }
  });
});

describe('a flyer', () => {
  it('hovers where it is put, however far from the ground', async () => {
    const world = await worldOn(levelOf(TOWN));
    const places = [
      [50, 200, 30],
      [-40, -30, 500],
      [5, 0, 5],
    ];
    await world.spawn(flyer(1, [10, 7, 10]));
    for (const at of places) {
      await world.set({ id: 1, at });
      await world.step(10);
      expect((await world.agent(1)).at).toEqual(at);
    }
  });

  it('from a snapshot in which it kept to the navmesh ends its move, and can then fly', async () => {
    const engine = await startEngine({ maps: 'maps' });
    await engine.call('map.load', { name: 'keep', file: 'keep.obj', radii: [0.4, 1] });
    const world = engine.attach('keep');
    await world.call('world.restore', { data: readFileSync(new URL('flyers-on-navmesh-1.snapshot', import.meta.url)) });
    await world.order(move([6], [30, 40, 30]));
    expect(new Set(outcomes(await world.finish(8, 400)))).toEqual(new Set(['arrived']));
    expect((await world.agent(6)).at).toEqual([30, 40, 30]);
  });

  it('takes off and lands by a change of class', async () => {
    const world = await worldOn(levelOf(TOWN));
    await world.spawn({ id: 1, at: [5, 0, 5], speed: SPEED });
    await world.set({ id: 1, class: 'air' });
    await world.order(move([1], [23, 4, 30]));
    expect(outcomes(await world.finish(1, 150))).toEqual(['arrived']);
    await world.set({ id: 1, class: 'ground' });
    await world.order(move([1], [23, 4, 40]));
    expect(outcomes(await world.finish(1, 100))).toEqual(['arrived']);
  });

  it.each([
    ['is large', { radius: 4, height: 8 }],
    ['turns slowly', { turnRate: 1.5 }],
    ['is heavy', { acceleration: 3 }],
    ['has a turning circle', { turnRadius: 4 }],
  ])('that %s gets round a tower and up', async (_, traits) => {
    const world = await worldOn(levelOf(TOWN));
    await world.spawn(flyer(1, [34, 6, 30], traits));
    await world.order(move([1], [70, 22, 30]));
    expect(outcomes(await world.finish(1, 400, clearOf(TOWN, traits.radius)))).toEqual(['arrived']);
    expect(distance((await world.agent(1)).at, [70, 22, 30])).toBeLessThan(0.5);
  });

  it('makes way for another flyer, and not for one far below or a walker', async () => {
    const world = await worldOn(levelOf([GROUND]));
    const ends = [
      [10, 10, 10],
      [40, 10, 10],
      [10, 10, 40],
      [40, 4, 40],
    ];
    await world.spawn(...ends.map((at, id) => flyer(id, at)), { id: 9, at: [25, 0, 40] });
    await world.order(move([0], ends[1]), move([1], ends[0]), move([2], [40, 10, 40]), move([3], [10, 4, 40]));
    await world.finish(4, 200, (agents) => {
      expect(distance(agents[0].at, agents[1].at)).toBeGreaterThan(0.7);
      expect([agents[2].at[2], agents[3].at[2]]).toEqual([40, 40]);
    });
  });

  it('is moved out of an obstacle that covers it', async () => {
    const world = await worldOn(levelOf([GROUND]));
    await world.spawn(flyer(1, [50, 5, 30]));
    await world.add({
      id: 1,
      box: [
        [48, 0, 20],
        [60, 20, 40],
      ],
      classes: ['air'],
    });
    await world.step();
    const { at } = await world.agent(1);
    expectClear([[48, 0, 20, 60, 20, 40]], at);
    expect(distance(at, [50, 5, 30])).toBeLessThan(3.5);
  });

  it('that is shut in does not keep the rest of its group back', async () => {
    const world = await worldOn(levelOf(TOWN));
    await world.spawn(flyer(0, [89, 1, 44]), flyer(1, [83, 1, 44]), flyer(2, [95, 1, 44]));
    await world.order(move(range(3), [70, 10, 50]));
    const done = await world.finish(3, 200, clearOf(TOWN));
    expect(outcomes(done.sort((first, second) => first.agent - second.agent))).toEqual([
      'partial',
      'arrived',
      'arrived',
    ]);
  });

  it('goes on with its group to a queued goal, after one in rock', async () => {
    const world = await worldOn(levelOf(TOWN));
    await world.spawn(...flock(3, [35, 10, 30]));
    await world.order(move(range(3), [50, 10, 30]), move(range(3), [35, 20, 10], { queue: true }));
    const done = await world.finish(6, 300, clearOf(TOWN));
    expect(outcomes(done)).toEqual([...Array(3).fill('partial'), ...Array(3).fill('arrived')]);
  });

  it('gets through a door with its group', async () => {
    const world = await worldOn(levelOf(TOWN));
    await world.spawn(...flock(20, [58, 8, 8]));
    await world.order(move(range(20), [76, 1, 10]));
    expect(new Set(outcomes(await world.finish(20, 600, clearOf(TOWN))))).toEqual(new Set(['arrived']));
    for (const { at } of await world.agents()) expect(at[0]).toBeGreaterThan(70);
  });

  it('does not see through the ceiling that it is close under', async () => {
    const world = await worldOn(levelOf(TOWN));
    await world.spawn(flyer(1, [89, 3.1, 44], { team: 1, sight: 20 }), flyer(2, [89, 8, 44], { team: 2, sight: 20 }));
    expect(await world.step(10)).toEqual([]);
  });
});

describe("a flyer's task", () => {
  it.each([
    ['a walker in a hut', { at: [77, 0, 12] }],
    ['a flyer right over it', flyer(9, [60, 40, 10])],
  ])('chases %s with its pack', async (_, target) => {
    const world = await worldOn(levelOf(TOWN));
    await world.spawn(...flock(4, [58, 12, 10]), { ...target, id: 9, team: 1 });
    await world.order({ type: 'chase', agents: range(4), target: 9, range: 1 });
    const events = await watch(world, 240, (agents) => clearOf(TOWN)(agents.slice(0, 4)));
    expect(new Set(events.filter(({ type }) => type === 'inRange').map(({ agent }) => agent)).size).toBe(4);
    expect(events.map(({ type }) => type)).not.toContain('targetUnreachable');
  });

  it('reports a target that is sealed in', async () => {
    const world = await worldOn(levelOf(TOWN));
    await world.spawn(flyer(1, [70, 10, 50]), { id: 9, team: 1, at: [89, 0, 44] });
    await world.order({ type: 'chase', agents: [1], target: 9 });
    expect((await world.step(200)).map(({ type }) => type)).toEqual(['targetUnreachable']);
  });

  it.each([[undefined], ['wedge']])(
    'follows a leader that climbs and goes round a tower, in formation %s',
    async (formation) => {
      const world = await worldOn(levelOf(TOWN));
      await world.spawn(...flock(3, [30, 5, 27]), flyer(9, [34, 5, 30], { speed: 5 }));
      await world.order(
        {
          type: 'path',
          agents: [9],
          points: [
            [34, 25, 30],
            [70, 10, 30],
          ],
        },
        { type: 'follow', agents: range(3), target: 9, formation },
      );
      await watch(world, 300, (agents) => {
        clearOf(TOWN)(agents);
        for (const { at } of agents) expect(distance(at, agents[3].at)).toBeLessThan(8);
      });
    },
  );

  it('patrols points at several heights', async () => {
    const world = await worldOn(levelOf(TOWN));
    const points = [
      [35, 2, 30],
      [35, 20, 30],
      [65, 10, 30],
    ];
    await world.spawn(flyer(1, points[0]));
    await world.order({ type: 'patrol', agents: [1], points });
    const visits = [];
    await watch(world, 400, ([{ at }]) => {
      expectClear(TOWN, at);
      const near = points.findIndex((point) => distance(point, at) < 2);
      if (near >= 0 && near !== visits.at(-1)) visits.push(near);
    });
    expect(visits.slice(0, 5)).toEqual([0, 1, 2, 0, 1]);
  });

  it.each([[{ type: 'attackMove', to: [70, 12, 50] }], [{ type: 'guard', at: [50, 12, 50], leash: 15 }]])(
    'dives at an enemy under %o, and then goes on',
    async (order) => {
      const world = await worldOn(levelOf(TOWN));
      await world.spawn(flyer(1, [35, 12, 50], { sight: 18, range: 2 }), { id: 9, team: 1, at: [50, 0, 52] });
      await world.order({ agents: [1], ...order });
      expect((await world.step(120)).map(({ type }) => type)).toContain('inRange');
      await world.batch('agents.remove', { ids: [9] });
      await world.step(160);
      expect(distance((await world.agent(1)).at, order.to ?? order.at)).toBeLessThan(1);
    },
  );

  it('wanders at the height of its home, and flees', async () => {
    const world = await worldOn(levelOf(TOWN));
    await world.spawn(flyer(1, [42, 4, 30]), flyer(2, [60, 10, 30]), flyer(9, [63, 10, 30]));
    await world.order(
      { type: 'wander', agents: [1], home: [42, 12, 30], pause: [0, 0.1] },
      { type: 'flee', agents: [2], target: 9 },
    );
    await watch(world, 200, clearOf(TOWN));
    const [wanderer, fugitive, threat] = await world.agents();
    expect(wanderer.at[1]).toBeCloseTo(12, 0);
    expect(distance(fugitive.at, threat.at)).toBeGreaterThan(8);
  });
});

describe('a swimmer', () => {
  const inLake = (agents) => {
    for (const { at } of agents.filter(({ id }) => id < 9)) {
      expectClear(LAKE, at);
      expect(at[1]).toBeLessThan(1e-4);
    }
  };

  it.each(['near', 'mid', 'far'])(
    'in the %s tier goes round an island and up to the surface with its shoal',
    async (tier) => {
      const world = await worldOn(levelOf(LAKE, LAKE_WATER), { lod: { unobserved: tier } });
      await world.spawn(...flock(8, [14, -5, 18], { class: 'water' }));
      await world.order(move(range(8), [44, 0, 20]));
      expect(new Set(outcomes(await world.finish(8, 300, inLake)))).toEqual(new Set(['arrived']));
    },
  );

  it('cannot be put on land or in the air, and chases a walker only as far as the shore', async () => {
    const world = await worldOn(levelOf(LAKE, LAKE_WATER));
    const agents = [
      [5, 0.5, 20],
      [20, 4, 20],
    ].map((at, id) => ({ id, at, class: 'water' }));
    expect((await world.call('agents.spawn', { agents })).errors).toHaveLength(2);
    await world.spawn(flyer(1, [20, -4, 20], { class: 'water' }), { id: 9, team: 1, at: [4, 0.5, 20] });
    await world.order({ type: 'chase', agents: [1], target: 9 });
    expect((await watch(world, 100, inLake)).map(({ type }) => type)).toEqual(['targetUnreachable']);
    expect((await world.agent(1)).at[0]).toBeLessThan(11);
  });

  it('that has a turning circle keeps to the surface between two points of it', async () => {
    const world = await worldOn(levelOf(LAKE, LAKE_WATER));
    await world.spawn(flyer(1, [15, 0, 20], { class: 'water', turnRadius: 2, speed: 5 }));
    await world.order(move([1], [45, 0, 20]));
    const done = await world.finish(1, 400, ([{ at }]) => expect(Math.abs(at[1])).toBeLessThan(0.1));
    expect(outcomes(done)).toEqual(['arrived']);
  });
});
