import { z } from 'zod';
import { CallError, quoteAll } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { CALLS, type Checked, type Method } from './calls.js';

/** A function that checks a call's params against its schema, and throws an error that names the first key at fault. */
export function checkerFor<Name extends Method>(method: Name): (params: unknown) => Checked<Name> {
  let schema: z.ZodType | undefined;
  return (params) => {
    schema ??= z.compile(CALLS[method].params);
    clearNils(params, 0);
    const result = schema.safeParse(params);
    if (result.success) return result.data as Checked<Name>;
    const [issue] = result.error.issues;
    const overLimit = issue.code === 'too_big' && issue.origin === 'array' && issue.maximum === LIMITS.batchItems;
    throw new CallError(overLimit ? 'tooLarge' : 'badParams', describeIssue(issue, 'params'));
  };
}

/** As in `agents[3].at[0]: expected number, received NaN`. `root` names the value as a whole. */
export function describeIssue(issue: z.core.$ZodIssue, root: string): string {
  const where = z.core.toDotPath(issue.path).slice(0, 2 * LIMITS.nameLength) || root;
  if (issue.code === 'unrecognized_keys') return `${where}: unknown key ${quoteAll(issue.keys.slice(0, 5))}`;
  return `${where}: ${issue.message.replace(/^Invalid input: /, '')}`;
}

/** On the wire, nil for an optional key means that it is absent. */
function clearNils(value: unknown, depth: number): void {
  if (typeof value !== 'object' || value === null || depth > LIMITS.messageDepth) return;
  if (Array.isArray(value)) {
    if (typeof value[0] === 'object') for (const item of value) clearNils(item, depth + 1);
  } else if (!ArrayBuffer.isView(value)) {
    const record = value as Record<string, unknown>;
    for (const key in record) {
      const field = record[key];
      if (field === null) record[key] = undefined;
      else if (typeof field === 'object') clearNils(field, depth + 1);
    }
  }
}
