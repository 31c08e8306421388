import { describe, expect, it } from 'vitest';
import { bitCount } from '../../src/core/bits.js';
import { BUCKET_RING, BucketQueue } from '../../src/core/bucket-queue.js';
import { cosine } from '../../src/core/geometry.js';
import { Heap } from '../../src/core/heap.js';
import { IdTable } from '../../src/core/id-table.js';
import { seededRandom } from '../../src/core/random.js';
import { Versions } from '../../src/nav/obstacles/versions.js';
import { range } from '../support/oracle.js';

describe.each([
  ['the heap', new Heap()],
  ['the bucket queue', new BucketQueue()],
])('%s', (_, queue) => {
  it.each([3, BUCKET_RING - 1])('gives the least key first, with keys up to %i ahead, after being cleared', (ahead) => {
    const random = seededRandom(ahead);
    const [keys, waiting] = [[], []];
    let latest = 0;
    queue.clear();
    for (const _ of range(6000)) {
      if (waiting.length === 0 || random() < 0.55) {
        waiting.push(latest + Math.floor(random() * ahead));
        queue.push(keys.push(waiting.at(-1)) - 1, waiting.at(-1));
      } else {
        latest = keys[queue.pop()];
        expect(latest).toBe(Math.min(...waiting));
        waiting.splice(waiting.indexOf(latest), 1);
      }
    }
    expect(queue.size).toBe(waiting.length);
  });
});

it('the id table agrees with a Map through adds and deletes', () => {
  const random = seededRandom(1);
  const ids = [0, 0xffff_ffff, 0x8000_0000, ...range(500).map(() => Math.floor(random() * 2 ** 32))];
  const [table, map] = [new IdTable(), new Map()];
  for (const slot of range(20_000)) {
    const id = ids[Math.floor(random() * ids.length)];
    if (table.get(id) !== map.get(id)) expect.fail(`id ${id} differs`);
    if (map.has(id) && slot % 3 === 0) table.replace(id, map.set(id, slot).get(id));
    else if (map.delete(id)) table.delete(id);
    else table.add(id, map.set(id, slot).get(id));
  }
  expect(table.size).toBe(map.size);
});

it('a replaced piece is freed only when no version that had it is held', () => {
  const freed = [];
  const versions = new Versions((piece) => freed.push(piece));
  const releaseFirst = versions.hold();
  versions.advance(['a']);
  const releaseSecond = versions.hold();
  versions.advance(['b']);
  releaseSecond();
  expect(freed).toEqual([]);
  releaseFirst();
  expect(freed).toEqual(['a', 'b']);
});

it('the series for the cosine agrees with the library', () => {
  for (const step of range(101))
    expect(cosine((Math.PI * step) / 100)).toBeCloseTo(Math.cos((Math.PI * step) / 100), 13);
});

it('bits are counted', () => {
  expect([0, 1, -1, 0x8000_0001, 0x0f0f_0000].map(bitCount)).toEqual([0, 1, 32, 2, 8]);
});
