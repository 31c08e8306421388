/** Spreads the streams of each period evenly over its ticks. */
export class Stagger {
  /** By period: how many streams have each phase, as far as any has been given. */
  private readonly loads = new Map<number, number[]>();

  /** The phase, from 0 to `period - 1`, that has the fewest. */
  take(period: number): number {
    const loads = this.loads.get(period) ?? [];
    this.loads.set(period, loads);
    if (loads.length < period && !loads.includes(0)) loads.push(0);
    const phase = loads.reduce((least, load, index) => (load < loads[least] ? index : least), 0);
    loads[phase]++;
    return phase;
  }

  giveBack(period: number, phase: number): void {
    const loads = this.loads.get(period) as number[];
    loads[phase]--;
    if (loads.every((load) => load === 0)) this.loads.delete(period);
  }
}
