import { z } from 'zod';
import { LIMITS } from '../core/limits.js';
import { type Call, returns } from './call.js';
import { binary, coordinate, type Nothing, name, type Point } from './fields.js';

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
}

const cellCost = z.int().min(1).max(255);
const side = z.int().min(1);

const movementClass = z.strictObject({
  costs: z.record(name, cellCost).default({}),
  otherwise: cellCost.optional(),
  flies: z.boolean().default(false),
});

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
  legend: z.record(z.string().length(1), z.strictObject({ type: name, cost: cellCost.default(1) })).optional(),
  classes: z.record(name, movementClass).optional(),
  cellSize: z.number().min(1e-6).max(1e6).optional(),
  origin: z.array(coordinate).length(2).optional(),
  landmarks: z.int().min(0).max(LIMITS.landmarks).optional(),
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
