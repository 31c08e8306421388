// Turns what a job of queries has found into a slice of its call's list, on the thread that ran the job.
import { type HexLayout, hexCellAt } from '../../nav/hex/hex-layout.js';
import { type MapTransform, writeGamePoint, writeGameVector } from '../../nav/map-transform.js';
import { linkOfPassage } from '../../nav/obstacles/link.js';
import { ANSWER, type QueryKind, type QueryResult } from '../../nav/query/queries.js';
import { NO_OBSTACLE } from '../../nav/sight/blockers.js';
import { NO_TYPE } from '../../nav/sight/sight.js';
import { TRACED } from '../../nav/sight/trace-job.js';
import { VECTOR_SIZE } from '../../nav/vector.js';
import { PATH_STATUS_NAMES, RAY_STATUS_NAMES, type Unpacked } from '../../protocol/columns.js';
import type { RayColumns } from '../../protocol/queries.js';
import { type ListShape, PATHS, POINTS, RAYS, REACHABLE, TRACES } from './shapes.js';
import { type ListForm, type ListSlice, sliceOf } from './slices.js';

/** What a thread must know, to give answers as the caller will get them. */
export interface ListStyle {
  readonly form: ListForm;
  readonly transform: MapTransform;
  /** For paths that are to have the cell of each point. */
  readonly hexes?: HexLayout;
  /** For lines of sight. */
  readonly typeNames?: readonly string[];
}

const COMPLETE = PATH_STATUS_NAMES.indexOf('complete');
const [CLEAR, HIT] = [RAY_STATUS_NAMES.indexOf('clear'), RAY_STATUS_NAMES.indexOf('hit')];

export function shapeOfAnswers(question: QueryKind): ListShape<never> {
  if (question === 'path') return PATHS;
  if (question === 'ray') return RAYS;
  return question === 'reachable' ? REACHABLE : POINTS;
}

export function sliceOfAnswers(question: QueryKind, result: QueryResult, style: ListStyle): ListSlice {
  const { form, transform } = style;
  const [count, axes] = [result.answers.length / ANSWER.size, transform.origin.length];
  if (question === 'path') return sliceOf(PATHS, form, pathColumns(result, count, style), count, axes);
  if (question === 'ray') return sliceOf(RAYS, form, rayColumns(result, count, transform), count, axes);
  if (question !== 'reachable') return sliceOf(POINTS, form, { at: onlyPoints(result, count, transform) }, count, axes);
  const reachable = new Uint8Array(count);
  for (let row = 0; row < count; row++)
    reachable[row] = Number(result.answers[row * ANSWER.size + ANSWER.status] === COMPLETE);
  return sliceOf(REACHABLE, form, { reachable }, count, axes);
}

function pathColumns(
  { answers, points, links }: QueryResult,
  count: number,
  { transform, hexes }: ListStyle,
): Parameters<typeof PATHS.write>[1] {
  const [pointTotal, axes] = [points.length / VECTOR_SIZE, transform.origin.length];
  const columns = {
    status: new Uint8Array(count),
    length: new Float64Array(count),
    cost: new Float64Array(count),
    expanded: new Uint32Array(count),
    pointCount: new Uint32Array(count),
    points: new Float64Array(pointTotal * axes),
    hasCells: hexes !== undefined,
    cells: new Uint32Array(hexes ? 2 * pointTotal : 0),
    linkCount: new Uint32Array(count),
    link: new Float64Array(links.length),
    linkPoint: new Uint32Array(links.length),
  };
  for (let row = 0, first = 0, link = 0; row < count; first += columns.pointCount[row++]) {
    const at = row * ANSWER.size;
    columns.status[row] = answers[at + ANSWER.status];
    columns.length[row] = answers[at + ANSWER.length] * transform.scale;
    columns.cost[row] = answers[at + ANSWER.cost] * transform.scale;
    columns.expanded[row] = answers[at + ANSWER.expanded];
    columns.pointCount[row] = answers[at + ANSWER.pointCount];
    for (; link < links.length && links[link].point < first + columns.pointCount[row]; link++) {
      columns.linkCount[row]++;
      columns.link[link] = linkOfPassage(links[link].passage);
      columns.linkPoint[link] = links[link].point - first;
    }
  }
  for (let point = 0, at = 0; point < pointTotal; point++, at += VECTOR_SIZE) {
    writeGamePoint(transform, points, at, columns.points, point * axes);
    if (hexes) columns.cells.set(hexCellAt(hexes, points[at], points[at + 1]), 2 * point);
  }
  return columns;
}

/** For answers of one point or none. */
function onlyPoints({ answers, points }: QueryResult, count: number, transform: MapTransform): Float64Array {
  const axes = transform.origin.length;
  const column = new Float64Array(count * axes).fill(NaN);
  for (let row = 0, point = 0; row < count; row++) {
    if (answers[row * ANSWER.size + ANSWER.pointCount] > 0)
      writeGamePoint(transform, points, VECTOR_SIZE * point++, column, row * axes);
  }
  return column;
}

function rayColumns(result: QueryResult, count: number, transform: MapTransform): Unpacked<RayColumns> {
  const { answers } = result;
  const axes = transform.origin.length;
  const [status, fraction] = [new Uint8Array(count), new Float64Array(count)];
  const normal = new Float64Array(count * axes).fill(NaN);
  for (let row = 0, at = 0; row < count; row++, at += ANSWER.size) {
    status[row] = answers[at + ANSWER.status];
    fraction[row] = answers[at + ANSWER.fraction];
    if (status[row] === HIT)
      writeGameVector(transform, answers[at + ANSWER.normalX], answers[at + ANSWER.normalY], 0, normal, row * axes);
  }
  return { status, at: onlyPoints(result, count, transform), fraction, normal };
}

export function sliceOfTraces(answers: Float64Array, { form, transform, typeNames = [] }: ListStyle): ListSlice {
  const [count, axes] = [answers.length / TRACED.size, transform.origin.length];
  const columns = {
    status: new Uint8Array(count),
    at: new Float64Array(count * axes),
    fraction: new Float64Array(count),
    normal: new Float64Array(count * axes).fill(NaN),
    obstacle: new Float64Array(count),
    type: new Float64Array(count),
    typeNames: typeNames as string[],
  };
  for (let row = 0, at = 0; row < count; row++, at += TRACED.size) {
    const [obstacle, type, normal] = [answers[at + TRACED.obstacle], answers[at + TRACED.type], at + TRACED.normal];
    const isClear = obstacle === NO_OBSTACLE && type === NO_TYPE;
    columns.status[row] = isClear ? CLEAR : HIT;
    writeGamePoint(transform, answers, at + TRACED.at, columns.at, row * axes);
    columns.fraction[row] = answers[at + TRACED.fraction];
    if (!isClear)
      writeGameVector(transform, answers[normal], answers[normal + 1], answers[normal + 2], columns.normal, row * axes);
    columns.obstacle[row] = obstacle === NO_OBSTACLE ? NaN : obstacle;
    columns.type[row] = type >= 0 && type < typeNames.length ? type : NaN;
  }
  return sliceOf(TRACES, form, columns, count, axes);
}
