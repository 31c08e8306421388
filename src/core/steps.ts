// Long lists, a step at a time.
import type { Steps } from './saved.js';

/** Enough that a step's own cost is lost in the work, and about a millisecond of the dearest items. */
export const ITEMS_A_STEP = 256;
/** The levels of a message or a snapshot that may hold a long list. What lies deeper is taken in one step. */
export const LEVELS_IN_STEPS = 5;

export function* eachInSteps<Item>(items: ArrayLike<Item>, visit: (item: Item, index: number) => void): Steps<void> {
  for (let index = 0; index < items.length; index++) {
    if (index > 0 && index % ITEMS_A_STEP === 0) yield;
    visit(items[index], index);
  }
}

export function* mapInSteps<Item, Value>(
  items: ArrayLike<Item>,
  convert: (item: Item, index: number) => Value,
): Steps<Value[]> {
  const values: Value[] = [];
  yield* eachInSteps(items, (item, index) => void values.push(convert(item, index)));
  return values;
}

export function isSteps(value: unknown): value is Steps<unknown> {
  return (value as { [Symbol.toStringTag]?: string } | undefined)?.[Symbol.toStringTag] === 'Generator';
}
