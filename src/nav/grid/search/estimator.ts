import { LIMITS } from '../../../core/limits.js';
import { octileUnits } from '../directions.js';
import { landmarkRowOf } from '../landmark-rows.js';
import type { Landmarks } from '../landmarks.js';
import type { GridLayer } from '../layer.js';
import { sectorsAcross } from '../tile.js';

/** Gives a lower bound on the cost from a cell to the goal: the best of the open-ground distance and each landmark's. */
export class Estimator {
  private readonly goalDistances = new Int32Array(LIMITS.landmarks);
  private landmarks: Landmarks = { count: 0, digest: 0, distances: this.goalDistances, rowIndex: this.goalDistances };
  private sectorColumns = 0;
  private cheapestCost = 1;
  private goalX = 0;
  private goalY = 0;

  aim({ landmarks, width, cheapestCost }: GridLayer, goalX: number, goalY: number): void {
    this.landmarks = landmarks;
    this.sectorColumns = sectorsAcross(width);
    this.cheapestCost = cheapestCost;
    this.goalX = goalX;
    this.goalY = goalY;
    const row = landmarkRowOf(landmarks.rowIndex, this.sectorColumns, goalX, goalY) * landmarks.count;
    for (let landmark = 0; landmark < landmarks.count; landmark++)
      this.goalDistances[landmark] = landmarks.distances[row + landmark];
  }

  estimate(x: number, y: number): number {
    const { goalDistances } = this;
    const { count, distances, rowIndex } = this.landmarks;
    const row = landmarkRowOf(rowIndex, this.sectorColumns, x, y) * count;
    let bound = 0;
    for (let landmark = 0; landmark < count; landmark++) {
      bound = Math.max(bound, Math.abs((distances[(row + landmark) | 0] - goalDistances[landmark]) | 0) | 0);
    }
    const overOpenGround = this.cheapestCost * octileUnits(x - this.goalX, y - this.goalY);
    return Math.max(overOpenGround, bound);
  }
}
