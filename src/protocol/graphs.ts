import { z } from 'zod';
import type { Integer } from '../core/integer.js';
import { type Call, returns } from './call.js';
import { batch, inWorld, length, name, type Point, point, positive } from './fields.js';

export interface EdgeInfo {
  from: Integer;
  to: Integer;
  weight: number;
  /** Nil where only the walls limit a body's size. */
  width: number | null;
  oneWay: boolean;
  blocked: boolean;
}

/** Of a node or an edge, in the order in which they were defined. */
const index = z.int().min(0);
const inGraph = { ...inWorld, graph: name };

const edge = z.strictObject({
  from: index,
  to: index,
  weight: z.number().min(1e-3).max(1e6).default(1),
  width: positive.optional(),
  oneWay: z.boolean().default(false),
  blocked: z.boolean().default(false),
});

/** How a path or a move order keeps to a graph. */
export const alongGraph = { graph: name.optional(), shortcuts: z.boolean().optional() };

export const graphCalls = {
  'graphs.define': {
    summary: "Make or replace a waypoint graph: from nodes and edges, or from the map's corners.",
    params: z.strictObject({
      ...inGraph,
      nodes: batch(point).min(1).optional(),
      edges: batch(edge).optional(),
      generate: z.boolean().default(false),
      radius: length.default(0),
      class: name.optional(),
    }),
    changes: true,
    result: returns<{
      mapVersion: Integer;
      nodeCount: Integer;
      edgeCount: Integer;
      bytes: Integer;
      warnings: string[];
    }>(),
  },
  'graphs.get': {
    summary: "Read a waypoint graph's nodes and edges.",
    params: z.strictObject({ ...inGraph, firstEdge: index.default(0) }),
    changes: false,
    result: returns<{ mapVersion: Integer; nodes: Point[]; edges: EdgeInfo[]; edgeCount: Integer }>(),
  },
  'graphs.block': {
    summary: 'Block edges of a waypoint graph, or open them again.',
    params: z.strictObject({ ...inGraph, edges: batch(index), blocked: z.boolean().default(true) }),
    changes: true,
    result: returns<{ mapVersion: Integer }>(),
  },
  'graphs.remove': {
    summary: 'Take a waypoint graph away. Orders that keep to it go on over the ground.',
    params: z.strictObject(inGraph),
    changes: true,
    result: returns<{ mapVersion: Integer }>(),
  },
} satisfies Record<string, Call>;
