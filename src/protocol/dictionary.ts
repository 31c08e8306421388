import { z } from 'zod';

export type Dictionary<Value extends z.ZodType> = z.ZodType<
  Record<string, z.output<Value>>,
  Record<string, z.input<Value>>
>;

/** A map whose keys are the user's own. `z.record` would drop the key `__proto__` without a word. */
export function dictionary<Value extends z.ZodType>(key: z.ZodString, value: Value): Dictionary<Value> {
  const toMap = (given: unknown): unknown =>
    z.core.util.isPlainObject(given) ? new Map(Object.entries(given)) : given;
  // Not transforms, which would take the defaults and the required keys out of the JSON Schema.
  const entries = z.map(key, value).overwrite((map) => Object.fromEntries(map as Map<string, unknown>) as never);
  return z.unknown().overwrite(toMap).pipe(entries) as z.ZodType as Dictionary<Value>;
}
