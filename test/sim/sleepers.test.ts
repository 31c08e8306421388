import { expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { SleeperSearch } from '../../src/sim/state/sleeper-search.js';
import { Sleepers } from '../../src/sim/state/sleepers.js';
import { range } from '../support/oracle.js';

/** Some are in a heap, so that blocks are taken whole. One in three wakes again. */
function scatter(seed, order = (slots) => slots) {
  const random = seededRandom(seed);
  const bodies = range(700).map((slot) => {
    const side = slot % 4 === 0 ? 6 : 300;
    return { slot, x: side * (random() - 0.5), y: side * (random() - 0.5), radius: slot % 50 === 0 ? 5 : 0.4 };
  });
  const sleepers = new Sleepers();
  for (const { slot, x, y, radius } of order(bodies)) {
    sleepers.reserve(slot + 1);
    sleepers.add(slot, x, y, radius);
  }
  for (const { slot } of bodies) if (slot % 3 === 1) sleepers.delete(slot);
  const searches = range(40).map((index) => [
    100 * (random() - 0.5),
    100 * (random() - 0.5),
    index === 0 ? 1e5 : index,
  ]);
  return { sleepers, asleep: bodies.filter(({ slot }) => slot % 3 !== 1), searches };
}

it.each([1, 2, 3])('finds every sleeper in reach, whenever each fell asleep (seed %i)', (seed) => {
  const { sleepers, asleep, searches } = scatter(seed);
  const reversed = scatter(seed, (bodies) => bodies.toReversed()).sleepers;
  expect([...sleepers.listAll()]).toEqual(asleep.map(({ slot }) => slot));
  for (const [x, y, reach] of searches) {
    const within = (margin) =>
      asleep
        .filter((body) => Math.max(Math.abs(body.x - x), Math.abs(body.y - y)) <= reach + body.radius + margin)
        .map(({ slot }) => slot);
    const found = [...sleepers.listAround(x, y, reach)];
    expect(within(0).filter((slot) => !found.includes(slot))).toEqual([]);
    expect(within(130).filter((slot) => found.includes(slot))).toEqual(found);
    expect([...reversed.listAround(x, y, reach)]).toEqual(found);
  }
});

it('lists once what several threads have marked', () => {
  const { sleepers, searches } = scatter(4);
  const some = searches.slice(1, 12);
  const apart = new Set(some.flatMap((search) => [...sleepers.listAround(...search)]));
  const threads = [sleepers, new SleeperSearch(structuredClone(sleepers.share()))];
  for (const [index, search] of some.entries()) threads[index % 2].markAround(...search);
  expect([...sleepers.takeMarked()]).toEqual([...apart].sort((first, second) => first - second));
  expect(sleepers.takeMarked()).toHaveLength(0);
});
