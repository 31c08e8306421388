import { describe, expect, it } from 'vitest';
import { startEngine, worldOn } from '../../support/engine.js';
import { apart, named, placeOf, SETTINGS, yard } from '../../support/scenes.js';

const OPEN = Array.from({ length: 30 }, () => '.'.repeat(60));
const BEAT = [
  [5, 10],
  [25, 10],
  [45, 10],
  [45, 18],
];
const patrol = (fields = {}, agents = [1]) => ({ type: 'patrol', agents, points: BEAT, ...fields });
const pointsIn = (events, id = 1) =>
  events.filter(({ type, agent }) => type === 'pointReached' && agent === id).map(({ point }) => point);

async function walker(more = {}) {
  const world = await worldOn(OPEN);
  await world.spawn({ id: 1, at: [5, 10], speed: 8, ...more });
  return world;
}

describe('the event at each point', () => {
  it.each(SETTINGS)('names the order and the point, on a %s at the %s tier', async (ground, tier) => {
    const world = await yard(ground, tier);
    await world.spawn({ id: 1, at: [10, 12], speed: 8 });
    const [order] = await world.order(
      patrol({
        points: [
          [5, 5],
          [30, 12],
          [10, 20],
        ],
        laps: 1,
      }),
    );
    const events = await world.step(400);
    expect(events.slice(0, -1)).toMatchObject([0, 1, 2, 0].map((point) => ({ type: 'pointReached', order, point })));
    expect(events.at(-1)).toMatchObject({ outcome: 'arrived' });
  });

  it('counts back on the way back, from where `start` says', async () => {
    const world = await walker();
    await world.order(patrol({ mode: 'backAndForth', laps: 1, start: 2, pause: 0.1 }));
    expect(pointsIn(await world.step(400))).toEqual([2, 3, 2, 1, 0]);
  });

  it('is not raised for a point that cannot be reached, nor twice for a lone one', async () => {
    const world = await walker();
    await world.spawn({ id: 2, at: [5, 20] });
    await world.add({
      id: 1,
      box: [
        [20, 5],
        [30, 15],
      ],
    });
    await world.order(patrol({ laps: 1 }), patrol({ points: [[8, 20]] }, [2]));
    const events = await world.step(400);
    expect([pointsIn(events), pointsIn(events, 2)]).toEqual([[0, 2, 3, 0], [0]]);
  });

  it('does not flood from points that lie together', async () => {
    const world = await walker();
    await world.order(
      patrol({
        points: [
          [5, 10],
          [5.1, 10],
        ],
      }),
    );
    expect(pointsIn(await world.step(100)).length).toBeLessThan(30);
  });
});

it.each([{}, { formation: 'line' }])('fights on the way, and goes on to the same point, with %j', async (keys) => {
  const world = await walker({ sight: 5 });
  await world.spawn({ id: 9, at: [35, 13], team: 1 });
  await world.order(patrol({ fight: true, range: 1, laps: 1, ...keys }));
  const before = await world.step(200);
  expect([pointsIn(before), named(before).at(-1)]).toEqual([[0, 1], 'inRange']);
  await world.batch('agents.remove', { ids: [9] });
  expect(pointsIn(await world.step(300))).toEqual([2, 3, 0]);
});

describe("a mind's patrol", () => {
  const other = {
    type: 'order',
    order: {
      type: 'patrol',
      points: [
        [30, 25],
        [32, 28],
      ],
    },
  };
  const sentry = (order) => ({
    name: 'sentry',
    blackboard: { busy: false, beat: [], post: [25, 10] },
    root: {
      type: 'priority',
      children: [
        { type: 'guard', if: 'self.busy', child: other },
        { type: 'order', order: { type: 'patrol', ...order } },
      ],
    },
  });
  const set = (world, values) => world.batch('blackboard.set', { boards: [{ agent: 1, values }] });
  async function start(order, world?) {
    world ??= await walker();
    await world.call('minds.define', { minds: [sentry(order)] });
    await world.set({ id: 1, mind: 'sentry' });
    return world;
  }

  it.each([
    [{}, 2],
    [{ start: 0 }, 0],
  ])('with %j goes to point %i after another branch has patrolled', async (keys, next) => {
    const world = await start({ points: BEAT, ...keys });
    expect(pointsIn(await world.step(70))).toEqual([0, 1]);
    await set(world, { busy: true });
    await world.step(80);
    await set(world, { busy: false });
    await world.step(4);
    expect(pointsIn(await world.step(100))[0]).toBe(next);
  });

  it.each([{ type: 'stop' }, { type: 'move', to: [20, 20] }])("goes on after the game's $type", async (order) => {
    const world = await start({ points: BEAT });
    await world.step(70);
    await world.order({ ...order, agents: [1] });
    expect(pointsIn(await world.step(140))[0]).toBe(2);
  });

  it('takes a list from the blackboard, and begins a new list at its first point', async () => {
    const world = await start({ points: 'self.beat' });
    expect(await world.step(20)).toEqual([]);
    await set(world, { beat: BEAT });
    expect(pointsIn(await world.step(70))).toEqual([0, 1]);
    await set(world, { beat: BEAT.map(([x, y]) => [x, y + 5]) });
    await world.order({ type: 'stop', agents: [1] });
    expect(pointsIn(await world.step(100))[0]).toBe(0);
  });

  it('takes each point from an expression', async () => {
    const world = await start({ points: ['self.post', [25, 20], 'home'], pause: 5 });
    await set(world, { post: [15, 15] });
    await world.step(60);
    expect(apart(await placeOf(world, 1), [15, 15])).toBeLessThan(0.01);
  });

  it('keeps its list in a snapshot and through a transfer', async () => {
    const engine = await startEngine();
    const [world, next] = [await engine.world({ rows: OPEN }), await engine.world({ rows: OPEN })];
    await world.spawn({ id: 1, at: [5, 10] });
    await set(await start({ points: 'self.beat' }, world), { beat: BEAT });
    await engine.call('world.restore', { world: 'copy', data: (await world.call('world.snapshot')).data });
    await engine.attach('copy').batch('agents.transfer', { toWorld: next.name, agents: [{ id: 1, at: [5, 5] }] });
    expect((await next.call('blackboard.get', { boards: [{ agent: 1 }] })).boards[0].beat).toEqual(BEAT);
  });

  it('is refused a key of another type, and so is the blackboard', async () => {
    await expect(start({ points: 'self.post' })).rejects.toThrow('"self.post" is not a list of points');
    await expect(start({ points: ['self.beat'] })).rejects.toThrow('"self.beat" is not a point');
    const world = await start({ points: 'self.beat' });
    await expect(set(world, { beat: [1, 2] })).rejects.toThrow('takes values like []');
    await expect(set(world, { beat: [[1, 2, 3]] })).rejects.toThrow('badParams');
  });
});
