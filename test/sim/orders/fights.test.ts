import { describe, expect, it } from 'vitest';
import { move, worldOn } from '../../support/engine.js';
import { openRows, range } from '../../support/oracle.js';
import { apart, box, GATE, GROUNDS, named, outcomes, placeOf, trailOf, yard } from '../../support/scenes.js';

const ENEMY = 999;
const enemy = (at, more = {}) => ({ id: ENEMY, at, team: 1, ...more });
const rowsWhere = (width, height, letterAt) =>
  range(height).map((y) =>
    range(width)
      .map((x) => letterAt(x, y))
      .join(''),
  );
const block = (count, [x, y], columns, traits = {}, first = 0) =>
  range(count).map((index) => ({
    id: first + index,
    at: [x + 0.9 * (index % columns) + 0.001 * (index % 7), y + 0.9 * Math.floor(index / columns)],
    ...traits,
  }));
const idsOf = (agents) => agents.map(({ id }) => id);
const chase = (fields = {}, agents = [1]) => ({ type: 'chase', agents, target: ENEMY, ...fields });
const ofType = (type, events) => events.filter((event) => event.type === type);
const gapOf = async (world, first, second) => apart(await placeOf(world, first), await placeOf(world, second)) - 0.8;
/** By agent, the target that each has in range after these events. */
const firing = (events) => {
  const targets = new Map();
  for (const { type, agent, target } of events) {
    if (type === 'inRange') targets.set(agent, target);
    if (type === 'outOfRange') targets.delete(agent);
  }
  return targets;
};
const degreesOff = ({ at, heading }, to) =>
  (Math.acos(Math.min(1, (heading[0] * (to[0] - at[0]) + heading[1] * (to[1] - at[1])) / apart(at, to))) * 180) /
  Math.PI;

describe.each(Object.keys(GROUNDS))('on a %s', (ground) => {
  const field = (rows = openRows(80, 60)) => worldOn({ rows, ...GROUNDS[ground] });
  const stream = (ford) => rowsWhere(60, 60, (x, y) => (x >= 30 && x < 33 && y >= ford ? 'W' : '.'));

  it('an archer stops at its range, and then stands and turns with its target', async () => {
    const world = await field();
    await world.spawn({ id: 1, at: [10, 30], range: 12 }, enemy([40, 30], { speed: 6 }));
    await world.order(chase());
    await world.step(160);
    expect(await gapOf(world, 1, ENEMY)).toBeGreaterThan(11);
    const place = await placeOf(world, 1);
    await world.order(move([ENEMY], [30, 38]));
    for (let tick = 0; tick < 50; tick++) {
      expect(ofType('outOfRange', await world.step())).toEqual([]);
      expect(degreesOff(await world.agent(1), await placeOf(world, ENEMY))).toBeLessThan(5);
    }
    expect(await placeOf(world, 1)).toEqual(place);
  });

  it('two armies form lines, and keep apart', async () => {
    const world = await field();
    const [west, east] = [block(48, [20, 27], 8, { range: 5 }), block(48, [52, 27], 8, { range: 5, team: 1 }, 100)];
    await world.spawn(...west, ...east);
    await world.order(
      { type: 'attackMove', agents: idsOf(west), to: [75, 30] },
      { type: 'attackMove', agents: idsOf(east), to: [5, 30] },
    );
    const events = await world.step(400);
    expect(firing(events).size).toBeGreaterThan(72);
    expect(ofType('outOfRange', events).length).toBeLessThan(5);
    const now = await world.agents();
    const gaps = now.slice(0, 48).flatMap((own) => now.slice(48).map((other) => apart(own.at, other.at) - 0.8));
    expect(Math.min(...gaps)).toBeGreaterThan(2);
  });

  it('in a passage, one steps nearer only for a friend who is behind it', async () => {
    const world = await field(rowsWhere(40, 5, (_, y) => (y === 2 ? '.' : '#')));
    await world.spawn({ id: 1, at: [10, 2.5], range: 8 }, enemy([25, 2.5]));
    await world.order(chase());
    await world.step(100);
    expect(await gapOf(world, 1, ENEMY)).toBeGreaterThan(7.2);
    await world.spawn(...range(6).map((index) => ({ id: 2 + index, at: [8 - index, 2.5], range: 8 })));
    await world.order(chase({}, [2, 3, 4, 5, 6, 7]));
    const events = await world.step(400);
    expect(ofType('outOfRange', events)).toEqual([]);
    expect(firing(events).size).toBeGreaterThanOrEqual(2);
    expect(await gapOf(world, 1, ENEMY)).toBeGreaterThan(4.5);
  });

  it('a crowd of archers spreads into an arc, and comes to rest', async () => {
    const world = await field();
    const archers = block(40, [15, 27], 8, { range: 6 });
    await world.spawn(...archers, enemy([40, 30]));
    await world.order(chase({}, idsOf(archers)));
    expect(firing(await world.step(700)).size).toBeGreaterThanOrEqual(38);
    const before = await world.agents();
    await world.step(20);
    expect(await world.agents()).toEqual(before);
  });

  it('shoots over a stream from its bank, where a swordsman goes by the ford', async () => {
    const world = await field(stream(4));
    await world.spawn({ id: 1, at: [15, 40], range: 7 }, { id: 2, at: [15, 42], speed: 8 }, enemy([36, 40]));
    await world.order(chase({}, [1, 2]));
    expect([...firing(await world.step(110)).keys()]).toEqual([1]);
    expect([...firing(await world.step(150)).keys()]).toEqual([2]);
  });

  it.each([0, 4])('an attack-move passes by an enemy across a stream whose ford is at %d', async (ford) => {
    const world = await field(stream(ford));
    await world.spawn({ id: 1, at: [28, 30] }, enemy([34, 42]));
    await world.order({ type: 'attackMove', agents: [1], to: [28, 58] });
    expect(named(await world.step(230))).toEqual(['noticed', 'arrived']);
  });

  it('reports an unreachable target once, and again after it has had a way', async () => {
    const world = await yard(ground);
    await world.spawn({ id: 1, at: [4, 12], speed: 2 }, enemy([30, 12], { speed: 1 }));
    await world.add(GATE);
    const [order] = await world.order(chase(), { type: 'wander', agents: [ENEMY], radius: 3, pause: [0, 0] });
    expect(await world.step(300)).toMatchObject([{ type: 'targetUnreachable', order, agent: 1, target: ENEMY }]);
    await world.batch('doors.set', { doors: [{ id: GATE.id, open: true }] });
    expect(await world.step(80)).toEqual([]);
    await world.batch('doors.set', { doors: [{ id: GATE.id, open: false }] });
    expect(named(await world.step(200))).toEqual(['targetUnreachable']);
  });

  it('does not report a target that it can shoot but not walk to', async () => {
    const world = await field(
      stream(0).map((row, y) => (y === 35 ? `${'.'.repeat(20)}${'#'.repeat(10)}${row.slice(30)}` : row)),
    );
    await world.spawn({ id: 1, at: [25, 20], range: 7 }, enemy([35, 45]));
    await world.order(chase());
    expect(named(await world.step(400))).toEqual(['inRange']);
  });

  it.each(range(4))(
    'surrounds an obstacle that is its target, comes to rest, and loses it when it is removed (%i)',
    async (shift) => {
      const world = await field();
      const army = block(20, [15, 27 + 0.13 * shift], 5).map((agent) => ({ ...agent, range: agent.id < 14 ? 0.1 : 6 }));
      await world.spawn(...army);
      await world.add({ id: 7, box: box(40.4, 28.5, 44, 32) });
      await world.order({ type: 'chase', agents: idsOf(army), obstacle: 7 });
      const events = await world.step(600);
      expect(events[0]).toMatchObject({ type: 'inRange', target: 7, isObstacle: true });
      expect(firing(events).size).toBeGreaterThanOrEqual(16);
      await world.step(500);
      expect((await world.stats()).awakeAgents).toBe(0);
      await world.clear(7);
      expect(outcomes(await world.step(5))).toEqual(range(20).map(() => 'targetLost'));
    },
  );

  it('goes round to the open side of an obstacle that stands against a wall', async () => {
    const world = await field(rowsWhere(40, 40, (x, y) => (x >= 20 && x < 23 && y >= 4 ? '#' : '.')));
    await world.spawn({ id: 1, at: [10, 20], speed: 6 });
    await world.add({ id: 7, box: box(23, 17, 27, 23) });
    await world.order({ type: 'chase', agents: [1], obstacle: 7, until: 'inRange' });
    expect(named(await world.step(300))).toEqual(['inRange', 'arrived']);
  });
});

describe('a fighter', () => {
  const start = async (...agents) => {
    const world = await worldOn(openRows(120, 40));
    await world.spawn(...agents);
    return world;
  };
  const attackMove = (more = {}) => ({ type: 'attackMove', agents: [1], to: [110, 20], ...more });
  const targetOf = async (world) => (await world.call('agents.explain', { ids: [1] })).agents[0].order.target;

  it.each(range(4))('chooses the nearest enemy over one that it noticed earlier, %i ticks later', async (delay) => {
    const world = await start({ id: 1, at: [5, 10], sight: 12, range: 10 }, enemy([13, 10]));
    await world.step(10);
    await world.spawn(enemy([5, 13], { id: 2 }));
    await world.step(10 + delay);
    await world.order({ type: 'guard', agents: [1] });
    expect(firing(await world.step(20)).get(1)).toBe(2);
  });

  it('is not pushed by a crowd of enemies, or of friends', async () => {
    for (const team of [0, 1]) {
      const crowd = block(30, [20, 18], 6, { team, mass: 5, targetKinds: [] }, 10);
      const world = await start({ id: 1, at: [30, 20], range: 20 }, enemy([30, 35]), ...crowd);
      await world.order(chase(), move(idsOf(crowd), [40, 20]));
      await world.step(160);
      expect(await placeOf(world, 1)).toEqual([30, 20]);
    }
  });

  it('holds in one that it surrounds, which searches for no way round', async () => {
    const pack = block(8, [28, 15], 4);
    const world = await start(...pack, enemy([30, 20]));
    await world.order(chase({}, idsOf(pack)));
    await world.step(200);
    await world.order(move([ENEMY], [60, 20]));
    await world.step(20);
    const { planned } = (await world.stats()).routes;
    expect(outcomes(await world.step(300))).toEqual(['stuck']);
    expect((await world.stats()).routes.planned).toBe(planned);
  });

  it('that chases in formation stops at its range, however long that is', async () => {
    const archers = block(6, [10, 19], 2, { range: 30 });
    const world = await start(...archers, enemy([90, 20]));
    await world.order(chase({ formation: 'line' }, idsOf(archers)));
    expect(firing(await world.step(500)).size).toBe(6);
    for (const { id } of archers) expect(await gapOf(world, id, ENEMY)).toBeGreaterThan(26);
  });

  it('parts from others that it was spawned on', async () => {
    const world = await start(...range(4).map((id) => ({ id, at: [30, 20], range: 9 })), enemy([35, 20]));
    await world.order(chase({}, range(4)));
    await world.step(60);
    expect(await gapOf(world, 0, 1)).toBeGreaterThan(-0.15);
  });

  it('backs away to its least range, and is out of range within it', async () => {
    const world = await start({ id: 1, at: [30, 20], range: 8, minRange: 4 }, enemy([36, 20], { speed: 1 }));
    await world.order(chase(), move([ENEMY], [28, 20]));
    const names = named(await world.step(300)).filter((name) => name !== 'arrived');
    expect(names.slice(0, 3)).toEqual(['inRange', 'outOfRange', 'inRange']);
    expect(names.at(-1)).toBe('inRange');
    expect(await gapOf(world, 1, ENEMY)).toBeGreaterThan(3.6);
  });

  it('backs along a wall that is behind it', async () => {
    const world = await start({ id: 1, at: [0.6, 20] }, enemy([2.5, 20.3]));
    await world.order(chase({ range: 8, minRange: 4 }));
    expect(named(await world.step(100))).toEqual(['inRange']);
  });

  it.each([
    ['the nearest', {}, 10],
    ['a higher priority', { enemy: { targetPriority: 1 } }, ENEMY],
    [
      'a preferred kind before any priority',
      { own: { preferredKinds: [31] }, enemy: { kind: 31 }, near: { targetPriority: 9 } },
      ENEMY,
    ],
    ['only its kinds', { own: { targetKinds: [3] }, enemy: { kind: 3 } }, ENEMY],
    ['only the ground', { own: { targets: 'ground' }, near: { class: 'air' } }, ENEMY],
    ['only the air', { own: { targets: 'air' }, enemy: { class: 'air' } }, ENEMY],
    ['nobody who cannot be seen from that far', { near: { visibleWithin: 2 } }, ENEMY],
  ])('notices and chooses %s', async (_, { own, near, enemy: traits }, expected) => {
    const world = await start(
      { id: 1, at: [30, 20], range: 8, ...own },
      { id: 10, team: 1, at: [33, 20], ...near },
      enemy([30, 27], traits),
    );
    await world.order(attackMove());
    expect(await world.step(40)).toMatchObject([
      { type: 'noticed', target: expected },
      { type: 'inRange', target: expected },
    ]);
  });

  it('notices what it cannot hit, and passes it by', async () => {
    const world = await start({ id: 1, at: [90, 20], targets: 'ground' }, enemy([95, 23], { class: 'air' }));
    await world.order(attackMove());
    expect(named(await world.step(160))).toEqual(['noticed', 'arrived']);
  });

  it('keeps a target that is in range, except for a higher priority', async () => {
    const world = await start({ id: 1, at: [30, 20], range: 8 }, enemy([37, 20]));
    await world.order(attackMove());
    await world.step(10);
    await world.spawn({ id: 10, team: 1, at: [32, 20] });
    expect(await world.step(40)).toEqual([]);
    await world.set({ id: 10, targetPriority: 1 });
    expect(firing(await world.step(25)).get(1)).toBe(10);
  });

  it('leaves one that retreats for a nearer threat, and so does its mind', async () => {
    const world = await start({ id: 1, at: [30, 20] }, enemy([35, 20]), { id: 10, team: 1, at: [39, 21.5] });
    await world.order(attackMove(), move([ENEMY], [110, 20]));
    await world.step(5);
    expect(await targetOf(world)).toBe(ENEMY);
    const events = await world.step(100);
    expect(firing(events).get(1)).toBe(10);
    expect(ofType('noticed', events).at(-1).target).toBe(10);
  });

  it.each([
    [undefined, 15],
    [6, 6],
  ])('with a leash of %s follows one in retreat no further', async (leash, most) => {
    const world = await start({ id: 1, at: [80, 20] }, enemy([76, 20]));
    await world.order(attackMove({ leash }), move([ENEMY], [2, 20]));
    const trail = await trailOf(world, 1, 80, 5);
    const pulled = 80 - Math.min(...trail.map(([x]) => x));
    expect(pulled).toBeGreaterThan(most - 5);
    expect(pulled).toBeLessThan(most);
    expect(trail.at(-1)).toEqual([110, 20]);
  });

  it('shoots as far as its range, though it sees less far', async () => {
    const world = await start({ id: 1, at: [30, 20], sight: 5 }, enemy([43, 20]));
    await world.order({ type: 'hold', agents: [1], range: 13 });
    expect(named(await world.step(10))).toEqual(['inRange']);
  });

  it('on hold fights by its own range, stays put, and raises no done', async () => {
    const world = await start({ id: 1, at: [30, 20], range: 4 }, enemy([20, 23]));
    const [order] = await world.order({ type: 'hold', agents: [1] }, move([ENEMY], [40, 23]));
    const events = (await world.step(160)).filter(({ agent }) => agent === 1);
    expect(named(events)).toEqual(['noticed', 'inRange', 'outOfRange']);
    expect(events[1].order).toBe(order);
    expect(await world.agent(1)).toMatchObject({ at: [30, 20], state: 'holding', order: null });
    await world.order(move([1], [30, 10], { queue: true }), { type: 'hold', agents: [1], range: 20, queue: true });
    expect(named(await world.step(100)).filter((name) => name !== 'forgot')).toEqual(['arrived', 'inRange']);
  });

  it("attacks an enemy's building when no agent is left, and spares its own", async () => {
    const world = await start({ id: 1, at: [90, 20], range: 3 }, enemy([97, 20]));
    await world.add({ id: 1, box: box(92, 22, 94, 24), team: 1 }, { id: 2, box: box(92, 16, 94, 18), team: 0 });
    await world.add({ id: 3, box: box(100, 22, 102, 24), team: 1, kind: 4 });
    await world.set({ id: 1, targetKinds: [0] });
    await world.order(attackMove());
    expect(firing(await world.step(60)).get(1)).toBe(ENEMY);
    await world.batch('agents.remove', { ids: [ENEMY] });
    expect(ofType('inRange', await world.step(40))).toMatchObject([{ target: 1, isObstacle: true }]);
    await world.clear(1);
    expect(named(await world.step(200))).toEqual(['outOfRange', 'arrived']);
  });

  it('behind a fight in a passage waits, and is not stuck', async () => {
    const world = await worldOn(
      rowsWhere(60, 5, (_, y) => (y === 2 ? '.' : '#')),
      { stuckSeconds: 2 },
    );
    const file = range(20).map((id) => ({ id, at: [2 + id, 2.5] }));
    await world.spawn(...file, enemy([30, 2.5]));
    await world.order({ type: 'attackMove', agents: idsOf(file), to: [50, 2.5] }, { type: 'hold', agents: [ENEMY] });
    expect(outcomes(await world.step(900))).toEqual([]);
  });

  it('gives back its traits, in the units of the game', async () => {
    const world = await worldOn({ rows: openRows(10, 10), cellSize: 2 });
    const traits = {
      range: 6,
      minRange: 2,
      kind: 31,
      targetPriority: 3,
      targets: 'air',
      targetKinds: [0, 31],
      preferredKinds: [31],
      visibleWithin: 5,
    };
    await world.spawn({ id: 1, at: [5, 5], ...traits }, { id: 2, at: [9, 9] });
    expect(await world.agent(1)).toMatchObject(traits);
    expect(await world.agent(2)).toMatchObject({ range: null, targets: 'both', targetKinds: null, preferredKinds: [] });
    await expect(world.set({ id: 1, minRange: 6 })).rejects.toThrow('minRange of agent 1 must be less than its range');
  });

  it.each([
    [{ type: 'chase' }, 'give one of target and obstacle'],
    [{ type: 'chase', target: ENEMY, obstacle: 1 }, 'give one of target and obstacle'],
    [{ type: 'chase', obstacle: 1 }, 'unknownObstacle'],
    [{ type: 'hold', range: 2, minRange: 2 }, 'minRange: it must be less than range'],
    [{ type: 'patrol', points: [[1, 1]], leash: 3 }, 'leash: it is for a patrol that fights'],
  ])('refuses %j', async (order, message) => {
    const world = await start({ id: 1, at: [30, 20] }, enemy([20, 23]));
    await expect(world.order({ ...order, agents: [1] })).rejects.toThrow(message);
  });
});

it('spreads the first look of a great many guards over their turns', async () => {
  const world = await worldOn(openRows(100, 64));
  const guards = range(1200).map((id) => ({
    id,
    at: [2 + (id % 48) * 2, 2 + Math.floor(id / 48) * 2],
    team: id % 2,
    range: 3,
  }));
  await world.spawn(...guards);
  await world.order({ type: 'guard', agents: range(1200) });
  const inRangeAfter = async (ticks) => (await world.step(ticks)).filter(({ type }) => type === 'inRange').length;
  const [first, rest] = [await inRangeAfter(1), await inRangeAfter(3)];
  expect(first).toBeLessThan(700);
  expect(first + rest).toBe(1200);
});
