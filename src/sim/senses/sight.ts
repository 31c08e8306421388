// What an agent sees. It keeps one enemy in mind: the nearest that it saw, for as long as it sees or remembers it.
import { cosine, lengthOf } from '../../core/geometry.js';
import { layerForRays } from '../../nav/nav-map.js';
import { SPOT_SIZE, Spot } from '../../nav/spot.js';
import { RayHit } from '../../nav/terrain.js';
import { markFight } from '../lod/fights.js';
import { driftOf, Pose, placeOf, poseOf } from '../lod/pose.js';
import { nextTurn, ticksIn } from '../world/units.js';
import type { World } from '../world/world.js';

export const USUAL_SIGHT = 10;
export const USUAL_MEMORY_SECONDS = 5;
/** By tier: how often an agent looks round, and thinks. */
const SECONDS_BETWEEN_THOUGHTS = [0.2, 0.5, 1] as const;
/** Sixteen slots in a row have their turn together, since their columns share cache lines. */
const SHARED_TURN_BITS = 4;
/** It keeps an enemy in sight this much further out than it would notice one. */
const SIGHT_STRETCH = 1.2;
/** A look casts rays toward so many of the nearest, and so many of the rest in turn: a hidden crowd must not blind it. */
const NEAREST_RAYS = 4;
const FURTHER_RAYS = 4;
/** It feels one whose centre is within this many times the distance at which they touch, even from behind. */
const FEELING_STRETCH = 1.25;

interface Candidate {
  readonly slot: number;
  readonly id: number;
  readonly distance: number;
}

const pose = new Pose();
const other = new Spot();
const hit = new RayHit();

/** By tier, the ticks between two thoughts. */
export function thoughtPeriods(world: World): number[] {
  return SECONDS_BETWEEN_THOUGHTS.map((seconds) => ticksIn(world, seconds));
}

/** An agent looks round and thinks in the same tick. */
export function nextThought(world: World, slot: number, period: number): number {
  return nextTurn(world, period, slot >> SHARED_TURN_BITS);
}

export function memoryTicksOf(world: World, slot: number): number {
  return ticksIn(world, world.agents.columns.memory[slot] || USUAL_MEMORY_SECONDS);
}

/** The id of the enemy that it saw at its latest look. */
export function seenEnemyOf({ agents: { columns } }: World, slot: number): number | undefined {
  return columns.seesEnemy[slot] === 1 ? columns.enemy[slot] - 1 : undefined;
}

/** Has those look round whose sight was given, or who have an enemy in mind. Minds and tasks ask for their own looks. */
export function watch(world: World): void {
  const { agents, tick } = world;
  if (agents.watchers.size === 0) return;
  const { looksAt } = agents.columns;
  const slots = agents.watchers.list;
  for (let index = 0; index < slots.length; index++) if (looksAt[slots[index]] <= tick) perceive(world, slots[index]);
}

/** Looks round, unless it has lately. */
export function perceive(world: World, slot: number): void {
  const { agents, tick, hostility } = world;
  const { looksAt, tier, enemy, seesEnemy, enemySeenAt, team } = agents.columns;
  if (looksAt[slot] > tick) return;
  const period = ticksIn(world, SECONDS_BETWEEN_THOUGHTS[tier[slot]]);
  looksAt[slot] = nextThought(world, slot, period);
  const known = enemy[slot] === 0 ? undefined : agents.slotOf(enemy[slot] - 1);
  const isEnemy = known !== undefined && hostility.isHostile(team[slot], team[known]);
  const seen =
    isEnemy && canSee(world, slot, placeOf(world, slot, pose.at), placeOf(world, known, other), false)
      ? known
      : lookForEnemy(world, slot, Math.floor(tick / period));
  if (seen !== undefined) notice(world, slot, seen);
  else if (isEnemy && tick - enemySeenAt[slot] <= memoryTicksOf(world, slot)) seesEnemy[slot] = 0;
  else forgetEnemy(world, slot);
}

/** For one that it has its eye on already, in whatever direction. */
export function canSee(world: World, slot: number, from: Spot, to: Spot, atAnyRange: boolean): boolean {
  const { sight, layer, team } = world.agents.columns;
  if (!atAnyRange && from.distanceTo(to) > SIGHT_STRETCH * (sight[slot] || USUAL_SIGHT)) return false;
  // A wide walker sees through gaps that it cannot pass.
  return world.ground.terrain(layerForRays(layer[slot]), team[slot]).raycast(from, to, 0, hit);
}

export function forgetEnemy(world: World, slot: number): void {
  const { agents, events, tick } = world;
  const { id, enemy, seesEnemy } = agents.columns;
  if (enemy[slot] === 0) return;
  events.raise('forgot', tick, 0, id[slot], enemy[slot] - 1);
  enemy[slot] = 0;
  seesEnemy[slot] = 0;
  agents.reviewWatcher(slot);
}

function notice(world: World, slot: number, seen: number): void {
  const { agents, events, tick } = world;
  const { id, enemy, seesEnemy, enemySeenAt, enemyAt } = agents.columns;
  if (enemy[slot] !== id[seen] + 1) {
    forgetEnemy(world, slot);
    enemy[slot] = id[seen] + 1;
    agents.reviewWatcher(slot);
    events.raise('noticed', tick, 0, id[slot], id[seen]);
  }
  seesEnemy[slot] = 1;
  enemySeenAt[slot] = tick;
  placeOf(world, seen, other).write(enemyAt, slot * SPOT_SIZE);
  markFight(world, slot);
}

/** Of two that are equally near, it takes the lower id. */
function lookForEnemy(world: World, slot: number, turn: number): number | undefined {
  const { agents, census, hostility } = world;
  const { id, team, sight, fieldOfView, radius, position } = agents.columns;
  const range = sight[slot] || USUAL_SIGHT;
  const reach = range + driftOf(world, slot);
  const count = census.searchForEnemies(team[slot], position[slot * SPOT_SIZE], position[slot * SPOT_SIZE + 1], reach);
  // The present place of a mid or far agent is dear, and most have nobody near.
  if (count === 0) return undefined;
  const { at, headingX, headingY } = poseOf(world, slot, pose);
  let candidates: Candidate[] | undefined;
  let leastCosine: number | undefined;
  for (let index = 0; index < count; index++) {
    const each = census.found[index];
    if (each === slot || !hostility.isHostile(team[slot], team[each])) continue;
    const distance = placeOf(world, each, other).distanceTo(at);
    if (distance > range) continue;
    if (fieldOfView[slot] > 0 && distance > FEELING_STRETCH * (radius[slot] + radius[each])) {
      leastCosine ??= cosine(Math.min(fieldOfView[slot] / 2, Math.PI));
      if (
        (other.x - at.x) * headingX + (other.y - at.y) * headingY <
        leastCosine * lengthOf(other.x - at.x, other.y - at.y)
      )
        continue;
    }
    candidates ??= [];
    candidates.push({ slot: each, id: id[each], distance });
  }
  return candidates && firstInView(world, slot, candidates, turn);
}

function firstInView(world: World, slot: number, candidates: Candidate[], turn: number): number | undefined {
  const sees = (each: Candidate): boolean => canSee(world, slot, pose.at, placeOf(world, each.slot, other), true);
  if (candidates.length === 1) return sees(candidates[0]) ? candidates[0].slot : undefined;
  candidates.sort((first, second) => first.distance - second.distance || first.id - second.id);
  const batches = Math.max(1, Math.ceil((candidates.length - NEAREST_RAYS) / FURTHER_RAYS));
  candidates.splice(NEAREST_RAYS, (turn % batches) * FURTHER_RAYS);
  return candidates.slice(0, NEAREST_RAYS + FURTHER_RAYS).find(sees)?.slot;
}
