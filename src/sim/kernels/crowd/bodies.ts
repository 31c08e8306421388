// Writes the rows from which the SIMD kernel works.
import type { Agents } from '../../state/agents.js';
import type { Columns } from '../../state/columns.js';
import { massOf } from '../../state/traits.js';
import type { StepContext } from '../movement/step-context.js';
import type { Rows } from './crowd-kernel.js';
import * as layout from './layout.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { BODY_X, BODY_Y, BODY_RADIUS, BODY_STEP, BODY_PREFERRED_X, BODY_VELOCITY_Y, BODY_STATE, BODY_TEAM } = layout;
const { BODY_GOAL_KEY, BODY_WAITED, BODY_FLOOR, BODY_TOP, BODY_INVERSE_MASS, BODY_QUEUE_PLACE, BODY_WORDS } = layout;
const { IS_ASLEEP, IS_MOVER, IS_SETTLED, MIN_LOOKAHEAD, MAX_LOOKAHEAD } = layout;

const DEFAULT_LAYER_BIT = 1 << layout.LAYER_SHIFT;
/** A sleeper's wait must not pass for anybody's progress. */
const FOR_EVER = 1e9;

/** The part of a row that is the same whether the agent is awake or not. */
export function writeBody(
  { bodies, bodyWords }: Rows,
  row: number,
  columns: Columns,
  slot: number,
  state: number,
): void {
  const at = row * BODY_WORDS;
  const floor = columns.position[3 * slot + 2];
  bodies[at + BODY_X] = columns.position[3 * slot];
  bodies[at + BODY_Y] = columns.position[3 * slot + 1];
  bodies[at + BODY_RADIUS] = columns.radius[slot];
  bodies[at + BODY_FLOOR] = floor;
  bodies[at + BODY_TOP] = floor + columns.height[slot];
  bodies[at + BODY_INVERSE_MASS] =
    columns.holding[slot] === 1 || columns.speed[slot] === 0 || columns.slowing[slot] === 1
      ? 0
      : 1 / massOf(columns, slot);
  bodyWords[at + BODY_STATE] =
    state | (columns.isSettled[slot] * IS_SETTLED) | (columns.collisionBits[slot] ^ DEFAULT_LAYER_BIT);
  bodyWords[at + BODY_TEAM] = columns.team[slot];
  bodyWords[at + BODY_GOAL_KEY] = columns.goalKey[slot];
}

/**
 * Gives rows, after those of the awake, to the sleepers that any of them could see. They are `sleepers.found`.
 * In a reduced update an agent passes through sleepers, and sees them only once it is idle.
 */
export function addSleepers({ sleepers, columns }: Agents, rows: Rows, { awake, isReduced }: StepContext): void {
  const { bodies, bodyWords } = rows;
  const awakeCount = awake.length;
  sleepers.beginSearch();
  // A sleeper's row costs about what a search around an awake agent does.
  if (!isReduced && sleepers.count <= awakeCount) {
    sleepers.findAll();
  } else if (sleepers.count > 0) {
    for (let at = 0; at < awakeCount * BODY_WORDS; at += BODY_WORDS) {
      if (isReduced && bodyWords[at + BODY_STATE] & IS_MOVER) continue;
      const radius = bodies[at + BODY_RADIUS];
      const lookahead = isReduced
        ? 0
        : Math.max(MIN_LOOKAHEAD * radius, Math.min(bodies[at + BODY_STEP], MAX_LOOKAHEAD * radius));
      if (radius > 0) sleepers.findAround(bodies[at + BODY_X], bodies[at + BODY_Y], radius + 2 * lookahead);
    }
  }
  for (let index = 0; index < sleepers.foundCount; index++) {
    const at = (awakeCount + index) * BODY_WORDS;
    writeBody(rows, awakeCount + index, columns, sleepers.found[index], IS_ASLEEP);
    bodies[at + BODY_STEP] = 0;
    for (let word = BODY_PREFERRED_X; word <= BODY_VELOCITY_Y; word++) bodies[at + word] = 0;
    bodies[at + BODY_WAITED] = FOR_EVER;
    for (let word = BODY_QUEUE_PLACE; word < BODY_WORDS; word++) bodyWords[at + word] = 0;
  }
}
