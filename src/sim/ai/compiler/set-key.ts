// Compiles the write of a `set` node.
import type { BoardValue } from '../../../protocol/mind-nodes.js';
import type { ThinkContext } from '../nodes/node.js';
import { POINTS, TESTS } from './built-ins.js';
import type { Expressions, Test } from './expressions.js';
import { isKey } from './key-references.js';
import { MindError, type Path } from './mind-error.js';
import { TESTING } from './operators.js';

type Reader = (thinker: ThinkContext) => BoardValue | undefined;

/** The function returns false if there is no such value now, no group, or no room. */
export function compileSetting(expressions: Expressions, key: string, given: unknown, path: Path): Test {
  const { own, write } = expressions.reference(key, [...path, 'key']);
  const within = [...path, 'value'];
  const read = own ? readerLike(own.initial, expressions, given, within) : readerByLooks(expressions, given, within);
  return (thinker) => {
    const value = read(thinker);
    return value !== undefined && write(thinker, value);
  };
}

function readerLike(sample: BoardValue, expressions: Expressions, given: unknown, path: Path): Reader {
  if (Array.isArray(sample)) return expressions.gamePoint(given, path);
  return typeof sample === 'boolean' ? expressions.test(given, path) : expressions.value(given, path);
}

/** A group's or the world's key has no type of its own, so it takes that of the expression. */
function readerByLooks(expressions: Expressions, given: unknown, path: Path): Reader {
  if (isKey(given)) return expressions.reference(given, path).read;
  if (given === 'enemy') throw new MindError(path, 'this key could hold either: say "enemyId" or "enemyAt"');
  const head = Array.isArray(given) ? given[0] : given;
  const isIn = (table: object): boolean => typeof given === 'string' && Object.hasOwn(table, given);
  if (isIn(POINTS) || (Array.isArray(given) && (typeof head === 'number' || head === 'agent')))
    return expressions.gamePoint(given, path);
  const isTest = typeof given === 'boolean' || isIn(TESTS) || TESTING.includes(head);
  return isTest ? expressions.test(given, path) : expressions.value(given, path);
}
