// Long work as a generator, which its caller runs to the end at once or in time slices.

/** Work that can be left off at each `yield`, and taken up again later. */
export type Steps<Value> = Generator<void, Value, void>;

/** Enough that a step's own cost is lost in the work, and about a millisecond of the most expensive items. */
export const ITEMS_PER_STEP = 256;
/** The levels of a message or a snapshot that may hold a long list. What lies deeper is taken in one step. */
export const LEVELS_IN_STEPS = 5;

export function runToEnd<Value>(steps: Steps<Value>): Value {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

export function* eachInSteps<Item>(items: ArrayLike<Item>, visit: (item: Item, index: number) => void): Steps<void> {
  for (let index = 0; index < items.length; index++) {
    if (index > 0 && index % ITEMS_PER_STEP === 0) yield;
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

/** Visits the items and goes on with `then`. A short list, which most are, is spared the cost of a generator. */
export function afterEach<Item, Value>(
  items: readonly Item[],
  visit: (item: Item, index: number) => void,
  then: () => Value,
): Value | Steps<Value> {
  if (items.length > ITEMS_PER_STEP) return afterSteps(eachInSteps(items, visit), then);
  items.forEach(visit);
  return then();
}

function* afterSteps<Value>(steps: Steps<void>, then: () => Value): Steps<Value> {
  yield* steps;
  return then();
}

export function isSteps(value: unknown): value is Steps<unknown> {
  return (value as { [Symbol.toStringTag]?: string } | undefined)?.[Symbol.toStringTag] === 'Generator';
}
