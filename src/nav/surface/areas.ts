import { type Area, NO_TWIN, ownersOf, type Patchwork, ringOf } from './patchwork.js';
import { Plane } from './shape.js';

/**
 * Gathers joined polygons into areas. `belongTogether` says which may be, whatever their planes. Each is held against
 * the plane of its area's largest polygon, not its neighbour's, so that a gentle curve does not pass for flat.
 */
export function gatherAreas(
  patchwork: Patchwork,
  belongTogether: (first: number, second: number) => boolean,
): Patchwork {
  const { vertices, firstCorners, twins } = patchwork;
  const owners = ownersOf(patchwork);
  const planes = patchwork.areas.map((_, polygon) => new Plane(vertices, ringOf(patchwork, polygon)));
  const largestFirst = [...planes.keys()].sort((first, second) => planes[second].area - planes[first].area);
  const areas = new Array<Area>(planes.length);
  for (const seed of largestFirst) {
    if (areas[seed]) continue;
    const area = { ...patchwork.areas[seed] };
    areas[seed] = area;
    const waiting = [seed];
    for (let polygon = waiting.pop(); polygon !== undefined; polygon = waiting.pop()) {
      for (let edge = firstCorners[polygon]; edge < firstCorners[polygon + 1]; edge++) {
        if (twins[edge] === NO_TWIN) continue;
        const across = owners[twins[edge]];
        if (areas[across] || !belongTogether(seed, across)) continue;
        if (!area.relief && !planes[seed].holds(ringOf(patchwork, across))) continue;
        areas[across] = area;
        waiting.push(across);
      }
    }
  }
  return { ...patchwork, areas };
}
