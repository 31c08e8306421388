// Cuts a batch of queries into slices for the pool, and gathers the answers in order.
import { CallError } from '../core/errors.js';
import { PRIORITY, SLICE_PRICE } from '../core/jobs.js';
import type { Frame } from '../nav/frame.js';
import { pointFromSpot } from '../nav/frame.js';
import { linkOfPassage } from '../nav/link.js';
import type { PathOptions } from '../nav/paths.js';
import { ANSWER, QUERY_SIZE, type QueryResult, type Question } from '../nav/queries.js';
import { SPOT_SIZE, Spot } from '../nav/spot.js';
import type { Terrain } from '../nav/terrain.js';
import type { Point } from '../protocol/fields.js';
import type { PathInfo } from '../protocol/queries.js';
import type { HostedWorld } from './hosted-world.js';
import { Later, type Turn } from './lanes.js';
import type { Pool } from './pool/pool.js';

/** A batch of more slices than this gives way to smaller ones, so that one bulk caller does not hold up the rest. */
const PROMPT_SLICES = 8;
/** For the questions that need no search. */
const PRICE_PER_LOOKUP = 1;

export interface QueryBatch<Answer, Result> {
  readonly question: Question;
  readonly body: { readonly class?: string; readonly team?: number };
  /** In the map's own space, as the queries are. */
  readonly options: PathOptions;
  readonly queries: Float64Array;
  readonly seed?: number;
  /** `at` is where the query's numbers are in `answers`. */
  readAnswer(points: Point[], answers: Float64Array, at: number, links: PathInfo['links']): Answer;
  finish(mapVersion: number, answers: Answer[]): Result;
}

/** Answers for the world as it is at this call's turn, whatever is built while the workers search. */
export function askPool<Answer, Result>(
  pool: Pool,
  { world, map }: HostedWorld,
  batch: QueryBatch<Answer, Result>,
): Turn<Result> {
  const { question, body, options, queries, seed = 0 } = batch;
  const layer = map.layerOf(body.class === undefined ? 0 : map.classIndexOf(body.class), options.radius);
  return map.withLayers([layer], () => {
    const mapVersion = world.ground.version;
    const { view, release } = world.ground.lease(layer, body.team);
    const slices = cutIntoSlices(world.ground.terrain(layer, body.team), question, queries);
    const priority = slices.length > PROMPT_SLICES ? PRIORITY.low : PRIORITY.normal;
    const parts = slices.map(async ([begin, end]) => {
      const job = {
        kind: 'query',
        question,
        view,
        options,
        seed,
        queries: queries.slice(begin, end),
        firstIndex: begin / QUERY_SIZE,
      } as const;
      const result = await pool.submit(job, priority).settled;
      if (result === undefined) throw new CallError('busy', 'the server is stopping');
      return readAnswers(map.frame, result, batch);
    });
    void Promise.allSettled(parts).then(release);
    return new Later(Promise.all(parts).then((answers) => batch.finish(mapVersion, answers.flat())));
  });
}

function cutIntoSlices(terrain: Terrain, question: Question, queries: Float64Array): [number, number][] {
  const [from, to] = [new Spot(), new Spot()];
  const slices: [number, number][] = [];
  let [begin, price] = [0, 0];
  for (let at = 0; at < queries.length; at += QUERY_SIZE) {
    price +=
      question === 'path'
        ? terrain.priceOfRoute(from.read(queries, at), to.read(queries, at + SPOT_SIZE))
        : PRICE_PER_LOOKUP;
    if (price < SLICE_PRICE && at + QUERY_SIZE < queries.length) continue;
    slices.push([begin, at + QUERY_SIZE]);
    [begin, price] = [at + QUERY_SIZE, 0];
  }
  return slices;
}

function readAnswers<Answer>(
  frame: Frame,
  { answers, points, links }: QueryResult,
  batch: QueryBatch<Answer, unknown>,
): Answer[] {
  const read: Answer[] = [];
  let [next, nextLink] = [0, 0];
  for (let at = 0; at < answers.length; at += ANSWER.size) {
    const own: Point[] = new Array(answers[at + ANSWER.pointCount]);
    const first = next / SPOT_SIZE;
    for (let point = 0; point < own.length; point++, next += SPOT_SIZE) own[point] = pointFromSpot(frame, points, next);
    let taken: PathInfo['links'];
    for (; links[nextLink]?.point < first + own.length; nextLink++) {
      taken ??= [];
      taken.push({ link: linkOfPassage(links[nextLink].passage), point: links[nextLink].point - first });
    }
    read.push(batch.readAnswer(own, answers, at, taken));
  }
  return read;
}
