import { grown } from '../../../core/arrays.js';
import type { NavigationContext } from '../system.js';

/** The last count is of this many ticks or more. */
const MAX_COUNTED_TICKS = 32;

/** How long moves waited for their first route. It is for statistics only, so it is not saved. */
export class RouteWaits {
  /** By tier, and then by ticks. */
  readonly counts = [0, 1, 2].map(() => new Float64Array(MAX_COUNTED_TICKS + 1));
  /** By slot, one more than the tick at which its move began, or 0 once it is under way. */
  private begunAt = new Float64Array();

  begin({ agents, tick }: NavigationContext, slot: number): void {
    if (slot >= this.begunAt.length) this.begunAt = grown(this.begunAt, agents.columns.id.length);
    this.begunAt[slot] = tick + 1;
  }

  end({ agents, tick }: NavigationContext, slot: number): void {
    if (!(this.begunAt[slot] > 0)) return;
    this.counts[agents.columns.tier[slot]][Math.min(tick + 1 - this.begunAt[slot], MAX_COUNTED_TICKS)]++;
    this.begunAt[slot] = 0;
  }
}
