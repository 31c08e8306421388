import type { Hostility } from './hostility.js';

/** The teams past so many share this bit, and so may all be enemies. It leaves the masks small integers. */
export const SHARED_BIT = 29;

/** Gives each team a bit as it turns up, so that a set of teams is one number. It is no part of the simulated state. */
export class TeamBits {
  readonly bits: Map<number, number>;
  private readonly hostility: Hostility;
  private readonly enemyMasks = new Map<number, number>();
  private revision = 0;

  constructor(hostility: Hostility, bits: ReadonlyMap<number, number>) {
    this.bits = new Map(bits);
    this.hostility = hostility;
  }

  bitOf(team: number): number {
    const known = this.bits.get(team);
    if (known !== undefined || this.bits.size === SHARED_BIT) return known ?? SHARED_BIT;
    this.enemyMasks.clear();
    return this.bits.set(team, this.bits.size).size - 1;
  }

  allBut(team: number): number {
    return ~(1 << (this.bits.get(team) ?? SHARED_BIT)) | (1 << SHARED_BIT);
  }

  enemiesOf(team: number): number {
    const { hostility, enemyMasks } = this;
    if (this.revision !== hostility.revision) enemyMasks.clear();
    this.revision = hostility.revision;
    let mask = enemyMasks.get(team);
    if (mask !== undefined) return mask;
    mask = 1 << SHARED_BIT;
    for (const [other, bit] of this.bits) if (hostility.isHostile(team, other)) mask |= 1 << bit;
    if (this.bits.has(team)) enemyMasks.set(team, mask);
    return mask;
  }
}
