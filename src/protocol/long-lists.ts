// Checks a value against its schema in steps: first with its long lists cut short, and then those a part at a time.
import { z } from 'zod';
import { isMap } from '../core/canonical.js';
import type { Steps } from '../core/saved.js';
import { ITEMS_A_STEP } from '../core/steps.js';
import { LONG } from './long-values.js';

/** Throws if the value does not fit. `locate` turns a path within the value into one within the whole. */
export type Parse = (schema: z.ZodType, value: unknown, locate: (path: PropertyKey[]) => PropertyKey[]) => unknown;

interface LongList {
  readonly path: string[];
  readonly schema: z.ZodArray;
  readonly items: unknown[];
}

const partSchemas = new WeakMap<z.ZodArray, z.ZodType>();

/** `head` is checked at once, and lacks all but the first items of its long lists. `rest` checks those, and gives the whole. */
export function parseInParts<Value>(
  schema: z.ZodType<Value>,
  value: unknown,
  parse: Parse,
): { head: Value; rest: Steps<Value> } {
  const lists: LongList[] = [];
  const head = parse(schema, cutShort(schema, value, [], lists), (path) => path) as Value;
  return { head, rest: fillIn(head, lists, parse) };
}

function cutShort(given: z.ZodType, value: unknown, path: string[], lists: LongList[]): unknown {
  const schema = given instanceof z.ZodOptional || given instanceof z.ZodDefault ? given.unwrap() : given;
  if (schema instanceof z.ZodArray && Array.isArray(value) && value.length > LONG.items) {
    lists.push({ path, schema, items: value });
    return value.slice(0, ITEMS_A_STEP);
  }
  // A refinement must see its whole object.
  if (!(schema instanceof z.ZodObject) || schema.def.checks?.length || !isMap(value)) return value;
  const cut = { ...value };
  for (const [key, field] of Object.entries(schema.shape))
    if (Object.hasOwn(value, key)) cut[key] = cutShort(field, value[key], [...path, key], lists);
  return cut;
}

function* fillIn<Value>(head: Value, lists: LongList[], parse: Parse): Steps<Value> {
  for (const { path, schema, items } of lists) {
    const lengthSchema = z.array(z.unknown()).check(...((schema.def.checks ?? []) as z.core.$ZodCheck<unknown[]>[]));
    parse(lengthSchema, items, () => path);
    const partSchema = partSchemas.get(schema) ?? z.compile(z.array(schema.element));
    partSchemas.set(schema, partSchema);
    const checked = path.reduce<unknown>((parent, key) => (parent as Record<string, unknown>)[key], head) as unknown[];
    for (let first = checked.length; first < items.length; first += ITEMS_A_STEP) {
      yield;
      const locate = ([index, ...within]: PropertyKey[]): PropertyKey[] => [...path, first + Number(index), ...within];
      checked.push(...(parse(partSchema, items.slice(first, first + ITEMS_A_STEP), locate) as unknown[]));
    }
  }
  return head;
}
