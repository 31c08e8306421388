// Between typed arrays and the bins of packed columns.
import { binOf, type Column, columnIn, typeOfColumn, type Unpacked } from '../protocol/columns.js';

/** Takes each column's numbers, with those of points one after another. An array of the column's own type is not copied. */
export function packColumns<Name extends string>(columns: Record<Name, ArrayLike<number>>): Record<Name, Uint8Array> {
  const bins = Object.entries<ArrayLike<number>>(columns).map(([name, numbers]) => [name, binOf(typed(name, numbers))]);
  return Object.fromEntries(bins);
}

/** Gives the columns of a result as typed arrays. */
export function unpackColumns<Columns extends object>({ columns }: { columns?: Columns }): Unpacked<Columns> {
  if (columns === undefined) throw new TypeError('this result has no columns, because its call gave none');
  const entries = Object.entries(columns).map(([name, bin]) => [
    name,
    bin instanceof Uint8Array ? columnIn(name, bin) : bin,
  ]);
  return Object.fromEntries(entries);
}

/** A typed array would wrap or round a number that it cannot hold, and the server could not tell. */
function typed(name: string, numbers: ArrayLike<number>): Column {
  const Type = typeOfColumn(name);
  if (numbers instanceof Type) return numbers;
  const column = Type.from(numbers);
  const bad = column.findIndex((value, index) => value !== numbers[index]);
  if (bad >= 0) throw new TypeError(`${name}[${bad}]: ${numbers[bad]} is not a number that this column can hold`);
  return column;
}
