import { ITEMS_PER_STEP, LEVELS_IN_STEPS, mapInSteps, type Steps } from './steps.js';

/**
 * A copy with every object's keys sorted and none absent, so that its bytes do not depend on how it was made.
 * `special` may put something else in the place of a value that is not plain data.
 */
export function canonical<Value>(value: Value, special?: (value: object) => unknown): Value {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => canonical(item, special)) as Value;
  const other = special?.(value) ?? (ArrayBuffer.isView(value) ? value : undefined);
  if (other !== undefined) return other as Value;
  const copy = {} as Value;
  for (const key of Object.keys(value).sort() as (keyof Value)[]) {
    if (value[key] === undefined) continue;
    // Assigning to this key would set the copy's prototype, unless it is the copy's own key first.
    if (key === '__proto__') Object.defineProperty(copy, key, { enumerable: true, writable: true, configurable: true });
    copy[key] = canonical(value[key], special);
  }
  return copy;
}

/** The same copy, for a value that may hold long lists. It must not change meanwhile. */
export function* canonicalInSteps<Value>(value: Value, special?: (value: object) => unknown, level = 0): Steps<Value> {
  if (Array.isArray(value) && (value.length > ITEMS_PER_STEP || level === LEVELS_IN_STEPS))
    return (yield* mapInSteps(value, (item) => canonical(item, special))) as Value;
  if (level === LEVELS_IN_STEPS || !(Array.isArray(value) || isMap(value))) return canonical(value, special);
  const entries = Array.isArray(value) ? [...value.entries()] : sortedEntriesOf(value);
  for (const entry of entries) entry[1] = yield* canonicalInSteps(entry[1], special, level + 1);
  return (Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries)) as Value;
}

export function sortedEntriesOf(value: object): [string, unknown][] {
  const entries = Object.entries(value).filter(([, field]) => field !== undefined);
  return entries.sort(([first], [second]) => (first < second ? -1 : 1));
}

/** Whether it is what a map of MessagePack or JSON is read as. */
export function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}
