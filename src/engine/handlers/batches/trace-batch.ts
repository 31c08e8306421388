// Puts a batch of lines of sight to the pool, and gathers the answers in order.

import { CallError } from '../../../core/errors.js';
import { LIMITS } from '../../../core/limits.js';
import { COMMON_TEAM } from '../../../nav/obstacles/filters.js';
import { QUERY_SIZE } from '../../../nav/query/queries.js';
import { CHEST_SHARE, EYE_SHARE } from '../../../nav/sight/sight.js';
import type { TraceJob } from '../../../nav/sight/trace-job.js';
import type { Checked, Result } from '../../../protocol/calls.js';
import { arePacked } from '../../../protocol/plain-column.js';
import { DEFAULT_TRAITS } from '../../../sim/world/index.js';
import { PendingResult } from '../../dispatch/call-queues.js';
import type { Caller } from '../../dispatch/caller.js';
import type { HostedWorld } from '../../hosting/hosted-world.js';
import type { LoadedMap } from '../../hosting/loaded-map.js';
import type { Pool } from '../../jobs/pool.js';
import type { Listed } from '../../jobs/run-job.js';
import { ListReply } from '../../lists/list-reply.js';
import { TRACES } from '../../lists/shapes.js';
import { answerInSlices } from './query-slices.js';

/** Answers for the world as it is when this call runs, whatever is built while the workers trace. */
export function askToTrace(
  pool: Pool,
  { world: { dynamicMap }, map }: HostedWorld,
  caller: Caller,
  params: Checked<'rays.trace'>,
  queries: Float64Array,
): PendingResult<Result<'rays.trace'>> {
  const viewer = { team: params.team ?? COMMON_TEAM, classes: 1 << map.classIndexOf(params.class) };
  const aboveGround = endHeightsOf(map, params.aboveGround);
  checkReach(queries);
  const mapVersion = dynamicMap.version;
  const count = queries.length / QUERY_SIZE;
  const reply = new ListReply(TRACES, caller, arePacked(params.columns));
  const { transform, typeNames } = map;
  const style = { form: reply.form, transform, typeNames };
  const traced = pool.backlog.admit(caller, count, () => {
    const { view } = dynamicMap.sight();
    const release = dynamicMap.cells?.holdScenery();
    return answerInSlices<Listed<TraceJob>>(pool, caller, count, {
      jobOf: (first, end) => ({
        kind: 'trace',
        view,
        ...viewer,
        queries: queries.slice(first * QUERY_SIZE, end * QUERY_SIZE),
        aboveGround,
        style,
      }),
      read: (slice, first) => reply.add(first, slice),
    }).finally(release);
  });
  return new PendingResult(traced.then(() => reply.finish({ mapVersion }, {}, { typeNames })));
}

/** With tiny cells a legal point may be so many of them away that a step of one is lost in rounding. */
function checkReach(queries: Float64Array): void {
  let far = 0;
  while (far < queries.length && Math.abs(queries[far]) <= 2 * LIMITS.coordinate) far++;
  if (far === queries.length) return;
  const limit = `the limit coordinate of ${LIMITS.coordinate}`;
  throw new CallError('tooLarge', `queries[${Math.floor(far / QUERY_SIZE)}]: an end is more cells away than ${limit}`);
}

/** By default a line on a flat map is that of one default body's sight of another. */
function endHeightsOf({ transform }: LoadedMap, given: readonly number[] | undefined): number[] | undefined {
  if (transform.up === undefined)
    return (
      given?.map((height) => height / transform.scale) ??
      [EYE_SHARE, CHEST_SHARE].map((share) => share * DEFAULT_TRAITS.height)
    );
  if (given) throw new CallError('badParams', 'aboveGround: it is for flat maps, and points on this one have heights');
  return undefined;
}
