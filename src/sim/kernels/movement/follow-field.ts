// From an agent's flow field to the direction and the speed that it wants.

import type { Vector3 } from '../../../nav/vector.js';
import { UNKNOWN_REMAINING } from '../../state/columns.js';
import type { Intent } from './intent.js';
import { findTopSpeed, headAlong, standStill } from './steering.js';
import type { StepContext } from './step-context.js';

export function followField(step: StepContext, slot: number, position: Vector3, intent: Intent): void {
  const { columns, fields, fieldAddresses, stepSeconds } = step;
  if (fields.sample(fieldAddresses[columns.flow[slot]], position)) {
    intent.directionX = fields.directionX;
    intent.directionY = fields.directionY;
    intent.distance = Math.max(fields.remaining, 0);
  } else {
    // It gets its tile after this tick, and keeps on meanwhile.
    intent.directionX = columns.heading[2 * slot];
    intent.directionY = columns.heading[2 * slot + 1];
    intent.distance = UNKNOWN_REMAINING;
  }
  if (intent.directionX === 0 && intent.directionY === 0) {
    standStill(step, slot, intent);
  } else {
    findTopSpeed(step, slot, position, intent);
    intent.speed = Math.min(intent.topSpeed, intent.distance / stepSeconds);
    headAlong(step, slot, intent);
  }
  intent.remaining = intent.distance;
}
