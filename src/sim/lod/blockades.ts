// Only near agents collide. So an agent on hold brings itself and the enemies who come at it into the near tier.
import { lengthOf } from '../../core/geometry.js';
import { Vector3 } from '../../nav/vector.js';
import { currentPosition } from '../body/pose.js';
import { collidesWith } from '../state/collisions.js';
import { capsOf } from './caps.js';
import type { LodContext } from './system.js';

/** An enemy is promoted this long before it could touch, which covers the time between two sweeps twice over. */
const WARNING_SECONDS = 1;
/** Enemies are sought as far as one would come that has this many times the holder's speed, and at least so many radii. */
const MAX_ENEMY_SPEED_RATIO = 5;
const MIN_REACH_RADII = 30;

const own = new Vector3();
const its = new Vector3();

/** If one could soon touch the holder, all the enemies on the move around it. The rest would pile into those at the front. */
export function enemiesApproaching(world: LodContext, holder: number): number[] {
  const { agents, spatialHash, hostility } = world;
  const { columns } = agents;
  const { radius, speed, team, order, isDriven, hasBody } = columns;
  const { x, y } = currentPosition(world, holder, own);
  const reach = Math.max(MAX_ENEMY_SPEED_RATIO * speed[holder] * WARNING_SECONDS, MIN_REACH_RADII * radius[holder]);
  if (isObserved(world, holder, reach / 2)) return [];
  const count = spatialHash.search(x - reach, y - reach, x + reach, y + reach);
  const enemies: number[] = [];
  let isThreatened = false;
  for (const slot of spatialHash.found.subarray(0, count)) {
    if ((order[slot] === 0 && isDriven[slot] === 0) || hasBody[slot] === 0) continue;
    if (hostility.areFriends(team[slot], team[holder]) || !collidesWith(columns, slot, holder)) continue;
    currentPosition(world, slot, its);
    const gap = lengthOf(its.x - x, its.y - y) - radius[slot] - radius[holder];
    isThreatened ||= gap < speed[slot] * WARNING_SECONDS;
    enemies.push(slot);
  }
  return isThreatened ? enemies.sort((first, second) => first - second) : [];
}

/** A player's avatar holds its ground too, but its own observer has made near all who could touch it by the next sweep. */
function isObserved({ agents, observers, settings: { lod } }: LodContext, holder: number, range: number): boolean {
  return capsOf(lod) === undefined && observers.nearRangeRound(agents.columns.id[holder], lod) >= range;
}
