// Batches of questions about a terrain. Each is packed numbers in and packed numbers out, to cross threads cheaply.

import { seededRandom } from '../../core/random.js';
import { FLOAT32_ERROR } from '../../core/rounding.js';
import { SKIN } from '../grid/collision.js';
import { Polyline } from '../polyline.js';
import { RayHit } from '../terrain.js';
import { VECTOR_SIZE, Vector3 } from '../vector.js';
import { VolumeTerrain } from '../volume/volume-terrain.js';
import { attachLinkedTerrain, type LinkedTerrain, type LinkedTerrainView } from './linked-terrain.js';
import { PATH_STATUSES, PathFinder, type PathOptions } from './paths.js';

export type QueryKind = 'path' | 'reachable' | 'ray' | 'slide' | 'nearest' | 'below' | 'random';

/** Each query is two positions. `nearest` and `below` use only the first. For `random` the second holds `within` and whether there is a first. */
export const QUERY_SIZE = 2 * VECTOR_SIZE;

export interface QueryJob {
  readonly kind: 'query';
  readonly question: QueryKind;
  readonly view: LinkedTerrainView;
  readonly options: PathOptions;
  readonly queries: Float64Array;
  readonly seed: number;
  /** The first query's place in the whole batch, so that random points do not depend on how it was sliced. */
  readonly firstIndex: number;
}

/** Each answer is a status, how many of `points` are its own, and three numbers that depend on the question. */
export const ANSWER = {
  status: 0,
  pointCount: 1,
  length: 2,
  cost: 3,
  expanded: 4,
  fraction: 2,
  normalX: 3,
  normalY: 4,
  size: 5,
} as const;
/** A ray's status. */
const [CLEAR, HIT, OTHER_STOREY, OFF_MAP] = [0, 1, 2, 3];

export interface QueryResult {
  readonly answers: Float64Array;
  readonly points: Float64Array;
  /** In order. Each counts its point among all the batch's. */
  readonly links: Polyline['links'];
}

/** A terrain moves a point on its edge inward by less than this. */
const ON_EDGE = 2.5e-6;

const finder = new PathFinder();
const hit = new RayHit();
const found = new Vector3();

/** The two positions of the query at hand, and the points of its batch's answers so far. */
const current = { first: new Vector3(), second: new Vector3(), points: new Polyline() };

/** Writes the query's numbers at `at`, appends its points, and returns its status. */
type Answerer = (
  linked: LinkedTerrain,
  job: QueryJob,
  query: typeof current,
  index: number,
  answers: Float64Array,
  at: number,
) => number;

const ANSWERERS: Record<QueryKind, Answerer> = {
  path(linked, { options }, { first, second, points }, _, answers, at) {
    const firstPoint = points.count;
    const status = finder.find(linked, first, second, options, points);
    answers[at + ANSWER.length] = points.lengthFrom(firstPoint);
    answers[at + ANSWER.cost] = finder.cost;
    answers[at + ANSWER.expanded] = finder.expanded;
    return PATH_STATUSES.indexOf(status);
  },

  reachable(linked, { options }, { first, second, points }) {
    if (!(linked.terrain instanceof VolumeTerrain))
      return PATH_STATUSES.indexOf(finder.snapEnds(linked, first, second, options));
    const { count } = points;
    const status = finder.find(linked, first, second, options, points);
    points.cutTo(count);
    return PATH_STATUSES.indexOf(status);
  },

  ray({ terrain }, { options }, { first, second, points }, _, answers, at) {
    if (options.radius === 0) {
      alignToCells(first);
      alignToCells(second);
    }
    if (!terrain.nearest(first, options.radius, options.snap, undefined, found)) return OFF_MAP;
    // A point on a wall's very edge, such as a path's bend, is not moved off it: that would tilt the ray into the next corner.
    const isPoint = Math.min(options.radius, terrain.widestRadius) === 0;
    const from = isPoint && first.distanceTo(found) < ON_EDGE ? first : found;
    const clear = terrain.raycast(from, second, options.radius, hit);
    points.pushVector(hit.at);
    answers[at + ANSWER.fraction] = hit.fraction;
    answers[at + ANSWER.normalX] = clear ? 0 : hit.normalX;
    answers[at + ANSWER.normalY] = clear ? 0 : hit.normalY;
    return clear ? CLEAR : hit.fraction === 1 ? OTHER_STOREY : HIT;
  },

  slide({ terrain }, { options: { radius, snap } }, { first, second, points }) {
    if (!terrain.nearest(first, radius, snap, undefined, found)) return 0;
    terrain.slide(found, second.x - found.x, second.y - found.y, radius);
    points.pushVector(found);
    return 0;
  },

  below({ terrain }, { options }, { first, points }) {
    if (terrain.groundBelow(first, options.radius, options.snap, found)) points.pushVector(found);
    return 0;
  },

  nearest({ terrain }, { options }, { first, points }) {
    if (terrain.nearest(first, options.radius, options.snap, undefined, found)) points.pushVector(found);
    return 0;
  },

  random({ terrain }, { options: { radius, snap }, seed, firstIndex }, { first, second, points }, index) {
    const [within, hasCentre] = [second.x, second.y === 1];
    if (hasCentre && !terrain.nearest(first, radius, snap, undefined, first)) return 0;
    const random = seededRandom(seed, seed / 0x1_0000_0000, firstIndex + index);
    if (terrain.randomPoint(random, radius, hasCentre ? first : undefined, within, found)) points.pushVector(found);
    else if (hasCentre) points.pushVector(first);
    return 0;
  },
};

/** A cell's corner or edge that came as a 32-bit float lies a little inside the wall. */
function alignToCells(position: Vector3): void {
  position.set(aligned(position.x), aligned(position.y), position.height);
}

function aligned(value: number): number {
  const nearest = Math.floor(2 * value + 0.5) / 2;
  const gap = Math.abs(value - nearest);
  // A position that the grid has moved off a wall must stay on its side of it.
  return gap <= FLOAT32_ERROR * Math.abs(nearest) && Math.abs(gap - SKIN) > SKIN / 1e6 ? nearest : value;
}

/** Once `isTimeUp`, it leaves the rest unanswered. It always answers the first. */
export function answerQueries(job: QueryJob, isTimeUp?: () => boolean): QueryResult {
  const linked = attachLinkedTerrain(job.view);
  const answer = ANSWERERS[job.question];
  const count = job.queries.length / QUERY_SIZE;
  let answers = new Float64Array(count * ANSWER.size);
  const { first, second, points } = current;
  points.clear();
  for (let index = 0; index < count; index++) {
    first.read(job.queries, index * QUERY_SIZE);
    second.read(job.queries, index * QUERY_SIZE + VECTOR_SIZE);
    const at = index * ANSWER.size;
    const pointsBefore = points.count;
    answers[at + ANSWER.status] = answer(linked, job, current, index, answers, at);
    answers[at + ANSWER.pointCount] = points.count - pointsBefore;
    if (!isTimeUp?.()) continue;
    answers = answers.slice(0, at + ANSWER.size);
    break;
  }
  return { answers, points: points.toArray(), links: [...points.links] };
}
