// Finds agents by where they are now, at any tier. It changes nothing that is simulated.

import type { Box } from '../../core/geometry.js';
import { HEIGHT_ERROR } from '../../core/rounding.js';
import { Spot } from '../../nav/spot.js';
import { placeOf } from '../lod/pose.js';
import type { World } from '../world/world.js';

/** An agent is found if its centre meets every condition. */
export interface AgentSearch {
  /** Distances are from here. */
  readonly centre: Spot;
  readonly range: number;
  readonly box?: Box;
  readonly heights?: readonly [number, number];
  /** Only those whose bodies share some height with one of this height that stands at the centre. */
  readonly storeyHeight?: number;
  readonly teams?: readonly number[];
  readonly exceptTeams?: readonly number[];
  readonly exceptSlot?: number;
}

export interface FoundAgent {
  readonly id: number;
  readonly distance: number;
}

/** About a cell of the census, below which a smaller search is no cheaper. */
const FIRST_REACH = 8;

const position = new Spot();

/** The nearest `most` of those who match, nearest first and then by id. */
export function findAgents(world: World, search: AgentSearch, most: number): FoundAgent[] {
  const { census, agents } = world;
  const { centre, range, box } = search;
  // It widens only until it has enough, so that a few from a large area cost little.
  for (let reach = Math.min(FIRST_REACH, range); ; reach = Math.min(2 * reach, range)) {
    const count = census.search(
      Math.max(centre.x - reach, box?.minX ?? -Infinity),
      Math.max(centre.y - reach, box?.minY ?? -Infinity),
      Math.min(centre.x + reach, box?.maxX ?? Infinity),
      Math.min(centre.y + reach, box?.maxY ?? Infinity),
    );
    const hasSeenAll = reach === range || count === agents.count || (box !== undefined && reaches(centre, reach, box));
    const found = matchesAmong(world, search, count, hasSeenAll ? range : reach);
    if (hasSeenAll || found.length >= most) return found.sort(byDistance).slice(0, most);
  }
}

/** Goes through what the census found last. */
function matchesAmong(world: World, search: AgentSearch, count: number, reach: number): FoundAgent[] {
  const { id, team, height } = world.agents.columns;
  const { centre, teams, exceptTeams, exceptSlot } = search;
  const found: FoundAgent[] = [];
  for (let index = 0; index < count; index++) {
    const slot = world.census.found[index];
    if (slot === exceptSlot || teams?.includes(team[slot]) === false || exceptTeams?.includes(team[slot])) continue;
    const distance = placeOf(world, slot, position).distanceTo(centre);
    if (distance <= reach && isInSpace(search, position, height[slot])) found.push({ id: id[slot], distance });
  }
  return found;
}

function isInSpace({ centre, box, heights, storeyHeight }: AgentSearch, at: Spot, bodyHeight: number): boolean {
  if (box && (at.x < box.minX || at.x > box.maxX || at.y < box.minY || at.y > box.maxY)) return false;
  if (heights && (at.height < heights[0] - HEIGHT_ERROR || at.height > heights[1] + HEIGHT_ERROR)) return false;
  const above = at.height - centre.height;
  return storeyHeight === undefined || (above < storeyHeight && -above < bodyHeight);
}

/** Whether the square of that reach covers the box. */
function reaches({ x, y }: Spot, reach: number, { minX, minY, maxX, maxY }: Box): boolean {
  return Math.max(x - minX, maxX - x, y - minY, maxY - y) <= reach;
}

function byDistance(first: FoundAgent, second: FoundAgent): number {
  return first.distance - second.distance || first.id - second.id;
}
