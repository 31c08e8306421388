import { cosine, lengthOf } from '../../core/geometry.js';
import { Vector3 } from '../../nav/vector.js';
import { Pose, poseOf } from '../body/pose.js';
import { rankAmong, rankOf, SPARED, visibilityOf } from './enemy-ranks.js';
import { type Bounds, distanceToBounds } from './kd-tree.js';
import type { NeighbourQuery } from './neighbours.js';
import type { Surroundings } from './surroundings.js';

/** An agent senses an enemy even from behind, within this multiple of the distance at which they touch. */
const PROXIMITY_FACTOR = 1.25;
const ROUNDING = 1e-6;
/** One rank is worth this many ranges, which is further than any two points of a search are apart. */
const RANGES_PER_RANK = 4;

/** Matches the enemies within an agent's range and field of view, ignoring walls. The highest rank counts as nearest. */
export class EnemyQuery implements NeighbourQuery {
  readonly tiesBy = 'id';
  readonly pose = new Pose();
  /** Enemies are ranked by their distance from this point, which starts as the agent's own position. */
  readonly focus = new Vector3();
  protected readonly world: Surroundings;
  protected slot = 0;
  private team = 0;
  private hasFieldOfView = false;
  // Fractions, so that V8 stores the fields as doubles from the start.
  private range = 0.5;
  private minRank = 0;
  private maxDistanceAtMinRank = 0.5;
  private minCosine = 0.5;

  constructor(world: Surroundings) {
    this.world = world;
  }

  begin(slot: number, range: number): void {
    const { world } = this;
    const { team, fieldOfView } = world.agents.columns;
    this.slot = slot;
    this.team = team[slot];
    this.range = range;
    this.mustBeat(SPARED, Infinity);
    this.hasFieldOfView = fieldOfView[slot] > 0;
    if (this.hasFieldOfView) this.minCosine = cosine(Math.min(fieldOfView[slot] / 2, Math.PI));
    this.focus.copy(poseOf(world, slot, this.pose).at);
  }

  /** Leaves out those of a lower rank, and those of this one who are further off. */
  mustBeat(rank: number, distance: number): void {
    this.minRank = rank;
    this.maxDistanceAtMinRank = distance;
  }

  /** The last test of an enemy that is in plain sight, for what is too slow to ask of every one. */
  confirms(_slot: number, _at: Vector3): boolean {
    return true;
  }

  acceptsTeam(team: number): boolean {
    return this.world.hostility.isHostile(this.team, team);
  }

  distanceTo(slot: number, at: Vector3): number {
    const distance = at.distanceTo(this.pose.at);
    if (slot === this.slot || distance > this.range) return Infinity;
    const { columns } = this.world.agents;
    const rank = rankOf(columns, this.slot, slot);
    if (distance > visibilityOf(columns, slot) || !this.beats(rank, distance)) return Infinity;
    const mustBeInView =
      this.hasFieldOfView && !isInProximity(distance, columns.radius[this.slot] + columns.radius[slot]);
    if (mustBeInView && this.depthInView(at.x, at.y) < 0) return Infinity;
    return at.distanceTo(this.focus) - rank * RANGES_PER_RANK * this.range;
  }

  lowerBound(bounds: Bounds): number {
    const { minX, minY, maxX, maxY, maxRadius } = bounds;
    const distance = distanceToBounds(this.pose.at, bounds);
    if (distance > this.range || distance > bounds.maxVisibility) return Infinity;
    const rank = rankAmong(this.world.agents.columns, this.slot, bounds.domains, bounds.kinds, bounds.maxPriority);
    if (!this.beats(rank, distance)) return Infinity;
    if (this.hasFieldOfView && !isInProximity(distance, this.world.agents.columns.radius[this.slot] + maxRadius)) {
      // The depth changes by at most twice the distance from the centre, which is at most half the diagonal.
      const spread = lengthOf(maxX - minX, maxY - minY) + ROUNDING;
      if (this.depthInView((minX + maxX) / 2, (minY + maxY) / 2) + spread < 0) return Infinity;
    }
    return distanceToBounds(this.focus, bounds) - rank * RANGES_PER_RANK * this.range;
  }

  private beats(rank: number, distance: number): boolean {
    return rank > this.minRank || (rank === this.minRank && distance <= this.maxDistanceAtMinRank);
  }

  /** Negative outside the field of view. */
  private depthInView(x: number, y: number): number {
    const { at, headingX, headingY } = this.pose;
    return (x - at.x) * headingX + (y - at.y) * headingY - this.minCosine * lengthOf(x - at.x, y - at.y);
  }
}

/** Whether two whose radii come to so much are too near for a field of view to matter. */
export function isInProximity(distance: number, radii: number): boolean {
  return distance <= PROXIMITY_FACTOR * radii;
}
