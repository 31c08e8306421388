// A navmesh that was given as such has no size classes, so its routes lead through gaps that are narrower than the body.
// Nobody can step aside there, and one who meets a stream would be driven back for as long as that lasts. So friends who
// bar each other's way at such a gap squeeze past, one at a time.

import { RayHit } from '../../nav/terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import { currentPosition } from '../body/pose.js';
import { collidesWith, sharesStorey } from '../state/collisions.js';
import { WAYPOINT_SIZE } from '../state/routes.js';
import { ticksIn } from '../state/units.js';
import { hasSizeClasses } from './replanning/detours.js';
import type { NavigationContext } from './system.js';
import { squeeze } from './transitions.js';

/** In radii along the route. A gap counts from a few bodies off, which is where a jam at its mouth holds the agent. */
const MOUTH_RADII = 6;
/** In radii. Through a longer gap it squeezes more than once. */
const MAX_SQUEEZE_RADII = 32;
/** In radii: how far beyond the gap it has passed those who wait at the far mouth. */
const EXIT_RADII = 4;
/** About what the default agent loses in reaching its speed. */
const SECONDS_LOST_IN_SETTING_OFF = 0.2;
/** Strangers may come up meanwhile, so a slow agent has to ask again. */
const MAX_SECONDS = 2;

const position = new Vector3();
const waypoint = new Vector3();
const probe = new Vector3();
const side = new Vector3();
const hit = new RayHit();

/** For an agent that is face to face with another mover. Returns whether it now squeezes past. */
export function trySqueezing(world: NavigationContext, slot: number): boolean {
  const { radius, speed, marchSpeed } = world.agents.columns;
  if (hasSizeClasses(world, slot)) return false;
  const gapEnd = distanceToEndOfGap(world, slot);
  if (gapEnd === undefined) return false;
  const length = gapEnd + EXIT_RADII * radius[slot];
  if (!mayPassAllWithin(world, slot, length + EXIT_RADII * radius[slot])) return false;
  const seconds = length / Math.min(marchSpeed[slot] || Infinity, speed[slot]) + SECONDS_LOST_IN_SETTING_OFF;
  squeeze(world, slot, world.tick + 1 + ticksIn(world, Math.min(seconds, MAX_SECONDS)));
  return true;
}

/** Along the route, for a gap that the agent is in or about to enter. */
function distanceToEndOfGap(world: NavigationContext, slot: number): number | undefined {
  const { columns, routes } = world.agents;
  const radius = columns.radius[slot];
  let gapEnd: number | undefined;
  let legStart = 0;
  let along = 0;
  world.agents.storedPosition(slot, position);
  for (let at = routes.next[slot]; at < routes.end[slot]; at += WAYPOINT_SIZE) {
    const leg = position.distanceTo(waypoint.read(routes.points, at));
    const [aheadX, aheadY] = [(waypoint.x - position.x) / leg, (waypoint.y - position.y) / leg];
    for (; along < legStart + leg; along += radius) {
      if (along > Math.min((gapEnd ?? 0) + MOUTH_RADII * radius, MAX_SQUEEZE_RADII * radius)) return gapEnd;
      const into = along - legStart;
      const height = position.height + ((waypoint.height - position.height) * into) / leg;
      probe.set(position.x + aheadX * into, position.y + aheadY * into, height);
      if (isNarrow(world, slot, aheadX, aheadY)) gapEnd = along;
    }
    legStart += leg;
    position.copy(waypoint);
  }
  return gapEnd;
}

/** Whether the ground at `probe` is narrower than the body, across that direction. */
function isNarrow(world: NavigationContext, slot: number, aheadX: number, aheadY: number): boolean {
  const diameter = 2 * world.agents.columns.radius[slot];
  const shareFree = (left: number): number => {
    side.set(probe.x - aheadY * left, probe.y + aheadX * left, probe.height);
    return world.terrainOf(slot).raycast(probe, side, 0, hit) ? 1 : hit.fraction;
  };
  return shareFree(diameter) + shareFree(-diameter) < 1;
}

/** It would pass through anybody. So all who are near must be friends who would make way, and none may be squeezing. */
function mayPassAllWithin(world: NavigationContext, slot: number, reach: number): boolean {
  const { agents, spatialHash, hostility, tick } = world;
  const { columns } = agents;
  const { team, holding, speed, slowing, standsFirm, isPlanted, height, isSqueezing, breaksOutUntil } = columns;
  const { x, y } = position.read(columns.position, slot * VECTOR_SIZE);
  const count = spatialHash.search(x - reach, y - reach, x + reach, y + reach);
  return spatialHash.found.subarray(0, count).every((other) => {
    const above = currentPosition(world, other, probe).height - position.height;
    if (!sharesStorey(height, slot, other, above) || !collidesWith(columns, slot, other)) return true;
    if (Math.max(Math.abs(probe.x - x), Math.abs(probe.y - y)) > reach) return true;
    const stays =
      holding[other] + standsFirm[other] + isPlanted[other] > 0 || speed[other] === 0 || slowing[other] === 1;
    const squeezes = isSqueezing[other] === 1 && tick < breaksOutUntil[other];
    return !stays && !squeezes && hostility.areFriends(team[slot], team[other]);
  });
}
