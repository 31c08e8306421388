import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../../src/core/random.js';
import { move, startEngine, worldOn } from '../../support/engine.js';
import { range } from '../../support/oracle.js';
import { apart, GATE, GROUNDS, named, outcomes, placeOf, SETTINGS, trailOf, YARD, yard } from '../../support/scenes.js';

const PREY = 999;
const prey = (at, more = {}) => ({ id: PREY, at, team: 1, ...more });
const task = (type, fields = {}, agents = [1]) => ({ type, agents, ...fields });
const chase = (fields = {}, agents = [1]) => task('chase', { target: PREY, ...fields }, agents);
const pack = (count) => range(count).map((id) => ({ id, at: [2 + (id % 6), 1 + Math.floor(id / 6)] }));
const searches = async (world) => (await world.stats()).routes.planned;
const remove = (world, ...ids) => world.batch('agents.remove', { ids });
const nearestTo = (trail, point) => Math.min(...trail.map((at) => apart(at, point)));
const inRangeAfter = (events) =>
  named(events).filter((name) => name === 'inRange').length -
  named(events).filter((name) => name === 'outOfRange').length;

describe.each(SETTINGS)('on a %s at the %s tier', (ground, tier) => {
  const start = async (...others) => {
    const world = await yard(ground, tier);
    await world.spawn(...[{ id: 1, at: [10, 12] }, ...others].map((agent) => ({ ...agent, pin: tier })));
    return world;
  };

  it('chases round a wall with one search, and loses a target that is removed', async () => {
    const world = await start(prey([30, 12]));
    const [order] = await world.order(chase());
    expect(await world.step(300)).toMatchObject([{ type: 'inRange', order, agent: 1, target: PREY }]);
    expect(apart(await placeOf(world, 1), [30, 12])).toBeLessThan(1.4);
    expect(await searches(world)).toBe(1);
    await remove(world, PREY);
    expect(named(await world.step(20))).toEqual(['outOfRange', 'targetLost']);
  });

  it('catches a slower target that runs', async () => {
    const world = await start(prey([14, 8], { speed: 2 }));
    await world.order(move([PREY], [38, 22]), chase({ until: 'inRange' }));
    expect(await world.finish(1, 300)).toMatchObject([{ agent: 1, outcome: 'arrived' }]);
    expect(await searches(world)).toBeLessThan(5);
  });

  it('follows at a distance, and says nothing of range', async () => {
    const world = await start(prey([12, 12]));
    await world.order(move([PREY], [34, 12]), task('follow', { target: PREY, range: 3 }));
    expect(named(await world.step(400))).toEqual(['arrived']);
    expect(Math.abs(apart(await placeOf(world, 1), [34, 12]) - 3.5)).toBeLessThan(1);
  });

  it('breaks off an attack-move for an enemy, and goes on when it is gone', async () => {
    const world = await start(prey([30, 8]));
    await world.order(task('attackMove', { to: [36, 4] }));
    expect(named(await world.step(400))).toEqual(['noticed', 'inRange']);
    await remove(world, PREY);
    expect(outcomes(await world.step(200))).toEqual(['arrived']);
    expect(apart(await placeOf(world, 1), [36, 4])).toBeLessThan(0.5);
  });

  it('patrols by every point, and ends its lap at the first', async () => {
    const world = await start();
    const points = [
      [4, 4],
      [16, 4],
      [16, 20],
    ];
    await world.order(task('patrol', { points, laps: 1 }));
    const trail = await trailOf(world, 1, 130, 4);
    const visits = trail.map((at) => points.findIndex((point) => apart(at, point) < 1)).filter((index) => index >= 0);
    expect(visits.filter((index, at) => index !== visits[at - 1])).toEqual([0, 1, 2, 0]);
    expect(await world.agent(1)).toMatchObject({ at: points[0], order: null });
  });

  it('guards a post, and comes back when the enemy runs past the leash', async () => {
    const world = await start(prey([14, 12]));
    await world.order(task('guard', { leash: 6 }));
    expect(named(await world.step(60))).toEqual(['noticed', 'inRange']);
    await world.order(move([PREY], [36, 2]));
    const trail = await trailOf(world, 1, 40, 5);
    expect(Math.max(...trail.map((at) => apart(at, [10, 12])))).toBeLessThan(8);
    expect(apart(trail.at(-1), [10, 12])).toBeLessThan(1.3);
  });

  it('flees out of a corner', async () => {
    const world = await start();
    await world.set({ id: 1, at: [1, 23] });
    await world.order(task('flee', { from: [4, 20], distance: 12 }));
    expect(outcomes(await world.step(300))).toEqual(['arrived']);
    expect(apart(await placeOf(world, 1), [4, 20])).toBeGreaterThanOrEqual(12);
  });

  it('wanders about its home with no search, until its time is up', async () => {
    const world = await start();
    await world.order(task('wander', { radius: 4, pause: [0, 0.5], timeout: 20 }));
    const trail = await trailOf(world, 1, 39, 10);
    expect(Math.max(...trail.map((at) => apart(at, [10, 12])))).toBeLessThan(4.1);
    expect(new Set(trail.map((at) => at.map(Math.round).join())).size).toBeGreaterThan(8);
    expect(await searches(world)).toBe(0);
    expect(await world.step(40)).toMatchObject([{ outcome: 'timeout', tick: 400 }]);
  });

  it('keeps to a given path, and finds its way where that is blocked', async () => {
    const world = await start();
    await world.order(
      task('path', {
        points: [
          [10, 20],
          [18, 20],
          [24, 20],
        ],
      }),
    );
    const trail = await trailOf(world, 1, 110, 4);
    for (const point of [
      [10, 20],
      [14, 20],
      [18, 20],
    ])
      expect(nearestTo(trail, point)).toBeLessThan(1);
    expect(trail.at(-1)).toEqual([24, 20]);
  });
});

describe.each(Object.keys(GROUNDS))('a pack on a %s', (ground) => {
  const expectRest = async (world) => {
    const before = await world.agents();
    expect(await world.step(100)).toEqual([]);
    expect(await world.agents()).toEqual(before);
  };

  it('surrounds a target that stands, rests, and fills the places of the fallen', async () => {
    const world = await yard(ground);
    await world.spawn(...pack(40), prey([30, 12]));
    await world.order(chase({}, range(40)));
    expect(inRangeAfter(await world.step(700))).toBeGreaterThanOrEqual(6);
    await expectRest(world);
    const front = (await world.agents()).filter(({ id, at }) => id !== PREY && apart(at, [30, 12]) < 1.6);
    expect(new Set(front.map(({ at: [x, y] }) => `${x > 30} ${y > 12}`)).size).toBe(4);
    await remove(world, ...front.map(({ id }) => id));
    expect(named(await world.step(200)).filter((name) => name === 'inRange').length).toBeGreaterThanOrEqual(5);
  });

  it('rests round a target with its back to a wall', async () => {
    const world = await yard(ground);
    await world.spawn(...pack(20), prey([19.5, 14]));
    await world.order(chase({}, range(20)));
    expect(inRangeAfter(await world.step(700))).toBeGreaterThanOrEqual(3);
    await expectRest(world);
  });

  it('brings archers into range behind those who strike, whatever their sizes', async () => {
    const world = await yard(ground);
    await world.spawn(...pack(18).map((agent) => ({ ...agent, radius: agent.id % 5 ? 0.4 : 0.8 })), prey([30, 12]));
    const [strikers, archers] = await world.order(chase({}, range(12)), chase({ range: 7 }, range(18).slice(12)));
    const events = await world.step(800);
    expect(inRangeAfter(events.filter(({ order }) => order === archers))).toBe(6);
    expect(inRangeAfter(events.filter(({ order }) => order === strikers))).toBeGreaterThanOrEqual(4);
    await expectRest(world);
  });
});

describe('a chase', () => {
  const start = async (at, more = {}) => {
    const world = await yard();
    await world.spawn({ id: 1, at: [4, 12], ...more }, prey(at));
    return world;
  };

  it.each([0.5, 6])('with a range of %d stands its ground when the target comes for it', async (reach) => {
    const world = await start([16, 13]);
    await world.order(chase({ range: reach }), task('chase', { target: 1 }, [PREY]));
    expect(named(await world.step(200))).toEqual(['inRange', 'inRange']);
    expect((await placeOf(world, 1))[0]).toBeGreaterThan(6);
  });

  it('waits at a shut gate with no more searches, and is not in range through the wall', async () => {
    const world = await start([21.5, 12]);
    await world.add(GATE);
    await world.order(chase({ range: 3 }));
    expect(named(await world.step(600))).toEqual(['targetUnreachable']);
    expect(await searches(world)).toBe(1);
    await world.batch('doors.set', { doors: [{ id: GATE.id, open: true }] });
    expect(named(await world.step(250))).toEqual(['inRange']);
  });

  it('takes a link', async () => {
    const world = await start([30, 12]);
    await world.add(GATE);
    await world.batch('links.add', { links: [{ id: 1, from: [18, 20], to: [23, 20] }] });
    const [order] = await world.order(chase({ until: 'inRange' }));
    const events = await world.step(300);
    expect(named(events)).toEqual(['linkEntered', 'linkLeft', 'inRange', 'arrived']);
    expect(events.every((event) => event.order === order)).toBe(true);
  });

  it('gets to a target once its bodyguards are gone', async () => {
    const world = await start([14, 12]);
    const ring = range(8).map((index) => ({
      id: 10 + index,
      team: 1,
      at: [14 + 1.1 * Math.cos(index * 0.785), 12 + 1.1 * Math.sin(index * 0.785)],
    }));
    const ids = ring.map(({ id }) => id);
    await world.spawn(...ring);
    await world.order(task('hold', {}, ids), chase());
    expect(await world.step(500)).toEqual([]);
    await remove(world, ...ids);
    expect(named(await world.step(80))).toEqual(['inRange']);
  });

  it('gives up on a target that gets too far away', async () => {
    const world = await start([8, 12], { speed: 1 });
    await world.order(chase({ giveUpAt: 10 }), move([PREY], [36, 2]));
    expect(await world.finish(1, 100)).toMatchObject([{ agent: 1, outcome: 'targetLost' }]);
  });

  it('by sight goes to where it last saw the target, and forgets it', async () => {
    const world = await start([10, 12], { memory: 3 });
    await world.order(chase({ bySight: true }));
    await world.step(5);
    await world.set({ id: PREY, at: [30, 20] });
    expect(named(await world.step(80))).toEqual(['targetLost']);
    expect(apart(await placeOf(world, 1), [10, 12])).toBeLessThan(0.5);
  });

  it('leaves the next order alone when it ends', async () => {
    const world = await start([16, 12]);
    await world.order(chase({ giveUpAt: 5 }), task('wander', { radius: 1, queue: true }));
    const trail = await trailOf(world, 1, 20, 5);
    expect(Math.max(...trail.map((at) => apart(at, [4, 12])))).toBeLessThan(1.1);
  });

  it('climbs to a target on the storey above', async () => {
    const world = await (await startEngine({ maps: 'maps' })).world({ file: 'keep.obj', radii: [0.4] });
    await world.spawn({ id: 1, at: [14, 0, 20], speed: 8 }, { id: 2, at: [15, 0, 21], speed: 8 }, prey([14, 4, 20]));
    await world.order(chase({ range: 4, until: 'inRange' }), task('wander', { home: [15, 4, 21], radius: 3 }, [2]));
    expect(outcomes(await world.step(300))).toEqual(['arrived']);
    for (const id of [1, 2]) expect((await placeOf(world, id))[1]).toBeGreaterThan(3);
  });

  it("measures in the game's units", async () => {
    const world = await worldOn({ rows: YARD, cellSize: 10, origin: [-100, 0] });
    await world.spawn({ id: 1, at: [-60, 120] }, prey([60, 120]));
    await world.order(chase({ range: 40, speed: 10, until: 'inRange' }));
    const [{ tick }] = await world.finish(1, 200);
    expect(tick).toBeGreaterThan(140);
    expect(Math.abs(apart(await placeOf(world, 1), [60, 120]) - 47)).toBeLessThan(3);
  });
});

describe('one agent', () => {
  const start = async (order, ...others) => {
    const world = await yard();
    await world.spawn({ id: 1, at: [10, 12] }, ...others);
    await world.order(order);
    return world;
  };

  it('patrols back and forth, and pauses at each point', async () => {
    const points = [
      [10, 12],
      [13, 12],
      [13, 15],
    ];
    const world = await start(task('patrol', { points, mode: 'backAndForth', laps: 1, pause: 1 }));
    const trail = (await trailOf(world, 1, 60, 5)).map(String);
    const stops = trail.filter((at, index) => at === trail[index + 2] && at !== trail[index - 1]);
    expect(stops).toEqual([0, 1, 2, 1, 0].map((index) => String(points[index])));
  });

  it('does not pass a point of its path through a wall', async () => {
    const world = await start(
      task('path', {
        points: [
          [19.5, 20],
          [21.5, 20],
          [10, 20],
        ],
      }),
    );
    await world.set({ id: 1, speed: 12 });
    expect(nearestTo(await trailOf(world, 1, 150), [21.5, 20])).toBeLessThan(2.5);
    expect(await searches(world)).toBe(2);
  });

  it('ends a path as partial if its last point is shut off', async () => {
    const world = await start(
      task('path', {
        points: [
          [12, 12],
          [30, 12],
        ],
      }),
    );
    await world.add(GATE);
    expect(outcomes(await world.step(200))).toEqual(['partial']);
  });

  it('goes to its post when the gate opens, and again when it is put elsewhere', async () => {
    const world = await start(task('guard', { at: [26, 4] }));
    await world.add(GATE);
    await world.step(200);
    await world.clear(GATE.id);
    await world.step(150);
    expect(await placeOf(world, 1)).toEqual([26, 4]);
    await world.set({ id: 1, at: [34, 10] });
    await world.step(100);
    expect(await placeOf(world, 1)).toEqual([26, 4]);
  });

  it('goes to its post when it is restored onto a map that has a way there', async () => {
    const engine = await startEngine();
    const world = await engine.world({ rows: YARD.map(() => YARD.at(-1)) });
    await world.spawn({ id: 1, at: [18, 2] });
    await world.order(task('guard', { at: [26, 2] }));
    await world.step(60);
    const { data } = await world.call('world.snapshot');
    const other = await startEngine();
    await other.call('map.load', { name: world.name, rows: YARD, as: 'mesh' });
    const restored = other.attach('restored');
    await restored.call('world.restore', { data, remap: true });
    await restored.step(100);
    expect(await placeOf(restored, 1)).toEqual([26, 2]);
  });

  it('guards another wherever it goes, until it is gone', async () => {
    const world = await start(task('guard', { target: 2 }), { id: 2, at: [12, 12] });
    await world.order(move([2], [34, 12]));
    await world.step(300);
    expect(apart(await placeOf(world, 1), [34, 12])).toBeLessThan(3.5);
    await remove(world, 2);
    expect(outcomes(await world.step(10))).toEqual(['targetLost']);
  });

  it('lets go of an enemy that changes sides', async () => {
    const world = await start(task('attackMove', { to: [2, 2] }), prey([14, 12]));
    expect(named(await world.step(100))).toContain('inRange');
    await world.set({ id: PREY, team: 0 });
    expect(outcomes(await world.step(150))).toEqual(['arrived']);
  });

  it('flees for as long as it takes when it is slow or rooted', async () => {
    const world = await start(task('flee', { target: PREY, distance: 10, speed: 0.4 }), prey([10, 13]));
    await world.batch('agents.force', { forces: [{ type: 'root', agent: 1, seconds: 12 }] });
    expect(outcomes(await world.step(800))).toEqual(['arrived']);
  });

  it('is stuck when there is nowhere to flee to', async () => {
    const world = await start(task('flee', { from: [10, 11], distance: 100 }));
    expect(outcomes(await world.step(1200))).toEqual(['stuck']);
  });

  it('counts a timeout from when the order begins', async () => {
    const world = await start(move([1], [38, 22], { timeout: 1 }), prey([38, 12]));
    await world.order(chase({ timeout: 2, queue: true }), move([1], [38, 22], { timeout: 0.5, queue: true }));
    expect((await world.step(100)).map(({ tick, outcome }) => `${outcome} ${tick}`)).toEqual([
      'timeout 20',
      'timeout 60',
      'timeout 70',
    ]);
  });

  it.each([
    [task('flee'), 'orders[0].from'],
    [task('guard', { at: [1, 1], target: 2 }), 'orders[0].at'],
    [task('patrol', { points: [[1, 1, 1]] }), 'orders[0].points'],
    [task('path', { points: [] }), 'points'],
    [task('wander', { pause: [2, 1] }), 'orders[0].pause'],
    [chase({ timeout: -1 }), 'timeout'],
  ])('is given no malformed order: %j', async (order, key) => {
    await expect(start(order)).rejects.toThrow(key);
  });

  it('keeps its order when the next has an unknown target, or itself', async () => {
    const world = await start(move([1], [12, 12]));
    const { ids, errors } = await world.call('orders.submit', { orders: [chase(), chase({ target: 1 })] });
    expect(ids).toEqual([null, null]);
    expect(errors.map(({ error }) => error.split(':')[0])).toEqual(['unknownAgent', 'badParams']);
    expect(outcomes(await world.step(40))).toEqual(['arrived']);
  });
});

it.each(SETTINGS.slice(0, 2))(
  'ends every order in one event under random play on a %s at the %s tier',
  async (ground, tier) => {
    const COUNT = 16;
    const world = await yard(ground, tier);
    const random = seededRandom(ground.length, tier.length + tier.charCodeAt(0));
    const pick = (list) => list[Math.floor(random() * list.length)];
    const point = () => [pick([2, 23]) + 15 * random(), 2 + 20 * random()];
    const born = (id) => ({
      id,
      at: point(),
      team: id % 2,
      radius: id % 5 ? 0.4 : 0.9,
      speed: 6,
      pin: id % 3 ? tier : 'none',
    });
    await world.spawn(...range(COUNT).map(born));
    await world.batch('links.add', { links: [{ id: 1, from: [18, 20], to: [23, 20], twoWay: true }] });
    await world.add(GATE);
    const [owed, events] = [[], []];
    for (let round = 0; round < 50; round++) {
      const [target, ...agents] = new Set(range(6).map(() => pick(range(COUNT))));
      const points = [point(), point()];
      const [type, fields] = pick([
        ['move', { to: point() }],
        ['chase', { target, until: pick([undefined, 'inRange']) }],
        ['follow', { target }],
        ['attackMove', { to: point() }],
        ['patrol', { points, laps: 1 }],
        ['guard', pick([{ target }, { at: point() }])],
        ['flee', { target }],
        ['wander', { home: point() }],
        ['path', { points }],
      ]);
      const [order] = await world.order(
        task(type, { ...fields, queue: random() < 0.6, timeout: pick([undefined, 0, 3]) }, agents),
      );
      owed.push(...agents.map((agent) => `${order} ${agent}`));
      const force = pick([
        { type: 'knockBack', by: [3, 3] },
        { type: 'root', seconds: 1 },
        { type: 'teleport', to: point() },
      ]);
      await world.call('agents.force', { forces: [{ ...force, agent: pick(range(COUNT)) }] });
      if (round % 9 === 0) await world.batch('doors.set', { doors: [{ id: GATE.id, open: round % 2 === 1 }] });
      events.push(...(await world.step(pick([1, 7, 30]))));
      if (round % 4 !== 0) continue;
      await remove(world, target);
      events.push(...(await world.step(5)));
      await world.spawn(born(target));
    }
    await remove(world, ...range(COUNT));
    events.push(...(await world.step()));
    const ended = events.filter(({ type }) => type === 'done').map(({ order, agent }) => `${order} ${agent}`);
    expect(ended.sort()).toEqual(owed.sort());
    const arrivals = new Set(events.filter(({ outcome }) => outcome === 'arrived').map(({ order }) => order));
    expect(inRangeAfter(events.filter(({ order }) => !arrivals.has(order)))).toBe(0);
  },
);
