// Puts a batch of queries about a terrain to the pool, and gathers the answers in order.

import type { HexLayout } from '../../../nav/hex/hex-layout.js';
import { attachTerrain } from '../../../nav/nav-map.js';
import type { LinkedTerrainView } from '../../../nav/query/linked-terrain.js';
import type { PathOptions } from '../../../nav/query/paths.js';
import { QUERY_SIZE, type QueryJob, type QueryKind } from '../../../nav/query/queries.js';
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { arePacked } from '../../../protocol/plain-column.js';
import { type HandlerResult, PendingResult } from '../../dispatch/call-queues.js';
import type { Caller } from '../../dispatch/caller.js';
import type { HostedWorld } from '../../hosting/hosted-world.js';
import type { Pool } from '../../jobs/pool.js';
import type { Listed } from '../../jobs/run-job.js';
import { ListReply } from '../../lists/list-reply.js';
import { shapeOfAnswers } from '../../lists/query-lists.js';
import { type QueryBody, withQueryLayer } from '../params/terrain-weights.js';
import { withBestLandmarks } from './query-landmarks.js';
import { answerInSlices } from './query-slices.js';

export interface QueryBatch {
  readonly question: QueryKind;
  readonly body: QueryBody & { readonly columns?: object };
  /** In the map's own space, as the queries are. */
  readonly options: PathOptions;
  readonly queries: Float64Array;
  readonly seed?: number;
  /** For paths that are to have the cell of each point. */
  readonly hexes?: HexLayout;
}

/** Answers for the world as it is when this call runs, whatever is built while the workers search. */
export function askPool<Result>(
  pool: Pool,
  hosted: HostedWorld,
  caller: Caller,
  {
    question,
    body: { columns, class: className, team, terrainWeights, avoid },
    options,
    queries,
    seed = 0,
    hexes,
  }: QueryBatch,
): HandlerResult<Result> {
  const { world, map } = hosted;
  const count = queries.length / QUERY_SIZE;
  const reply = new ListReply(shapeOfAnswers(question), caller, arePacked(columns));
  const style = { form: reply.form, transform: map.transform, hexes };
  const answer = (view: LinkedTerrainView): Promise<void> =>
    answerInSlices<Listed<QueryJob>>(pool, caller, count, {
      microsOf: estimatorOf(question, view, queries),
      jobOf: (firstIndex, end) => ({
        kind: 'query',
        question,
        view,
        options,
        seed,
        queries: queries.slice(firstIndex * QUERY_SIZE, end * QUERY_SIZE),
        firstIndex,
        style,
      }),
      read: (slice, first) => reply.add(first, slice),
    });
  const ask = (layer: number): PendingResult<Result> => {
    const mapVersion = world.dynamicMap.version;
    const answered = pool.backlog.admit(caller, count, () => {
      const { view, release } = world.dynamicMap.lease(layer, team);
      const best = question === 'path' ? withBestLandmarks(world, layer, view, queries) : view;
      return (best instanceof Promise ? best.then(answer) : answer(best)).finally(release);
    });
    return new PendingResult(answered.then(() => reply.finish<Result>({ mapVersion })));
  };
  // Only these keys are kept, so that the call's own queries are garbage while they are still young.
  return withQueryLayer(hosted, { class: className, team, terrainWeights, avoid }, options.radius, ask);
}

/** Gives the estimated time of each query, for the questions that need a search. */
function estimatorOf(
  question: QueryKind,
  view: LinkedTerrainView,
  queries: Float64Array,
): ((index: number) => number) | undefined {
  if (question !== 'path' && !(question === 'reachable' && view.terrain.kind === 'volume')) return undefined;
  const [terrain, from, to] = [attachTerrain(view.terrain), new Vector3(), new Vector3()];
  return (index) =>
    terrain.estimateRouteMicros(
      from.read(queries, index * QUERY_SIZE),
      to.read(queries, index * QUERY_SIZE + VECTOR_SIZE),
    );
}
