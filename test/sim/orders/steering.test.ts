import { describe, expect, it } from 'vitest';
import { startEngine, worldOn } from '../../support/engine.js';

const SIDE = 40;
const range = (count) => [...Array(count).keys()];
const rowsWhere = (isWall) =>
  range(SIDE).map((y) => range(SIDE).reduce((row, x) => row + (isWall(x, y) ? '#' : '.'), ''));
const OPEN = rowsWhere(() => false);
const steer = (agents, behaviours, more = {}) => ({ type: 'steer', agents, behaviours, ...more });
const distance = (first, second) => Math.hypot(...first.map((value, axis) => value - second[axis]));
const paceOf = ({ velocity }) => Math.hypot(...velocity);
const outcomes = (events) => events.map(({ outcome }) => outcome);
const nearest = (track, point) => Math.min(...track.map(({ at }) => distance(at, point)));

/** The first agent after each tick. */
async function trackOf(world, ticks) {
  const track = [];
  for (let tick = 0; tick < ticks; tick++) {
    await world.step();
    track.push((await world.agents())[0]);
  }
  return track;
}

async function lone(agent, behaviours, { source = OPEN, options = {}, more = {} } = {}) {
  const world = await worldOn(source, options);
  await world.spawn({ id: 0, ...agent });
  await world.order(steer([0], behaviours, more));
  return world;
}

const SETTINGS = [
  ['on a grid', { rows: OPEN }, {}],
  ['on a navmesh', { rows: OPEN, as: 'mesh' }, {}],
  ['on large cells', { rows: OPEN, cellSize: 32 }, {}],
  ['at 2 ticks a second', { rows: OPEN }, { tickRate: 2 }],
  ['at 60 ticks a second', { rows: OPEN }, { tickRate: 60 }],
  ['when mid', { rows: OPEN }, { lod: { unobserved: 'mid' } }],
  ['when mid, with long strides', { rows: OPEN }, { lod: { unobserved: 'mid', midPeriod: 20 } }],
  ['when far', { rows: OPEN }, { lod: { unobserved: 'far' } }],
];

describe.each(SETTINGS)('%s', (_, source, options) => {
  const unit = source.cellSize ?? 1;
  const rate = options.tickRate ?? 20;
  const point = (x, y) => [x * unit, y * unit];
  const start = (...behaviours) => lone({ at: point(2, 5) }, behaviours, { source, options });

  it('seek holds its top speed', async () => {
    const world = await start({ type: 'seek', to: point(1000, 5) });
    await world.step(10 * rate);
    for (const agent of await trackOf(world, rate)) expect(paceOf(agent) / unit).toBeCloseTo(3, 3);
  });

  it('arrive ends at its point and comes to rest, even with a heavy weight', async () => {
    const world = await start({ type: 'arrive', to: point(14, 10), weight: 8 });
    expect(outcomes(await world.step(15 * rate))).toEqual(['arrived']);
    expect(distance((await world.agent(0)).at, point(14, 10))).toBeLessThan(0.3 * unit);
    expect((await world.stats()).awakeAgents).toBe(0);
  });

  it('a path with a hairpin is followed to its end, by points and by looking ahead', async () => {
    const points = [point(2, 5), point(20, 5), point(4, 6), point(4, 15)];
    for (const more of [{}, { tolerance: 0 }, { lookAhead: 4 * unit }]) {
      const world = await start({ type: 'path', points, ...more });
      await world.step(4 * rate);
      expect((await world.agent(0)).at[0]).toBeGreaterThan(10 * unit);
      expect(outcomes(await world.step(25 * rate))).toEqual(['arrived']);
      expect(distance((await world.agent(0)).at, points[3])).toBeLessThan(0.3 * unit);
    }
  });
});

describe('toward and away', () => {
  it('flee runs until it is out of range, and then rests', async () => {
    const world = await lone({ at: [10, 10] }, [{ type: 'flee', to: [8, 10], within: 6 }]);
    expect(await world.step(200)).toEqual([]);
    const { at, velocity } = await world.agent(0);
    expect(at[0]).toBeGreaterThan(14);
    expect(at[0]).toBeLessThan(17);
    expect(velocity).toEqual([0, 0]);
  });

  it('arrive brakes in time for a heavy agent', async () => {
    const world = await lone({ at: [2, 5], acceleration: 0.5 }, [{ type: 'arrive', to: [20, 5] }]);
    const track = await trackOf(world, 300);
    expect(Math.max(...track.map(({ at }) => at[0]))).toBeCloseTo(20, 0);
  });

  it('arrive does not end under its point', async () => {
    const world = await (await startEngine({ maps: 'maps' })).world({ file: 'keep.obj', radii: [0.4] });
    await world.spawn({ id: 0, at: [9, 0, 12] }, { id: 1, at: [9, 4, 12] });
    await world.order(steer([0, 1], [{ type: 'arrive', to: [14, 4, 12] }], { timeout: 8 }));
    expect(await world.step(170)).toMatchObject([
      { agent: 1, outcome: 'arrived' },
      { agent: 0, outcome: 'timeout' },
    ]);
  });

  /** The target passes 6 to the east, going south. */
  async function courseFor(type) {
    const world = await lone({ at: [14, 15] }, [{ type, target: 1 }]);
    await world.spawn({ id: 1, at: [20, 12] });
    await world.order(steer([1], [{ type: 'seek', to: [20, 100] }]));
    await world.step(20);
    return (await world.agent(0)).velocity;
  }

  it('pursue heads for where its target will be, and evade away from there', async () => {
    const [seek, pursue, flee, evade] = await Promise.all(['seek', 'pursue', 'flee', 'evade'].map(courseFor));
    expect([seek, pursue, flee, evade].map(([x]) => Math.sign(x))).toEqual([1, 1, -1, -1]);
    expect(pursue[1]).toBeGreaterThan(seek[1] + 0.5);
    expect(evade[1]).toBeLessThan(flee[1] - 0.5);
  });

  it('arrive stops beside a target, and ends when that is removed', async () => {
    const world = await lone({ at: [5, 5] }, [{ type: 'arrive', target: 1 }]);
    await world.spawn({ id: 1, at: [12, 5], team: 1 });
    expect(await world.step(150)).toEqual([]);
    expect((await world.agent(0)).at[0]).toBeCloseTo(11.1, 0);
    await world.call('agents.remove', { ids: [1] });
    expect(outcomes(await world.step())).toEqual(['targetLost']);
  });
});

it('wander turns smoothly both ways, as the seed decides', async () => {
  const wander = async (seed) =>
    trackOf(await lone({ at: [20, 20] }, [{ type: 'avoidWalls' }, { type: 'wander' }], { options: { seed } }), 300);
  const track = await wander(1);
  const turns = track
    .slice(1)
    .map(({ heading: [x, y] }, tick) => track[tick].heading[0] * y - track[tick].heading[1] * x);
  expect(turns.filter((turn) => turn > 0.02).length).toBeGreaterThan(20);
  expect(turns.filter((turn) => turn < -0.02).length).toBeGreaterThan(20);
  expect(turns.filter((turn) => Math.abs(turn) > 0.15).length).toBeLessThan(10);
  expect(await wander(1)).toEqual(track);
  expect(await wander(2)).not.toEqual(track);
});

describe('a path', () => {
  it('by looking ahead gets back on its line, where by points it cuts across', async () => {
    const offsetWith = async (more) => {
      const world = await lone({ at: [2, 5] }, [
        {
          type: 'path',
          points: [
            [2, 5],
            [38, 5],
          ],
          ...more,
        },
      ]);
      await world.step(10);
      await world.set({ id: 0, at: [5, 10] });
      await world.step(80);
      return Math.abs((await world.agent(0)).at[1] - 5);
    };
    expect(await offsetWith({})).toBeGreaterThan(2);
    expect(await offsetWith({ lookAhead: 2 })).toBeLessThan(0.1);
  });

  it.each([{}, { lookAhead: 1 }])('loops: %o', async (more) => {
    const points = [
      [5, 5],
      [11, 5],
      [11, 11],
    ];
    const world = await lone({ at: points[0] }, [{ type: 'path', points, loop: true, ...more }]);
    expect(await world.step(300)).toEqual([]);
    const track = await trackOf(world, 160);
    for (const point of points) expect(nearest(track, point)).toBeLessThan(1);
  });

  it('climbs the keep', async () => {
    const world = await (await startEngine({ maps: 'maps' })).world({ file: 'keep.obj', radii: [0.4] });
    await world.spawn({ id: 0, at: [7.5, 0, 44] });
    await world.order(
      steer(
        [0],
        [
          {
            type: 'path',
            lookAhead: 2,
            points: [
              [7.5, 0, 42],
              [7.5, 4, 20.5],
              [48, 4, 20.5],
            ],
          },
        ],
      ),
    );
    expect(outcomes(await world.step(600))).toEqual(['arrived']);
    expect((await world.agent(0)).at[1]).toBeCloseTo(4, 0);
  });
});

describe('neighbours', () => {
  async function afterFlocking(type, ...agents) {
    const world = await worldOn(OPEN);
    await world.spawn(...agents.map((agent, id) => ({ id, solid: false, ...agent })));
    await world.order(steer(range(agents.length), [{ type }]));
    await world.step(300);
    return world.agents();
  }

  it('separation parts agents at one position, of any team, and then rests', async () => {
    const [first, second] = await afterFlocking('separation', { at: [20, 20] }, { at: [20, 20], team: 1 });
    expect(distance(first.at, second.at)).toBeGreaterThan(1.9);
    expect(paceOf(first)).toBe(0);
  });

  it('cohesion gathers a team, and no other', async () => {
    const [first, second, stranger] = await afterFlocking(
      'cohesion',
      { at: [18, 20] },
      { at: [22, 20] },
      { at: [20, 22], team: 1 },
    );
    for (const { at } of [first, second]) expect(distance(at, [20, 20])).toBeLessThan(0.1);
    expect(stranger.at).toEqual([20, 22]);
  });

  it('alignment takes up the velocity of its team', async () => {
    const world = await lone({ at: [5, 20] }, [{ type: 'alignment' }]);
    await world.spawn({ id: 1, at: [5, 22], speed: 2 }, { id: 2, at: [5, 18], team: 1 });
    await world.order(steer([1], [{ type: 'seek', to: [1000, 22] }]), steer([2], [{ type: 'seek', to: [5, 0] }]));
    await world.step(60);
    expect(distance((await world.agent(0)).velocity, [2, 0])).toBeLessThan(0.01);
  });
});

describe.each([
  ['a grid', {}],
  ['a navmesh', { as: 'mesh' }],
])('avoidance on %s', (_, form) => {
  const EAST = { type: 'seek', to: [1e6, 20.5] };
  const sourceWhere = (isWall) => ({ rows: rowsWhere(isWall), ...form });

  /** A body 2.8 wide goes east past one wall cell. Returns whether it turned aside before it could have touched that. */
  async function feels(probe, row) {
    const source = sourceWhere((x, y) => x === 20 && y === row);
    const world = await lone({ at: [5, 20.5], radius: 1.4 }, [{ type: 'avoidWalls', probe, distance: 7 }, EAST], {
      source,
    });
    return (await trackOf(world, 85)).some(({ at }) => Math.abs(at[1] - 20.5) > 0.01);
  }

  it.each([
    ['ray', [true, false, false]],
    ['parallel', [false, true, false]],
    ['whiskers', [true, false, true]],
    ['shape', [true, true, false]],
  ])('%s feels a post dead ahead, at its shoulder, and clear to one side: %j', async (probe, expected) => {
    expect(await Promise.all([20, 21, 22].map((row) => feels(probe, row)))).toEqual(expected);
  });

  it.each(['ray', 'parallel', 'whiskers', 'shape'])('%s gets out of a corner', async (probe) => {
    const behaviours = [
      { type: 'avoidWalls', probe },
      { type: 'wander', jitter: 0 },
    ];
    const world = await lone({ at: [34, 34.3], heading: [1, 1] }, behaviours, { source: sourceWhere(() => false) });
    await world.step(140);
    expect(distance((await world.agent(0)).at, [40, 40])).toBeGreaterThan(8);
  });

  it('avoidWalls lets an agent arrive beside a wall', async () => {
    const behaviours = [{ type: 'avoidWalls' }, { type: 'arrive', to: [39.3, 20] }];
    const world = await lone({ at: [30, 20] }, behaviours, { source: sourceWhere(() => false) });
    expect(outcomes(await world.step(200))).toEqual(['arrived']);
  });

  it.each(['body', 'obstacle'])('avoidObstacles goes round a wide %s that the cone only grazes', async (kind) => {
    const behaviours = [
      { type: 'avoidObstacles', angle: 0.6 },
      { type: 'arrive', to: [30, 20] },
    ];
    const world = await lone({ at: [10, 20], solid: false }, behaviours, { source: sourceWhere(() => false) });
    if (kind === 'body') await world.spawn({ id: 1, at: [20, 21.5], radius: 2 });
    else await world.add({ id: 1, circle: { at: [20, 21.5], radius: 2 } });
    const track = await trackOf(world, 220);
    expect(nearest(track, [20, 21.5])).toBeGreaterThan(2.2);
    expect(nearest(track, [30, 20])).toBeLessThan(0.3);
  });
});

describe('the budget', () => {
  const [EAST, SOUTH] = [
    { type: 'seek', to: [1e6, 5] },
    { type: 'seek', to: [5, 1e6] },
  ];
  async function firstChange(behaviours, maxForce) {
    const world = await lone({ at: [5, 5], acceleration: 100 }, behaviours, { more: { maxForce } });
    await world.step();
    return (await world.agent(0)).velocity.map((part) => Math.round(part * 20));
  }

  it('goes to the first behaviour, and what is left to the next', async () => {
    expect(await firstChange([EAST, SOUTH], 10)).toEqual([10, 0]);
    expect(await firstChange([SOUTH, EAST], 10)).toEqual([0, 10]);
    expect(await firstChange([EAST, SOUTH], 16)).toEqual([12, 4]);
    expect(await firstChange([{ ...EAST, weight: 0.25 }, SOUTH], 10)).toEqual([3, 7]);
  });

  it('keeps to the speed of the order', async () => {
    const world = await lone({ at: [5, 5] }, [EAST], { more: { speed: 1 } });
    await world.step(60);
    expect(paceOf(await world.agent(0))).toBeCloseTo(1);
  });
});

it('goes on alike after a restore', async () => {
  const engine = await startEngine();
  const world = await engine.world({ rows: OPEN });
  await world.spawn(...range(9).map((id) => ({ id, at: [30 + id, 36], pin: ['near', 'mid', 'far'][id % 3] })));
  const types = ['avoidWalls', 'avoidObstacles', 'separation', 'alignment', 'cohesion', 'wander'];
  await world.order(
    steer(
      range(9),
      types.map((type) => ({ type })),
    ),
  );
  await world.step(33);
  await engine.call('world.restore', { world: 'copy', data: (await world.call('world.snapshot')).data });
  const copy = engine.attach('copy');
  for (const each of [world, copy]) await each.step(60);
  expect(await copy.hash()).toBe(await world.hash());
});

it.each([
  [{ type: 'seek' }, 'to'],
  [{ type: 'arrive', to: [1, 1], target: 1 }, 'to'],
  [{ type: 'path', points: [[1, 1, 1]] }, 'points'],
  [{ type: 'avoidWalls', probe: 'sonar' }, 'probe'],
  [{ type: 'wander', weight: -1 }, 'weight'],
])('refuses %j', async (behaviour, key) => {
  await expect(lone({ at: [5, 5] }, [behaviour])).rejects.toThrow(`behaviours[0].${key}`);
});
