import { z } from 'zod';
import { ascending } from '../../core/lists.js';
import { savedCount } from '../../core/saved.js';

const stance = z.object({
  /** Whether the teams listed are its enemies, or all but those. */
  lists: z.enum(['hostile', 'friendly']),
  teams: z.array(savedCount),
});

export type Stance = z.output<typeof stance>;

/** By team. */
export type Stances = Map<number, Stance & { readonly listed: ReadonlySet<number> }>;

export const savedHostility = z.object({ version: z.literal(1), stances: z.array(z.tuple([savedCount, stance])) });

/** Whom each team takes for an enemy. One that has not said takes every other. */
export class Hostility {
  /** Counts the changes. It is for caches, so it is not saved. */
  revision = 0;
  readonly stances: Stances;

  constructor(stances: Stances = new Map()) {
    this.stances = stances;
  }

  get size(): number {
    return this.stances.size;
  }

  has(team: number): boolean {
    return this.stances.has(team);
  }

  set(team: number, { lists, teams }: Stance): void {
    const listed = new Set(teams);
    this.stances.set(team, { lists, teams: ascending(listed), listed });
    this.revision++;
  }

  isHostile(team: number, other: number): boolean {
    const own = this.stances.size > 0 ? this.stances.get(team) : undefined;
    if (own === undefined) return team !== other;
    return own.lists === 'hostile' ? own.listed.has(other) : team !== other && !own.listed.has(other);
  }

  /** Whether they are one team, or allies: both friendly to each other. */
  areFriends(team: number, other: number): boolean {
    return team === other || !(this.isHostile(team, other) || this.isHostile(other, team));
  }

  save(): z.input<typeof savedHostility> {
    const stances = [...this.stances].map(([team, { lists, teams }]): [number, Stance] => [team, { lists, teams }]);
    return { version: 1, stances: stances.sort(([first], [second]) => first - second) };
  }
}
