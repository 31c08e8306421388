import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { JobPacker } from '../../src/sim/navigation/requests/job-packer.js';
import { move, worldOn } from '../support/engine.js';
import { brokenGround, openRows, range } from '../support/oracle.js';
import { callsOf, distancesMeasured } from '../support/work.js';

const pointsOn = async (world, count) =>
  (await world.call('points.random', { radius: 0.4, queries: range(count).map(() => ({})) })).points.map((point) =>
    point.map((value) => Math.floor(value) + 0.5),
  );
const linksBetween = (points, count, more) =>
  range(count).map((id) => ({ id, from: points[2 * id], to: points[2 * id + 1], twoWay: id % 3 > 0, ...more(id) }));
const queriesAmong = (points) => points.flatMap((from) => points.map((to) => ({ from, to })));
const costsIn = async (world, points) =>
  (await world.paths(queriesAmong(points), { partial: false })).map(({ status, cost }) =>
    status === 'complete' ? cost : Infinity,
  );

describe.each([
  ['jumps', () => ({})],
  ['teleporters', () => ({ kind: 'teleporter', cost: 6 })],
  ['links of all prices', (id) => ({ cost: 2 + ((id * 37) % 50) })],
])('among many %s', (_, more) => {
  it.each([undefined, 'mesh'])('a path as %s costs what trying every chain finds', async (as) => {
    const [links, stops] = [28, 68];
    const rows = brokenGround(seededRandom(5), 60, 60, '#', 0.08);
    const world = await worldOn({ rows, as });
    // The bounds know nothing of a wall that is built, so the search has to go well past them.
    await world.add({
      id: 1,
      box: [
        [29, 0],
        [31, 52],
      ],
    });
    const points = await pointsOn(world, stops);
    const best = await costsIn(world, points);
    await world.batch('links.add', { links: linksBetween(points, links, more) });

    const improve = (from, to, cost) => {
      best[stops * from + to] = Math.min(best[stops * from + to], cost);
    };
    for (const { id, cost, twoWay } of (await world.call('links.get')).links)
      for (const end of twoWay ? [0, 1] : [0]) improve(2 * id + end, 2 * id + 1 - end, cost);
    for (const via of range(2 * links))
      for (const from of range(stops))
        for (const to of range(stops)) improve(from, to, best[stops * from + via] + best[stops * via + to]);

    const free = stops - 2 * links;
    for (const [index, cost] of (await costsIn(world, points.slice(-free))).entries()) {
      const least = best[stops * (2 * links + Math.floor(index / free)) + 2 * links + (index % free)];
      expect(cost).toBeGreaterThanOrEqual(least - 1e-6);
      // Walks between links are compared for the widest body of the layer, and not for the query's.
      expect(cost).toBeLessThanOrEqual(1.06 * least + 1e-6);
    }
  });

  it('ten times the links take about ten times the work', async () => {
    const workFor = async (count) => {
      const world = await worldOn(openRows(400, 400));
      const points = await pointsOn(world, 2004);
      await world.batch('links.add', { links: linksBetween(points, count, more) });
      return distancesMeasured(() => costsIn(world, points.slice(-3)));
    };
    expect((await workFor(1000)) / (await workFor(100))).toBeLessThan(25);
  });
});

it('routes among very many links get a job each, and still come on the second tick', async () => {
  const world = await worldOn(openRows(100, 100));
  const points = await pointsOn(world, 2410);
  await world.batch('links.add', { links: linksBetween(points, 1200, () => ({})) });
  await world.spawn(...range(5).map((id) => ({ id, at: points[2400 + id] })));
  await world.order(...range(5).map((id) => move([id], points[2405 + id])));
  expect(await callsOf(JobPacker.prototype, 'dispatch', () => world.step(2))).toBe(5);
  for (const id of range(5)) expect((await world.agent(id)).state).not.toBe('planning');
});
