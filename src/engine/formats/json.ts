// JSON files, and the checking of what any editor's file holds.
import { z } from 'zod';
import { CallError, messageOf } from '../../core/errors.js';
import { lineFault, splitLines } from '../../nav/formats/text.js';
import { checkDepth, checkPartCount } from './file-limits.js';

/** V8 quotes this many characters before a token that it did not expect. */
const QUOTED_BEFORE = 10;
/** This many numbers take the heap of one object. */
const VALUES_A_NODE = 24;
export function parseJson(text: string): unknown {
  checkJsonSize(text);
  try {
    return JSON.parse(text);
  } catch (error) {
    const message = messageOf(error);
    const cause = message.replace(/( in JSON)? at position.*|, (\.\.\.)?".*/s, '').replace(/\s/g, ' ');
    throw lineFault(splitLines(text.slice(0, faultPosition(text, message))).length, `the JSON is broken: ${cause}`);
  }
}

function faultPosition(text: string, message: string): number {
  const [, position] = /at position (\d+)/.exec(message) ?? [];
  if (position) return Number(position);
  const [, cut, snippet] = /, (\.\.\.)?"(.*)"(?:\.\.\.)? is not valid JSON$/s.exec(message) ?? [];
  if (snippet === undefined) return text.trimEnd().length;
  return cut ? text.indexOf(snippet) + QUOTED_BEFORE : 0;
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
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [{ path, message }] = error.issues;
  let part = value as Record<PropertyKey, unknown> | undefined;
  let line = part?.line;
  for (const key of path) {
    part = part?.[key] as typeof part;
    line = part?.line ?? line;
  }
  const cause = part === undefined ? 'it is missing' : message.replace(/^Invalid \w+: /, '');
  if (typeof line === 'number')
    throw lineFault(line, `${String(path.findLast((key) => typeof key === 'string'))}: ${cause}`);
  throw new CallError('badMap', `${z.core.toDotPath(path) || 'the file'}: ${cause}`);
}

/** A list that stops at its first bad item, since a fault for each of millions would fill the memory. */
export function listOf<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z.custom<unknown[]>(Array.isArray, 'expected a list').transform((values, context) => {
    const items: z.output<Item>[] = [];
    for (const [index, value] of values.entries()) {
      const { data, error } = item.safeParse(value);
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
