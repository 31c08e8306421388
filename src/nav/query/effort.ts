/** Why a route ends before its goal: the cap on work, or hex steps or a graph that do not lead where the ground does. */
export type Shortfall = 'capped' | 'cutOff';

const NO_CAP = -1;

/** Counts the nodes that the searches of one path expand. Each thread has one, which has no cap between paths. */
class Effort {
  expanded = 0;
  shortfall: Shortfall | undefined;
  private cap = NO_CAP;

  get isCapped(): boolean {
    return this.shortfall === 'capped';
  }

  begin(cap = NO_CAP): void {
    this.expanded = 0;
    this.shortfall = undefined;
    this.cap = cap;
  }

  /** Asked before each expansion. A search that is refused ends its route at the best place that it has reached. */
  spend(): boolean {
    if (this.expanded === this.cap) {
      this.shortfall = 'capped';
      return false;
    }
    this.expanded++;
    return true;
  }

  /** For a search whose result was remembered, so that a count never depends on a cache. */
  charge(count: number): void {
    this.expanded += count;
    if (this.cap !== NO_CAP && this.expanded > this.cap) this.shortfall = 'capped';
  }

  /** For a search that has been counted once already. */
  repeat<Value>(search: () => Value): Value {
    const { expanded, shortfall, cap } = this;
    this.begin();
    const value = search();
    this.begin(cap);
    this.expanded = expanded;
    this.shortfall = shortfall;
    return value;
  }
}

export const effort = new Effort();
