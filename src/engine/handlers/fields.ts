import { CallError, quote } from '../../core/errors.js';
import { PRIORITY } from '../../core/jobs.js';
import { CELL_EDGE_ERROR } from '../../core/rounding.js';
import { bytesOf } from '../../core/saved.js';
import type { CellWindow, WholeField } from '../../nav/flow/whole-field.js';
import { GridTerrain, type GridView } from '../../nav/grid/grid-terrain.js';
import type { GridLayer } from '../../nav/grid/layer.js';
import { checkPoint, type MapTransform, toGamePoint, toMapSpace } from '../../nav/map-transform.js';
import { DEFAULT_SNAP } from '../../nav/terrain.js';
import { Vector3 } from '../../nav/vector.js';
import type { Checked } from '../../protocol/calls.js';
import type { FieldInfo, flowFieldCalls } from '../../protocol/flow-fields.js';
import { PendingResult } from '../dispatch/call-queues.js';
import { answerOf } from '../jobs/backlog.js';
import { handOverBins } from '../lists/list-reply.js';
import type { Handlers } from './handler.js';
import { withQueryLayer } from './params/terrain-weights.js';

type FieldParams = Checked<'fields.get'>;

export const fieldHandlers: Handlers<keyof typeof flowFieldCalls> = {
  'fields.get'({ pool, worlds }, params, caller) {
    const hosted = worlds.get(params.world);
    const { world, map } = hosted;
    const { transform } = map;
    const ground = world.dynamicMap.terrain(0);
    if (!(ground instanceof GridTerrain))
      throw new CallError('badParams', `world: fields need a grid, and map ${quote(map.name)} is a navmesh`);
    const radius = params.radius / transform.scale;
    const snap = params.snap === undefined ? DEFAULT_SNAP : params.snap / transform.scale;
    const window = cellsOfWindow(transform, ground.view.layer, params.window);
    const goals = packGoals(transform, params);
    return withQueryLayer(hosted, params, radius, (layer) => {
      const mapVersion = world.dynamicMap.version;
      const answer = pool.backlog.admit(caller, goals.length / 2, () => {
        const lease = world.dynamicMap.lease(layer, params.team);
        const view = lease.view.terrain as GridView;
        const job = { kind: 'wholeField', view, goals, radius, snap, window, scale: transform.scale } as const;
        return answerOf(pool.submit(job, PRIORITY.low, caller)).finally(lease.release);
      });
      return new PendingResult(
        answer.then((field) => {
          if (!('strayGoal' in field)) {
            const info = { mapVersion, ...describeField(transform, window, field) };
            return handOverBins(caller.encoding, info, [info.integration]);
          }
          const key = keyOfGoal(params, field.strayGoal);
          throw new CallError('offMap', `${key}: there is no ground within ${snap * transform.scale} of it`);
        }),
      );
    });
  },
};

function describeField(transform: MapTransform, window: CellWindow, field: WholeField): Omit<FieldInfo, 'mapVersion'> {
  const { left, top, width, height } = window;
  return {
    firstCell: [left, top],
    origin: toGamePoint(transform, [left, top], 0),
    width,
    height,
    integration: bytesOf(field.integration),
    flow: bytesOf(field.flow),
  };
}

function packGoals(transform: MapTransform, params: FieldParams): Float64Array {
  const points = params.to ? [params.to] : params.goals;
  if (points === undefined || (params.to && params.goals))
    throw new CallError('badParams', 'to: give either it or goals');
  const goals = new Float64Array(2 * points.length);
  const vector = new Vector3();
  for (const [index, point] of points.entries()) {
    checkPoint(transform, point, () => keyOfGoal(params, index));
    toMapSpace(transform, point, vector);
    goals.set([vector.x, vector.y], 2 * index);
  }
  return goals;
}

function keyOfGoal({ to }: FieldParams, index: number): string {
  return to ? 'to' : `goals[${index}]`;
}

/** The cells of the map whose inside the window overlaps. */
function cellsOfWindow(
  transform: MapTransform,
  { width, height }: GridLayer,
  window: FieldParams['window'],
): CellWindow {
  if (window === undefined) return { left: 0, top: 0, width, height };
  const [least, most] = window.map((point, index) => {
    checkPoint(transform, point, () => `window[${index}]`);
    return toMapSpace(transform, point, new Vector3());
  });
  const left = Math.max(0, Math.floor(least.x + CELL_EDGE_ERROR));
  const top = Math.max(0, Math.floor(least.y + CELL_EDGE_ERROR));
  const right = Math.min(width, Math.ceil(most.x - CELL_EDGE_ERROR));
  const bottom = Math.min(height, Math.ceil(most.y - CELL_EDGE_ERROR));
  if (least.x >= most.x || least.y >= most.y || left >= right || top >= bottom)
    throw new CallError('badParams', 'window: it covers no cell of the map; give its least corner, then its greatest');
  return { left, top, width: right - left, height: bottom - top };
}
