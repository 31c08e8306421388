/** Enough for a dead end or a doorway, and what one SIMD vector holds. */
const MAX_WALLS = 4;

/** The walls nearest to a body, each as a line that its centre may not cross. */
export class Walls {
  // A field that starts as a fraction is one that V8 stores as a double from the start.
  /** The body's radius and how far it may move. They are asked here, since V8 would box each as an argument. */
  radius = 0.5;
  reach = 0.5;
  count = 0;
  /** A unit vector away from each wall. */
  readonly normalX = new Float64Array(MAX_WALLS);
  readonly normalY = new Float64Array(MAX_WALLS);
  /** How far the body may move toward each. */
  readonly gap = new Float64Array(MAX_WALLS);
  /** A shorter move, in any direction, meets no wall and stays at one height, so it needs no slide. */
  clearance = 0.5;

  /** When it is full, the furthest gives way. */
  add(normalX: number, normalY: number, gap: number): void {
    let at = this.count;
    if (at === MAX_WALLS) {
      at = this.gap.indexOf(Math.max(...this.gap));
      if (this.gap[at] <= gap) return;
    } else {
      this.count++;
    }
    this.normalX[at] = normalX;
    this.normalY[at] = normalY;
    this.gap[at] = Math.max(gap, 0);
  }
}
