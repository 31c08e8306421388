// Packs the queries of a call for the pool, in the map's own space, from either of their forms.
import { CallError } from '../../../core/errors.js';
import { ITEMS_PER_STEP, type Steps } from '../../../core/steps.js';
import { checkPoint, type MapTransform, toMapSpace } from '../../../nav/map-transform.js';
import { QUERY_SIZE } from '../../../nav/query/queries.js';
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import type { Checked } from '../../../protocol/calls.js';
import { coordinate, length, type Point } from '../../../protocol/fields.js';
import { ColumnReader, requireOneForm } from './columns.js';

const vector = new Vector3();

export function* packJourneys(
  transform: MapTransform,
  { queries: journeys, columns }: Pick<Checked<'rays.cast'>, 'queries' | 'columns'>,
): Steps<Float64Array> {
  requireOneForm('queries', journeys, columns);
  if (journeys === undefined)
    return packPositions(transform, new ColumnReader(), { from: columns?.from, to: columns?.to });
  const queries = new Float64Array(journeys.length * QUERY_SIZE);
  let index = 0;
  const [fromKey, toKey] = ['from', 'to'].map((end) => () => `queries[${index}].${end}`);
  for (; index < journeys.length; index++) {
    if (index > 0 && index % ITEMS_PER_STEP === 0) yield;
    packPoint(transform, journeys[index].from, queries, index * QUERY_SIZE, fromKey);
    packPoint(transform, journeys[index].to, queries, index * QUERY_SIZE + VECTOR_SIZE, toKey);
  }
  return queries;
}

export function packSpots(transform: MapTransform, { points, columns }: Checked<'points.nearest'>): Float64Array {
  requireOneForm('points', points, columns);
  if (points === undefined) return packPositions(transform, new ColumnReader(), { at: columns?.at });
  const queries = new Float64Array(points.length * QUERY_SIZE);
  let index = 0;
  const key = (): string => `points[${index}]`;
  for (; index < points.length; index++) packPoint(transform, points[index], queries, index * QUERY_SIZE, key);
  return queries;
}

/** Where random points are to be picked. */
export function packAreas(
  transform: MapTransform,
  { queries: areas, columns }: Checked<'points.random'>,
): Float64Array {
  requireOneForm('queries', areas, columns);
  const { count = areas?.length, around, within } = columns ?? {};
  const reader = new ColumnReader(count);
  const queries = packPositions(transform, reader, { around });
  if (around === undefined && within !== undefined) throw new CallError('badParams', 'columns.within: give around too');
  const reaches = within === undefined ? undefined : reader.read('within', within, length);
  let index = 0;
  const key = (): string => `queries[${index}].around`;
  for (; index < reader.count; index++) {
    const area = areas?.[index];
    if (area?.around) packPoint(transform, area.around, queries, index * QUERY_SIZE, key);
    else if (area?.within !== undefined) throw new CallError('badParams', `queries[${index}].within: give around too`);
    queries[index * QUERY_SIZE + VECTOR_SIZE] = (area?.within ?? reaches?.[index] ?? Infinity) / transform.scale;
    queries[index * QUERY_SIZE + VECTOR_SIZE + 1] = Number((area?.around ?? around) !== undefined);
  }
  return queries;
}

function packPoint(transform: MapTransform, point: Point, queries: Float64Array, at: number, key: () => string): void {
  checkPoint(transform, point, key);
  toMapSpace(transform, point, vector).write(queries, at);
}

/** The first bin has each query's first position, and the second its second. */
function packPositions(
  transform: MapTransform,
  reader: ColumnReader,
  bins: Record<string, Uint8Array | string | undefined>,
): Float64Array {
  const axes = transform.origin.length;
  const columns = Object.entries(bins).flatMap(([name, bin]) =>
    bin === undefined ? [] : [reader.read(name, bin, coordinate, axes)],
  );
  const queries = new Float64Array(reader.count * QUERY_SIZE);
  for (const [place, column] of columns.entries()) {
    for (let index = 0; index < reader.count; index++)
      toMapSpace(transform, column, vector, index * axes).write(queries, index * QUERY_SIZE + place * VECTOR_SIZE);
  }
  return queries;
}
