// Cuts a batch of queries into slices for the pool, and gathers the answers in order.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { PRIORITY, SLICE_MICROS, SLICE_MILLISECONDS } from '../../core/jobs.js';
import type { MapTransform } from '../../nav/map-transform.js';
import { toGamePoint } from '../../nav/map-transform.js';
import { attachTerrain } from '../../nav/nav-map.js';
import { linkOfPassage } from '../../nav/obstacles/link.js';
import type { LinkedTerrainView } from '../../nav/query/linked-terrain.js';
import type { PathOptions } from '../../nav/query/paths.js';
import { ANSWER, QUERY_SIZE, type QueryKind, type QueryResult } from '../../nav/query/queries.js';
import type { Terrain } from '../../nav/terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import type { Point } from '../../protocol/fields.js';
import type { PathInfo } from '../../protocol/queries.js';
import { type HandlerResult, PendingResult } from '../dispatch/call-queues.js';
import type { Caller } from '../dispatch/caller.js';
import type { HostedWorld } from '../hosting/hosted-world.js';
import { requestGround } from '../hosting/prepare-ground.js';
import { answerOf } from '../jobs/backlog.js';
import type { Pool } from '../jobs/pool.js';

/** A batch of more slices than this gives way to smaller ones, so that one bulk caller does not hold up the rest. */
const PROMPT_SLICES = 8;
/** For the questions that need no search. */
const MICROS_PER_LOOKUP = 1;
/** A slice that proves much more expensive than its estimate is cut short after this long, and its rest is submitted again. */
const MAX_SLICE_MILLISECONDS = 5 * SLICE_MILLISECONDS;
/** In the pool at once, of one batch: the two that a worker holds, and two for it to go on with. */
const SLICES_PER_WORKER = 4;

/** The index of its first query, and of the one after its last. */
type Slice = [number, number];

export interface QueryBatch<Answer, Result> {
  readonly question: QueryKind;
  readonly body: { readonly class?: string; readonly team?: number };
  /** In the map's own space, as the queries are. */
  readonly options: PathOptions;
  readonly queries: Float64Array;
  readonly seed?: number;
  /** `at` is where the query's numbers are in `answers`. */
  readAnswer(points: Point[], answers: Float64Array, at: number, links: PathInfo['links']): Answer;
  finish(mapVersion: number, answers: Answer[]): Result;
}

/** Answers for the world as it is when this call runs, whatever is built while the workers search. */
export function askPool<Answer, Result>(
  pool: Pool,
  hosted: HostedWorld,
  caller: Caller,
  batch: QueryBatch<Answer, Result>,
): HandlerResult<Result> {
  const { world, map } = hosted;
  const { body, options, queries } = batch;
  const layer = map.layerOf(map.classIndexOf(body.class), options.radius);
  const ask = (): PendingResult<Result> => {
    const mapVersion = world.dynamicMap.version;
    const answers = pool.backlog.admit(caller, queries.length / QUERY_SIZE, () => {
      const { view, release } = world.dynamicMap.lease(layer, body.team);
      return answerAll(pool, caller, view, map.transform, batch).finally(release);
    });
    return new PendingResult(answers.then((all) => batch.finish(mapVersion, all)));
  };
  return map.withLayers([layer], () => requestGround(hosted, [{ layer, team: body.team }])?.ready.then(ask) ?? ask());
}

/** Slices are cut only as the workers get to them. It settles once none of them is in the pool any more. */
async function answerAll<Answer>(
  pool: Pool,
  caller: Caller,
  view: LinkedTerrainView,
  transform: MapTransform,
  batch: QueryBatch<Answer, unknown>,
): Promise<Answer[]> {
  const { question, options, queries, seed = 0 } = batch;
  const answers: Answer[] = new Array(queries.length / QUERY_SIZE);
  const uncut = cutIntoSlices(attachTerrain(view.terrain), question, queries);
  const maxInFlight = Math.max(1, pool.workerCount * SLICES_PER_WORKER);
  const slices: Slice[] = [];
  const cutAhead = (): void => {
    while (slices.length < Math.max(PROMPT_SLICES + 1, maxInFlight)) {
      const { done, value } = uncut.next();
      if (done) return;
      slices.push(value);
    }
  };
  cutAhead();
  const priority = slices.length > PROMPT_SLICES ? PRIORITY.low : PRIORITY.normal;
  const errors: unknown[] = [];

  async function answerSlices(): Promise<void> {
    for (let slice = slices.shift(); slice && errors.length === 0; slice = slices.shift()) {
      for (let [first, end] = slice; first < end && errors.length === 0; ) {
        const job = {
          kind: 'query',
          question,
          view,
          options,
          seed,
          queries: queries.slice(first * QUERY_SIZE, end * QUERY_SIZE),
          firstIndex: first,
          milliseconds: MAX_SLICE_MILLISECONDS,
        } as const;
        const result = await answerOf(pool.submit(job, priority, caller));
        first = readAnswers(transform, result, batch, answers, first);
      }
      cutAhead();
      // Results that come as fast as they are read would otherwise keep the event loop from turning.
      if (slices.length > 0) await nextTurn();
    }
  }

  if (slices.length <= 1) await answerSlices();
  else await Promise.all(slices.slice(0, maxInFlight).map(() => answerSlices().catch((error) => errors.push(error))));
  if (errors.length > 0) throw errors[0];
  return answers;
}

function* cutIntoSlices(terrain: Terrain, question: QueryKind, queries: Float64Array): Generator<Slice> {
  const [from, to] = [new Vector3(), new Vector3()];
  const count = queries.length / QUERY_SIZE;
  for (let first = 0, end = 0; first < count; first = end) {
    for (let micros = 0; micros < SLICE_MICROS && end < count; end++) {
      const at = end * QUERY_SIZE;
      micros +=
        question === 'path'
          ? terrain.estimateRouteMicros(from.read(queries, at), to.read(queries, at + VECTOR_SIZE))
          : MICROS_PER_LOOKUP;
    }
    yield [first, end];
  }
}

/** Writes them to `out` from index `start` on, and returns the index after the last. */
function readAnswers<Answer>(
  transform: MapTransform,
  { answers, points, links }: QueryResult,
  batch: QueryBatch<Answer, unknown>,
  out: Answer[],
  start: number,
): number {
  let [index, next, nextLink] = [start, 0, 0];
  for (let at = 0; at < answers.length; at += ANSWER.size) {
    const own: Point[] = new Array(answers[at + ANSWER.pointCount]);
    const first = next / VECTOR_SIZE;
    for (let point = 0; point < own.length; point++, next += VECTOR_SIZE)
      own[point] = toGamePoint(transform, points, next);
    let taken: PathInfo['links'];
    for (; links[nextLink]?.point < first + own.length; nextLink++) {
      taken ??= [];
      taken.push({ link: linkOfPassage(links[nextLink].passage), point: links[nextLink].point - first });
    }
    out[index++] = batch.readAnswer(own, answers, at, taken);
  }
  return index;
}
