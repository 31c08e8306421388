// The first kernel of a step: what each agent that takes a step would do if it were alone, and its row for the crowd.

import { Vector3 } from '../../../nav/vector.js';
import { extrapolate } from '../../body/pose.js';
import { currentSpeedOf, TURNS } from '../../state/columns.js';
import type { Rows } from '../crowd/crowd-kernel.js';
import * as layout from '../crowd/layout.js';
import { accelerateInSpace } from './climbing.js';
import { followArcs } from './follow-arcs.js';
import { followField } from './follow-field.js';
import { followLane } from './follow-lane.js';
import { followRoute } from './follow-route.js';
import { Intent } from './intent.js';
import { NOTE as NOTE_FIELDS } from './notes.js';
import { followDrive, standStill } from './steering.js';
import type { StepContext } from './step-context.js';
import { writeRow } from './write-row.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { BODY_RADIUS, BODY_WORDS, NOTE_DOUBLES } = layout;
const NOTE = NOTE_FIELDS;

const intent = new Intent();
const position = new Vector3();
const prefetched = new Float64Array(1);

export function intend(step: StepContext, rows: Rows, begin: number, end: number): void {
  const { columns, routes } = step;
  const { slots } = rows;
  prefetchWaypoints(step, rows, begin, end);
  for (let row = begin; row < end; row++) {
    const slot = slots[row];
    if (columns.isOffGround[slot] === 1) {
      rows.bodies[row * BODY_WORDS + BODY_RADIUS] = 0;
      continue;
    }
    position.read(columns.position, 3 * slot);
    if (step.isReduced) finishReducedStep(step, rows, row, slot);
    intent.queuePlace = 0;
    intent.climb = 0;
    const hasRoute = routes.next[slot] < routes.end[slot];
    if (hasRoute && columns.isOnLane[slot] === 1 && columns.inVolume[slot] === 0)
      followLane(step, slot, position, intent);
    else if (columns.flow[slot] !== 0) followField(step, slot, position, intent);
    else if (hasRoute && columns.turns[slot] === TURNS.fitted) followArcs(step, slot, position, intent);
    else if (hasRoute) followRoute(step, slot, position, intent);
    else if (columns.isDriven[slot] === 1) followDrive(step, slot, position, intent);
    else standStill(step, slot, intent);
    // One that has only its group's field queues by that.
    if (intent.queuePlace === 0 && columns.flow[slot] !== 0) intent.queuePlace = intent.remaining;
    if (columns.inVolume[slot] === 1) {
      accelerateInSpace(step, slot, intent);
      rows.notes[row * NOTE_DOUBLES + NOTE.climb] = intent.climb;
    }
    writeRow(step, rows, row, slot, position, intent);
  }
}

/** Routes lie scattered in memory. In a loop this short the processor fetches many at once. The sum keeps V8 from dropping it. */
function prefetchWaypoints(
  { routes: { points, next } }: StepContext,
  { slots }: Rows,
  begin: number,
  end: number,
): void {
  let sum = 0;
  for (let row = begin; row < end; row++) sum += points[next[slots[row]]];
  prefetched[0] = sum;
}

function finishReducedStep(step: StepContext, { notes }: Rows, row: number, slot: number): void {
  const { columns, tick, tickSeconds, stepSeconds, terrainOf } = step;
  const seconds = (tick - 1 - columns.movedAt[slot]) * tickSeconds;
  const terrain = terrainOf(columns.layer[slot], columns.team[slot]);
  const pace = currentSpeedOf(columns, slot);
  const clearance = columns.clearance[slot] - pace * seconds;
  extrapolate(terrain, columns, slot, seconds, position);
  notes[row * NOTE_DOUBLES + NOTE.clearance] =
    clearance > pace * stepSeconds ? clearance : terrain.clearanceAt(position);
}
