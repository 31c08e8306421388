import { z } from 'zod';
import { listNames, quote } from '../../../core/errors.js';
import { LIMITS } from '../../../core/limits.js';
import { PLAIN_MESSAGES } from '../../../protocol/fields.js';

export type Path = readonly PropertyKey[];

/** What is wrong with a mind's definition, and where. */
export class MindError extends Error {
  readonly path: Path;
  readonly reason: string;

  constructor(path: Path, reason: string) {
    super(`${z.core.toDotPath(path).slice(-4 * LIMITS.nameLength) || 'the mind'}: ${reason}`);
    this.path = path;
    this.reason = reason;
  }
}

export function parseAt<Schema extends z.ZodType>(schema: Schema, input: unknown, path: Path): z.output<Schema> {
  const result = schema.safeParse(input, { ...PLAIN_MESSAGES, reportInput: true });
  if (result.success) return result.data;
  const { issues } = result.error;
  // A misspelt key is also a missing one, and the misspelling is the more useful error.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  const within = [...path, ...issue.path];
  if (issue.code === 'unrecognized_keys') throw new MindError([...within, issue.keys[0]], 'there is no such key here');
  const isMissing = issue.code === 'invalid_type' && issue.input === undefined;
  throw new MindError(within, isMissing ? 'it is missing' : issue.message);
}

/** Returns the entry with that key, or throws an error that lists the valid keys. */
export function lookUp<Entry>(table: Readonly<Record<string, Entry>>, key: unknown, what: string, path: Path): Entry {
  if (typeof key === 'string' && Object.hasOwn(table, key)) return table[key];
  const named = typeof key === 'string' ? `there is no ${what} ${quote(key)}` : `expected the name of a ${what}`;
  throw new MindError(path, `${named}; there are ${listNames(Object.keys(table))}`);
}
