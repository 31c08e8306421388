import { classOfLayer } from '../nav-map.js';
import type { Link } from './link.js';
import type { Obstacle } from './obstacle.js';
import { ANY_WEIGHTING, baseLayerOf } from './weightings.js';

/** The filter team of every team that no door or link names. */
export const COMMON_TEAM = -1;

export function isForLayer({ classes }: { readonly classes: number }, layer: number): boolean {
  return (classes & ((1 << classOfLayer(layer)) | (layer === baseLayerOf(layer) ? 0 : ANY_WEIGHTING))) !== 0;
}

export function blocks(obstacle: Obstacle, layer: number, filterTeam: number): boolean {
  const { open = false } = obstacle;
  return isForLayer(obstacle, layer) && !(typeof open === 'boolean' ? open : open.includes(filterTeam));
}

export function mayUse(link: Link, layer: number, team: number): boolean {
  return isForLayer(link, layer) && (link.teams?.includes(team) ?? true);
}

export function teamsOf({ open }: Pick<Obstacle, 'open'>): readonly number[] {
  return typeof open === 'object' ? open : [];
}

/** A team has terrains of its own only for as long as a door or a link names it. */
export class FilterTeams {
  /** How many doors and links name each team. */
  private readonly mentions = new Map<number, number>();

  get named(): Iterable<number> {
    return this.mentions.keys();
  }

  of(team: number | undefined): number {
    return this.mentions.size > 0 && team !== undefined && this.mentions.has(team) ? team : COMMON_TEAM;
  }

  count(teams: readonly number[], change: number): void {
    for (const team of teams) {
      const count = (this.mentions.get(team) ?? 0) + change;
      if (count > 0) this.mentions.set(team, count);
      else this.mentions.delete(team);
    }
  }
}
