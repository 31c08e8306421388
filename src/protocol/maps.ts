import { z } from 'zod';
import { LIMITS } from '../core/limits.js';
import { bakeSettings } from './bake.js';
import { type Call, returns } from './call.js';
import { binary, coordinate, length, type Nothing, name, type Point, point } from './fields.js';

export interface MapInfo {
  name: string;
  kind: 'grid' | 'mesh';
  islands: number;
  area: number;
  /** The least and the greatest corner, in map units. */
  bounds: [Point, Point];
  classes: string[];
  landmarks: number;
  /** Shared memory held for the map and its search indexes. */
  bytes: number;
  warnings: string[];
  width?: number;
  height?: number;
  cellSize?: number;
  /** Only where the cells are hexagons. */
  hex?: { orientation: 'pointy' | 'flat'; shifted: 'odd' | 'even' };
  /** Of a navmesh's first size class. */
  polygons?: number;
  /** The size classes of a navmesh that the server made, in map units. */
  radii?: number[];
}

const cellCost = z.int().min(1).max(255);
const side = z.int().min(1);

const movementClass = z.strictObject({
  costs: z.record(name, cellCost).default({}),
  otherwise: cellCost.optional(),
  flies: z.boolean().default(false),
});

const inlineMesh = z.strictObject({
  vertices: z.array(point),
  polygons: z.array(z.array(z.int().min(0)).min(3)),
  types: z.array(name).optional(),
  costs: z.array(cellCost).optional(),
});

const loop = z.array(z.array(coordinate).length(2)).min(3);
const outline = z.strictObject({ boundary: loop, holes: z.array(loop).optional() });
const area = z.strictObject({ type: name.default('ground'), cost: cellCost.default(1) });

/** A union's own message names no key, so this gives the fault in the form that the value has. */
function faultWithin({ errors }: { errors: z.core.$ZodIssue[][] }): string {
  const faults = errors.map(([first]) => first);
  const { path, message } = faults.find((fault) => fault.code !== 'invalid_type' || fault.path.length > 0) ?? faults[0];
  return [z.core.toDotPath(path), message.replace(/^Invalid input: /, '')].filter(Boolean).join(': ');
}

export const mapLoadParams = z.strictObject({
  name,
  file: z.string().min(1).max(4096).optional(),
  rows: z.array(z.string()).optional(),
  grid: z
    .strictObject({
      width: side,
      height: side,
      costs: binary,
      types: binary.optional(),
      typeNames: z.array(name).max(LIMITS.terrainTypes).optional(),
    })
    .optional(),
  mesh: inlineMesh.optional(),
  outline: z.union([outline, z.array(outline).min(1)], { error: faultWithin }).optional(),
  legend: z.record(z.string().length(1), z.strictObject({ type: name, cost: cellCost.default(1) })).optional(),
  classes: z.record(name, movementClass).optional(),
  cellSize: z.number().min(1e-6).max(1e6).optional(),
  origin: z.array(coordinate).length(2).optional(),
  landmarks: z.int().min(0).max(LIMITS.landmarks).optional(),
  hex: z
    .strictObject({
      orientation: z.enum(['pointy', 'flat']).default('pointy'),
      shifted: z.enum(['odd', 'even']).default('odd'),
    })
    .optional(),
  as: z.literal('mesh').optional(),
  polygons: z.enum(['convex', 'triangles']).optional(),
  radii: z.array(length).min(1).max(LIMITS.sizeClasses).optional(),
  up: z.enum(['y', 'z']).optional(),
  scale: z.number().min(1e-6).max(1e6).optional(),
  weld: z.number().min(1e-6).max(1e3).optional(),
  areas: z.record(z.string().max(LIMITS.nameLength), area).optional(),
  bake: z.union([bakeSettings, z.boolean()], { error: faultWithin }).optional(),
});

export const mapCalls = {
  'map.load': {
    summary: 'Load a map that any number of worlds can share.',
    params: mapLoadParams,
    changes: true,
    result: returns<MapInfo>(),
  },
  'map.list': {
    summary: 'List the loaded maps and the worlds on each.',
    params: z.strictObject({}),
    changes: false,
    result: returns<{ maps: (MapInfo & { worlds: string[] })[] }>(),
  },
  'map.unload': {
    summary: 'Free a map that no world uses.',
    params: z.strictObject({ name }),
    changes: true,
    result: returns<Nothing>(),
  },
} satisfies Record<string, Call>;
