// Finds the best enemy in sight, with a bounded number of rays.

import { scatter, VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import { currentPosition, driftOf } from '../body/pose.js';
import type { EnemyQuery } from './enemy-query.js';
import { hasLineOfSight } from './line-of-sight.js';
import type { NearestList } from './nearest-list.js';
import type { Surroundings } from './surroundings.js';

/** Sensing casts rays to the nearest enemies, and round-robin to the rest, so that a hidden crowd cannot blind an agent. */
const NEAREST_RAYS = 4;
const EXTRA_RAYS = 4;
/** With more enemies in range, round-robin would be too slow, so the extra rays sample the whole range instead. */
const MAX_ROUND_ROBIN = 64;

const other = new Vector3();

/** Must come before `findVisible`. Returns false if no enemy is near, as for most agents, whose current position is then never worked out. */
export function gatherEnemies(world: Surroundings, slot: number, range: number): boolean {
  const { team, position } = world.agents.columns;
  const at = slot * VECTOR_SIZE;
  return world.neighbours.enemiesAround(team[slot], position[at], position[at + 1], range + driftOf(world, slot)) > 0;
}

/** The lower id wins a tie. `round` counts the agent's searches. */
export function findVisible(
  world: Surroundings,
  slot: number,
  enemies: EnemyQuery,
  range: number,
  round: number,
): number | undefined {
  const { neighbours } = world;
  const nearest = neighbours.select(enemies, NEAREST_RAYS);
  const seen = firstVisible(world, slot, enemies, nearest, 0, NEAREST_RAYS);
  if (seen !== undefined || nearest.size < NEAREST_RAYS) return seen;
  const all = neighbours.select(enemies, MAX_ROUND_ROBIN + 1);
  if (all.size > MAX_ROUND_ROBIN) return sampleRange(world, slot, enemies, range, round);
  const batches = Math.max(1, Math.ceil((all.size - NEAREST_RAYS) / EXTRA_RAYS));
  return firstVisible(world, slot, enemies, all, NEAREST_RAYS + (round % batches) * EXTRA_RAYS, EXTRA_RAYS);
}

/** Tries the enemy nearest to each of a few sample points, which differ from round to round. */
function sampleRange(
  world: Surroundings,
  slot: number,
  enemies: EnemyQuery,
  range: number,
  round: number,
): number | undefined {
  const { x, y, height } = enemies.pose.at;
  for (let ray = round * EXTRA_RAYS; ray < (round + 1) * EXTRA_RAYS; ray++) {
    const { x: east, y: south } = scatter(ray, enemies.focus);
    enemies.focus.set(x + east * range, y + south * range, height);
    const seen = firstVisible(world, slot, enemies, world.neighbours.select(enemies, 1), 0, 1);
    if (seen !== undefined) return seen;
  }
  return undefined;
}

/** Casts rays to up to `rays` agents of the list, after skipping the nearest `skipped`. */
function firstVisible(
  world: Surroundings,
  slot: number,
  enemies: EnemyQuery,
  list: NearestList,
  skipped: number,
  rays: number,
): number | undefined {
  list.sort();
  for (let rank = skipped; rank < Math.min(skipped + rays, list.size); rank++) {
    const each = list.slots[rank];
    currentPosition(world, each, other);
    if (hasLineOfSight(world, slot, enemies.pose.at, each, other) && enemies.confirms(each, other)) return each;
  }
  return undefined;
}
