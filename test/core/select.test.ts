import { expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { nthSmallest } from '../../src/core/select.js';
import { range } from '../support/oracle.js';

it.each([1, 3, 1000])('finds every rank among values of %i kinds, and loses none of them', (kinds) => {
  const random = seededRandom(kinds);
  for (const count of [1, 2, 3, 8, 61]) {
    const values = Float32Array.from(range(count), () => Math.floor(random() * kinds));
    const sorted = values.slice().sort();
    for (const index of range(count)) {
      const shuffled = values.slice();
      expect(nthSmallest(shuffled, index)).toBe(sorted[index]);
      expect(shuffled.sort()).toEqual(sorted);
    }
  }
});
