/** Why a route ends before its goal: the cap on expansions, or hex steps or a graph that do not lead where the ground does. */
export type Shortfall = 'capped' | 'cutOff';

const NO_CAP = -1;

/** Counts and caps the nodes that the searches of one path expand. */
export class SearchBudget {
  expanded = 0;
  shortfall: Shortfall | undefined;
  private readonly cap: number;

  constructor(cap = NO_CAP) {
    this.cap = cap;
  }

  get isCapped(): boolean {
    return this.shortfall === 'capped';
  }

  /** How many more expansions `spend` allows. It is negative if it will refuse none. */
  get left(): number {
    return this.cap - this.expanded;
  }

  /** Asked before each expansion. A search that is refused ends its route at the best node that it has reached. */
  spend(): boolean {
    if (this.expanded === this.cap) {
      this.shortfall = 'capped';
      return false;
    }
    this.expanded++;
    return true;
  }

  /** For a kernel that keeps to `left` by itself: as if `spend` had been asked so many times. */
  spendMany(count: number): void {
    const isRefused = this.left >= 0 && count > this.left;
    this.expanded += isRefused ? this.left : count;
    if (isRefused) this.shortfall = 'capped';
  }

  /** For a search whose result was cached, so that a count never depends on a cache. */
  charge(count: number): void {
    this.expanded += count;
    if (this.cap !== NO_CAP && this.expanded > this.cap) this.shortfall = 'capped';
  }
}
