// A counting sort, whose result is plain data in shared memory.
import { sharedArray } from './arrays.js';

/** Numbers by key. Those of key `k` are `members` from `starts[k]` to before `starts[k + 1]`, in the order given. */
export interface Groups {
  readonly starts: Int32Array;
  readonly members: Int32Array;
}

/** Groups the numbers below `count`. One whose key is negative is left out. */
export function groupBy(count: number, keyCount: number, keyOf: (member: number) => number): Groups {
  const starts = sharedArray(Int32Array, keyCount + 1);
  for (let member = 0; member < count; member++) if (keyOf(member) >= 0) starts[keyOf(member)]++;
  for (let key = 1; key <= keyCount; key++) starts[key] += starts[key - 1];
  const members = sharedArray(Int32Array, starts[keyCount]);
  for (let member = count - 1; member >= 0; member--) if (keyOf(member) >= 0) members[--starts[keyOf(member)]] = member;
  return { starts, members };
}
