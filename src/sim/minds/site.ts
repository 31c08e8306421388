import { z } from 'zod';
import { quoteAll } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';

export type Path = readonly PropertyKey[];

/** What is wrong with a definition, and where. */
export class MindFault extends Error {
  readonly path: Path;

  constructor(path: Path, reason: string) {
    super(`${z.core.toDotPath(path).slice(-4 * LIMITS.nameLength) || 'the mind'}: ${reason}`);
    this.path = path;
  }
}

export function parseAt<Schema extends z.ZodType>(schema: Schema, given: unknown, path: Path): z.output<Schema> {
  const result = schema.safeParse(given);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  if (issue.code === 'unrecognized_keys')
    throw new MindFault([...path, ...issue.path, issue.keys[0]], 'there is no such key here');
  throw new MindFault([...path, ...issue.path], issue.message.replace(/^Invalid input: /, ''));
}

/** The entry of that name, or a fault that lists those there are. */
export function lookUp<Entry>(table: Readonly<Record<string, Entry>>, key: unknown, what: string, path: Path): Entry {
  if (typeof key === 'string' && Object.hasOwn(table, key)) return table[key];
  const named = typeof key === 'string' ? `there is no ${what} ${quoteAll([key])}` : `expected the name of a ${what}`;
  throw new MindFault(path, `${named}; there are ${quoteAll(Object.keys(table).slice(0, 40))}`);
}
