// The kernel of sight: whom an agent sees now. It writes only that agent's own columns, and raises no event.

import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import { currentPosition } from '../body/pose.js';
import type { Kernel, KernelSet } from '../kernels/parallel.js';
import type { RowArrays } from '../kernels/rows.js';
import { type Columns, RIDING } from '../state/columns.js';
import type { FrozenWorld } from '../state/frozen-world.js';
import { nextTickOfPeriod, ticksIn } from '../state/units.js';
import { perceptionColumns } from './columns.js';
import { rankOf, SPARED, visibilityOf } from './enemy-ranks.js';
import { findVisible, gatherEnemies } from './find-visible.js';
import { hasLineOfSight } from './line-of-sight.js';
import { AttachedSurroundings, type SharedSurroundings, type Surroundings } from './surroundings.js';

/** What `sense` gives in place of the slot of an enemy in sight. */
export const SENSED = { nothingNew: -1, lostEnemy: -2 } as const;

export const DEFAULT_SIGHT = 10;
export const DEFAULT_MEMORY_SECONDS = 5;
/** By tier: how often an agent senses and thinks. */
const THINK_SECONDS = [0.2, 0.5, 1] as const;
/** Sixteen consecutive slots are updated in the same tick, since their columns share cache lines. */
const SLOT_BATCH_BITS = 4;
/** Hysteresis: an agent keeps an enemy in sight this much further out than it would notice one. */
const SIGHT_HYSTERESIS = 1.2;
/** An enemy of the same rank takes another's place only from this share of its distance, so that two do not take turns. */
export const RIVAL_SHARE = 0.75;
/** An agent that is content with its enemy still looks for a higher rank, once in so many times. */
export const ROUNDS_BETWEEN_REVIEWS = 5;

const own = new Vector3();
const other = new Vector3();

interface SensingInput {
  readonly world: Surroundings;
  readonly rows: RowArrays;
}

export const senseRows: Kernel<SensingInput> = ({ world, rows: { slots, outcomes } }, begin, end) => {
  for (let row = begin; row < end; row++) outcomes[row] = sense(world, slots[row]);
};

export const SENSING: KernelSet<SensingInput, SharedSurroundings & Pick<SensingInput, 'rows'>> = {
  name: 'sensing',
  kernels: [senseRows],
  attach: (shared) => ({ world: new AttachedSurroundings(shared), rows: shared.rows }),
};

/** By tier, the ticks between two thinks. */
export function thinkPeriods(world: FrozenWorld): number[] {
  return THINK_SECONDS.map((seconds) => ticksIn(world, seconds));
}

/** An agent senses and thinks in the same tick. */
export function nextThinkTick(world: FrozenWorld, slot: number, period: number): number {
  return nextTickOfPeriod(world, period, slot >> SLOT_BATCH_BITS);
}

export function memoryTicksOf(world: FrozenWorld, slot: number): number {
  return ticksIn(world, world.agents.columns.memory[slot] || DEFAULT_MEMORY_SECONDS);
}

export function sense(world: Surroundings, slot: number): number {
  const { agents, tick, hostility } = world;
  const { sensesAt, tier, enemy, seesEnemy, enemySeenAt, enemyAt, team, riding } = perceptionColumns(world);
  const period = ticksIn(world, THINK_SECONDS[tier[slot]]);
  sensesAt[slot] = nextThinkTick(world, slot, period);
  if (riding[slot] === RIDING.inside) return SENSED.lostEnemy;
  const known = enemySlotOf(world, slot);
  const isEnemy = known !== undefined && hostility.isHostile(team[slot], team[known]);
  const round = Math.floor(tick / period);
  const isSeen =
    isEnemy &&
    riding[known] !== RIDING.inside &&
    canSee(world, slot, currentPosition(world, slot, own), known, currentPosition(world, known, other));
  const seen = isSeen
    ? (findRival(world, slot, known, round) ?? known)
    : findEnemy(world, slot, round, sightOf(agents.columns, slot), SPARED, Infinity);
  if (seen !== undefined) {
    seesEnemy[slot] = 1;
    enemySeenAt[slot] = tick;
    currentPosition(world, seen, other).write(enemyAt, slot * VECTOR_SIZE);
    return seen;
  }
  if (enemy[slot] === 0) return SENSED.nothingNew;
  seesEnemy[slot] = 0;
  return isEnemy && tick - enemySeenAt[slot] <= memoryTicksOf(world, slot) ? SENSED.nothingNew : SENSED.lostEnemy;
}

/** The slot of the enemy that the agent tracks, if that still exists. */
export function enemySlotOf({ agents }: FrozenWorld, slot: number): number | undefined {
  const enemy = agents.columns.enemy[slot];
  return enemy === 0 ? undefined : agents.slotOf(enemy - 1);
}

export function sightOf({ sight }: Columns, slot: number): number {
  return sight[slot] || DEFAULT_SIGHT;
}

/** For a target that is already known, so the field of view does not apply. */
export function canSee(
  world: FrozenWorld,
  slot: number,
  from: Vector3,
  target: number,
  to: Vector3,
  sight = sightOf(world.agents.columns, slot),
): boolean {
  const range = SIGHT_HYSTERESIS * Math.min(sight, visibilityOf(world.agents.columns, target));
  return from.distanceTo(to) <= range && hasLineOfSight(world, slot, from, target, to);
}

/** For an agent that sees the enemy that it tracks, at `other`: a higher rank, or a far nearer one if that enemy retreats. */
function findRival(world: Surroundings, slot: number, known: number, round: number): number | undefined {
  const { columns } = world.agents;
  const { velocity } = columns;
  const at = known * VECTOR_SIZE;
  const isRetreating = velocity[at] * (other.x - own.x) + velocity[at + 1] * (other.y - own.y) > 0;
  const isReview = round % ROUNDS_BETWEEN_REVIEWS === 0;
  if (!isRetreating && !isReview) return undefined;
  const distance = isRetreating ? RIVAL_SHARE * own.distanceTo(other) : -1;
  const range = Math.min(sightOf(columns, slot), isReview ? Infinity : distance);
  return findEnemy(world, slot, round, range, rankOf(columns, slot, known), distance);
}

function findEnemy(
  world: Surroundings,
  slot: number,
  round: number,
  range: number,
  rank: number,
  distance: number,
): number | undefined {
  if (!gatherEnemies(world, slot, range)) return undefined;
  const enemies = world.neighbours.enemyQuery;
  enemies.begin(slot, range);
  enemies.mustBeat(rank, distance);
  return findVisible(world, slot, enemies, range, round);
}
