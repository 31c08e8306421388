import * as collisions from '../../state/collisions.js';
import type { Columns } from '../../state/columns.js';
import { massOf } from '../../state/traits.js';
import type { StepContext } from '../movement/step-context.js';
import type { Rows } from './crowd-kernel.js';
import * as layout from './layout.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { BODY_X, BODY_Y, BODY_RADIUS, BODY_STEP, BODY_STATE, BODY_TEAM } = layout;
const { BODY_GOAL_KEY, BODY_WAITED, BODY_FLOOR, BODY_TOP, BODY_INVERSE_MASS, BODY_WORDS } = layout;
const { IS_AVATAR, IS_PASSIVE, IS_MOVER, IS_PLANTED, IS_SETTLED, STANDS_FIRM, MIN_LOOKAHEAD, MAX_LOOKAHEAD } = layout;

const DEFAULT_LAYER_BIT = collisions.DEFAULT_LAYER_BIT;
/** A sleeper's wait must not pass for anybody's progress. */
const FOR_EVER = 1e9;

/** The part of the rows that is the same whether the agents take a step, cruise or sleep. */
export function writeBodies({ bodies, bodyWords, slots }: Rows, columns: Columns, begin: number, end: number): void {
  const { position, radius, height, collisionBits, team, goalKey } = columns;
  for (let row = begin; row < end; row++) {
    const slot = slots[row];
    const at = row * BODY_WORDS;
    const floor = position[3 * slot + 2];
    bodies[at + BODY_X] = position[3 * slot];
    bodies[at + BODY_Y] = position[3 * slot + 1];
    bodies[at + BODY_RADIUS] = radius[slot];
    bodies[at + BODY_FLOOR] = floor;
    bodies[at + BODY_TOP] = floor + height[slot];
    bodies[at + BODY_INVERSE_MASS] = 1 / massOf(columns, slot);
    bodyWords[at + BODY_STATE] |= collisionBits[slot] ^ DEFAULT_LAYER_BIT;
    bodyWords[at + BODY_TEAM] = team[slot];
    bodyWords[at + BODY_GOAL_KEY] = goalKey[slot];
  }
}

/** Marks the bodies that are no part of the crowd, and those that keep their ground. One that cruises is neither. */
export function markBodies({ bodies, bodyWords, slots }: Rows, columns: Columns, begin: number, end: number): void {
  const { hasBody, isOffGround, holding, speed, slowing, isSettled, standsFirm, isPlanted, isCoasting } = columns;
  for (let row = begin; row < end; row++) {
    const slot = slots[row];
    const at = row * BODY_WORDS;
    if (hasBody[slot] === 0 || isOffGround[slot] === 1) bodies[at + BODY_RADIUS] = 0;
    if (holding[slot] === 1 || speed[slot] === 0 || slowing[slot] === 1) bodies[at + BODY_INVERSE_MASS] = 0;
    if (holding[slot] === 1 && columns.isAvatar[slot] === 1) bodyWords[at + BODY_STATE] |= IS_AVATAR;
    const planted = isPlanted[slot] === 1 && isCoasting[slot] === 0 ? IS_PLANTED : 0;
    const state = (isSettled[slot] * IS_SETTLED) | (standsFirm[slot] * STANDS_FIRM) | planted;
    if (state !== 0) bodyWords[at + BODY_STATE] |= state;
  }
}

export function writeSleepers(rows: Rows, columns: Columns, begin: number, end: number): void {
  const { bodies, bodyWords } = rows;
  bodyWords.fill(0, begin * BODY_WORDS, end * BODY_WORDS);
  for (let at = begin * BODY_WORDS; at < end * BODY_WORDS; at += BODY_WORDS) {
    bodyWords[at + BODY_STATE] = IS_PASSIVE;
    bodies[at + BODY_WAITED] = FOR_EVER;
  }
  writeBodies(rows, columns, begin, end);
  markBodies(rows, columns, begin, end);
}

/**
 * Marks the sleepers that those of these rows could see in their step. In a reduced update an agent passes through
 * sleepers, and sees them only once it is idle.
 */
export function markSleepers({ sleepers, isReduced }: StepContext, rows: Rows, begin: number, end: number): void {
  if (sleepers === undefined) return;
  const { bodies, bodyWords } = rows;
  for (let at = begin * BODY_WORDS; at < end * BODY_WORDS; at += BODY_WORDS) {
    if (isReduced && bodyWords[at + BODY_STATE] & IS_MOVER) continue;
    const radius = bodies[at + BODY_RADIUS];
    const lookahead = isReduced
      ? 0
      : Math.max(MIN_LOOKAHEAD * radius, Math.min(bodies[at + BODY_STEP], MAX_LOOKAHEAD * radius));
    if (radius > 0) sleepers.markAround(bodies[at + BODY_X], bodies[at + BODY_Y], radius + 2 * lookahead);
  }
}
