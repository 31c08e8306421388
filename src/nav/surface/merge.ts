// Hertel and Mehlhorn's merging. The longest edges go first, which leaves fat polygons and short portals.
import { type Area, type DraftMesh, NO_TWIN, ownersOf, packRings, regrouped, successorsOf } from './draft-mesh.js';
import { distanceBetween, heightOf, PLANE_TOLERANCE, turnAt } from './shape.js';

/** A search crosses a polygon from each portal to each other one, so its cost is quadratic in this. */
export const MAX_PORTALS = 12;
/** Every test of a point or a ray against a polygon visits all its corners. */
const MAX_CORNERS = 32;

/** Merges polygons of one area while they stay convex and, if `bounded`, cheap to search. */
export function mergePolygons(draft: DraftMesh, size: 'bounded' | 'unbounded'): DraftMesh {
  const merger = new Merger(draft, size === 'bounded');
  // A merge can make an earlier one possible, by evening out two polygons or by uniting two portals.
  for (let merged = true; merged; ) {
    merged = false;
    for (const edge of merger.innerEdgesByLength()) merged = merger.mergeAcross(edge) || merged;
  }
  return merger.toDraft();
}

/** Polygons as doubly linked rings of edges. */
class Merger {
  private readonly vertices: Float64Array;
  private readonly corners: Int32Array;
  private readonly twins: Int32Array;
  private readonly next: Int32Array;
  private readonly previous: Int32Array;
  private readonly removed: Uint8Array;
  private readonly areaOf: (edge: number) => Area;
  private readonly bounded: boolean;

  constructor(draft: DraftMesh, bounded: boolean) {
    const owners = ownersOf(draft);
    this.vertices = draft.vertices;
    this.corners = draft.corners;
    this.twins = draft.twins.slice();
    this.next = successorsOf(draft);
    this.previous = new Int32Array(owners.length);
    for (let edge = 0; edge < owners.length; edge++) this.previous[this.next[edge]] = edge;
    this.removed = new Uint8Array(owners.length);
    this.areaOf = (edge) => draft.areas[owners[edge]];
    this.bounded = bounded;
  }

  /** One of each two twins within an area, longest first. */
  innerEdgesByLength(): number[] {
    const { vertices, corners, twins, removed } = this;
    const lengths = new Float64Array(twins.length);
    const edges: number[] = [];
    for (let edge = 0; edge < twins.length; edge++) {
      if (removed[edge] || twins[edge] < edge || this.areaOf(edge) !== this.areaOf(twins[edge])) continue;
      lengths[edge] = distanceBetween(vertices, corners[edge], corners[twins[edge]]);
      if (this.staysConvex(edge, edge) || this.isInRun(edge)) edges.push(edge);
    }
    return edges.sort((first, second) => lengths[second] - lengths[first]);
  }

  mergeAcross(edge: number): boolean {
    const { twins, next, previous, removed } = this;
    if (removed[edge]) return false;
    let [first, last] = [edge, edge];
    while (this.isInRun(first)) first = previous[first];
    while (this.isInRun(next[last])) last = next[last];
    if (!this.staysConvex(first, last)) return false;
    if (this.bounded && !this.areaOf(edge).relief && !this.staysSmall(first, last)) return false;
    const [afterStart, afterEnd] = [next[twins[first]], next[last]];
    for (let shared = first; shared !== afterEnd; shared = next[shared]) removed[shared] = removed[twins[shared]] = 1;
    this.link(previous[first], afterStart);
    this.link(previous[twins[last]], afterEnd);
    this.dropIfIdle(afterStart);
    this.dropIfIdle(afterEnd);
    return true;
  }

  toDraft(): DraftMesh {
    const { vertices, corners, twins, next, removed } = this;
    for (let edge = 0; edge < corners.length; edge++) this.dropIfIdle(edge);
    const taken = removed.slice();
    const rings: number[][] = [];
    for (let start = 0; start < corners.length; start++) {
      const ring: number[] = [];
      for (let edge = start; !taken[edge]; edge = next[edge]) {
        taken[edge] = 1;
        ring.push(edge);
      }
      if (ring.length > 0) rings.push(ring);
    }
    const areas = rings.map(([edge]) => this.areaOf(edge));
    return regrouped({ vertices, corners, twins }, packRings(rings), areas);
  }

  /** Whether the edge and the one before it lead into the same polygon. */
  private isInRun(edge: number): boolean {
    const { twins, next, previous } = this;
    return twins[edge] !== NO_TWIN && twins[previous[edge]] === next[twins[edge]];
  }

  /** `first` to `last` are the edges that would go. */
  private staysConvex(first: number, last: number): boolean {
    const { vertices, corners, twins, next, previous } = this;
    const isConvex = (into: number, out: number): boolean =>
      turnAt(vertices, corners[into], corners[out], corners[next[out]]) !== 'right';
    return isConvex(previous[first], next[twins[first]]) && isConvex(previous[twins[last]], next[last]);
  }

  private staysSmall(first: number, last: number): boolean {
    const { twins, next } = this;
    let [corners, portals] = [0, 0];
    const count = (from: number, until: number): void => {
      for (let edge = from; edge !== until && corners <= MAX_CORNERS; edge = next[edge]) {
        corners++;
        if (twins[edge] !== NO_TWIN) portals++;
      }
    };
    count(next[last], first);
    count(next[twins[first]], twins[last]);
    return corners <= MAX_CORNERS && portals <= MAX_PORTALS;
  }

  /** Drops the corner that an edge leaves, if it lies midway along one straight wall or one straight portal. */
  private dropIfIdle(edge: number): void {
    const { twins, next, previous, removed } = this;
    const before = previous[edge];
    const isWall = twins[edge] === NO_TWIN && twins[before] === NO_TWIN;
    if (removed[edge] || !(isWall || this.isInRun(edge)) || !this.isStraight(edge)) return;
    removed[edge] = 1;
    this.link(before, next[edge]);
    if (isWall) return;
    const [kept, dropped] = [twins[edge], twins[before]];
    removed[dropped] = 1;
    this.link(kept, next[dropped]);
    twins[before] = kept;
    twins[kept] = before;
  }

  private isStraight(edge: number): boolean {
    const { vertices, corners, next, previous } = this;
    const [before, at, after] = [corners[previous[edge]], corners[edge], corners[next[edge]]];
    if (turnAt(vertices, before, at, after) !== 'none') return false;
    const share = distanceBetween(vertices, before, at) / distanceBetween(vertices, before, after);
    const expected = heightOf(vertices, before) + share * (heightOf(vertices, after) - heightOf(vertices, before));
    return Math.abs(heightOf(vertices, at) - expected) <= PLANE_TOLERANCE;
  }

  private link(edge: number, following: number): void {
    this.next[edge] = following;
    this.previous[following] = edge;
  }
}
