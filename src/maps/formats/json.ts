// JSON files, and the checking of what any editor's file holds.

import { z } from 'zod';
import { CallError } from '../../core/errors.js';
import { PLAIN_MESSAGES } from '../../protocol/fields.js';
import { checkDepth, checkPartCount } from './file-limits.js';
import { describeJsonError } from './json-error.js';
import { lineFault } from './text/text.js';

/** This many numbers take the heap of one object. */
const VALUES_A_NODE = 24;

export function parseJson(text: string): unknown {
  checkJsonSize(text);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new CallError('badMap', describeJsonError(text, error));
  }
}

/** Two bytes of JSON can make an object, so they are counted before any is made. */
export function checkJsonSize(text: string): void {
  let [nodes, depth] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    const letter = text[at];
    if (letter === '"') {
      for (at++; at < text.length && text[at] !== '"'; at++) if (text[at] === '\\') at++;
    } else if (letter === '{' || letter === '[') {
      checkPartCount(++nodes);
      checkDepth(++depth);
    } else if (letter === ',') nodes += 1 / VALUES_A_NODE;
    else if (letter === '}' || letter === ']') depth--;
  }
  checkPartCount(nodes);
}

/** A fault is placed by its path, or by its line where the value came from XML and so has one. */
export function checkShape<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(value, PLAIN_MESSAGES);
  if (!error) return data;
  const [{ path, message }] = error.issues;
  let part = value as Record<PropertyKey, unknown> | undefined;
  let line = part?.line;
  for (const key of path) {
    part = part?.[key] as typeof part;
    line = part?.line ?? line;
  }
  const cause = part === undefined ? 'it is missing' : message;
  if (typeof line === 'number')
    throw lineFault(line, `${String(path.findLast((key) => typeof key === 'string'))}: ${cause}`);
  throw new CallError('badMap', `${z.core.toDotPath(path) || 'the file'}: ${cause}`);
}

/** A list that stops at its first bad item, since a fault for each of millions would fill the memory. */
export function listOf<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z.custom<unknown[]>(Array.isArray, 'expected a list').transform((values, context) => {
    const items: z.output<Item>[] = [];
    for (const [index, value] of values.entries()) {
      const { data, error } = item.safeParse(value, PLAIN_MESSAGES);
      if (error) {
        const [{ path, message }] = error.issues;
        context.issues.push({ code: 'custom', input: value, path: [index, ...path], message });
        return z.NEVER;
      }
      items.push(data);
    }
    return items;
  });
}
