/**
 * Does some work again and again, one round at a time. A browser cannot slow a WebSocket's sender, so the viewer asks
 * for everything, and a slow page or server then gets fewer requests.
 */
export class Poll {
  #isDue = false;
  #wake: (() => void) | undefined;

  constructor(until: AbortSignal, periodMs: () => number, work: () => Promise<void>) {
    void this.#run(until, periodMs, work);
  }

  /** Cuts the rest short, so that what the user did shows at once. */
  hurry(): void {
    this.#isDue = true;
    this.#wake?.();
  }

  async #run(until: AbortSignal, periodMs: () => number, work: () => Promise<void>): Promise<void> {
    while (!until.aborted) {
      this.#isDue = false;
      const began = performance.now();
      await work();
      const tookMs = performance.now() - began;
      if (!this.#isDue) await this.#rest(Math.max(periodMs() - tookMs, tookMs));
      // A hidden tab gets no animation frames, and so asks nothing.
      if (document.hidden) await new Promise(requestAnimationFrame);
    }
  }

  #rest(milliseconds: number): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = resolve;
      setTimeout(resolve, milliseconds);
    });
  }
}
