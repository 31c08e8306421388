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
