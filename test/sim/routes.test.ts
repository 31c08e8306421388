import { expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { runToEnd } from '../../src/core/steps.js';
import { VECTOR_SIZE, Vector3 } from '../../src/nav/vector.js';
import { Routes, WAYPOINT_SIZE } from '../../src/sim/state/routes.js';
import { packRoutes } from '../../src/sim/state/saved-agents.js';
import { lengthOf, range } from '../support/oracle.js';

const SLOTS = 40;
const ahead = (routes, slot) => [...routes.waypointsAhead(slot)];

it('keeps the waypoints and the length ahead of each agent through compactions, shared or not', () => {
  const random = seededRandom(1);
  const below = (count) => Math.floor(random() * count);
  const line = (count) => range(count).map(() => [below(99), below(99), 0]);
  const routes = new Routes();
  routes.reserve(SLOTS);
  const expected = range(SLOTS).map(() => []);
  for (const round of range(400)) {
    const lanes = [line(9), line(5)];
    const join = routes.store(new Float64Array(lanes.flat(2)), Int32Array.of(9, 14));
    for (const slot of range(4).map(() => below(SLOTS))) {
      const [lane, first] = [below(2), below(5)];
      join(slot, lane, 9 * lane + first);
      expected[slot] = lanes[lane].slice(first);
    }
    const [alone, walker, stopped] = range(3).map(() => below(SLOTS));
    expected[alone] = line(1 + below(6));
    routes.set(alone, expected[alone].flat(), 0, expected[alone].length * VECTOR_SIZE);
    if (expected[walker].shift()) routes.next[walker] += WAYPOINT_SIZE;
    routes.clear(stopped);
    expected[stopped] = [];
    expect(range(SLOTS).map((slot) => ahead(routes, slot))).toEqual(expected.map((spots) => spots.flat()));
    const slot = round % SLOTS;
    if (routes.has(slot))
      expect(routes.lengthFrom(slot, new Vector3(), 0)).toBeCloseTo(lengthOf([[0, 0, 0], ...expected[slot]]));
  }
  expect(routes.points.length).toBeLessThan(4 * SLOTS * 9 * WAYPOINT_SIZE);
});

it('keeps a shared route once, in memory and when packed', () => {
  const routes = new Routes();
  routes.reserve(SLOTS);
  const join = routes.store(Float64Array.from(range(20 * VECTOR_SIZE)), Int32Array.of(20));
  for (const slot of range(SLOTS - 1)) join(slot, 0, 5 + (slot % 7));
  for (const _ of range(500)) routes.set(SLOTS - 1, [1, 2, 3], 0, VECTOR_SIZE);
  expect(new Set(routes.end.subarray(0, SLOTS - 1)).size).toBe(1);
  expect([...runToEnd(packRoutes(routes.viewOf(SLOTS))).ends]).toEqual([15, 16]);
});
