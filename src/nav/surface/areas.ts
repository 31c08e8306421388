import { type Area, type DraftMesh, NO_TWIN, ownersOf, ringOf } from './draft-mesh.js';
import { Plane } from './shape.js';

/**
 * Gathers joined polygons into areas. `belongTogether` says which may be, whatever their planes. Each is held against
 * the plane of its area's largest polygon, not its neighbour's, so that a gentle curve does not pass for flat.
 */
export function gatherAreas(draft: DraftMesh, belongTogether: (first: number, second: number) => boolean): DraftMesh {
  const { vertices, firstCorners, twins } = draft;
  const owners = ownersOf(draft);
  const planes = draft.areas.map((_, polygon) => new Plane(vertices, ringOf(draft, polygon)));
  const largestFirst = [...planes.keys()].sort((first, second) => planes[second].area - planes[first].area);
  const areas = new Array<Area>(planes.length);
  for (const seed of largestFirst) {
    if (areas[seed]) continue;
    const area = { ...draft.areas[seed] };
    areas[seed] = area;
    const waiting = [seed];
    for (let polygon = waiting.pop(); polygon !== undefined; polygon = waiting.pop()) {
      for (let edge = firstCorners[polygon]; edge < firstCorners[polygon + 1]; edge++) {
        if (twins[edge] === NO_TWIN) continue;
        const across = owners[twins[edge]];
        if (areas[across] || !belongTogether(seed, across)) continue;
        if (!area.relief && !planes[seed].holds(ringOf(draft, across))) continue;
        areas[across] = area;
        waiting.push(across);
      }
    }
  }
  return { ...draft, areas };
}
