import { z } from 'zod';
import type { Integer } from '../core/integer.js';
import { type Call, returns } from './call.js';
import { type BatchResult, batch, coordinate, id, ids, inWorld, teamList } from './fields.js';
import { outline } from './obstacles.js';

export interface TriggerEvent {
  type: 'triggerEntered' | 'triggerLeft';
  seq: Integer;
  tick: Integer;
  agent: Integer;
  trigger: Integer;
}

const trigger = z.strictObject({
  id,
  ...outline,
  heights: z.tuple([coordinate, coordinate]).optional(),
  teams: teamList.optional(),
});

export const triggerCalls = {
  'triggers.add': {
    summary: 'Add areas that raise an event when an agent enters or leaves.',
    params: z.strictObject({ ...inWorld, triggers: batch(trigger) }),
    changes: true,
    result: returns<BatchResult>(),
  },
  'triggers.remove': {
    summary: 'Take triggers away. Those who are in one leave it.',
    params: z.strictObject({ ...inWorld, ids }),
    changes: true,
    result: returns<BatchResult>(),
  },
} satisfies Record<string, Call>;
