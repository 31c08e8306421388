import { CallError } from '../../core/errors.js';
import { type Frame, spotFromPoint, vectorFromOffset } from '../../nav/frame.js';
import { DEFAULT_SNAP, PATH_STATUSES, type PathOptions } from '../../nav/paths.js';
import { ANSWER, QUERY_SIZE, RAY_STATUSES } from '../../nav/queries.js';
import { SPOT_SIZE, Spot } from '../../nav/spot.js';
import type { Point } from '../../protocol/fields.js';
import type { PathInfo, queryCalls, RayInfo } from '../../protocol/queries.js';
import { askPool } from '../query-batch.js';
import { checkPoint } from '../wire.js';
import type { Handlers } from './handler.js';

const spot = new Spot();

export const queryHandlers: Handlers<keyof typeof queryCalls> = {
  'paths.find'({ pool, worlds }, params) {
    const hosted = worlds.get(params.world);
    const { frame } = hosted.map;
    return askPool(pool, hosted, {
      question: 'path',
      className: params.class,
      options: { ...optionsOf(frame, params), smoothing: params.smooth, partial: params.partial },
      queries: packJourneys(frame, params.queries),
      readAnswer: (points, answers, at): PathInfo => ({
        status: PATH_STATUSES[answers[at + ANSWER.status]],
        points,
        length: answers[at + ANSWER.length] * frame.scale,
        cost: answers[at + ANSWER.cost] * frame.scale,
      }),
      finish: (mapVersion, paths) => ({ mapVersion, paths }),
    });
  },

  'paths.reachable'({ pool, worlds }, params) {
    const hosted = worlds.get(params.world);
    return askPool(pool, hosted, {
      question: 'reachable',
      className: params.class,
      options: optionsOf(hosted.map.frame, params),
      queries: packJourneys(hosted.map.frame, params.queries),
      readAnswer: (_, answers, at) => PATH_STATUSES[answers[at + ANSWER.status]] === 'complete',
      finish: (mapVersion, reachable) => ({ mapVersion, reachable }),
    });
  },

  'rays.cast'({ pool, worlds }, params) {
    const hosted = worlds.get(params.world);
    const { frame } = hosted.map;
    return askPool(pool, hosted, {
      question: 'ray',
      className: params.class,
      options: optionsOf(frame, params),
      queries: packJourneys(frame, params.queries),
      readAnswer(points, answers, at): RayInfo {
        const status = RAY_STATUSES[answers[at + ANSWER.status]];
        const normal =
          status === 'hit'
            ? vectorFromOffset(frame, answers[at + ANSWER.normalX], answers[at + ANSWER.normalY], 0)
            : null;
        return { status, at: onlyPoint(points), fraction: answers[at + ANSWER.fraction], normal };
      },
      finish: (mapVersion, rays) => ({ mapVersion, rays }),
    });
  },

  'points.nearest'({ pool, worlds }, params) {
    const hosted = worlds.get(params.world);
    const { frame } = hosted.map;
    const queries = new Float64Array(params.points.length * QUERY_SIZE);
    for (const [index, point] of params.points.entries())
      packPoint(frame, point, queries, index * QUERY_SIZE, () => `points[${index}]`);
    return askPool(pool, hosted, {
      question: 'nearest',
      className: params.class,
      options: optionsOf(frame, { radius: params.radius, snap: params.within ?? Infinity }),
      queries,
      readAnswer: onlyPoint,
      finish: (mapVersion, points) => ({ mapVersion, points }),
    });
  },

  'points.random'({ pool, worlds }, params) {
    const hosted = worlds.get(params.world);
    const { frame } = hosted.map;
    const queries = new Float64Array(params.queries.length * QUERY_SIZE);
    for (const [index, { around, within }] of params.queries.entries()) {
      if (around) packPoint(frame, around, queries, index * QUERY_SIZE, () => `queries[${index}].around`);
      else if (within !== undefined) throw new CallError('badParams', `queries[${index}].within: give around too`);
      queries.set([(within ?? Infinity) / frame.scale, Number(around !== undefined)], index * QUERY_SIZE + SPOT_SIZE);
    }
    return askPool(pool, hosted, {
      question: 'random',
      className: params.class,
      options: optionsOf(frame, params),
      queries,
      seed: params.seed,
      readAnswer: onlyPoint,
      finish: (mapVersion, points) => ({ mapVersion, points }),
    });
  },
};

function optionsOf({ scale }: Frame, { radius, snap }: { radius: number; snap?: number }): PathOptions {
  return {
    radius: radius / scale,
    snap: snap === undefined ? DEFAULT_SNAP : snap / scale,
    smoothing: 'funnel',
    partial: false,
  };
}

function packJourneys(frame: Frame, journeys: readonly { from: Point; to: Point }[]): Float64Array {
  const queries = new Float64Array(journeys.length * QUERY_SIZE);
  journeys.forEach(({ from, to }, index) => {
    packPoint(frame, from, queries, index * QUERY_SIZE, () => `queries[${index}].from`);
    packPoint(frame, to, queries, index * QUERY_SIZE + SPOT_SIZE, () => `queries[${index}].to`);
  });
  return queries;
}

function packPoint(frame: Frame, point: Point, queries: Float64Array, at: number, key: () => string): void {
  checkPoint(frame, point, key);
  spotFromPoint(frame, point, spot).write(queries, at);
}

function onlyPoint(points: Point[]): Point | null {
  return points[0] ?? null;
}
