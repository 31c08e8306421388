// Checks the packed columns of a call, by the same schemas as its plain form.
import type { z } from 'zod';
import { CallError } from '../../../core/errors.js';
import { LIMITS, limit } from '../../../core/limits.js';
import { checkAxes } from '../../../nav/map-transform.js';
import { describeIssue } from '../../../protocol/check.js';
import { type ColumnNamed, columnIn, typeOfColumn } from '../../../protocol/columns.js';
import { bytesFrom, PLAIN_MESSAGES } from '../../../protocol/fields.js';
import { PlainColumn } from '../../../protocol/plain-column.js';

/** Throws unless a call has its batch in just one form. `key` is that of the plain one. */
export function requireOneForm(key: string, plain: unknown, columns: unknown): void {
  if ((plain === undefined) === (columns === undefined))
    throw new CallError('badParams', `${key}: give one of ${key} and columns`);
}

/** Reads the columns of one call, which must all have the same count of items. */
export class ColumnReader {
  /** Known once a column has been read. */
  count: number;
  private countedIn: string | undefined;

  /** For a call that states its count. */
  constructor(count?: number) {
    this.count = count ?? 0;
    this.countedIn = count === undefined ? undefined : 'count';
  }

  /** Each item is `size` numbers, each of which must be within the bounds of `schema`. */
  read<Name extends string>(name: Name, given: Uint8Array | string, schema: z.ZodNumber, size = 1): ColumnNamed<Name> {
    if (given instanceof PlainColumn) checkAxes(given.itemSize, size, () => `queries[0].${name}`);
    const bin = bytesFrom(given);
    this.countItems(name, bin.length, size);
    const column = columnIn(name, bin);
    const [min, max] = [schema.minValue ?? -Infinity, schema.maxValue ?? Infinity];
    for (let at = 0; at < column.length; at++) {
      if (column[at] >= min && column[at] <= max) continue;
      const [issue] = (schema.safeParse(column[at], PLAIN_MESSAGES).error as z.ZodError).issues;
      const path = ['columns', name, Math.floor(at / size), ...(size > 1 ? [at % size] : [])];
      throw new CallError('badParams', describeIssue({ ...issue, path }, name));
    }
    return column;
  }

  private countItems(name: string, bytes: number, size: number): void {
    const numberBytes = typeOfColumn(name).BYTES_PER_ELEMENT;
    const count = bytes / (size * numberBytes);
    if (!Number.isInteger(count)) {
      const item = `${size} ${numberBytes === 8 ? 'float64' : 'uint32'}`;
      throw new CallError('badParams', `columns.${name}: ${bytes} bytes are not a whole count of items of ${item}`);
    }
    if (count > LIMITS.batchItems) throw new CallError('tooLarge', `columns.${name}: ${limit('batchItems')[1]}`);
    if (this.countedIn !== undefined && count !== this.count)
      throw new CallError(
        'badParams',
        `columns.${name}: it has ${count} items, and ${this.countedIn} has ${this.count}`,
      );
    this.count = count;
    this.countedIn ??= name;
  }
}
