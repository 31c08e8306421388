import { CallError, quote } from '../../core/errors.js';
import { PRIORITY } from '../../core/jobs.js';
import { bytesOf } from '../../core/saved.js';
import type { CellWindow, WholeFieldJob } from '../../nav/flow/whole-field.js';
import { type Frame, pointFromSpot, spotFromPoint } from '../../nav/frame.js';
import { GridTerrain } from '../../nav/grid/grid-terrain.js';
import type { GridLayer } from '../../nav/grid/layer.js';
import { Spot } from '../../nav/spot.js';
import { DEFAULT_SNAP } from '../../nav/terrain.js';
import type { Checked } from '../../protocol/calls.js';
import type { FieldInfo, flowFieldCalls } from '../../protocol/flow-fields.js';
import { Later } from '../lanes.js';
import type { Pool } from '../pool/pool.js';
import { checkPoint } from '../wire.js';
import type { Handlers } from './handler.js';

type FieldParams = Checked<'fields.get'>;

/** An edge that a change of units has left a hair inside a cell does not take it into the window. */
const EDGE_TOLERANCE = 1e-6;

export const fieldHandlers: Handlers<keyof typeof flowFieldCalls> = {
  'fields.get'({ pool, worlds }, params) {
    const { world, map } = worlds.get(params.world);
    const { frame } = map;
    if (!(world.ground.terrain(0) instanceof GridTerrain))
      throw new CallError('badParams', `world: fields need a grid, and map ${quote(map.name)} is a navmesh`);
    const layer = map.layerOf(
      params.class === undefined ? 0 : map.classIndexOf(params.class),
      params.radius / frame.scale,
    );
    return map.withLayers([layer], () => {
      const terrain = world.ground.terrain(layer, params.team) as GridTerrain;
      const { view } = terrain;
      const window = cellsOfWindow(frame, view.layer, params.window);
      const goals = placeGoals(frame, terrain, params);
      const job = { kind: 'wholeField', view, goals, window, scale: frame.scale } as const;
      const { release } = world.ground.lease(layer, params.team);
      return new Later(askForField(pool, job, frame, world.ground.version).finally(release));
    });
  },
};

/** A whole map takes many slices' worth of time, so it gives way to everything else that waits. */
async function askForField(pool: Pool, job: WholeFieldJob, frame: Frame, mapVersion: number): Promise<FieldInfo> {
  const field = await pool.submit(job, PRIORITY.low).settled;
  if (field === undefined) throw new CallError('busy', 'the server is stopping');
  const { left, top, width, height } = job.window;
  return {
    mapVersion,
    firstCell: [left, top],
    origin: pointFromSpot(frame, [left, top], 0),
    width,
    height,
    integration: bytesOf(field.integration),
    flow: bytesOf(field.flow),
  };
}

function placeGoals(frame: Frame, terrain: GridTerrain, { to, goals, radius, snap }: FieldParams): Float64Array {
  if ((to === undefined) === (goals === undefined)) throw new CallError('badParams', 'to: give either it or goals');
  const points = goals ?? [to as number[]];
  const reach = snap === undefined ? DEFAULT_SNAP : snap / frame.scale;
  const placed = new Float64Array(2 * points.length);
  const [asked, found] = [new Spot(), new Spot()];
  for (const [index, point] of points.entries()) {
    const key = (): string => (goals ? `goals[${index}]` : 'to');
    checkPoint(frame, point, key);
    if (!terrain.nearest(spotFromPoint(frame, point, asked), radius / frame.scale, reach, undefined, found))
      throw new CallError(
        'offMap',
        `${key()}: there is no ground within ${reach * frame.scale} of [${point.join(', ')}]`,
      );
    placed.set([found.x, found.y], 2 * index);
  }
  return placed;
}

/** The cells of the map whose inside the window overlaps. */
function cellsOfWindow(frame: Frame, { width, height }: GridLayer, window: FieldParams['window']): CellWindow {
  if (window === undefined) return { left: 0, top: 0, width, height };
  const [least, most] = window.map((point, index) => {
    checkPoint(frame, point, () => `window[${index}]`);
    return spotFromPoint(frame, point, new Spot());
  });
  const left = Math.max(0, Math.floor(least.x + EDGE_TOLERANCE));
  const top = Math.max(0, Math.floor(least.y + EDGE_TOLERANCE));
  const right = Math.min(width, Math.ceil(most.x - EDGE_TOLERANCE));
  const bottom = Math.min(height, Math.ceil(most.y - EDGE_TOLERANCE));
  if (least.x >= most.x || least.y >= most.y || left >= right || top >= bottom)
    throw new CallError('badParams', 'window: it covers no cell of the map; give its least corner, then its greatest');
  return { left, top, width: right - left, height: bottom - top };
}
