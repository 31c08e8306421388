import { z } from 'zod';
import { LIMITS } from '../core/limits.js';
import { type Call, returns } from './call.js';
import { type BatchResult, batch, id, ids, inWorld, name, point, positive } from './fields.js';

const obstacle = z.strictObject({
  id,
  box: z.array(point).length(2).optional(),
  circle: z.strictObject({ at: point, radius: positive }).optional(),
  polygon: z.array(point).min(3).max(LIMITS.polygonVertices).optional(),
  cost: z.int().min(1).max(255).default(255),
  classes: z.array(name).max(LIMITS.movementClasses).optional(),
});

export const obstacleCalls = {
  'obstacles.add': {
    summary: 'Block ground in one world or, with a cost below 255, make it dearer.',
    params: z.strictObject({ ...inWorld, obstacles: batch(obstacle) }),
    changes: true,
    result: returns<{ mapVersion: number } & BatchResult>(),
  },
  'obstacles.remove': {
    summary: 'Take obstacles away.',
    params: z.strictObject({ ...inWorld, ids }),
    changes: true,
    result: returns<{ mapVersion: number } & BatchResult>(),
  },
} satisfies Record<string, Call>;
