import type { MapTransform } from '../../nav/map-transform.js';
import type { PathOptions } from '../../nav/query/paths.js';
import { DEFAULT_SNAP } from '../../nav/terrain.js';
import type { Checked, Result } from '../../protocol/calls.js';
import type { queryCalls } from '../../protocol/queries.js';
import type { Context } from '../context.js';
import type { HandlerResult } from '../dispatch/call-queues.js';
import type { Caller } from '../dispatch/caller.js';
import { betweenTicks } from '../dispatch/time-slicing.js';
import type { HostedWorld } from '../hosting/hosted-world.js';
import { askForPoints } from './batches/position-batch.js';
import { askPool } from './batches/query-batch.js';
import { askToTrace } from './batches/trace-batch.js';
import type { Handlers } from './handler.js';
import { packAreas, packJourneys, packSpots } from './params/query-positions.js';
import { searchOptionsOf } from './params/search-options.js';

export const queryHandlers: Handlers<keyof typeof queryCalls | 'points.find'> = {
  'points.find': ({ worlds, pool }, params, caller) => askForPoints(pool, worlds.get(params.world), caller, params),

  'paths.find'({ pool, worlds }, params, caller) {
    const hosted = worlds.get(params.world);
    const { transform, nav } = hosted.map;
    return withJourneys(hosted, params, (queries) =>
      askPool(pool, hosted, caller, {
        question: 'path',
        body: params,
        options: {
          ...optionsOf(transform, params),
          smoothing: params.smooth,
          partial: params.partial,
          ...searchOptionsOf(hosted.world, params),
        },
        queries,
        hexes: params.smooth === 'none' && params.graph === undefined ? nav.hexes : undefined,
      }),
    );
  },

  'paths.reachable': (context, params, caller) => askAboutJourneys('reachable', context, params, caller),

  'rays.cast': (context, params, caller) => askAboutJourneys('ray', context, params, caller),

  'rays.trace'({ pool, worlds }, params, caller) {
    const hosted = worlds.get(params.world);
    return withJourneys(hosted, params, (queries) => askToTrace(pool, hosted, caller, params, queries));
  },

  'points.nearest': (context, params, caller) => askAboutSpots('nearest', context, params, caller),

  'points.below': (context, params, caller) => askAboutSpots('below', context, params, caller),

  'points.slide': (context, params, caller) => askAboutJourneys('slide', context, params, caller),

  'points.random'({ pool, worlds }, params, caller) {
    const hosted = worlds.get(params.world);
    const { transform } = hosted.map;
    return askPool(pool, hosted, caller, {
      question: 'random',
      body: params,
      options: optionsOf(transform, params),
      queries: packAreas(transform, params),
      seed: params.seed,
    });
  },
};

function askAboutJourneys<Answer>(
  question: 'reachable' | 'ray' | 'slide',
  { pool, worlds }: Context,
  params: Checked<'rays.cast'>,
  caller: Caller,
): HandlerResult<Answer> {
  const hosted = worlds.get(params.world);
  const options = optionsOf(hosted.map.transform, params);
  return withJourneys(hosted, params, (queries) =>
    askPool(pool, hosted, caller, { question, body: params, options, queries }),
  );
}

function withJourneys<Answer>(
  hosted: HostedWorld,
  params: Parameters<typeof packJourneys>[1],
  ask: (queries: Float64Array) => HandlerResult<Answer>,
): HandlerResult<Answer> {
  const queries = betweenTicks(hosted, packJourneys(hosted.map.transform, params));
  return queries instanceof Promise ? queries.then(ask) : ask(queries);
}

function askAboutSpots(
  question: 'nearest' | 'below',
  { pool, worlds }: Context,
  params: Checked<'points.nearest'>,
  caller: Caller,
): HandlerResult<Result<'points.nearest'>> {
  const hosted = worlds.get(params.world);
  const { transform } = hosted.map;
  const options = optionsOf(transform, { radius: params.radius, snap: params.within ?? Infinity });
  return askPool(pool, hosted, caller, { question, body: params, options, queries: packSpots(transform, params) });
}

function optionsOf({ scale }: MapTransform, { radius, snap }: { radius: number; snap?: number }): PathOptions {
  return {
    radius: radius / scale,
    snap: snap === undefined ? DEFAULT_SNAP : snap / scale,
    smoothing: 'funnel',
    partial: false,
  };
}
