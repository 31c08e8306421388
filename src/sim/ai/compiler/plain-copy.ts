// Copies a definition, or a subtree with its parameters filled in, as plain data that a snapshot can hold.
import { LIMITS } from '../../../core/limits.js';
import { lookUp, MindError, type Path } from './mind-error.js';

/** Aliases and parameters make a small text into a large mind, so values and characters are counted as they are copied. */
export interface Budget {
  left: number;
}

/** A node takes up to three levels of maps and lists, and the rest is for expressions. */
const MAX_LEVELS = 4 * LIMITS.mindDepth;

/** Keys with nil are left out. Given `values`, each `{param: name}` is replaced by that value. */
export function plainCopy(given: unknown, path: Path, budget: Budget, values?: Record<string, unknown>): unknown {
  budget.left -= typeof given === 'string' ? given.length + 1 : 1;
  if (budget.left < 0) throw new MindError(path, `the mind is over the limit mindBytes of ${LIMITS.mindBytes}`);
  if (path.length > MAX_LEVELS) throw new MindError(path, `maps and lists are nested more than ${MAX_LEVELS} deep`);
  if (typeof given === 'number') {
    if (!Number.isFinite(given)) throw new MindError(path, `expected a finite number, not ${given}`);
    return given + 0;
  }
  if (given === null || typeof given === 'string' || typeof given === 'boolean') return given;
  if (Array.isArray(given)) return given.map((each, index) => plainCopy(each, [...path, index], budget, values));
  if (!isMap(given)) throw new MindError(path, 'a mind holds only maps, lists, strings, numbers, true and false');
  const entries = Object.entries(given).filter(([, value]) => value !== null && value !== undefined);
  if (values && entries.length === 1 && entries[0][0] === 'param')
    return plainCopy(lookUp(values, entries[0][1], 'parameter', [...path, 'param']), path, budget);
  for (const [key] of entries) budget.left -= key.length;
  return Object.fromEntries(entries.map(([key, value]) => [key, plainCopy(value, [...path, key], budget, values)]));
}

function isMap(given: unknown): given is object {
  return Object.prototype.toString.call(given) === '[object Object]';
}
