// Copies a definition, or a subtree with its parameters filled in, as plain data that a snapshot can hold.
import { LIMITS } from '../../../core/limits.js';
import { lookUp, MindError, type Path } from './mind-error.js';

/** YAML aliases and parameters can expand a small text greatly, so values and characters are counted while copying. */
export interface Budget {
  left: number;
}

/** A node takes up to three levels of maps and lists, and the rest is for expressions. */
const MAX_LEVELS = 4 * LIMITS.mindDepth;

/** Drops keys whose value is nil. With `values`, replaces each `{param: name}` by that parameter's value. */
export function plainCopy(input: unknown, path: Path, budget: Budget, values?: Record<string, unknown>): unknown {
  budget.left -= typeof input === 'string' ? input.length + 1 : 1;
  if (budget.left < 0) throw new MindError(path, `the mind is over the limit mindBytes of ${LIMITS.mindBytes}`);
  if (path.length > MAX_LEVELS) throw new MindError(path, `maps and lists are nested more than ${MAX_LEVELS} deep`);
  if (typeof input === 'number') {
    if (!Number.isFinite(input)) throw new MindError(path, `expected a finite number, not ${input}`);
    return input + 0;
  }
  if (input === null || typeof input === 'string' || typeof input === 'boolean') return input;
  if (Array.isArray(input)) return input.map((each, index) => plainCopy(each, [...path, index], budget, values));
  if (!isKeyedObject(input))
    throw new MindError(path, 'a mind holds only maps, lists, strings, numbers, true and false');
  const entries = Object.entries(input).filter(([, value]) => value !== null && value !== undefined);
  if (values && entries.length === 1 && entries[0][0] === 'param')
    return plainCopy(lookUp(values, entries[0][1], 'parameter', [...path, 'param']), path, budget);
  for (const [key] of entries) budget.left -= key.length;
  return Object.fromEntries(entries.map(([key, value]) => [key, plainCopy(value, [...path, key], budget, values)]));
}

function isKeyedObject(input: unknown): input is object {
  return Object.prototype.toString.call(input) === '[object Object]';
}
