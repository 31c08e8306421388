// Puts a batch of position queries to the pool, and gathers the answers in order.

import { z } from 'zod';
import { CallError } from '../../../core/errors.js';
import { checkPoint, toGamePoint, toMapSpace } from '../../../nav/map-transform.js';
import { COMMON_TEAM } from '../../../nav/obstacles/filters.js';
import { Vector3 } from '../../../nav/vector.js';
import type { Checked, Result } from '../../../protocol/calls.js';
import type { FoundPoints } from '../../../protocol/position-queries.js';
import {
  type Asker,
  BODY_ROW,
  checkPositionQuery,
  copyOfInfluence,
  DEFAULT_TRAITS,
  estimateMicros,
  type InfluenceView,
  layersIn,
  MindError,
  type Place,
  type Position,
  type PositionJob,
  type PositionQuery,
  placesIn,
  queries,
  type WorldView,
} from '../../../sim/world/index.js';
import { type HandlerResult, PendingResult } from '../../dispatch/call-queues.js';
import type { Caller } from '../../dispatch/caller.js';
import { forEachItem, overLimit, unknownAgent, wideInteger } from '../../dispatch/wire.js';
import type { HostedWorld } from '../../hosting/hosted-world.js';
import type { Pool } from '../../jobs/pool.js';
import { influenceOf } from '../params/influence-layers.js';
import { withQueryLayer } from '../params/terrain-weights.js';
import { answerInSlices } from './query-slices.js';

type Params = Checked<'points.find'>;
type Item = Params['queries'][number];
type Body = Omit<Asker, 'at'>;

/** Answers for the world as it is when this call runs, whatever happens while the workers evaluate. */
export function askForPoints(
  pool: Pool,
  hosted: HostedWorld,
  caller: Caller,
  params: Params,
): HandlerResult<Result<'points.find'>> {
  const { world, map } = hosted;
  for (const [index, item] of params.queries.entries()) checkItem(world, item, index);
  const radius = params.radius / map.transform.scale;
  const height = queries.lengthOr(world, params.height, DEFAULT_TRAITS.height);
  return withQueryLayer(hosted, params, radius, (layer) => {
    const body = { radius, height, layer, team: params.team ?? COMMON_TEAM };
    const prepared: PositionQuery[] = [];
    const indexes: number[] = [];
    let [index, bodies] = [-1, 0];
    const errors = forEachItem(params.queries, (item) => {
      index++;
      const query = overLimit('queryAgents', bodies) ?? prepare(world, item, body);
      if (typeof query === 'string') return query;
      bodies += query.bodies.length / BODY_ROW.size;
      prepared.push(query);
      indexes.push(index);
      return undefined;
    });
    const tick = wideInteger(world.tick);
    const results: (FoundPoints | null)[] = params.queries.map(() => null);
    const answered = pool.backlog.admit(caller, prepared.length, () =>
      answerAll(pool, world, caller, prepared, (at, found) => {
        results[indexes[at]] = found;
      }),
    );
    return new PendingResult(answered.then(() => ({ tick, results, errors })));
  });
}

function checkItem(world: WorldView, item: Item, index: number): void {
  const { transform } = world.dynamicMap.staticMap;
  const key = `queries[${index}]`;
  if ((item.from === undefined) === (item.agent === undefined))
    throw new CallError('badParams', `${key}: give one of from and agent`);
  try {
    checkPositionQuery(item, ['queries', index]);
  } catch (error) {
    throw error instanceof MindError ? new CallError('badParams', error.message) : error;
  }
  for (const [layer, path] of layersIn(item, ['queries', index])) influenceOf(world, layer, z.core.toDotPath(path));
  checkPoint(transform, item.from, () => `${key}.from`);
  for (const spot of spotsOf(item)) checkPoint(transform, spot, () => `${key}.points.at`);
  for (const [place, path] of placesIn(item, ['queries', index]))
    if (idOf(place) === undefined) checkPoint(transform, place as number[], () => z.core.toDotPath(path));
}

function spotsOf({ points }: Item): readonly number[][] {
  return points.type === 'spots' ? points.at : [];
}

function idOf(place: unknown): number | undefined {
  const [head, id] = place as [unknown, number];
  return head === 'agent' ? id : undefined;
}

/** Or the text of a refusal. */
function prepare(world: WorldView, item: Item, body: Body): PositionQuery | string {
  const { transform } = world.dynamicMap.staticMap;
  const positionOf = (point: unknown): Position => toMapSpace(transform, point as number[], new Vector3()).toTuple();
  const placeOf = (id: number | undefined, point: unknown, like: Body): Asker | string => {
    if (id === undefined) return { ...like, at: positionOf(point) };
    const slot = world.agents.slotOf(id);
    return slot === undefined ? unknownAgent(id) : queries.askerOf(world, slot);
  };
  const asker = placeOf(item.agent, item.from, body);
  if (typeof asker === 'string') return asker;
  const places = new Map<unknown, Place>();
  for (const [input] of placesIn(item, [])) {
    const place = placeOf(idOf(input), input, asker);
    if (typeof place === 'string') return place;
    places.set(input, place);
  }
  const slot = item.agent === undefined ? undefined : world.agents.slotOf(item.agent);
  const spots = spotsOf(item).map(positionOf);
  return queries.preparePositionQuery(world, item, { asker, slot, places, spots, best: item.best });
}

function answerAll(
  pool: Pool,
  { dynamicMap }: WorldView,
  caller: Caller,
  prepared: readonly PositionQuery[],
  take: (index: number, found: FoundPoints) => void,
): Promise<void> {
  const { transform } = dynamicMap.staticMap;
  const copies = new Map<string, InfluenceView>();
  for (const [layer, view] of prepared.flatMap(({ influence }) => [...influence]))
    if (!copies.has(layer)) copies.set(layer, copyOfInfluence(view));
  const frozen = prepared.map((query) => ({ ...query, influence: copies }));
  const leases = prepared.map(({ asker }) => dynamicMap.lease(asker.layer, asker.team));
  const sight = dynamicMap.sight().view;
  const releaseScenery = dynamicMap.cells?.holdScenery();
  return answerInSlices<PositionJob>(pool, caller, prepared.length, {
    microsOf: (index) => estimateMicros(prepared[index]),
    jobOf: (first, end) => ({ kind: 'positions', sight, queries: frozen.slice(first, end) }),
    read(answers, first) {
      for (const [offset, { status, points }] of answers.entries())
        take(first + offset, {
          status,
          points: points.map((each) => ({ ...each, at: toGamePoint(transform, each.at, 0) })),
        });
      return first + answers.length;
    },
  }).finally(() => {
    for (const { release } of leases) release();
    releaseScenery?.();
  });
}
