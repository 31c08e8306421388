/** Appends to the list that a map has for a key, which begins with its first item. */
export function addToList<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list === undefined) lists.set(key, [item]);
  else list.push(item);
}

export function addToSet<Key, Item>(sets: Map<Key, Set<Item>>, key: Key, item: Item): void {
  const set = sets.get(key);
  if (set === undefined) sets.set(key, new Set([item]));
  else set.add(item);
}

/** A set that is left empty goes too. */
export function deleteFromSet<Key, Item>(sets: Map<Key, Set<Item>>, key: Key, item: Item): void {
  const set = sets.get(key);
  if (set?.delete(item) && set.size === 0) sets.delete(key);
}

export function fillMap<Key, Value>(map: Map<Key, Value>, entries: Iterable<readonly [Key, Value]>): void {
  for (const [key, value] of entries) map.set(key, value);
}

/** A sorted copy. */
export function ascending(numbers: Iterable<number> = []): number[] {
  return [...numbers].sort((first, second) => first - second);
}

/** For fewer, calling the built-in sort takes longer than sorting by insertion. */
const MIN_FOR_BUILT_IN_SORT = 40;

/** A stable sort in place, for lists that are mostly short. */
export function sortShort<Item>(items: Item[], compare: (first: Item, second: Item) => number): Item[] {
  if (items.length >= MIN_FOR_BUILT_IN_SORT) return items.sort(compare);
  for (let next = 1; next < items.length; next++) {
    const item = items[next];
    let at = next;
    for (; at > 0 && compare(items[at - 1], item) > 0; at--) items[at] = items[at - 1];
    items[at] = item;
  }
  return items;
}
