import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { move, startEngine, worldOn } from '../support/engine.js';

const range = (count) => [...Array(count).keys()];
const OPEN = Array(30).fill('.'.repeat(40));
/** A wall at x = 20, with a slit at y = 15. */
const WALLED = OPEN.map((row, y) => (y === 15 ? row : `${'.'.repeat(20)}#${'.'.repeat(19)}`));
const SENTRY = { id: 0, at: [17, 5], sight: 8 };
const enemyAt = (at, id = 1) => ({ id, at, team: 1 });
const sensed = (events) => events.filter(({ type }) => type !== 'done').map(({ type, target }) => `${type} ${target}`);
const enemyOf = async (world) => (await world.call('agents.explain', { ids: [0] })).agents[0].enemy;

async function worldWith(source, ...agents) {
  const world = await worldOn(source);
  await world.spawn(...agents);
  return world;
}

describe.each([
  ['on a grid', {}, {}],
  ['on a navmesh', { as: 'mesh' }, {}],
  ['on large cells at 5 ticks a second', { cellSize: 32 }, { tickRate: 5 }],
  ['when mid', {}, { lod: { unobserved: 'mid' } }],
  ['when far', {}, { lod: { unobserved: 'far' } }],
])('sight %s', (_, form, options) => {
  const unit = form.cellSize ?? 1;
  const rate = options.tickRate ?? 20;
  const point = (x, y) => [x * unit, y * unit];
  async function start(sentry, enemy) {
    const world = await worldOn({ rows: WALLED, ...form }, options);
    await world.spawn({ id: 0, sight: 8 * unit, ...sentry }, enemyAt(enemy));
    return world;
  }

  it('notices within its range, and keeps in sight a fifth further', async () => {
    const world = await start({ at: point(2, 5) }, point(10.1, 5));
    expect(await world.step(rate)).toEqual([]);
    await world.set({ id: 1, at: point(9.9, 5) });
    expect(sensed(await world.step(rate))).toEqual(['noticed 1']);
    expect((await world.agent(0)).tier).toBe('near');
    for (const [x, isSeen] of [
      [11.5, true],
      [11.7, false],
    ]) {
      await world.set({ id: 1, at: point(x, 5) });
      await world.step(rate);
      expect(await enemyOf(world)).toEqual({ id: 1, at: point(11.5, 5), isSeen });
    }
  });

  it('stops at a wall and at an obstacle, and passes a slit too narrow to walk', async () => {
    const world = await start({ at: point(17, 15.5), radius: 1.4 * unit }, point(23, 12));
    expect(await world.step(rate)).toEqual([]);
    await world.add({ id: 1, box: [point(20, 15), point(21, 16)] });
    await world.set({ id: 1, at: point(23, 15.5) });
    expect(await world.step(rate)).toEqual([]);
    await world.clear(1);
    expect(sensed(await world.step(rate))).toEqual(['noticed 1']);
  });

  it('remembers the last position seen for a time, and then forgets', async () => {
    const world = await start({ at: point(17, 5), memory: 3 }, point(15, 5));
    await world.step(rate);
    await world.set({ id: 1, at: point(23, 5) });
    expect(await world.step(2.6 * rate)).toEqual([]);
    expect(await enemyOf(world)).toEqual({ id: 1, at: point(15, 5), isSeen: false });
    expect(sensed(await world.step(1.4 * rate))).toEqual(['forgot 1']);
    expect(await enemyOf(world)).toBeNull();
  });

  it('notices one that walks by', async () => {
    const world = await start({ at: point(2, 15) }, point(9, 1));
    await world.order(move([1], point(9, 29)));
    expect(sensed(await world.step(16 * rate))).toEqual(['noticed 1', 'forgot 1']);
  });
});

describe('sight', () => {
  it.each([
    ['within its field of view', [22, 6.9], true],
    ['outside it', [22, 11.1], false],
    ['behind it', [14, 5], false],
    ['that touches it from behind', [16.1, 5], true],
  ])('whether it notices one %s', async (_, at, notices) => {
    const world = await worldWith(OPEN, { ...SENTRY, fieldOfView: Math.PI / 2 }, enemyAt(at));
    expect(sensed(await world.step(10))).toEqual(notices ? ['noticed 1'] : []);
  });

  it('takes the nearest, and the next when that one is removed', async () => {
    const world = await worldWith(OPEN, SENTRY, enemyAt([22, 5], 1), enemyAt([14, 5], 3), enemyAt([20, 5], 2));
    expect(sensed(await world.step(10))).toEqual(['noticed 2']);
    await world.call('agents.remove', { ids: [2] });
    expect(sensed(await world.step(10))).toEqual(['forgot 2', 'noticed 3']);
  });

  it('is not blinded by a nearer crowd behind a wall', async () => {
    const crowd = range(18).map((index) => enemyAt([21.5 + (index % 3), 2.5 + Math.floor(index / 3)], 2 + index));
    const world = await worldWith(WALLED, SENTRY, enemyAt([9.5, 5]), ...crowd);
    expect(sensed(await world.step(20))).toEqual(['noticed 1']);
  });

  it('goes up a ramp, and not through a floor', async () => {
    const world = await (await startEngine({ maps: 'maps' })).world({ file: 'keep.obj', radii: [0.4] });
    await world.spawn({ id: 0, at: [14, 0, 10], sight: 12 }, enemyAt([15, 4, 10]), enemyAt([7.5, 2, 32], 2));
    expect(await world.step(10)).toEqual([]);
    await world.set({ id: 0, at: [7.5, 0, 42] });
    expect(sensed(await world.step(10))).toEqual(['noticed 2']);
  });

  it('gives the same answers whether enemies are few or many, and for the ninth team as for the first', async () => {
    async function eventsWith(bystanders) {
      const random = seededRandom(1);
      const somewhere = () => [1 + 38 * random(), 1 + 28 * random()];
      const world = await worldOn([...WALLED, ...Array(30).fill('.'.repeat(40))]);
      const pin = (id) => ['near', 'mid', 'far'][id % 3];
      await world.spawn(
        ...range(48).map((id) => ({
          id,
          at: somewhere(),
          team: id % bystanders.teams,
          sight: 4,
          pin: pin(id),
          solid: false,
        })),
      );
      await world.batch('teams.set', {
        teams: range(12).map((team) => ({ team, friendly: range(12).filter((other) => (other - team) % 2 === 0) })),
      });
      await world.spawn(
        ...range(bystanders.count).map((id) => ({ id: 100 + id, at: [20, 55], team: 99, solid: false })),
      );
      await world.order(...range(48).map((id) => move([id], somewhere())));
      return (await world.step(100))
        .filter(({ type }) => type !== 'done')
        .map(({ type, tick, agent, target }) => [type, tick, agent, target]);
    }
    const few = await eventsWith({ teams: 2, count: 0 });
    expect(few.length).toBeGreaterThan(40);
    expect(await eventsWith({ teams: 2, count: 4100 })).toEqual(few);
    expect(await eventsWith({ teams: 12, count: 0 })).toEqual(few);
  });
});

describe('teams', () => {
  it('are hostile one way, as each has said, and a change applies when an agent next senses', async () => {
    const world = await worldWith(OPEN, SENTRY, { ...enemyAt([20, 5]), sight: 8 }, { id: 2, at: [15, 5] });
    const after = async (...teams) => {
      await world.batch('teams.set', { teams });
      return sensed(await world.step(5));
    };
    expect(await after({ team: 0, friendly: [1] })).toEqual(['noticed 0']);
    expect(await after({ team: 0, hostile: [1] })).toEqual(['noticed 1']);
    expect(await after({ team: 0, hostile: [0] })).toEqual(['forgot 1', 'noticed 2']);
    await world.set({ id: 2, team: 5 });
    expect(await after()).toEqual(['forgot 2']);
  });

  it('must be given one list', async () => {
    const world = await worldOn(OPEN);
    for (const lists of [{}, { hostile: [], friendly: [] }])
      await expect(world.call('teams.set', { teams: [{ team: 0, ...lists }] })).rejects.toThrow('teams[0]');
  });
});

describe.each([1, 32])('a noise, on cells of %i', (cellSize) => {
  const point = (x) => [x * cellSize, 5 * cellSize];
  async function hearers(noise) {
    const world = await worldOn({ rows: WALLED, cellSize }, { lod: { unobserved: 'far' } });
    await world.spawn(
      { id: 0, at: point(22), hearing: 1 },
      { id: 1, at: point(24), hearing: 1 },
      { id: 2, at: point(27), hearing: 2, team: 1 },
      { id: 3, at: point(15), hearing: 0.5 },
      { id: 4, at: point(17) },
    );
    const { heard } = await world.call('noises.report', {
      noises: [{ at: point(18), radius: 5 * cellSize, ...noise }],
    });
    const events = await world.step();
    expect(heard).toEqual([events.length]);
    for (const event of events) expect(event).toMatchObject({ type: 'heard', at: point(18) });
    return events.map(({ agent }) => agent);
  }

  it('is heard through walls, by listeners, as far as their hearing reaches', async () => {
    expect(await hearers({})).toEqual([0, 2]);
  });

  it("that is a team's is heard only by its enemies", async () => {
    expect(await hearers({ team: 0 })).toEqual([2]);
  });

  it('must be at a point of the map', async () => {
    await expect(hearers({ at: [1, 2, 3] })).rejects.toThrow('noises[0].at');
  });
});
