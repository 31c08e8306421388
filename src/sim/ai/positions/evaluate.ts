// Evaluates position queries, for the call and for minds. Cheap tests go over all points. Expensive ones go over the most
// promising first, and stop once no other point could be among the best.
import { lengthOf } from '../../../core/geometry.js';
import { attachLinkedTerrain } from '../../../nav/query/linked-terrain.js';
import { reachFrom } from '../../../nav/query/reach.js';
import { Sight, type SightView } from '../../../nav/sight/sight.js';
import { DEFAULT_SNAP, MIN_SHIFT } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import type { FoundPoints, PositionTest } from '../../../protocol/position-queries.js';
import { countOf, generatePoints } from './generators.js';
import { type Measure, measureOf, type Scene, TEST_MICROS } from './measures.js';
import { BODY_ROW, type Position, type PositionQuery } from './query.js';

export interface PositionJob {
  readonly kind: 'positions';
  readonly sight: SightView;
  readonly queries: readonly PositionQuery[];
}

export interface PositionAnswer {
  readonly status: FoundPoints['status'];
  readonly points: { readonly at: Position; readonly score: number; readonly values: number[] }[];
  /** The work that it took, as estimated. */
  readonly micros: number;
}

/** Past this much work a query gives the best of the points that it has tested. */
const MAX_QUERY_MICROS = 30_000;
const MICROS = { query: 20, point: 0.5, body: 0.3 } as const;

interface Test {
  /** In the query's own order. */
  readonly index: number;
  readonly measure: Measure;
  readonly micros: number;
  readonly min: number;
  readonly max: number;
  readonly weight: number;
}

interface Candidate {
  readonly at: Vector3;
  readonly values: number[];
  /** From the asker. */
  readonly distance: number;
  /** The most that it can still score, which is its score once every test has been run. */
  score: number;
}

/** Once `isTimeUp`, it leaves the rest unanswered. It always answers the first. */
export function answerPositionQueries(job: PositionJob, isTimeUp?: () => boolean): PositionAnswer[] {
  const sight = new Sight(job.sight);
  const answers: PositionAnswer[] = [];
  for (const query of job.queries) {
    answers.push(evaluate(query, sight));
    if (isTimeUp?.()) break;
  }
  return answers;
}

/** If every test were run at every point. */
export function estimateMicros(query: PositionQuery): number {
  const perPoint = query.tests.reduce<number>((sum, { spec }) => sum + TEST_MICROS[spec.type], MICROS.point);
  return setUpMicros(query) + Math.min(MAX_QUERY_MICROS, perPoint * countOf(query.generator, query.spots.length));
}

function setUpMicros({ bodies }: PositionQuery): number {
  return MICROS.query + (MICROS.body * bodies.length) / BODY_ROW.size;
}

export function evaluate(query: PositionQuery, sight: Sight): PositionAnswer {
  const scene: Scene = { query, linked: attachLinkedTerrain(query.ground), sight, micros: 0, isCapped: false };
  const candidates = placeCandidates(scene);
  if (candidates === undefined) return { status: 'offMap', points: [], micros: setUpMicros(query) };
  const tests = query.tests
    .map((test, index) => ({ index, measure: measureOf(scene, test), ...termsOf(test.spec) }))
    .sort((first, second) => first.micros - second.micros);
  const [cheap, expensive] = [
    tests.filter(({ measure }) => !measure.range),
    tests.filter(({ measure }) => measure.range),
  ];
  const passing = candidates
    .filter((each) => cheap.every((test) => passes(scene, test, each)) && rescore(each, tests))
    .sort(byMerit);
  const best = keepBest(scene, passing, expensive, tests);
  return {
    status: scene.isCapped ? 'capped' : 'complete',
    points: best.map(({ at, score, values }) => ({ at: at.toTuple(), score, values })),
    micros: setUpMicros(query) + scene.micros,
  };
}

function termsOf(spec: PositionTest): Omit<Test, 'index' | 'measure'> {
  const wanted = spec.type === 'sight' && spec.is !== undefined ? Number(spec.is) : undefined;
  const { min = -Infinity, max = Infinity } = spec.type === 'sight' ? { min: wanted, max: wanted } : spec;
  return { micros: TEST_MICROS[spec.type], min, max, weight: spec.weight };
}

/** The generated points, moved onto ground that the asker can reach. Undefined if it is off the ground itself. */
function placeCandidates(scene: Scene): Candidate[] | undefined {
  const { query, linked } = scene;
  const { asker } = query;
  const start = new Vector3();
  if (!linked.terrain.nearest(new Vector3(...asker.at), asker.radius, DEFAULT_SNAP + asker.radius, undefined, start))
    return undefined;
  const reach = reachFrom(linked, start, asker.radius, true);
  const candidates: Candidate[] = [];
  for (const point of generatePoints(query)) {
    scene.micros += MICROS.point;
    const at = groundNear(scene, point);
    if (at === undefined || !reach.has(linked.terrain.islandAt(at))) continue;
    candidates.push({ at, values: query.tests.map(() => Number.NaN), distance: at.distanceTo(start), score: 0 });
  }
  return candidates;
}

/** A ring or a lattice is level, so on a hillside its ground is above or below, by up to its distance from the centre. */
function groundNear({ query, linked: { terrain } }: Scene, point: Vector3): Vector3 | undefined {
  const { asker, centre, generator, ground } = query;
  const at = new Vector3();
  if (terrain.nearest(point, asker.radius, query.snap / query.scale + MIN_SHIFT, undefined, at)) return at;
  if (generator.type === 'spots' || ground.terrain.kind === 'grid') return undefined;
  const rise = lengthOf(point.x - centre[0], point.y - centre[1]);
  point.height += rise;
  return terrain.groundBelow(point, asker.radius, 2 * rise, at) ? at : undefined;
}

function passes(scene: Scene, { index, measure, micros, min, max }: Test, { at, values }: Candidate): boolean {
  scene.micros += micros;
  values[index] = measure.at(at) + 0;
  return values[index] >= min && values[index] <= max;
}

/** Takes each test that has not been run at its best. Returns false if one of those cannot pass. */
function rescore(candidate: Candidate, tests: readonly Test[]): boolean {
  let score = 0;
  for (const { index, measure, min, max, weight } of tests) {
    let value = candidate.values[index];
    if (Number.isNaN(value) && measure.range) {
      const [least, most] = measure.range(candidate.at);
      if (least > max + MIN_SHIFT || most < min) return false;
      value = weight > 0 ? Math.min(most, max) : Math.max(least, min);
    }
    score += weight * value;
  }
  candidate.score = score;
  return true;
}

/** Of two that score the same, the nearer to the asker is the better. */
function byMerit(first: Candidate, second: Candidate): number {
  return first.score === second.score ? first.distance - second.distance : second.score - first.score;
}

function keepBest(scene: Scene, passing: Candidate[], expensive: readonly Test[], tests: readonly Test[]): Candidate[] {
  const count = scene.query.best;
  const best: Candidate[] = [];
  const canJoin = (each: Candidate): boolean => best.length < count || byMerit(each, best[count - 1]) < 0;
  for (const each of passing) {
    if (!canJoin(each)) break;
    if (scene.micros > MAX_QUERY_MICROS) {
      scene.isCapped = true;
      break;
    }
    if (!expensive.every((test) => passes(scene, test, each) && rescore(each, tests) && canJoin(each))) continue;
    best.splice(best.findLastIndex((other) => byMerit(other, each) <= 0) + 1, 0, each);
    if (best.length > count) best.pop();
  }
  return best;
}
