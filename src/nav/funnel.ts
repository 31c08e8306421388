import { grown } from '../core/arrays.js';
import { cross } from '../core/geometry.js';

/** The sine of an angle that is only rounding. */
const STRAIGHT_SINE = 1e-9;

/**
 * Pulls a string taut through a row of portals, by the simple stupid funnel algorithm.
 * Portal `p` has its left end at index `2p` and its right end at `2p + 1`. Left is counter-clockwise, with y up.
 */
export class Funnel {
  /** The ends at which the string bends, in order. Valid after `pull`. */
  bends = new Int32Array(64);
  bendCount = 0;
  private ends = new Float64Array(1024);
  private portalCount = 0;

  x(end: number): number {
    return this.ends[2 * end];
  }

  y(end: number): number {
    return this.ends[2 * end + 1];
  }

  begin(x: number, y: number): void {
    this.portalCount = 0;
    this.addPortal(x, y, x, y);
  }

  addPortal(leftX: number, leftY: number, rightX: number, rightY: number): void {
    const at = 4 * this.portalCount++;
    if (at === this.ends.length) this.ends = grown(this.ends);
    this.ends[at] = leftX;
    this.ends[at + 1] = leftY;
    this.ends[at + 2] = rightX;
    this.ends[at + 3] = rightY;
  }

  pull(goalX: number, goalY: number): void {
    this.addPortal(goalX, goalY, goalX, goalY);
    this.bendCount = 0;
    for (let apex = this.nextBend(0); apex >= 0; apex = this.nextBend(apex)) {
      if (this.bendCount === this.bends.length) this.bends = grown(this.bends);
      this.bends[this.bendCount++] = apex;
    }
  }

  /** Narrows the view from `apex` until one side crosses the other. Returns -1 if the goal is in view. */
  private nextBend(apex: number): number {
    const { ends, portalCount } = this;
    const apexX = ends[2 * apex];
    const apexY = ends[2 * apex + 1];
    // A side that is still at the apex is a zero vector, which every new end tightens and none crosses.
    let left = apex;
    let right = apex;
    let leftX = 0;
    let leftY = 0;
    let rightX = 0;
    let rightY = 0;
    for (let portal = (apex >> 1) + 1; portal < portalCount; portal++) {
      const newRightX = ends[4 * portal + 2] - apexX;
      const newRightY = ends[4 * portal + 3] - apexY;
      if (cross(rightX, rightY, newRightX, newRightY) >= 0) {
        if (turnsLeft(leftX, leftY, newRightX, newRightY)) return left;
        right = 2 * portal + 1;
        rightX = newRightX;
        rightY = newRightY;
      }
      const newLeftX = ends[4 * portal] - apexX;
      const newLeftY = ends[4 * portal + 1] - apexY;
      if (cross(leftX, leftY, newLeftX, newLeftY) <= 0) {
        if (turnsLeft(newLeftX, newLeftY, rightX, rightY)) return right;
        left = 2 * portal;
        leftX = newLeftX;
        leftY = newLeftY;
      }
    }
    return -1;
  }
}

/** By more than rounding. A portal that is seen edge-on must not count as crossed. */
function turnsLeft(ax: number, ay: number, bx: number, by: number): boolean {
  const turn = cross(ax, ay, bx, by);
  return turn > 0 && turn > STRAIGHT_SINE * (Math.abs(ax) + Math.abs(ay)) * (Math.abs(bx) + Math.abs(by));
}
