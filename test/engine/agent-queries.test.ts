import { describe, expect, it } from 'vitest';
import { generateRows } from '../../maps/generators.js';
import { seededRandom } from '../../src/core/random.js';
import { move, startEngine, worldOn } from '../support/engine.js';
import { between, openRows, range } from '../support/oracle.js';

const ARMY = 150;
const teamOf = (id) => id % 3;
const rows = generateRows('battlefield', 160, 5);

/** Rounded as the server does it, since a settled group has many who are almost equally near. */
const distance = (a, b) => Math.sqrt([0, 2, 1].reduce((sum, axis) => sum + ((a[axis] ?? 0) - (b[axis] ?? 0)) ** 2, 0));

/** What a query must find among these agents. On a 3D map, y is up. */
function bruteForce(agents, query, limit) {
  const { agent, box, radius = Infinity, nearest, teams, exceptTeams, heights, sameStorey } = query;
  const centre = box ? between(...box, 0.5) : (query.at ?? agents.find(({ id }) => id === agent).at);
  const isBetween = (value, ends) => value >= Math.min(...ends) && value <= Math.max(...ends);
  const found = agents
    .filter(({ id }) => id !== agent && (teams?.includes(teamOf(id)) ?? true) && !exceptTeams?.includes(teamOf(id)))
    .filter(({ at }) => !box || at.every((value, axis) => isBetween(value, [box[0][axis], box[1][axis]])))
    .filter(({ at }) => !heights || isBetween(at[1], heights))
    .filter(({ at }) => !sameStorey || at.length === 2 || Math.abs(at[1] - centre[1]) < 2)
    .map(({ id, at }) => ({ id, away: distance(at, centre) }))
    .filter(({ away }) => away <= radius)
    .sort((first, second) => first.away - second.away)
    .slice(0, nearest);
  const kept = found.slice(0, limit);
  return {
    ids: kept.map(({ id }) => id),
    distances: kept.map(({ away }) => expect.closeTo(away, 9)),
    truncated: found.length > limit,
  };
}

function randomQueries(random, points, size) {
  const pick = (items) => items[Math.floor(random() * items.length)];
  const onStoreys = points[0].length === 3 ? [{ sameStorey: true }, { heights: [7, 1] }] : [{ sameStorey: true }];
  const corner = () => pick(points).map((value) => value + random() - 0.5);
  return range(12).map(() => ({
    ...pick([{}, {}, { teams: [1] }, { exceptTeams: [0] }, { teams: [0, 1], exceptTeams: [1] }]),
    ...(random() < 0.25
      ? { box: [corner(), corner()] }
      : {
          ...pick([{ at: pick(points) }, { agent: Math.floor(random() * ARMY) }]),
          ...pick([{ radius: random() * size }, { nearest: pick([1, 5, 500]) }, { nearest: 4, radius: size / 2 }]),
          ...pick([{}, ...onStoreys]),
        }),
  }));
}

describe('agents.find', () => {
  it.each([
    ['a grid', { rows }, 1, {}],
    ['a navmesh of small cells, with long periods', { rows, as: 'mesh', cellSize: 0.25 }, 0.25, { farPeriod: 40 }],
    ['three storeys', { file: 'keep.obj', radii: [0.4] }, 1, { near: 8, far: 20, midPeriod: 9 }],
  ])('agrees with a search through all agents at every tier, on %s', async (_, source, unit, lod) => {
    const engine = await startEngine({ maps: 'maps' });
    const world = await engine.world(source, { lod: { near: 20 * unit, far: 60 * unit, ...lod } });
    const queries = range(ARMY).map(() => ({}));
    const { points } = await world.call('points.random', { radius: 0.4 * unit, queries });
    const random = seededRandom(1);
    await world.spawn(...points.map((at, id) => ({ id, at, team: teamOf(id), speed: (id % 10 ? 6 : 90) * unit })));
    await world.batch('observers.set', { observers: [{ id: 1, agent: 1 }] });
    await world.order(move(range(30), points[40]), ...range(100).map((id) => move([id + 30], points[id])));
    const tiers = new Set();
    for (const round of range(40)) {
      await world.step(round === 30 ? 250 : 3);
      await world.batch('agents.remove', { ids: [100 + round] });
      await world.spawn({ id: 100 + round, at: points[round], team: teamOf(100 + round) });
      const agents = await world.agents();
      for (const { tier } of agents) tiers.add(tier);
      const queries = randomQueries(random, points, 25 * unit);
      const { results } = await world.call('agents.find', { queries, limit: 20 });
      expect(results).toEqual(queries.map((query) => bruteForce(agents, query, 20)));
    }
    expect(tiers.size).toBe(3);
  });

  it('lists the equally near by id, counts the edge as inside, and says when it cuts', async () => {
    const world = await worldOn(openRows(20, 20));
    await world.spawn({ id: 9, at: [13, 10] }, { id: 4, at: [10, 7] }, { id: 7, at: [10, 11] }, { id: 1, at: [1, 1] });
    const find = async (limit) =>
      (await world.call('agents.find', { queries: [{ at: [10, 10], radius: 3 }], limit })).results[0];
    expect(await find(3)).toEqual({ ids: [7, 4, 9], distances: [1, 3, 3], truncated: false });
    expect(await find(2)).toEqual({ ids: [7, 4], distances: [1, 3], truncated: true });
  });

  it('finds the nearest from far off the map, and nobody in an empty world', async () => {
    const world = await worldOn(openRows(20, 20));
    const queries = [{ at: [-1e12, 1e12], nearest: 2 }];
    expect((await world.call('agents.find', { queries })).results[0].ids).toEqual([]);
    await world.spawn({ id: 5, at: [3, 3] });
    expect((await world.call('agents.find', { queries })).results[0].ids).toEqual([5]);
  });

  it('leaves the hash as it was', async () => {
    const world = await worldOn(openRows(60, 9), { lod: { unobserved: 'far' } });
    await world.spawn({ id: 1, at: [2, 2] });
    await world.order(move([1], [55, 5]));
    await world.step(23);
    const hash = await world.hash();
    await world.call('agents.find', { queries: [{ at: [5, 5], radius: 50 }] });
    expect(await world.hash()).toBe(hash);
  });

  it('answers the other queries when one names an unknown agent', async () => {
    const world = await worldOn(openRows(9, 9));
    await world.spawn({ id: 1, at: [2, 2] }, { id: 2, at: [2, 6] });
    const queries = [8, 1].map((agent) => ({ agent, nearest: 1 }));
    expect(await world.call('agents.find', { queries })).toEqual({
      tick: 0,
      results: [null, { ids: [2], distances: [4], truncated: false }],
      errors: [{ index: 0, error: 'unknownAgent: there is no agent 8' }],
    });
  });

  it.each([
    [{ radius: 1 }, 'queries[0]: give one of at, agent and box'],
    [{ at: [1, 1], agent: 1, radius: 1 }, 'queries[0]: give one of at, agent and box'],
    [{ at: [1, 1] }, 'queries[0]: give radius, nearest or both'],
    [{ at: [1, 1, 1], radius: 1 }, 'queries[0].at'],
    [{ at: [1, 1], radius: 1, heights: [0, 1] }, 'queries[0].heights: this map is flat'],
  ])('refuses %j', async (query, message) => {
    const world = await worldOn(openRows(9, 9));
    await expect(world.call('agents.find', { queries: [query] })).rejects.toThrow(message);
  });
});
