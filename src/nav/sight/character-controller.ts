// Moves an upright cylinder through a level's solid geometry. It is for bodies that have left the navmesh.

import { WALL } from '../obstacles/obstacle.js';
import { nearestInShape } from '../obstacles/shape-distance.js';
import { minFloorUpOf } from '../surface/baking.js';
import type { Terrain } from '../terrain.js';
import { Vector3 } from '../vector.js';
import { NO_OBSTACLE } from './blockers.js';
import { crossSectionOf, type Slice } from './cross-section.js';
import type { Scenery } from './scenery.js';
import { CHEST_SHARE, type Sight, SightHit } from './sight.js';

/** In metres. No move is longer, and a body in the air gets over a ledge that is this much above its feet. */
const STRIDE = 0.25;
/** In metres. Below this there is no floor. */
const MAX_DROP = 1e4;
/** In map units. A probe starts this far from a surface, so that rounding cannot put it on the other side. */
const INSET = 1e-3;
/** Of its radius. A body that walls press in on by more than this does not fit between them. */
const MAX_SQUEEZE = 0.1;
/** Of its radius. A gap that narrows by less than this is no tighter. */
const MIN_TIGHTENING = 0.025;
/** The second push settles a body in a corner, and the third pass only measures. */
const PUSH_PASSES = 3;
/** A navmesh that came without its level has only walkable slopes, and upright walls. */
const WITHOUT_GEOMETRY = { climb: 0.5, slope: 85 };

/** In map units. A level that is not in metres has been baked for a body of 2 metres all the same. */
export function metreOf({ occluders }: Scenery): number {
  return occluders.kind === 'triangles' ? occluders.headroom / 2 : 1;
}

export interface Character {
  readonly radius: number;
  readonly height: number;
  readonly team: number;
  readonly classIndex: number;
}

/** What a body would come down on. */
export interface Floor {
  /** -Infinity over a void. */
  readonly height: number;
  /** `barred` is ground that the body's class may not walk on. `covered` means that an obstacle has closed over the body. */
  readonly kind: 'walkable' | 'steep' | 'barred' | 'covered';
  /** Seen from above, the way down a slope. It is as long as the slope's sine. */
  readonly downX: number;
  readonly downY: number;
}

const VOID: Floor = { height: -Infinity, kind: 'walkable', downX: 0, downY: 0 };

const hit = new SightHit();
const [from, to, start, onMesh, nearest] = [0, 1, 2, 3, 4].map(() => new Vector3());

/** Positions are those of the body's feet. It is valid until the next edit of the map. */
export class CharacterController {
  /** The highest step that it takes on foot. */
  readonly climb: number;
  readonly height: number;
  readonly metre: number;
  readonly stride: number;
  private readonly sight: Sight;
  private readonly terrain: Terrain;
  private readonly character: Character;
  private readonly radius: number;
  /** The upward part of the steepest floor's normal. */
  private readonly minUp: number;

  constructor(sight: Sight, terrain: Terrain, character: Character) {
    const { occluders } = sight.scenery;
    const hasGeometry = occluders.kind === 'triangles';
    const { climb, slope } = (hasGeometry && occluders.baking?.settings) || WITHOUT_GEOMETRY;
    this.sight = sight;
    this.terrain = terrain;
    this.character = character;
    this.metre = metreOf(sight.scenery);
    this.stride = STRIDE * this.metre;
    this.climb = Math.max(climb, this.stride);
    this.minUp = minFloorUpOf(slope);
    // A navmesh's edges have been shrunk by the radius already.
    this.radius = hasGeometry ? character.radius : 0;
    // One that is too tall for the level's ceilings ducks, as it does on the navmesh.
    this.height = Math.min(character.height, occluders.kind === 'cells' ? Infinity : occluders.headroom);
  }

  /**
   * Moves the body level, by at most a stride, along the walls that it meets. It passes over what is less than `step`
   * above its feet, and keeps that share of its radius from the rest.
   */
  slide(position: Vector3, offsetX: number, offsetY: number, step: number, radiusShare = 1): void {
    const radius = this.radius * radiusShare;
    start.copy(position);
    position.set(start.x + offsetX, start.y + offsetY, start.height);
    if (!this.isWayClear(start, position, step)) {
      const { x, y } = hit.normal;
      const inward = (offsetX * x + offsetY * y) / (x * x + y * y || 1);
      position.set(position.x - inward * x, position.y - inward * y, start.height);
    }
    // Its ends are rounded, as a capsule's are.
    const rounding = Math.min(this.radius, this.height / 2);
    const [bottom, top] = [Math.max(step, rounding), Math.max(step, this.height - rounding)];
    const walls = this.slicesAround(position, 2 * radius, start.height + bottom, start.height + top);
    const squeeze = pushOut(position, walls, radius, PUSH_PASSES);
    // One that has fallen into a crevice must still be able to walk along it.
    const isTooNarrow =
      squeeze > MAX_SQUEEZE * radius && squeeze > pushOut(start, walls, radius, 1) + MIN_TIGHTENING * radius;
    if (isTooNarrow || !this.isWayClear(start, position, step)) position.copy(start);
  }

  /** Lifts the body's feet to that height, or until its head meets a ceiling. Returns whether it got there. */
  rise(position: Vector3, height: number): boolean {
    const { x, y } = position;
    const chest = position.height + this.height * CHEST_SHARE;
    const isClear = this.trace(from.set(x, y, chest), to.set(x, y, height + this.height));
    position.height = isClear ? height : Math.max(position.height, hit.at.height - this.height);
    return isClear;
  }

  /** The floor under its centre, up to `step` above its feet. */
  floorUnder(position: Vector3, step: number): Floor {
    const { x, y, height } = position;
    const top = height + step;
    const floor = this.probe(x, y, top, top - MAX_DROP * this.metre);
    if (height - floor.height <= this.climb) return floor;
    // Its class may walk on what is not solid, as a hovercraft does on water.
    const hasMesh = this.terrain.groundBelow(from.set(x, y, top), this.character.radius, Infinity, onMesh);
    return hasMesh && onMesh.height > floor.height + this.climb ? { ...VOID, height: onMesh.height } : floor;
  }

  /** The highest floor between two heights that lies beside its centre, within that share of its radius. */
  rimUnder(position: Vector3, top: number, bottom: number, radiusShare: number): Floor {
    const { x, y } = position;
    const reach = this.radius * radiusShare;
    let highest = VOID;
    for (const { shape, isLevel } of this.slicesAround(position, reach, bottom, top)) {
      const distance = isLevel ? nearestInShape(shape, x, y, nearest) : Infinity;
      if (distance > reach || distance === 0) continue;
      const [edgeX, edgeY] = [
        nearest.x + ((nearest.x - x) / distance) * INSET,
        nearest.y + ((nearest.y - y) / distance) * INSET,
      ];
      const rim = this.probe(edgeX, edgeY, top, bottom);
      if (rim.height <= highest.height || rim.kind === 'steep' || rim.kind === 'covered') continue;
      // A face between two stacked blocks is no rim.
      if (this.trace(from.set(x, y, top), to.set(edgeX, edgeY, top))) highest = rim;
    }
    return highest;
  }

  /** The surface of the water that its feet are in, or less than `above` over. NaN if there is none. */
  waterAt({ x, y, height }: Vector3, above = 0): number {
    const surface = this.sight.waterSurfaceAt(from.set(x, y, height + INSET));
    return Number.isNaN(surface) && above > 0 ? this.sight.waterSurfaceAt(from.set(x, y, height - above)) : surface;
  }

  private probe(x: number, y: number, top: number, bottom: number): Floor {
    if (top <= bottom || this.trace(from.set(x, y, top), to.set(x, y, bottom))) return VOID;
    const { at, normal } = hit;
    const isCovered = hit.obstacle !== NO_OBSTACLE && hit.fraction === 0;
    const cost = this.sight.scenery.typeCosts[this.character.classIndex][hit.type] || hit.cost;
    const isBarred = hit.obstacle === NO_OBSTACLE && cost === WALL;
    const kind = isCovered ? 'covered' : normal.height < this.minUp ? 'steep' : isBarred ? 'barred' : 'walkable';
    return { height: at.height, kind, downX: normal.x, downY: normal.y };
  }

  private isWayClear(first: Vector3, second: Vector3, step: number): boolean {
    const isClearAt = (rise: number): boolean =>
      this.trace(from.set(first.x, first.y, first.height + rise), to.set(second.x, second.y, first.height + rise));
    return isClearAt(step) && isClearAt(Math.max(step, this.height * CHEST_SHARE));
  }

  private slicesAround({ x, y }: Vector3, reach: number, bottom: number, top: number): Slice[] {
    if (reach === 0 || bottom > top) return [];
    const band = { minX: x - reach, minY: y - reach, maxX: x + reach, maxY: y + reach, bottom, top };
    return crossSectionOf(this.sight, band, this.character.team, 1 << this.character.classIndex, this.minUp);
  }

  private trace(first: Vector3, second: Vector3): boolean {
    return this.sight.traceSolid(first, second, this.character.team, 1 << this.character.classIndex, hit);
  }
}

/** Pushes a body off the walls around it in all passes but the last, and returns how deep it is still in one. */
function pushOut(position: Vector3, walls: readonly Slice[], radius: number, passes: number): number {
  let deepest = Infinity;
  for (let left = passes - 1; left >= 0 && deepest > 0; left--) {
    const { x, y, height } = position;
    // A wall has several slices, so only the greatest push each way counts. Those of facing walls cancel.
    let [east, west, south, north] = [0, 0, 0, 0];
    deepest = 0;
    for (const { shape } of walls) {
      const distance = nearestInShape(shape, x, y, nearest);
      deepest = Math.max(deepest, radius - distance);
      if (distance >= radius || distance === 0) continue;
      const [pushX, pushY] = [(x - nearest.x) * (radius / distance - 1), (y - nearest.y) * (radius / distance - 1)];
      [east, west] = [Math.max(east, pushX), Math.min(west, pushX)];
      [south, north] = [Math.max(south, pushY), Math.min(north, pushY)];
    }
    if (left > 0) position.set(x + east + west, y + south + north, height);
  }
  return deepest;
}
