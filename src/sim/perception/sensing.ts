// The kernel of sight: whom an agent sees now. It writes only that agent's own columns, and raises no event.

import { scatter, VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import { currentPosition, driftOf } from '../body/pose.js';
import type { Kernel, KernelSet } from '../kernels/parallel.js';
import type { RowArrays } from '../kernels/rows.js';
import { RIDING } from '../state/columns.js';
import type { FrozenWorld } from '../state/frozen-world.js';
import { nextTurn, ticksIn } from '../state/units.js';
import { perceptionColumns } from './columns.js';
import type { EnemyQuery } from './enemy-query.js';
import { hasLineOfSight } from './line-of-sight.js';
import type { NearestList } from './nearest-list.js';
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
/** Sensing casts rays to the nearest enemies, and round-robin to the rest, so that a hidden crowd cannot blind an agent. */
const NEAREST_RAYS = 4;
const EXTRA_RAYS = 4;
/** With more enemies in range, round-robin would be too slow, so the extra rays sample the whole range instead. */
const MAX_ROUND_ROBIN = 64;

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
  return nextTurn(world, period, slot >> SLOT_BATCH_BITS);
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
  const known = enemy[slot] === 0 ? undefined : agents.slotOf(enemy[slot] - 1);
  const isEnemy = known !== undefined && hostility.isHostile(team[slot], team[known]);
  const seen =
    isEnemy &&
    riding[known] !== RIDING.inside &&
    canSee(world, slot, currentPosition(world, slot, own), known, currentPosition(world, known, other))
      ? known
      : findVisibleEnemy(world, slot, Math.floor(tick / period));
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

/** For a target that is already known, so the field of view does not apply. */
export function canSee(world: FrozenWorld, slot: number, from: Vector3, target: number, to: Vector3): boolean {
  const range = SIGHT_HYSTERESIS * (world.agents.columns.sight[slot] || DEFAULT_SIGHT);
  return from.distanceTo(to) <= range && hasLineOfSight(world, slot, from, target, to);
}

/** The lower id wins a tie in distance. */
function findVisibleEnemy(world: Surroundings, slot: number, round: number): number | undefined {
  const { neighbours } = world;
  const { team, sight, position } = world.agents.columns;
  const range = sight[slot] || DEFAULT_SIGHT;
  const reach = range + driftOf(world, slot);
  // The current position of a mid or far agent is expensive to compute, and most agents have no enemy near.
  if (neighbours.enemiesAround(team[slot], position[slot * VECTOR_SIZE], position[slot * VECTOR_SIZE + 1], reach) === 0)
    return undefined;
  const enemies = neighbours.enemyQuery;
  enemies.begin(slot, range);
  const from = enemies.pose.at;
  const nearest = neighbours.select(enemies, NEAREST_RAYS);
  const seen = firstVisible(world, slot, from, nearest, 0, NEAREST_RAYS);
  if (seen !== undefined || nearest.size < NEAREST_RAYS) return seen;
  const all = neighbours.select(enemies, MAX_ROUND_ROBIN + 1);
  if (all.size > MAX_ROUND_ROBIN) return sampleRange(world, slot, enemies, range, round);
  const batches = Math.max(1, Math.ceil((all.size - NEAREST_RAYS) / EXTRA_RAYS));
  return firstVisible(world, slot, from, all, NEAREST_RAYS + (round % batches) * EXTRA_RAYS, EXTRA_RAYS);
}

/** Tries the enemy nearest to each of a few sample points, which differ from round to round. */
function sampleRange(
  world: Surroundings,
  slot: number,
  enemies: EnemyQuery,
  range: number,
  round: number,
): number | undefined {
  const from = enemies.pose.at;
  const { x, y, height } = from;
  for (let ray = round * EXTRA_RAYS; ray < (round + 1) * EXTRA_RAYS; ray++) {
    const { x: east, y: south } = scatter(ray, enemies.focus);
    enemies.focus.set(x + east * range, y + south * range, height);
    const seen = firstVisible(world, slot, from, world.neighbours.select(enemies, 1), 0, 1);
    if (seen !== undefined) return seen;
  }
  return undefined;
}

/** Casts rays to up to `rays` agents of the list, after skipping the nearest `skipped`. */
function firstVisible(
  world: Surroundings,
  slot: number,
  from: Vector3,
  list: NearestList,
  skipped: number,
  rays: number,
): number | undefined {
  list.sort();
  for (let rank = skipped; rank < Math.min(skipped + rays, list.size); rank++) {
    const each = list.slots[rank];
    if (hasLineOfSight(world, slot, from, each, currentPosition(world, each, other))) return each;
  }
  return undefined;
}
