// What an agent sees. It keeps one enemy in mind: the nearest that it saw, for as long as it sees or remembers it.

import { layerForRays } from '../../nav/nav-map.js';
import { RayHit } from '../../nav/terrain.js';
import { scatter, VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import { currentPosition, driftOf } from '../body/pose.js';
import { markInCombat } from '../lod/tiers.js';
import { nextTurn, ticksIn } from '../state/units.js';
import { perceptionColumns } from './columns.js';
import { EnemyQuery } from './enemy-query.js';
import type { NearestList } from './nearest-list.js';
import type { PerceptionContext } from './system.js';

export const DEFAULT_SIGHT = 10;
export const DEFAULT_MEMORY_SECONDS = 5;
/** By tier: how often an agent looks round, and thinks. */
const SECONDS_BETWEEN_THOUGHTS = [0.2, 0.5, 1] as const;
/** Sixteen slots in a row have their turn together, since their columns share cache lines. */
const SHARED_TURN_BITS = 4;
/** It keeps an enemy in sight this much further out than it would notice one. */
const SIGHT_STRETCH = 1.2;
/** A look casts rays toward so many of the nearest, and so many of the rest in turn: a hidden crowd must not blind it. */
const NEAREST_RAYS = 4;
const FURTHER_RAYS = 4;
/** With more enemies in range, taking each in turn would be too slow. Its further rays sweep its range instead. */
const MAX_TAKEN_IN_TURN = 64;

const enemies = new EnemyQuery();
const own = new Vector3();
const other = new Vector3();
const hit = new RayHit();

/** By tier, the ticks between two thoughts. */
export function thoughtPeriods(world: PerceptionContext): number[] {
  return SECONDS_BETWEEN_THOUGHTS.map((seconds) => ticksIn(world, seconds));
}

/** An agent looks round and thinks in the same tick. */
export function nextThought(world: PerceptionContext, slot: number, period: number): number {
  return nextTurn(world, period, slot >> SHARED_TURN_BITS);
}

export function memoryTicksOf(world: PerceptionContext, slot: number): number {
  return ticksIn(world, world.agents.columns.memory[slot] || DEFAULT_MEMORY_SECONDS);
}

/** The id of the enemy that it saw at its latest look. */
export function seenEnemyOf({ agents: { columns } }: PerceptionContext, slot: number): number | undefined {
  return columns.seesEnemy[slot] === 1 ? columns.enemy[slot] - 1 : undefined;
}

/** Has those look round whose sight was given, or who have an enemy in mind. Minds and tasks ask for their own looks. */
export function updatePerception(world: PerceptionContext): void {
  const { agents, tick } = world;
  if (world.sensingAgents.size === 0) return;
  const { sensesAt } = agents.columns;
  const slots = world.sensingAgents.list;
  for (let index = 0; index < slots.length; index++) if (sensesAt[slots[index]] <= tick) perceive(world, slots[index]);
}

/** Looks round, unless it has lately. */
export function perceive(world: PerceptionContext, slot: number): void {
  const { agents, tick, hostility } = world;
  const { sensesAt, tier, enemy, seesEnemy, enemySeenAt, team } = perceptionColumns(world);
  if (sensesAt[slot] > tick) return;
  const period = ticksIn(world, SECONDS_BETWEEN_THOUGHTS[tier[slot]]);
  sensesAt[slot] = nextThought(world, slot, period);
  const known = enemy[slot] === 0 ? undefined : agents.slotOf(enemy[slot] - 1);
  const isEnemy = known !== undefined && hostility.isHostile(team[slot], team[known]);
  const seen =
    isEnemy && canSee(world, slot, currentPosition(world, slot, own), currentPosition(world, known, other), false)
      ? known
      : lookForEnemy(world, slot, Math.floor(tick / period));
  if (seen !== undefined) notice(world, slot, seen);
  else if (isEnemy && tick - enemySeenAt[slot] <= memoryTicksOf(world, slot)) seesEnemy[slot] = 0;
  else forgetEnemy(world, slot);
}

/** For one that it has its eye on already, in whatever direction. */
export function canSee(
  world: PerceptionContext,
  slot: number,
  from: Vector3,
  to: Vector3,
  atAnyRange: boolean,
): boolean {
  const { sight, layer, team } = world.agents.columns;
  if (!atAnyRange && from.distanceTo(to) > SIGHT_STRETCH * (sight[slot] || DEFAULT_SIGHT)) return false;
  // A wide walker sees through gaps that it cannot pass.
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

/** Of two that are equally near, it takes the lower id. */
function lookForEnemy(world: PerceptionContext, slot: number, turn: number): number | undefined {
  const { neighbours } = world;
  const { team, sight, position } = world.agents.columns;
  const range = sight[slot] || DEFAULT_SIGHT;
  const reach = range + driftOf(world, slot);
  // The present place of a mid or far agent is dear, and most have nobody near.
  if (neighbours.enemiesAround(team[slot], position[slot * VECTOR_SIZE], position[slot * VECTOR_SIZE + 1], reach) === 0)
    return undefined;
  enemies.begin(world, slot, range);
  const nearest = neighbours.select(enemies, NEAREST_RAYS);
  const seen = firstInView(world, slot, nearest, 0, NEAREST_RAYS);
  if (seen !== undefined || nearest.size < NEAREST_RAYS) return seen;
  const all = neighbours.select(enemies, MAX_TAKEN_IN_TURN + 1);
  if (all.size > MAX_TAKEN_IN_TURN) return sweep(world, slot, range, turn);
  const batches = Math.max(1, Math.ceil((all.size - NEAREST_RAYS) / FURTHER_RAYS));
  return firstInView(world, slot, all, NEAREST_RAYS + (turn % batches) * FURTHER_RAYS, FURTHER_RAYS);
}

/** Tries the enemy who is nearest to each of a few points, which differ from turn to turn. */
function sweep(world: PerceptionContext, slot: number, range: number, turn: number): number | undefined {
  const { x, y, height } = enemies.pose.at;
  for (let ray = turn * FURTHER_RAYS; ray < (turn + 1) * FURTHER_RAYS; ray++) {
    const { x: east, y: south } = scatter(ray, enemies.focus);
    enemies.focus.set(x + east * range, y + south * range, height);
    const seen = firstInView(world, slot, world.neighbours.select(enemies, 1), 0, 1);
    if (seen !== undefined) return seen;
  }
  return undefined;
}

/** Casts rays toward `rays` of the list, after the nearest `skipped`. */
function firstInView(
  world: PerceptionContext,
  slot: number,
  list: NearestList,
  skipped: number,
  rays: number,
): number | undefined {
  list.sort();
  for (let rank = skipped; rank < Math.min(skipped + rays, list.size); rank++) {
    const each = list.slots[rank];
    if (canSee(world, slot, enemies.pose.at, currentPosition(world, each, other), true)) return each;
  }
  return undefined;
}

/** To be called after the agent's sight or its enemy has changed. */
export function updateSensingSet({ agents: { columns }, sensingAgents }: PerceptionContext, slot: number): void {
  sensingAgents.set(slot, columns.sight[slot] > 0 || columns.enemy[slot] !== 0);
}
