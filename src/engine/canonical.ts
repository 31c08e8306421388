/** A copy with every object's keys sorted and none absent, so that its bytes do not depend on how it was made. */
export function canonical<Value>(value: Value): Value {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
  if (Array.isArray(value)) return value.map(canonical) as Value;
  const given = Object.entries(value).filter(([, field]) => field !== undefined);
  given.sort(([first], [second]) => (first < second ? -1 : 1));
  return Object.fromEntries(given.map(([key, field]) => [key, canonical(field)])) as Value;
}
