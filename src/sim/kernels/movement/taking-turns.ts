// What agents do only every few ticks, they do in turns, so that every tick has about the same work.
import * as layout from '../crowd/layout.js';
import type { StepContext, Timing } from './step-context.js';

const SECONDS_BETWEEN_AVOIDANCES = layout.MILLISECONDS_BETWEEN_AVOIDANCES / 1000;
/** A fast one looks ahead before its longest steps add up to this. Two who meet head on then still see each other in time. */
const BLIND_RADII = 1.75;

/** The most steps from one avoidance of a mover to its next. */
export function longestPeriodOf({ stepSeconds }: Timing): number {
  return Math.max(1, (SECONDS_BETWEEN_AVOIDANCES / stepSeconds) | 0);
}

export function avoidancePeriodOf(radius: number, maxStep: number, longestPeriod: number): number {
  if (longestPeriod * maxStep <= BLIND_RADII * radius) return longestPeriod;
  return Math.max(1, ((BLIND_RADII * radius) / maxStep) | 0);
}

/** More than a step's if it has just cruised. For a cruise that was cut short, it is the length that was meant. */
export function ticksSinceStep({ columns, tick, stepTicks }: StepContext, slot: number): number {
  return columns.cruisesUntil[slot] === tick - 1 ? columns.cruiseTicks[slot] + stepTicks : stepTicks;
}

/** Whether something that an agent does once in so many steps has come due since its last. */
export function isDue(step: StepContext, slot: number, steps: number): boolean {
  return (step.tick + slot) % (steps * step.stepTicks) < ticksSinceStep(step, slot);
}

/** Whether something that comes round every so many ticks, `offset` later than for others, falls in this step. */
export function isTurn({ tick, stepTicks }: Timing, period: number, offset: number): boolean {
  return (tick + offset) % period < stepTicks;
}
