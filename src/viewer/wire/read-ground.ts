// Reads a world's ground, portals, fields, fog and influence, and puts them on the plane.
import type { GridShape, MeshShape } from '../../protocol/survey.js';
import type { Field, Fog, Grid, Ground, Influence, Portals } from '../model/ground.js';
import { Mesh } from '../model/mesh.js';
import { boxBetween, Plane, type Position3 } from '../model/plane.js';
import { aligned, allPages, joined } from './pages.js';
import type { Rpc } from './rpc.js';

/** A field is read this far round its goal. That of the largest grid would be 100 MB. */
const FIELD_REACH_CELLS = 512;
const GOAL_SNAP_CELLS = 64;

interface Body {
  world: string;
  class?: string;
}

/** Ground that is read again stays on its first plane, on which the camera and the agents are. */
export async function readGround(rpc: Rpc, body: Body, firstPlane?: Plane): Promise<Ground> {
  const pages = await allPages((first) => rpc.call('map.shape', { ...body, first }));
  const [shape] = pages;
  const plane = firstPlane ?? new Plane(shape);
  const extent = boxBetween(plane.project(shape.bounds[0]), plane.project(shape.bounds[1]));
  const costs = new Uint8Array(joined(pages, 'costs'));
  const common = {
    plane,
    extent,
    costs,
    mapVersion: shape.mapVersion,
    classes: shape.classes,
    movementClass: body.class,
  };
  if (shape.kind === 'grid') {
    const { width, height, typeNames } = shape;
    const types = new Uint8Array(joined(pages as GridShape[], 'types'));
    return { ...common, kind: 'grid', corner: plane.project(shape.origin), width, height, types, typeNames };
  }
  const parts = pages as MeshShape[];
  const corners = plane.projectAll(new Float64Array(joined(parts, 'corners')));
  const mesh = new Mesh(new Uint32Array(joined(parts, 'sizes')), corners, new Uint8Array(joined(parts, 'walls')));
  return { ...common, kind: 'mesh', mesh };
}

export async function readPortals(rpc: Rpc, body: Body, plane: Plane): Promise<Portals> {
  const pages = await allPages((first) => rpc.call('map.portals', { ...body, first }));
  const { sectorSize } = pages[0];
  return {
    sectorSize: sectorSize && sectorSize / plane.unit,
    ends: plane.projectAll(new Float64Array(joined(pages, 'ends'))),
  };
}

export async function readField(rpc: Rpc, body: Body, { plane }: Grid, goal: Position3): Promise<Field> {
  const shifted = (by: number): number[] => plane.pointOf({ x: goal.x + by, y: goal.y + by, height: 0 });
  const field = await rpc.call('fields.get', {
    ...body,
    to: shifted(0),
    snap: GOAL_SNAP_CELLS * plane.unit,
    window: [shifted(-FIELD_REACH_CELLS), shifted(FIELD_REACH_CELLS)],
  });
  const { width, height } = field;
  const corner = plane.project(field.origin);
  const integration = new Float32Array(aligned(field.integration));
  const cheapest = integration.reduce((best, cost, cell) => (cost < integration[best] ? cell : best), 0);
  const reached = { x: corner.x + (cheapest % width) + 0.5, y: corner.y + Math.floor(cheapest / width) + 0.5 };
  return { corner, width, height, goal: reached, integration, flow: new Int8Array(aligned(field.flow)) };
}

export async function readFog(rpc: Rpc, world: string, team: number, plane: Plane): Promise<Fog> {
  const { origin, width, height, rowBytes, explored, visible } = await rpc.call('fog.get', { world, team });
  return { corner: plane.project(origin), width, height, rowBytes, explored, visible };
}

export async function readInfluence(rpc: Rpc, world: string, layer: string, plane: Plane): Promise<Influence> {
  const { origin, width, height, cellSize, values, least, most } = await rpc.call('influence.get', { world, layer });
  return {
    corner: plane.project(origin),
    width,
    height,
    cellSize: cellSize / plane.unit,
    values: new Float32Array(aligned(values)),
    strongest: Math.max(-least, most),
  };
}
