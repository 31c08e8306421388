// Parses a long JSON text in steps: each run of items by itself, and then the rest, with a placeholder for each run.
import { randomUUID } from 'node:crypto';
import { isMap } from '../../core/canonical.js';
import { CallError } from '../../core/errors.js';
import type { Steps } from '../../core/steps.js';
import { decodeJsonParams, type ItemRun } from './json.js';

/** A run begins with a comma, so it needs an item before it. */
const [BEFORE_RUN, AFTER_RUN] = [Buffer.from('[0'), Buffer.from(']')];
/** No caller can know it, so no text of theirs is taken for one. */
const PLACEHOLDER = randomUUID();
const IN_PLACE_OF_RUN = Buffer.from(`,"${PLACEHOLDER}`);

/** Gives or throws what `decodeJsonParams` does. `runs` are those that a `JsonScanner` found in these bytes. */
export function* decodeJsonInSteps(bytes: Buffer, runs: readonly ItemRun[]): Steps<unknown> {
  const lists: unknown[][] = [];
  const rest: Buffer[] = [];
  let restStart = 0;
  try {
    for (const { start, end } of runs) {
      yield;
      rest.push(bytes.subarray(restStart, start), IN_PLACE_OF_RUN, Buffer.from(`${lists.length}"`));
      const list = decodeJsonParams(Buffer.concat([BEFORE_RUN, bytes.subarray(start, end), AFTER_RUN])) as unknown[];
      lists.push(list.slice(1));
      restStart = end;
    }
    return withRuns(decodeJsonParams(Buffer.concat([...rest, bytes.subarray(restStart)])), lists);
  } catch (error) {
    // Only the whole text gives the position of a fault. Blanks are quicker to pass than the runs that had none.
    const isSyntax = error instanceof CallError && error.code === 'badMessage';
    return decodeJsonParams(yield* withBlanks(bytes, isSyntax ? runs.slice(0, lists.length) : []));
  }
}

/** A blank for each character of the runs, since a position counts those and not bytes. */
function* withBlanks(bytes: Buffer, runs: readonly ItemRun[]): Steps<Buffer> {
  const pieces: Buffer[] = [];
  let restStart = 0;
  for (const { start, end } of runs) {
    yield;
    pieces.push(bytes.subarray(restStart, start), Buffer.alloc(bytes.toString('utf8', start, end).length, ' '));
    restStart = end;
  }
  return Buffer.concat([...pieces, bytes.subarray(restStart)]);
}

function withRuns(value: unknown, lists: readonly unknown[][]): unknown {
  if (isMap(value))
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, withRuns(field, lists)]));
  if (!Array.isArray(value)) return value;
  const items: unknown[] = [];
  for (const item of value) {
    if (typeof item !== 'string' || !item.startsWith(PLACEHOLDER)) items.push(withRuns(item, lists));
    else for (const each of lists[Number(item.slice(PLACEHOLDER.length))]) items.push(each);
  }
  return items;
}
