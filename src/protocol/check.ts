import { z } from 'zod';
import { CallError, quoteAll } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import type { Steps } from '../core/steps.js';
import { type Checked, type Method, schemaOf } from './calls.js';
import { PLAIN_MESSAGES } from './fields.js';
import { parseInParts } from './long-lists.js';

/** A function that checks a call's params against its schema, and throws an error that names the first key at fault. */
export function checkerFor<Name extends Method>(method: Name): (params: unknown) => Checked<Name> {
  let schema: z.ZodType | undefined;
  // Most clients send no nil. Once one has, looking for them first is cheaper than failing first.
  let expectsNils = false;
  return (params) => {
    schema ??= z.compile(schemaOf(method));
    if (expectsNils) clearNils(params, 0);
    let result = schema.safeParse(params, PLAIN_MESSAGES);
    if (!result.success && clearNils(params, 0)) {
      expectsNils = true;
      result = schema.safeParse(params, PLAIN_MESSAGES);
    }
    if (result.success) return result.data as Checked<Name>;
    throw refusalOf(result.error.issues[0]);
  };
}

/** The same check for params that may hold long lists. */
export function checkInParts<Name extends Method>(
  method: Name,
  params: unknown,
): { head: Checked<Name>; rest: Steps<Checked<Name>> } {
  return parseInParts(schemaOf(method) as z.ZodType<Checked<Name>>, params, (schema, value, locate) => {
    let result = schema.safeParse(value, PLAIN_MESSAGES);
    if (!result.success && clearNils(value, 0)) result = schema.safeParse(value, PLAIN_MESSAGES);
    if (result.success) return result.data;
    const [issue] = result.error.issues;
    throw refusalOf({ ...issue, path: locate(issue.path) });
  });
}

function refusalOf(issue: z.core.$ZodIssue): CallError {
  const overLimit = issue.code === 'too_big' && issue.origin === 'array' && issue.maximum === LIMITS.batchItems;
  return new CallError(overLimit ? 'tooLarge' : 'badParams', describeIssue(issue, 'params'));
}

/** As in `agents[3].at[0]: expected number, received NaN`. `root` names the value as a whole. */
export function describeIssue(issue: z.core.$ZodIssue, root: string): string {
  const where = z.core.toDotPath(issue.path).slice(0, 2 * LIMITS.nameLength) || root;
  if (issue.code === 'unrecognized_keys') return `${where}: unknown key ${quoteAll(issue.keys.slice(0, 5))}`;
  return `${where}: ${issue.message}`;
}

/** On the wire, nil for an optional key means that it is absent. Returns whether there was any. */
function clearNils(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value) || depth > LIMITS.messageDepth)
    return false;
  let found = false;
  if (Array.isArray(value)) {
    if (typeof value[0] === 'object') for (const item of value) found = clearNils(item, depth + 1) || found;
    return found;
  }
  const record = value as Record<string, unknown>;
  for (const key in record) {
    found = record[key] === null || clearNils(record[key], depth + 1) || found;
    record[key] ??= undefined;
  }
  return found;
}
