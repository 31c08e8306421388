// Reads a long list of plain `queries` straight into columns. Their objects would cost more than answering them does.
import type { z } from 'zod';
import { LIMITS } from '../../core/limits.js';
import { agentCount } from '../../protocol/agent-queries.js';
import { REQUEST } from '../../protocol/codec.js';
import { type Column, typeOfColumn } from '../../protocol/columns.js';
import { coordinate, id, length } from '../../protocol/fields.js';
import { attempt, BULK_BYTES, expect, type ListCursor, wordOf } from '../../protocol/list-cursor.js';
import { PlainColumn } from '../../protocol/plain-column.js';

/** The schema of each number under a key of a query. `coordinate` is that of a point's. */
const NUMBERS: Record<string, z.ZodNumber> = {
  from: coordinate,
  to: coordinate,
  at: coordinate,
  agent: id,
  radius: length,
  nearest: agentCount,
};

/** By method, the sets of keys that make a whole query, each in alphabetical order. */
const KEY_SETS = new Map<unknown, readonly string[]>([
  ...['paths.find', 'paths.reachable', 'rays.cast', 'rays.trace', 'points.slide'].map(
    (method) => [method, ['from to']] as const,
  ),
  [
    'agents.find',
    ['at', 'agent'].flatMap((key) => ['radius', 'nearest', 'nearest radius'].map((rest) => `${key} ${rest}`)),
  ],
]);

interface Field {
  readonly name: string;
  readonly word: Uint8Array;
  readonly isPoint: boolean;
  readonly size: number;
  readonly min: number;
  readonly max: number;
  readonly isWhole: boolean;
  readonly numbers: Float64Array;
}

/**
 * Takes the bytes of whole messages. It gives undefined unless they are one request whose queries are all valid and have
 * the same keys in the same order. So whatever is wrong with a call is found, and worded, in the one usual way.
 */
export function decodeBulkRequest(bytes: Buffer): unknown[] | undefined {
  if (bytes.length < BULK_BYTES || bytes[1] !== REQUEST) return undefined;
  return attempt(bytes, (cursor) => {
    expect(cursor.items() === 4);
    const head = [cursor.small(), cursor.small(), cursor.small()];
    const keySets = KEY_SETS.get(head[2]);
    expect(Number.isSafeInteger(head[1]) && keySets !== undefined && cursor.items() === 1);
    const { queries, ...params } = cursor.record((key) => {
      expect(key !== 'columns');
      return key === 'queries' ? readQueries(cursor, keySets) : cursor.small();
    });
    expect(queries !== undefined && cursor.at === bytes.length);
    return [...head, [{ ...params, columns: queries }]];
  });
}

function readQueries(cursor: ListCursor, keySets: readonly string[]): Record<string, PlainColumn> {
  const count = cursor.items();
  expect(count > 0 && count <= LIMITS.batchItems);
  const start = cursor.at;
  const first = cursor.record(() => cursor.small());
  expect(keySets.includes(Object.keys(first).sort().join(' ')));
  const fields = Object.entries(first).map(([name, value]) => fieldFor(name, value, count));
  cursor.at = start;
  for (let index = 0; index < count; index++) {
    expect(cursor.pairs() === fields.length);
    for (let place = 0; place < fields.length; place++) readField(cursor, fields[place], index);
  }
  return Object.fromEntries(fields.map((field) => [field.name, columnOf(field)]));
}

function fieldFor(name: string, example: unknown, count: number): Field {
  const schema = NUMBERS[name];
  const isPoint = schema === coordinate;
  const size = isPoint ? (example as unknown[]).length : 1;
  expect(!isPoint || size === 2 || size === 3);
  const [min, max] = [schema.minValue as number, schema.maxValue as number];
  const isWhole = typeOfColumn(name) !== Float64Array;
  return { name, word: wordOf(name), isPoint, size, min, max, isWhole, numbers: new Float64Array(count * size) };
}

function readField(
  cursor: ListCursor,
  { word, isPoint, size, min, max, isWhole, numbers }: Field,
  index: number,
): void {
  cursor.key(word);
  if (isPoint) expect(cursor.items() === size);
  for (let at = index * size; at < (index + 1) * size; at++) {
    const value = cursor.number();
    expect(value >= min && value <= max && (!isWhole || Number.isInteger(value)));
    numbers[at] = value;
  }
}

function columnOf({ name, numbers, size, isWhole }: Field): PlainColumn {
  const column: Column = isWhole ? typeOfColumn(name).from(numbers) : numbers;
  return Object.assign(new PlainColumn(column.buffer as ArrayBuffer), { itemSize: size });
}
