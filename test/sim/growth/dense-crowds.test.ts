import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { seededRandom } from '../../../src/core/random.js';
import { Neighbours } from '../../../src/sim/perception/neighbours.js';
import { startEngine, worldOn } from '../../support/engine.js';
import { openRows, range } from '../../support/oracle.js';
import { callsOf, distancesMeasured, positionsRead } from '../../support/work.js';

const steer = (...types) => ({ type: 'steer', behaviours: types.map((type) => ({ type })) });
const distance = ([x, y], [otherX, otherY]) => Math.hypot(x - otherX, y - otherY);

async function pile(count, more = () => ({})) {
  const world = await worldOn(openRows(64, 64));
  await world.spawn(...range(count).map((id) => ({ id, at: [30, 30], ...more(id) })));
  return world;
}

it.each([
  ['separation', steer('separation'), () => ({})],
  ['cohesion and alignment', steer('cohesion', 'alignment'), (id) => ({ team: id % 2 })],
  ['avoidObstacles', steer('avoidObstacles'), () => ({})],
  ['guards of two teams', { type: 'guard' }, (id) => ({ team: id % 2 })],
  ['guards of a team each', { type: 'guard' }, (id) => ({ team: id })],
  ['guards who face away', { type: 'guard' }, (id) => ({ team: id % 2, at: [30, 27 + 6 * (id % 2)], fieldOfView: 1 })],
])('at one position, %s take work in step with their number', async (_, order, more) => {
  const workFor = async (count) => {
    const world = await pile(count, more);
    await world.order({ ...order, agents: range(count) });
    return callsOf(Math, 'sqrt', () => world.step());
  };
  expect((await workFor(2000)) / (await workFor(400))).toBeLessThan(10);
});

it('a pile of agents with no bodies that separate spreads in all directions', async () => {
  const world = await pile(500, () => ({ solid: false }));
  await world.order({ ...steer('separation'), agents: range(500) });
  await world.step(100);
  const places = (await world.agents()).map(({ at }) => at);
  for (const quarter of range(4))
    expect(places.filter(([x, y]) => 2 * Number(x > 30) + Number(y > 30) === quarter).length).toBeGreaterThan(75);
  const crowded = places.filter((at) => places.filter((other) => distance(at, other) < 0.2).length > 1);
  expect(crowded.length).toBeLessThan(25);
});

it('each of a crowd notices its nearest enemy', async () => {
  const random = seededRandom(3);
  const world = await pile(1200, (id) => ({
    at: [26 + Math.floor(32 * random()) / 4, 26 + Math.floor(32 * random()) / 4],
    team: id % 40,
    sight: 10,
    solid: false,
  }));
  const agents = await world.agents();
  const nearestEnemy = ({ at, id: own }) =>
    agents
      .filter(({ id }) => id % 40 !== own % 40)
      .reduce((best, each) => (distance(each.at, at) < distance(best.at, at) - 1e-9 ? each : best)).id;
  const noticed = (await world.step()).filter(({ type }) => type === 'noticed');
  expect(noticed.sort((first, second) => first.agent - second.agent).map(({ target }) => target)).toEqual(
    agents.map(nearestEnemy),
  );
});

describe('with a large crowd of enemies behind a wall', () => {
  const rows = range(40).map((row) =>
    row === 18 ? `${'.'.repeat(10)}${'#'.repeat(20)}${'.'.repeat(10)}` : '.'.repeat(40),
  );
  const hidden = (count) => range(count).map((id) => ({ id, at: [20, 16], team: 1, solid: false }));

  it('an agent soon notices one who stands in the open further off', async () => {
    const world = await worldOn(rows);
    await world.spawn(...hidden(1000), { id: 1000, at: [20, 20], sight: 10 }, { id: 1001, at: [25, 26], team: 1 });
    expect(await world.step(20)).toMatchObject([{ type: 'noticed', agent: 1000, target: 1001 }]);
  });

  it('the sensing agents do not each scan them all', async () => {
    const workFor = async (count) => {
      const world = await worldOn(rows);
      await world.spawn(...hidden(count), ...range(count).map((id) => ({ id: count + id, at: [20, 20], sight: 10 })));
      return distancesMeasured(() => world.step());
    };
    expect((await workFor(1000)) / (await workFor(200))).toBeLessThan(10);
  });
});

describe.each(['near', 'mid', 'far'])('a dense %s crowd', (unobserved) => {
  async function battle(engine) {
    const random = seededRandom(4);
    const rows = range(64).map((row) =>
      row === 32 ? `${'.'.repeat(24)}${'#'.repeat(16)}${'.'.repeat(24)}` : '.'.repeat(64),
    );
    const world = await engine.world({ rows }, { lod: { unobserved } });
    await world.spawn(
      ...range(800).map((id) => ({
        id: 800 - id,
        at: [28 + Math.floor(8 * random()), (id % 2 === 0 ? 28 : 34) + Math.floor(3 * random())],
        team: id % 16 === 0 ? 2 : id % 2,
        fieldOfView: id % 3 === 0 ? 2 : undefined,
      })),
    );
    const orders = [
      steer('separation', 'cohesion', 'alignment'),
      steer('avoidObstacles', 'wander'),
      { type: 'guard' },
      { type: 'attackMove', to: [5, 5], speed: 2 },
      { type: 'wander', pause: [0, 0] },
    ];
    await world.order(
      ...orders.map((order, turn) => ({ ...order, agents: range(160).map((id) => 1 + 5 * id + turn) })),
    );
    return world;
  }

  it('does the same whether it is searched through trees or not', async () => {
    const [withTrees, without] = [await battle(await startEngine()), await battle(await startEngine())];
    const events = await withTrees.step(16);
    const spy = vi.spyOn(Neighbours.prototype, 'noteVisits').mockImplementation(() => undefined);
    onTestFinished(() => spy.mockRestore());
    expect(await without.step(16)).toEqual(events);
    expect(await without.hash()).toBe(await withTrees.hash());
  });
});

describe('a batch of searches for agents', () => {
  it('finds in a crowd what each finds alone', async () => {
    const random = seededRandom(6);
    const near = () => [26 + Math.floor(8 * random()), 26 + Math.floor(8 * random())];
    const world = await pile(600, (id) => ({ at: near(), team: id % 50 }));
    const queries = range(120).map(
      (index) =>
        [
          { agent: index, nearest: 5, teams: [index % 50] },
          { at: near(), radius: 2, exceptTeams: [3] },
          { box: [near(), [34, 34]], nearest: 40 },
        ][index % 3],
    );
    const alone = [];
    for (const query of queries) alone.push(...(await world.batch('agents.find', { queries: [query] })).results);
    expect((await world.batch('agents.find', { queries })).results).toEqual(alone);
  });

  it('does not go through the crowd for each', async () => {
    const world = await pile(1000);
    const queries = range(1000).map((agent) => ({ agent, nearest: 3 }));
    expect(await positionsRead(() => world.batch('agents.find', { queries }))).toBeLessThan(50 * 1000);
  });
});
