// Whether there is already a short path between two points, on foot and by the links made so far.
import { clamp, cross } from '../../../core/geometry.js';
import { addToList } from '../../../core/lists.js';
import { NO_NEIGHBOUR, type Surface } from '../../../nav/mesh/surface.js';
import { WALL } from '../../../nav/obstacles/obstacle.js';
import { distanceBetween, pointBetween, type Triple } from '../face-geometry.js';
import { edgeOf, type Footing } from './surface-probe.js';

interface Visit extends Footing {
  /** The length of the way to it, and that with a straight line on to the goal. */
  readonly length: number;
  readonly estimate: number;
}

/** Ground of the highest cost is closed to most classes, so it is jumped like a gap. */
export function isOpen({ costs }: Surface, polygon: number): boolean {
  return polygon !== NO_NEIGHBOUR && costs[polygon] !== WALL;
}

export class ShortPaths {
  private readonly surface: Surface;
  /** By polygon: the links that leave it. */
  private readonly links = new Map<number, [Footing, Footing][]>();

  constructor(surface: Surface) {
    this.surface = surface;
  }

  addLink(from: Footing, to: Footing): void {
    addToList(this.links, from.polygon, [from, to]);
  }

  /** A* that crosses each edge at one point. It keeps within `limit`, so its work does not grow with the level. */
  hasPathWithin(from: Footing, to: Footing, limit: number): boolean {
    const { surface } = this;
    const { firstCorners, neighbours } = surface;
    const open: Visit[] = [{ ...from, length: 0, estimate: 0 }];
    /** Edges by their corners, and links by their exits. */
    const crossed = new Set<number | Footing>();
    const reach = (by: number | Footing, polygon: number, at: Triple, length: number): void => {
      const estimate = length + distanceBetween(at, to.at);
      if (estimate > limit || crossed.has(by)) return;
      crossed.add(by);
      open.push({ polygon, at, length, estimate });
    };
    for (let visit = takeBest(open); visit; visit = takeBest(open)) {
      const { polygon, at, length } = visit;
      if (polygon === to.polygon) return true;
      for (let corner = firstCorners[polygon]; corner < firstCorners[polygon + 1]; corner++) {
        if (!isOpen(surface, neighbours[corner])) continue;
        const crossing = bestCrossing(at, to.at, ...edgeOf(surface, polygon, corner));
        reach(corner, neighbours[corner], crossing, length + distanceBetween(at, crossing));
      }
      for (const [entry, exit] of this.links.get(polygon) ?? [])
        reach(exit, exit.polygon, exit.at, length + distanceBetween(at, entry.at) + distanceBetween(entry.at, exit.at));
    }
    return false;
  }
}

/** The list stays too short for a heap to pay. */
function takeBest(open: Visit[]): Visit | undefined {
  let best = 0;
  for (let at = 1; at < open.length; at++) if (open[at].estimate < open[best].estimate) best = at;
  return open.splice(best, 1).at(0);
}

/** The point of an edge that makes the way between two others shortest, as seen from above. */
function bestCrossing(from: Triple, to: Triple, start: Triple, end: Triple): Triple {
  const [x, y] = [end[0] - start[0], end[1] - start[1]];
  const shareOf = (point: Triple): number => ((point[0] - start[0]) * x + (point[1] - start[1]) * y) / (x * x + y * y);
  const offsetOf = (point: Triple): number => Math.abs(cross(x, y, point[0] - start[0], point[1] - start[1]));
  const weight = offsetOf(from) / (offsetOf(from) + offsetOf(to)) || 0;
  return pointBetween(start, end, clamp(shareOf(from) + (shareOf(to) - shareOf(from)) * weight, 0, 1));
}
