// A binary min-heap that pops in the order of core/heap.ts: an item whose key is no more than that of the latest one
// popped skips the heap and comes out next.

/** A key, and then an item. */
const ENTRY_BYTES: usize = 16;
/** What it needs for each item that it may hold: an entry of the heap, and a word among the ties. */
export const OPEN_BYTES: usize = ENTRY_BYTES + 4;

let heap: usize = 0;
let heapSize: usize = 0;
let ties: usize = 0;
let tieCount: usize = 0;
let latestKey: i64 = 0;

export function clearOpenList(): void {
  heapSize = 0;
  tieCount = 0;
  latestKey = -1;
}

export function moveOpenList(to: usize, capacity: usize): void {
  memory.copy(to, heap, heapSize * ENTRY_BYTES);
  memory.copy(to + capacity * ENTRY_BYTES, ties, 4 * tieCount);
  heap = to;
  ties = to + capacity * ENTRY_BYTES;
}

export function hasOpen(): bool {
  return heapSize + tieCount !== 0;
}

export function push(item: usize, key: i64): void {
  if (key <= latestKey) {
    store<usize>(ties + 4 * tieCount++, item);
    return;
  }
  const entries = heap;
  let hole = heapSize++;
  while (hole > 0) {
    const parent = (hole - 1) >> 1;
    if (keyAt(entries, parent) < key) break;
    moveEntry(entries, parent, hole);
    hole = parent;
  }
  store<i64>(entries + hole * ENTRY_BYTES, key);
  store<i64>(entries + hole * ENTRY_BYTES, item, 8);
}

export function pop(): usize {
  if (tieCount > 0) return load<usize>(ties + 4 * --tieCount);
  const entries = heap;
  const least = load<usize>(entries, 8);
  const size = --heapSize;
  const key = keyAt(entries, size);
  latestKey = keyAt(entries, 0);
  let hole: usize = 0;
  for (let child: usize = 1; child < size; child = 2 * hole + 1) {
    // The entry past the end still holds `key`, which stops the descent if it is picked.
    child += <usize>(keyAt(entries, child + 1) < keyAt(entries, child));
    if (keyAt(entries, child) >= key) break;
    moveEntry(entries, child, hole);
    hole = child;
  }
  moveEntry(entries, size, hole);
  return least;
}

function keyAt(entries: usize, index: usize): i64 {
  return load<i64>(entries + index * ENTRY_BYTES);
}

/** In halves, as `push` wrote it: one wide load of two recent stores would stall. */
function moveEntry(entries: usize, from: usize, to: usize): void {
  store<i64>(entries + to * ENTRY_BYTES, load<i64>(entries + from * ENTRY_BYTES));
  store<i64>(entries + to * ENTRY_BYTES, load<i64>(entries + from * ENTRY_BYTES, 8), 8);
}
