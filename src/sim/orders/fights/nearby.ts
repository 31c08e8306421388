// The searches of a fighter that looks for a way round others.

import { Vector3 } from '../../../nav/vector.js';
import { type Bounds, distanceToBounds } from '../../perception/kd-tree.js';
import type { NearestList } from '../../perception/nearest-list.js';
import type { NeighbourQuery } from '../../perception/neighbours.js';
import type { Surroundings } from '../../perception/surroundings.js';

export class Nearby implements NeighbourQuery {
  readonly tiesBy = 'id';
  private readonly world: Surroundings;
  private readonly centre = new Vector3();
  // A field that starts as a fraction is one that V8 stores as a double from the start.
  private reach = 0.5;
  /** The team whose enemies are sought. Without one, it is all who stand. */
  private team: number | undefined = undefined;

  constructor(world: Surroundings) {
    this.world = world;
  }

  /** The nearest who have no move, in order. The list is valid until the next search. */
  standing(at: Vector3, reach: number, limit: number): NearestList {
    this.begin(at, reach, undefined);
    this.world.neighbours.around(at.x, at.y, reach);
    const nearest = this.world.neighbours.select(this, limit);
    nearest.sort();
    return nearest;
  }

  hasEnemy(team: number, at: Vector3, reach: number): boolean {
    const { neighbours } = this.world;
    this.begin(at, reach, team);
    return neighbours.enemiesAround(team, at.x, at.y, reach) > 0 && neighbours.select(this, 1).size > 0;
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

  private begin(at: Vector3, reach: number, team: number | undefined): void {
    this.centre.copy(at);
    this.reach = reach;
    this.team = team;
  }
}
