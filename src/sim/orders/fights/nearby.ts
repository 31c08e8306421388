// The searches of a fighter that looks for a way round others.

import { clamp } from '../../../core/geometry.js';
import { Vector3 } from '../../../nav/vector.js';
import { currentPosition } from '../../body/pose.js';
import { type Bounds, distanceToBounds } from '../../perception/kd-tree.js';
import type { NearestList } from '../../perception/nearest-list.js';
import type { NeighbourQuery } from '../../perception/neighbours.js';
import type { Surroundings } from '../../perception/surroundings.js';
import { collidesWith } from '../../state/collisions.js';
import { NOBODY } from '../../state/task-table.js';

/** The nearest so many who stand are heeded. Any further off are behind those. */
const MAX_STANDING = 24;
/** Their centres are sought this much further than a way reaches, to take in large bodies. */
const SEARCH_MARGIN = 1;
/** A way may graze a body by this share of their contact, since those in a crowd touch already. */
const GRAZING = 0.1;

/** For each who stands: its slot, its position, and the square of the distance within which it bars a way. */
const STANDING = { slot: 0, x: 1, y: 2, squaredContact: 3, width: 4 } as const;

const bodies = new Float64Array(MAX_STANDING * STANDING.width);
const position = new Vector3();

export class Nearby implements NeighbourQuery {
  readonly tiesBy = 'id';
  private readonly world: Surroundings;
  private readonly centre = new Vector3();
  // A field that starts as a fraction is one that V8 stores as a double from the start.
  private reach = 0.5;
  /** The team whose enemies are sought. Without one, it is all who stand. */
  private team: number | undefined = undefined;
  private bodiesEnd = 0;

  constructor(world: Surroundings) {
    this.world = world;
  }

  /** Finds, for `firstInWay`, those who will not make way for the agent within `reach` of a position, apart from its target. */
  findStanding(slot: number, target: number | undefined, at: Vector3, reach: number): void {
    const { world } = this;
    const { columns } = world.agents;
    const { radius, height, standsFirm, holding, speed, team } = columns;
    const nearest = this.search(at, reach + Math.max(SEARCH_MARGIN, 2 * radius[slot]), undefined, MAX_STANDING);
    let end = 0;
    for (let index = 0; index < nearest.size; index++) {
      const other = nearest.slots[index];
      if (other === slot || other === target || !collidesWith(columns, slot, other)) continue;
      const stays = standsFirm[other] === 1 || holding[other] === 1 || speed[other] === 0;
      if (!stays && world.hostility.areFriends(team[slot], team[other])) continue;
      const above = currentPosition(world, other, position).height - at.height;
      if (above >= height[slot] || -above >= height[other]) continue;
      const contact = (1 - GRAZING) * (radius[slot] + radius[other]);
      bodies[end + STANDING.slot] = other;
      bodies[end + STANDING.x] = position.x;
      bodies[end + STANDING.y] = position.y;
      bodies[end + STANDING.squaredContact] = contact * contact;
      end += STANDING.width;
    }
    this.bodiesEnd = end;
  }

  /** The slot of the nearest who bars a straight way, or NOBODY. They were found in no order, so the lower slot wins a tie. */
  firstInWay(from: Vector3, to: Vector3): number {
    const alongX = to.x - from.x;
    const alongY = to.y - from.y;
    const squaredLength = alongX * alongX + alongY * alongY;
    let first = NOBODY;
    let least = Infinity;
    for (let at = 0; at < this.bodiesEnd; at += STANDING.width) {
      const apartX = bodies[at + STANDING.x] - from.x;
      const apartY = bodies[at + STANDING.y] - from.y;
      const ahead = apartX * alongX + apartY * alongY;
      if (ahead <= 0 || ahead > least) continue;
      const share = clamp(ahead / squaredLength, 0, 1);
      const [missX, missY] = [apartX - share * alongX, apartY - share * alongY];
      const slot = bodies[at + STANDING.slot] | 0;
      if (missX * missX + missY * missY >= bodies[at + STANDING.squaredContact] || (ahead === least && slot > first))
        continue;
      first = slot;
      least = ahead;
    }
    return first;
  }

  hasStanding(at: Vector3, reach: number): boolean {
    return this.search(at, reach + SEARCH_MARGIN, undefined, 1).size > 0;
  }

  hasEnemy(team: number, at: Vector3, reach: number): boolean {
    return this.search(at, reach, team, 1).size > 0;
  }

  acceptsTeam(team: number): boolean {
    return this.team === undefined || this.world.hostility.isHostile(this.team, team);
  }

  distanceTo(slot: number, at: Vector3): number {
    return this.ifMatches(at.distanceTo(this.centre), this.world.agents.columns.order[slot] === 0);
  }

  lowerBound(bounds: Bounds): number {
    return this.ifMatches(distanceToBounds(this.centre, bounds), bounds.hasStanding);
  }

  private ifMatches(distance: number, stands: boolean): number {
    return distance <= this.reach && (stands || this.team !== undefined) ? distance : Infinity;
  }

  private search(at: Vector3, reach: number, team: number | undefined, limit: number): NearestList {
    const { neighbours } = this.world;
    this.centre.copy(at);
    this.reach = reach;
    this.team = team;
    if (team === undefined) neighbours.around(at.x, at.y, reach);
    else neighbours.enemiesAround(team, at.x, at.y, reach);
    return neighbours.select(this, limit);
  }
}
