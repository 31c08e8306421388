// The corners of a navmesh's walls that jut into the ground, and which of them see each other.
import { cross, lengthOf } from '../../core/geometry.js';
import { NO_NEIGHBOUR, type Surface } from '../mesh/surface.js';
import { WALL } from '../obstacles/obstacle.js';
import { ownersOf, successorsOf } from '../surface/draft-mesh.js';
import { VECTOR_SIZE, Vector3 } from '../vector.js';

export interface Corner {
  readonly at: Vector3;
  /** Unit vectors along its two walls, away from it. */
  readonly walls: readonly [number, number, number, number];
  /** The polygons round it. */
  readonly fan: readonly number[];
}

/** The sine of an angle that counts as none. */
const STRAIGHT = 1e-6;
/** Bound one visibility search, so that the work for a map grows in step with its corners. Nearer polygons come first. */
const MAX_POLYGONS = 2048;
const MAX_SEEN = 128;
const NO_CORNER = -1;
/** A view is a polygon, and the right and the left edge of the wedge that is seen of it. */
const VIEW_SIZE = 5;

export class Corners {
  readonly list: Corner[] = [];
  private readonly surface: Surface;
  private readonly costs: Uint8Array;
  private readonly successors: Int32Array;
  /** By a polygon's corner: its index in `list`. */
  private readonly indexes: Int32Array;

  /** `costs` are by polygon, for one movement class. */
  constructor(surface: Surface, costs: Uint8Array) {
    this.surface = surface;
    this.costs = costs;
    this.successors = successorsOf(surface);
    this.indexes = new Int32Array(surface.corners.length).fill(NO_CORNER);
    ownersOf(surface).forEach((polygon, edge) => {
      if (costs[polygon] !== WALL && this.across(edge) === NO_NEIGHBOUR) this.turnAfter(polygon, edge);
    });
  }

  /** It spreads from polygon to polygon through ever narrower wedges. */
  seenFrom(index: number): number[] {
    const { at, fan } = this.list[index];
    const { firstCorners, corners, vertices } = this.surface;
    const seen = new Set([NO_CORNER, index]);
    // A wedge with no edges takes in all of a polygon.
    const views = fan.flatMap((polygon) => [polygon, 0, 0, 0, 0]);
    for (let view = 0; view < Math.min(views.length, MAX_POLYGONS * VIEW_SIZE); view += VIEW_SIZE) {
      if (seen.size > MAX_SEEN) break;
      const [polygon, rightX, rightY, leftX, leftY] = views.slice(view, view + VIEW_SIZE);
      for (let edge = firstCorners[polygon]; edge < firstCorners[polygon + 1]; edge++) {
        const [from, to] = [corners[edge] * VECTOR_SIZE, corners[this.successors[edge]] * VECTOR_SIZE];
        let [fromX, fromY] = [vertices[from] - at.x, vertices[from + 1] - at.y];
        let [toX, toY] = [vertices[to] - at.x, vertices[to + 1] - at.y];
        const isPastRight = turnsLeft(fromX, fromY, rightX, rightY);
        if (!isPastRight && !turnsLeft(leftX, leftY, fromX, fromY)) seen.add(this.indexes[edge]);
        if (this.across(edge) === NO_NEIGHBOUR || !turnsLeft(fromX, fromY, toX, toY)) continue;
        if (isPastRight) [fromX, fromY] = [rightX, rightY];
        if (turnsLeft(leftX, leftY, toX, toY)) [toX, toY] = [leftX, leftY];
        if (turnsLeft(fromX, fromY, toX, toY)) views.push(this.across(edge), fromX, fromY, toX, toY);
      }
    }
    return [...seen].slice(2);
  }

  private across(edge: number): number {
    const polygon = this.surface.neighbours[edge];
    return polygon === NO_NEIGHBOUR || this.costs[polygon] === WALL ? NO_NEIGHBOUR : polygon;
  }

  /** Goes round the end of a wall to the next one, and lists the corner if the ground there is more than half a turn. */
  private turnAfter(polygon: number, wall: number): void {
    const { corners, firstCorners, vertices } = this.surface;
    const [fan, edges] = [[polygon], [this.successors[wall]]];
    const vertex = corners[edges[0]];
    for (let next = this.across(edges[0]); next !== NO_NEIGHBOUR; next = this.across(edges[edges.length - 1])) {
      if (fan.includes(next)) return;
      fan.push(next);
      edges.push(corners.indexOf(vertex, firstCorners[next]));
    }
    const at = new Vector3().read(vertices, vertex * VECTOR_SIZE);
    const [backX, backY, onX, onY] = [wall, this.successors[edges[edges.length - 1]]].flatMap((corner) => {
      const [x, y] = [
        vertices[corners[corner] * VECTOR_SIZE] - at.x,
        vertices[corners[corner] * VECTOR_SIZE + 1] - at.y,
      ];
      return [x / lengthOf(x, y), y / lengthOf(x, y)];
    });
    const isTip = fan.length > 1 && isSameDirection(backX, backY, onX, onY);
    if (!isTip && !turnsLeft(backX, backY, onX, onY)) return;
    for (const edge of edges) this.indexes[edge] = this.list.length;
    this.list.push({ at, walls: [backX, backY, onX, onY], fan });
  }
}

/** Whether a line through the corner only grazes it. A shortest path bends at a corner only between two such. */
export function isTangent({ walls: [backX, backY, onX, onY] }: Corner, x: number, y: number): boolean {
  const parts = turnsLeft(x, y, backX, backY) && turnsLeft(onX, onY, x, y);
  return !parts && !(turnsLeft(backX, backY, x, y) && turnsLeft(x, y, onX, onY));
}

export function isSameDirection(x: number, y: number, otherX: number, otherY: number): boolean {
  return x * otherX + y * otherY > 0 && !turnsLeft(x, y, otherX, otherY) && !turnsLeft(otherX, otherY, x, y);
}

function turnsLeft(x: number, y: number, otherX: number, otherY: number): boolean {
  return cross(x, y, otherX, otherY) > STRAIGHT * Math.abs(x * otherX + y * otherY);
}
