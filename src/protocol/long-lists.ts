// Checks a value against its schema in steps: first with its long lists cut short, and then those a part at a time.
import { z } from 'zod';
import { isMap } from '../core/canonical.js';
import { ITEMS_PER_STEP, type Steps } from '../core/steps.js';
import { LONG } from './long-values.js';

/** Throws if the value does not fit. `locate` turns a path within the value into one within the whole. */
export type Parse = (schema: z.ZodType, value: unknown, locate: (path: PropertyKey[]) => PropertyKey[]) => unknown;

/** A long list, or a large bin that its schema turns into an array of numbers. */
interface LongPart {
  readonly path: string[];
  readonly schema: z.ZodType;
  readonly value: unknown[] | Uint8Array;
}

type Fields = Record<string, unknown>;

const partSchemas = new WeakMap<z.ZodArray, z.ZodType>();

/** `head` is checked at once, and lacks all but the first items of its long lists. `rest` checks those, and gives the whole. */
export function parseInParts<Value>(
  schema: z.ZodType<Value>,
  value: unknown,
  parse: Parse,
): { head: Value; rest: Steps<Value> } {
  const parts: LongPart[] = [];
  const head = parse(schema, cutShort(schema, value, [], parts), (path) => path) as Value;
  return { head, rest: fillIn(head, parts, parse) };
}

function cutShort(given: z.ZodType, value: unknown, path: string[], parts: LongPart[]): unknown {
  const schema = given instanceof z.ZodOptional || given instanceof z.ZodDefault ? given.unwrap() : given;
  if (schema instanceof z.ZodArray && Array.isArray(value) && value.length > LONG.items) {
    parts.push({ path, schema, value });
    return value.slice(0, ITEMS_PER_STEP);
  }
  if (schema instanceof z.ZodPipe && value instanceof Uint8Array && value.length > LONG.bytes) {
    parts.push({ path, schema, value });
    return value.subarray(0, 0);
  }
  // A refinement must see its whole object.
  if (!(schema instanceof z.ZodObject) || schema.def.checks?.length || !isMap(value)) return value;
  const cut = { ...value };
  for (const [key, field] of Object.entries(schema.shape))
    if (Object.hasOwn(value, key)) cut[key] = cutShort(field, value[key], [...path, key], parts);
  return cut;
}

function* fillIn<Value>(head: Value, parts: LongPart[], parse: Parse): Steps<Value> {
  for (const { path, schema, value } of parts) {
    yield;
    const owner = path.slice(0, -1).reduce((parent, key) => parent[key] as Fields, head as Fields);
    const key = path[path.length - 1];
    if (Array.isArray(value)) yield* addItems(owner[key] as unknown[], schema as z.ZodArray, value, path, parse);
    else owner[key] = parse(schema, value, () => path);
  }
  return head;
}

function* addItems(
  checked: unknown[],
  schema: z.ZodArray,
  items: unknown[],
  path: string[],
  parse: Parse,
): Steps<void> {
  const lengthSchema = z.array(z.unknown()).check(...((schema.def.checks ?? []) as z.core.$ZodCheck<unknown[]>[]));
  parse(lengthSchema, items, () => path);
  const partSchema = partSchemas.get(schema) ?? z.compile(z.array(schema.element));
  partSchemas.set(schema, partSchema);
  for (let first = checked.length; first < items.length; first += ITEMS_PER_STEP) {
    yield;
    const locate = ([index, ...within]: PropertyKey[]): PropertyKey[] => [...path, first + Number(index), ...within];
    checked.push(...(parse(partSchema, items.slice(first, first + ITEMS_PER_STEP), locate) as unknown[]));
  }
}
