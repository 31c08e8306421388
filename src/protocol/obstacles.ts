import { z } from 'zod';
import type { Integer } from '../core/integer.js';
import { LIMITS, limit } from '../core/limits.js';
import { type Call, returns } from './call.js';
import {
  type BatchResult,
  batch,
  coordinate,
  id,
  ids,
  inWorld,
  kind,
  length,
  name,
  point,
  positive,
} from './fields.js';

const classes = z
  .array(name)
  .max(...limit('movementClasses'))
  .optional();
const teams = z.array(id).max(...limit('namedTeams'));
const open = z.union([z.boolean(), teams], 'expected true, false or a list of teams');

/** One of these is given. */
export const outline = {
  box: z.array(point).length(2).optional(),
  circle: z.strictObject({ at: point, radius: positive }).optional(),
  polygon: z
    .array(point)
    .min(3)
    .max(...limit('polygonVertices'))
    .optional(),
};

const obstacle = z.strictObject({
  id,
  ...outline,
  cost: z.int().min(1).max(255).default(255),
  heights: z.tuple([coordinate, coordinate]).optional(),
  opaque: z.boolean().optional(),
  height: positive.optional(),
  team: id.optional(),
  kind: kind.optional(),
  classes,
  open: open.default(false),
});

const link = z.strictObject({
  id,
  from: point,
  to: point,
  kind: z.enum(['jump', 'ladder', 'teleporter']).default('jump'),
  twoWay: z.boolean().default(false),
  cost: length.optional(),
  duration: z.number().min(0).max(86_400).optional(),
  classes,
  teams: teams.optional(),
});

const patch = z.strictObject({
  box: z.array(point).length(2),
  cost: z.int().min(1).max(255).optional(),
  type: name.optional(),
});

const vertexIndex = z.int().min(0);

const piece = z.strictObject({
  id,
  vertices: z
    .array(point)
    .min(3)
    .max(3 * LIMITS.pieceTriangles, `it is over three times the limit pieceTriangles of ${LIMITS.pieceTriangles}`),
  triangles: z
    .array(z.array(vertexIndex).length(3))
    .min(1)
    .max(...limit('pieceTriangles')),
  type: name.default('ground'),
  cost: z.int().min(1).max(255).default(1),
  opaque: z.boolean().optional(),
});

export interface SiteInfo {
  fits: boolean;
  /** The ids of agents. */
  covers: Integer[];
  /** Pairs of indexes into the site's points. */
  cuts: [Integer, Integer][];
}

export const obstacleCalls = {
  'obstacles.add': {
    summary: 'Block ground in one world or, with a cost below 255, make it costlier.',
    params: z.strictObject({ ...inWorld, obstacles: batch(obstacle) }),
    changes: true,
    result: returns<{ mapVersion: Integer } & BatchResult>(),
  },
  'obstacles.check': {
    summary:
      'Ask whether obstacles would fit, whom they would cover, and which points they would cut off from each other.',
    params: z.strictObject({
      ...inWorld,
      sites: z
        .array(
          z.strictObject({
            ...outline,
            heights: obstacle.shape.heights,
            points: z
              .array(point)
              .max(...limit('sitePoints'))
              .default([]),
          }),
        )
        .max(...limit('sites')),
      radius: length.optional(),
      class: name.optional(),
      team: id.default(0),
    }),
    changes: false,
    result: returns<{ mapVersion: Integer; sites: SiteInfo[] }>(),
  },
  'obstacles.remove': {
    summary: 'Take obstacles away.',
    params: z.strictObject({ ...inWorld, ids }),
    changes: true,
    result: returns<{ mapVersion: Integer } & BatchResult>(),
  },
  'doors.set': {
    summary: 'Open or shut obstacles, for all or for some teams.',
    params: z.strictObject({ ...inWorld, doors: batch(z.strictObject({ id, open })) }),
    changes: true,
    result: returns<{ mapVersion: Integer } & BatchResult>(),
  },
  'cells.set': {
    summary: 'Replace cells of a grid in one world. It may open walls and lower costs.',
    params: z.strictObject({ ...inWorld, patches: batch(patch) }),
    changes: true,
    result: returns<{ mapVersion: Integer } & BatchResult>(),
  },
  'geometry.add': {
    summary: 'Add level geometry to a baked map in one world. It can be walked, and blocks sight, from `dueTick` on.',
    params: z.strictObject({ ...inWorld, pieces: batch(piece) }),
    changes: true,
    result: returns<{ dueTick: Integer } & BatchResult>(),
  },
  'geometry.remove': {
    summary: 'Take pieces of geometry away, from `dueTick` on.',
    params: z.strictObject({ ...inWorld, ids }),
    changes: true,
    result: returns<{ dueTick: Integer } & BatchResult>(),
  },
  'links.add': {
    summary: 'Join two points by a jump, a ladder or a teleporter.',
    params: z.strictObject({ ...inWorld, links: batch(link) }),
    changes: true,
    result: returns<{ mapVersion: Integer } & BatchResult>(),
  },
  'links.remove': {
    summary: 'Take links away. Agents that are on them get across.',
    params: z.strictObject({ ...inWorld, ids }),
    changes: true,
    result: returns<{ mapVersion: Integer } & BatchResult>(),
  },
} satisfies Record<string, Call>;
