import type { Hostility } from '../state/hostility.js';

/** A power of two. Teams whose low bits are alike take turns at one entry, which only costs time. */
const KNOWN_TEAMS = 64;
const UNKNOWN = -1;

/** A team and its allies, who share their sight. It is asked about every agent, so it remembers its answers. */
export class Alliance {
  private readonly teams = new Float64Array(KNOWN_TEAMS);
  private readonly answers = new Uint8Array(KNOWN_TEAMS);
  private hostility!: Pick<Hostility, 'areFriends'>;
  private team = 0;

  /** It holds until a stance changes. */
  begin(hostility: Pick<Hostility, 'areFriends'>, team: number): this {
    this.hostility = hostility;
    this.team = team;
    this.teams.fill(UNKNOWN);
    return this;
  }

  has(team: number): boolean {
    const entry = team & (KNOWN_TEAMS - 1);
    if (this.teams[entry] !== team) {
      this.teams[entry] = team;
      this.answers[entry] = +this.hostility.areFriends(this.team, team);
    }
    return this.answers[entry] === 1;
  }
}
