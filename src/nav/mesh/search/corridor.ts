import { grown } from '../../../core/arrays.js';

/** The exits that a route leaves its pieces by. A search adds them from the goal back to the start. */
export class MeshCorridor {
  count = 0;
  private exits = new Int32Array(256);

  add(exit: number): void {
    if (this.count === this.exits.length) this.exits = grown(this.exits);
    this.exits[this.count++] = exit;
  }

  /** The step is counted from the start. */
  exitAt(step: number): number {
    return this.exits[this.count - 1 - step];
  }
}
