// Sight. An agent tracks one enemy: the nearest that it saw, for as long as it sees or remembers that enemy.

import { layerForRays } from '../../nav/nav-map.js';
import { RayHit } from '../../nav/terrain.js';
import { scatter, VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import { currentPosition, driftOf } from '../body/pose.js';
import { markInCombat } from '../lod/tiers.js';
import { nextTurn, ticksIn } from '../state/units.js';
import { perceptionColumns } from './columns.js';
import type { EnemyQuery } from './enemy-query.js';
import type { NearestList } from './nearest-list.js';
import type { PerceptionContext } from './system.js';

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
const hit = new RayHit();

/** By tier, the ticks between two thinks. */
export function thinkPeriods(world: PerceptionContext): number[] {
  return THINK_SECONDS.map((seconds) => ticksIn(world, seconds));
}

/** An agent senses and thinks in the same tick. */
export function nextThinkTick(world: PerceptionContext, slot: number, period: number): number {
  return nextTurn(world, period, slot >> SLOT_BATCH_BITS);
}

export function memoryTicksOf(world: PerceptionContext, slot: number): number {
  return ticksIn(world, world.agents.columns.memory[slot] || DEFAULT_MEMORY_SECONDS);
}

/** The id of the enemy that the agent saw when it last sensed. */
export function seenEnemyOf({ agents: { columns } }: PerceptionContext, slot: number): number | undefined {
  return columns.seesEnemy[slot] === 1 ? columns.enemy[slot] - 1 : undefined;
}

/** Updates the agents that were given sight or that track an enemy. Minds and tasks call `perceive` themselves. */
export function updatePerception(world: PerceptionContext): void {
  const { agents, tick } = world;
  if (world.sensingAgents.size === 0) return;
  const { sensesAt } = agents.columns;
  const slots = world.sensingAgents.list;
  for (let index = 0; index < slots.length; index++) if (sensesAt[slots[index]] <= tick) perceive(world, slots[index]);
}

/** Updates what the agent sees, if that is due. */
export function perceive(world: PerceptionContext, slot: number): void {
  const { agents, tick, hostility } = world;
  const { sensesAt, tier, enemy, seesEnemy, enemySeenAt, team } = perceptionColumns(world);
  if (sensesAt[slot] > tick) return;
  const period = ticksIn(world, THINK_SECONDS[tier[slot]]);
  sensesAt[slot] = nextThinkTick(world, slot, period);
  const known = enemy[slot] === 0 ? undefined : agents.slotOf(enemy[slot] - 1);
  const isEnemy = known !== undefined && hostility.isHostile(team[slot], team[known]);
  const seen =
    isEnemy && canSee(world, slot, currentPosition(world, slot, own), currentPosition(world, known, other), false)
      ? known
      : findVisibleEnemy(world, slot, Math.floor(tick / period));
  if (seen !== undefined) notice(world, slot, seen);
  else if (isEnemy && tick - enemySeenAt[slot] <= memoryTicksOf(world, slot)) seesEnemy[slot] = 0;
  else forgetEnemy(world, slot);
}

/** Line of sight to a target that is already known, so the field of view does not apply. */
export function canSee(
  world: PerceptionContext,
  slot: number,
  from: Vector3,
  to: Vector3,
  atAnyRange: boolean,
): boolean {
  const { sight, layer, team } = world.agents.columns;
  if (!atAnyRange && from.distanceTo(to) > SIGHT_HYSTERESIS * (sight[slot] || DEFAULT_SIGHT)) return false;
  // A wide agent sees through gaps that it cannot pass.
  return world.dynamicMap.terrain(layerForRays(layer[slot]), team[slot]).raycast(from, to, 0, hit);
}

export function forgetEnemy(world: PerceptionContext, slot: number): void {
  const { events, tick } = world;
  const { id, enemy, seesEnemy } = perceptionColumns(world);
  if (enemy[slot] === 0) return;
  events.raise('forgot', tick, 0, id[slot], enemy[slot] - 1);
  enemy[slot] = 0;
  seesEnemy[slot] = 0;
  updateSensingSet(world, slot);
}

function notice(world: PerceptionContext, slot: number, seen: number): void {
  const { events, tick } = world;
  const { id, enemy, seesEnemy, enemySeenAt, enemyAt } = perceptionColumns(world);
  if (enemy[slot] !== id[seen] + 1) {
    forgetEnemy(world, slot);
    enemy[slot] = id[seen] + 1;
    updateSensingSet(world, slot);
    events.raise('noticed', tick, 0, id[slot], id[seen]);
  }
  seesEnemy[slot] = 1;
  enemySeenAt[slot] = tick;
  currentPosition(world, seen, other).write(enemyAt, slot * VECTOR_SIZE);
  markInCombat(world, slot);
}

/** The lower id wins a tie in distance. */
function findVisibleEnemy(world: PerceptionContext, slot: number, round: number): number | undefined {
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
  world: PerceptionContext,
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
  world: PerceptionContext,
  slot: number,
  from: Vector3,
  list: NearestList,
  skipped: number,
  rays: number,
): number | undefined {
  list.sort();
  for (let rank = skipped; rank < Math.min(skipped + rays, list.size); rank++) {
    const each = list.slots[rank];
    if (canSee(world, slot, from, currentPosition(world, each, other), true)) return each;
  }
  return undefined;
}

/** Must be called after the agent's sight or its enemy has changed. */
export function updateSensingSet({ agents: { columns }, sensingAgents }: PerceptionContext, slot: number): void {
  sensingAgents.set(slot, columns.sight[slot] > 0 || columns.enemy[slot] !== 0);
}
