// The one test of sight: whether anything lies on the straight line between two points in the air.

import type { Box } from '../../core/geometry.js';
import { PieceTrees, type PieceTreesView } from '../geometry/piece-trees.js';
import { Vector3 } from '../vector.js';
import {
  BlockerCaster,
  type BlockersView,
  type BoundedPrism,
  NO_OBSTACLE,
  SPARES,
  type Spares,
  STOPS,
} from './blockers.js';
import { CellCaster, NO_CELL } from './cell-caster.js';
import { Ray } from './ray.js';
import { hidesFrom, MAX_WATER_DEPTH, OPACITY, type Scenery, type TriangleOccluders, TYPE_MASK } from './scenery.js';
import { NO_TRIANGLE, type TagFilter, type TriangleBvh, TriangleCaster } from './triangle-bvh.js';

/** As shares of a body's height: where it sees from, and where it is seen. */
export const EYE_SHARE = 0.9;
export const CHEST_SHARE = 0.75;

/** Of a level's headroom. The navmesh may lie this far under the floor, and the smallest body must still see. */
const MIN_RISE_SHARE = 0.125;

/** A world's sight at one version, as plain data over shared memory. */
export interface SightView {
  readonly scenery: Scenery;
  readonly blockers: BlockersView;
  /** The geometry that the world has added to a level. */
  readonly pieces?: PieceTreesView;
}

export const NO_TYPE = -1;

export class SightHit {
  readonly at = new Vector3();
  /** A unit vector away from the surface, or zero if the line starts within what it hit. */
  readonly normal = new Vector3();
  // A field that starts as a fraction is one that V8 stores as a double from the start.
  /** The share of the way that was covered. */
  fraction = 0.5;
  /** What was hit is one of these two: an obstacle by its id, or the map itself by its terrain type there. */
  obstacle = NO_OBSTACLE;
  type = NO_TYPE;
  /** What it costs to walk on a level's triangle, whatever the class. */
  cost = 1;
}

/** Which of a level's triangles stop a ray. */
const FILTER = { opaque: 0, solid: 1, water: 2 } as const;
type Filter = (typeof FILTER)[keyof typeof FILTER];

/** Under an arch or a hull, open water is this near to one side. In a cave under a lake there is none. */
const WAYS_ROUND_COVER = [2, 6].flatMap((reach) => [
  [reach, 0],
  [0, reach],
  [-reach, 0],
  [0, -reach],
]);

const ray = new Ray();
const [lowPoint, highPoint] = [new Vector3(), new Vector3()];

/**
 * It never changes. `team` is the viewer's, which sees through the doors that are open for it. `classes` has a bit for
 * the movement class at each end, and a thing blocks only if it hides from both.
 */
export class Sight implements TagFilter {
  readonly view: SightView;
  readonly scenery: Scenery;
  private readonly cells: CellCaster | undefined;
  private readonly triangles: TriangleCaster | undefined;
  private readonly pieces: PieceTrees | undefined;
  private readonly blockers: BlockerCaster | undefined;
  private classes = 0;
  private costOfLatest = 1;
  private filter: Filter = FILTER.opaque;

  constructor(view: SightView) {
    const { scenery, blockers } = view;
    const { occluders } = scenery;
    this.view = view;
    this.scenery = scenery;
    this.cells = occluders.kind === 'cells' ? new CellCaster(occluders, scenery) : undefined;
    this.triangles = occluders.kind === 'cells' ? undefined : new TriangleCaster(occluders.bvh, this);
    this.pieces = view.pieces && new PieceTrees(view.pieces, this);
    this.blockers = blockers.trees.length === 0 ? undefined : new BlockerCaster(blockers);
  }

  /** What a body stands in does not hide it or blind it: its own cell, or an obstacle that can be entered. */
  sees(from: Vector3, to: Vector3, team: number, classes: number): boolean {
    return this.isClear(from, to, team, classes, SPARES.entered);
  }

  /** The same for a place that may lie within an obstacle, which is then what is seen there. */
  seesPlace(from: Vector3, to: Vector3, team: number, classes: number): boolean {
    return this.isClear(from, to, team, classes, SPARES.target);
  }

  /** Returns whether the line is clear. `hit` says where it stopped, and at what. */
  trace(from: Vector3, to: Vector3, team: number, classes: number, hit: SightHit): boolean {
    return this.traceAgainst(FILTER.opaque, from, to, team, classes, hit);
  }

  /** The same against what stops a body on a 3D level: every triangle but water's, and the obstacles that are walls. */
  traceSolid(from: Vector3, to: Vector3, team: number, classes: number, hit: SightHit): boolean {
    return this.traceAgainst(FILTER.solid, from, to, team, classes, hit);
  }

  /** The height of the water's surface if the point is under it, and otherwise NaN. */
  waterSurfaceAt(point: Vector3): number {
    if (this.scenery.waterType < 0) return Number.NaN;
    const { x, y, height } = lowPoint.copy(point);
    ray.aim(lowPoint, highPoint.set(x, y, height + MAX_WATER_DEPTH), false);
    if (this.castAtMap(0, false, FILTER.water) === NO_TYPE) return Number.NaN;
    const surface = height + ray.far * MAX_WATER_DEPTH;
    const isOpen = (asideX: number, asideY: number): boolean =>
      this.isFreeOfSolids(lowPoint.set(x, y, height), highPoint.set(x + asideX, y + asideY, height)) &&
      this.isFreeOfSolids(highPoint, lowPoint.set(x + asideX, y + asideY, surface));
    return isOpen(0, 0) || WAYS_ROUND_COVER.some(([asideX, asideY]) => isOpen(asideX, asideY)) ? surface : Number.NaN;
  }

  private isFreeOfSolids(from: Vector3, to: Vector3): boolean {
    return !ray.aim(from, to, true) || this.castAtMap(0, false, FILTER.solid) === NO_TYPE;
  }

  private traceAgainst(
    filter: Filter,
    from: Vector3,
    to: Vector3,
    team: number,
    classes: number,
    hit: SightHit,
  ): boolean {
    const hasLength = ray.aim(from, to, false);
    const type = hasLength ? this.castAtMap(classes, false, filter) : NO_TYPE;
    hit.cost = this.costOfLatest;
    const stops = filter === FILTER.solid ? STOPS.bodies : STOPS.sight;
    hit.obstacle =
      hasLength && this.blockers ? this.blockers.castRay(ray, team, classes, SPARES.none, stops) : NO_OBSTACLE;
    hit.type = hit.obstacle === NO_OBSTACLE ? type : NO_TYPE;
    if (hit.obstacle === NO_OBSTACLE && type === NO_TYPE) {
      hit.at.copy(to);
      hit.normal.set(0, 0, 0);
      hit.fraction = 1;
      return true;
    }
    const { normalX, normalY, normalUp } = ray;
    const length = Math.sqrt(normalX * normalX + normalY * normalY + normalUp * normalUp) || 1;
    hit.fraction = ray.far <= ray.near ? 0 : ray.far;
    ray.pointAt(hit.fraction, hit.at);
    hit.normal.set(normalX / length + 0, normalY / length + 0, normalUp / length + 0);
    return false;
  }

  /** A position's own height, or on a height map that of the ground there. */
  groundUnder(position: Vector3): number {
    return this.cells === undefined ? position.height : this.cells.groundAt(position.x, position.y);
  }

  /** The point so far above where a body stands. One that is too tall for a ceiling ducks under it. */
  above(feet: Vector3, rise: number, out: Vector3): Vector3 {
    const { occluders } = this.scenery;
    const ground = this.groundUnder(feet);
    if (occluders.kind === 'cells') return out.set(feet.x, feet.y, ground + rise);
    const { kind, headroom } = occluders;
    if (kind === 'ground') return out.set(feet.x, feet.y, ground + Math.min(rise, headroom));
    if (rise > headroom) return out.set(feet.x, feet.y, this.highestFree(feet, headroom, rise));
    return out.set(feet.x, feet.y, ground + Math.max(rise, MIN_RISE_SHARE * headroom));
  }

  /** Those that block, and whose bounds touch the box, in the order of their ids. */
  obstaclesIn(box: Box, team: number, classes: number, stops: number = STOPS.sight): BoundedPrism[] {
    const found: BoundedPrism[] = [];
    this.blockers?.someIn(box, team, classes, (prism) => found.push(prism) < 0, stops);
    return found.sort((first, second) => first.id - second.id);
  }

  /** What may stop a body within a box of a 3D map. The meshes have the water's triangles too. */
  solidsNear(box: Box, team: number, classes: number): { meshes: TriangleBvh[]; prisms: BoundedPrism[] } {
    const { bvh } = this.scenery.occluders as TriangleOccluders;
    return {
      meshes: [bvh, ...(this.pieces?.near(box) ?? [])],
      prisms: this.obstaclesIn(box, team, classes, STOPS.bodies),
    };
  }

  accepts(tag: number): boolean {
    if (this.filter !== FILTER.opaque)
      return ((tag & TYPE_MASK) === this.scenery.waterType) === (this.filter === FILTER.water);
    return tag >= OPACITY.opaque ? tag < OPACITY.seeThrough : hidesFrom(this.scenery.hides[tag], this.classes);
  }

  private isClear(from: Vector3, to: Vector3, team: number, classes: number, spares: Spares): boolean {
    if (!ray.aim(from, to, true)) return true;
    if (this.castAtMap(classes, true) !== NO_TYPE) return false;
    return this.blockers === undefined || this.blockers.castRay(ray, team, classes, spares) === NO_OBSTACLE;
  }

  /** Returns the terrain type at which it stopped the ray. */
  private castAtMap(classes: number, sparesEnds: boolean, filter: Filter = FILTER.opaque): number {
    const { occluders } = this.scenery;
    if (occluders.kind === 'cells') {
      const cell = (this.cells as CellCaster).castRay(ray, classes, sparesEnds);
      return cell === NO_CELL ? NO_TYPE : occluders.types[cell];
    }
    this.classes = classes;
    this.filter = filter;
    const triangle = (this.triangles as TriangleCaster).castRay(ray);
    const type = triangle === NO_TRIANGLE ? NO_TYPE : occluders.bvh.tags[triangle] & TYPE_MASK;
    const hasEnded = this.pieces === undefined || (type !== NO_TYPE && ray.stopsAtAny);
    const tag = hasEnded ? NO_TRIANGLE : this.pieces.castRay(ray);
    if (filter === FILTER.solid) this.costOfLatest = (tag === NO_TRIANGLE && occluders.baking?.costs[triangle]) || 1;
    return tag === NO_TRIANGLE ? type : tag & TYPE_MASK;
  }

  private highestFree({ x, y, height }: Vector3, headroom: number, rise: number): number {
    const free = height + headroom * CHEST_SHARE;
    ray.aim(lowPoint.set(x, y, free), highPoint.set(x, y, height + rise), false);
    if (this.castAtMap(1, false) === NO_TYPE) return height + rise;
    return free + ray.rise * ray.far * EYE_SHARE;
  }
}
