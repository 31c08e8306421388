import { lengthOf } from '../../core/geometry.js';
import type { Random } from '../../core/random.js';
import { HexSteps } from '../graph/hex-steps.js';
import { type Confinement, type Islands, islandsBySerial } from '../islands.js';
import type { Version } from '../obstacles/overlay.js';
import type { Polyline } from '../polyline.js';
import {
  type Algorithm,
  DEFAULT_SNAP,
  type RayHit,
  type Router,
  SAME_STOREY,
  type Smoothing,
  type Terrain,
} from '../terrain.js';
import { Spot } from '../vector.js';
import type { Walls } from '../walls.js';
import { EXIT_OWNER, MOST_LANDMARKS, NO_PIECE, PIECE_POLYGON, Pieces } from './block.js';
import { escapeObstacles, nearestGround } from './find-ground.js';
import { heightAt } from './heights.js';
import { findIslands, islandOfPiece } from './islands.js';
import { distancesFrom } from './landmarks.js';
import type { MeshLayer } from './layer.js';
import { levelRoom } from './level-room.js';
import { piecesTouching, pieceUnder, SKIN, settleOnPiece } from './locate.js';
import { randomGround, randomGroundAround } from './random-ground.js';
import { goalTree, type TreeGoal } from './search/goal-tree.js';
import { followCorridor, goStraight, isBestStraight } from './search/route-line.js';
import { corridor } from './search/search.js';
import { walk } from './walk.js';
import { wallsAround } from './walls-around.js';

export interface MeshView extends Version {
  readonly kind: 'mesh';
  readonly layer: MeshLayer;
}

const BASE_PRICE = 5;
const PRICE_PER_BUCKET = 0.5;
/** A slide turns along this many walls at most. */
const MOST_BOUNCES = 4;
/** A spot this near the ground's height stands on it. */
const ON_GROUND = 1e-3;

const given = new Spot();
const found = new Spot();
const distances = new Int32Array(MOST_LANDMARKS);

/** The mesh is the space of bodies' centres, so a radius plays no part in it. */
export class MeshTerrain implements Terrain {
  readonly view: MeshView;
  readonly widestRadius = 0;
  private readonly layer: MeshLayer;
  private readonly pieces: Pieces;
  private readonly bare: Pieces;
  /** A path asks about each of its two ends several times. */
  private readonly lately = [0, 1].map(() => ({ at: new Spot(Infinity), piece: NO_PIECE }));
  private turn = 0;
  private knownIslands: Islands | undefined;

  constructor(view: MeshView) {
    this.view = view;
    this.layer = view.layer;
    this.pieces = new Pieces(view.words, view.table);
    this.bare = new Pieces(view.words, view.layer.bareTable);
  }

  get cheapestCost(): number {
    return this.layer.cheapestCost;
  }

  nearest(point: Spot, _radius: number, reach: number, reachableFrom: Spot | undefined, out: Spot): boolean {
    const only = reachableFrom && this.confineTo(reachableFrom);
    return nearestGround(this.layer, this.pieces, given.copy(point), reach, only, out) !== NO_PIECE;
  }

  groundBelow(point: Spot, _radius: number, reach: number, out: Spot): boolean {
    const piece = pieceUnder(this.layer, this.pieces, point, this.layer.heightError);
    return (
      piece !== NO_PIECE &&
      point.height - settleOnPiece(this.layer, this.pieces, piece, point.x, point.y, out).height <= reach
    );
  }

  islandAt(spot: Spot): number {
    return this.islandOf(this.pieceAt(spot));
  }

  costAt(spot: Spot): number {
    return this.pieces.costOf(this.pieceAt(spot));
  }

  costAlong(from: Spot, to: Spot): number {
    this.walkFrom(from, to);
    return walk.distance > 0 ? (walk.cost / walk.distance) * from.distanceTo(to) : 0;
  }

  landmarkDistances(spot: Spot): Float64Array {
    const { landmarkUnit } = this.layer;
    distancesFrom(
      this.bare,
      landmarkUnit,
      this.pieces.words[this.pieceAt(spot) + PIECE_POLYGON],
      spot.x,
      spot.y,
      spot.height,
      distances,
    );
    return Float64Array.from(distances, (units) => units * landmarkUnit);
  }

  straightLine(from: Spot, to: Spot, out: Polyline): void {
    goStraight(this.layer, this.pieces, { from, fromPiece: this.pieceAt(from), to, toPiece: this.pieceAt(to) }, out);
  }

  route(from: Spot, to: Spot, _radius: number, smoothing: Smoothing, out: Polyline, algorithm?: Algorithm): number {
    const { layer, pieces } = this;
    const tuning = typeof algorithm === 'object' ? algorithm : undefined;
    if (smoothing === 'none' && layer.hexes)
      return new HexSteps(this, layer.hexes, this.view.serial).route(from, to, tuning ?? {}, out);
    const ends = { from, fromPiece: this.pieceAt(from), to, toPiece: this.pieceAt(to) };
    if (smoothing !== 'none' && isBestStraight(layer, pieces, ends)) return goStraight(layer, pieces, ends, out);
    const search = (): boolean =>
      corridor.run(layer, this.bare, pieces, from, ends.fromPiece, to, ends.toPiece, tuning);
    if (!search() && !(this.putOnOneIsland(ends) && search()))
      throw new Error('a search found no way within one island');
    const { cappedAt: exit } = corridor;
    if (exit !== undefined) {
      ends.toPiece = pieces.words[exit + EXIT_OWNER];
      ends.to = settleOnPiece(layer, pieces, ends.toPiece, pieces.floats[exit], pieces.floats[exit + 1], new Spot());
    }
    return followCorridor(layer, pieces, ends, this.view.stamped, smoothing, out);
  }

  routesTo(goal: Spot, _radius: number): Router {
    const { layer, bare, pieces } = this;
    const root: TreeGoal = { layer, bare, pieces, spot: new Spot().copy(goal), piece: this.pieceAt(goal) };
    return (start, out) => {
      // The tree grows from the goal, so the line is drawn from there and then turned round.
      const ends = { from: root.spot, fromPiece: root.piece, to: start, toPiece: this.pieceAt(start) };
      const first = out.count;
      if (this.islandOf(ends.fromPiece) !== this.islandOf(ends.toPiece)) {
        this.route(start, root.spot, 0, 'walking', out);
        return;
      }
      if (isBestStraight(layer, pieces, ends)) {
        goStraight(layer, pieces, ends, out);
      } else {
        goalTree.findCorridor(root, start, ends.toPiece);
        followCorridor(layer, pieces, ends, this.view.stamped, 'walking', out);
      }
      out.reverseFrom(first);
    };
  }

  priceOfRoute(from: Spot, to: Spot): number {
    const { side, columns, rows } = this.layer.index;
    return Math.ceil(BASE_PRICE + PRICE_PER_BUCKET * Math.min(from.distanceTo(to) / side, columns + rows));
  }

  raycast(from: Spot, to: Spot, _radius: number, hit: RayHit): boolean {
    const { layer, pieces } = this;
    const length = lengthOf(to.x - from.x, to.y - from.y);
    const isClear = this.walkFrom(from, to);
    hit.fraction = isClear ? 1 : walk.distance / length;
    settleOnPiece(layer, pieces, walk.piece, walk.x, walk.y, hit.at);
    if (isClear) return layer.heights.isFlat || !this.isOnAnotherStorey(to, hit.at.height);
    const [headingX, headingY] = [(to.x - from.x) / length, (to.y - from.y) / length];
    const hasWall = walk.alongWall(pieces, headingX, headingY) > -Infinity;
    const facing = walk.wallX * headingY - walk.wallY * headingX > 0 ? 1 : -1;
    hit.normalX = (hasWall ? facing * walk.wallY : -headingX) + 0;
    hit.normalY = (hasWall ? -facing * walk.wallX : -headingY) + 0;
    return false;
  }

  slide(spot: Spot, offsetX: number, offsetY: number, _radius: number): void {
    const { layer, pieces } = this;
    let piece = pieceUnder(layer, pieces, spot, SAME_STOREY);
    // Under an obstacle that it cannot get out of, there may be no ground or only that of a lower storey.
    if (piece === NO_PIECE || spot.height - this.heightOn(piece, spot) > SAME_STOREY) return;
    let [x, y, toX, toY] = [spot.x, spot.y, spot.x + offsetX, spot.y + offsetY];
    for (let bounce = 0; !walk.run(pieces, piece, x, y, toX, toY) && bounce < MOST_BOUNCES; bounce++) {
      const along = walk.alongWall(pieces, toX - walk.x, toY - walk.y);
      if (!(along > 0) || walk.wallX * offsetX + walk.wallY * offsetY <= 0) break;
      ({ piece, x, y } = walk);
      toX = x + along * walk.wallX;
      toY = y + along * walk.wallY;
    }
    settleOnPiece(layer, pieces, walk.piece, walk.x, walk.y, spot);
  }

  wallsAround(spot: Spot, walls: Walls): void {
    const piece = pieceUnder(this.layer, this.pieces, spot, SAME_STOREY);
    walls.count = 0;
    walls.room = piece === NO_PIECE ? 0 : levelRoom(this.pieces, this.layer.heights, piece, spot);
    if (piece !== NO_PIECE && walls.room < walls.reach) wallsAround(this.pieces, piece, spot, walls);
  }

  roomAt(spot: Spot): number {
    const piece = pieceUnder(this.layer, this.pieces, spot, SAME_STOREY);
    return piece === NO_PIECE ? 0 : levelRoom(this.pieces, this.layer.heights, piece, spot);
  }

  linkEnd(point: Spot, out: Spot): boolean {
    const { layer, bare, pieces } = this;
    if (nearestGround(layer, bare, point, DEFAULT_SNAP + Math.SQRT2 * layer.growth, undefined, given) === NO_PIECE)
      return false;
    return nearestGround(layer, pieces, given, ON_GROUND, undefined, out) !== NO_PIECE;
  }

  escape(spot: Spot, _radius: number, before?: Terrain): boolean {
    const piece = pieceUnder(this.layer, this.pieces, spot, Infinity);
    if (piece !== NO_PIECE && Math.abs(this.heightOn(piece, spot) - spot.height) < ON_GROUND) return true;
    return escapeObstacles(this.layer, (before as MeshTerrain | undefined)?.pieces ?? this.bare, this.pieces, spot);
  }

  randomSpot(random: Random, _radius: number, around: Spot | undefined, within: number, out: Spot): boolean {
    if (around === undefined) return randomGround(this.layer, this.bare, this.pieces, random, out);
    return randomGroundAround(this.layer, this.bare, this.pieces, random, around, within, this.confineTo(around), out);
  }

  /** A spot where two pieces only touch, as a path's bend may be, lies on both. The walk takes one that it can start on. */
  private walkFrom(from: Spot, to: Spot): boolean {
    const { layer, pieces } = this;
    const first = this.pieceAt(from);
    const walksFrom = (piece: number): boolean => walk.run(pieces, piece, from.x, from.y, to.x, to.y);
    if (walksFrom(first)) return true;
    if (walk.distance > SKIN) return false;
    const isOnStorey = (piece: number): boolean => Math.abs(this.heightOn(piece, from) - from.height) < ON_GROUND;
    const other = piecesTouching(layer, pieces, from).find(
      (piece) => isOnStorey(piece) && (walksFrom(piece) || walk.distance > SKIN),
    );
    return walksFrom(other ?? first);
  }

  private isOnAnotherStorey(to: Spot, arrivalHeight: number): boolean {
    const meant = pieceUnder(this.layer, this.pieces, to, Infinity);
    return meant !== NO_PIECE && Math.abs(this.heightOn(meant, to) - arrivalHeight) >= SAME_STOREY;
  }

  /** The piece of a spot that is on the ground, or within rounding of it. */
  private pieceAt(spot: Spot): number {
    const { layer, pieces } = this;
    for (const known of this.lately)
      if (known.at.x === spot.x && known.at.y === spot.y && known.at.height === spot.height) return known.piece;
    let piece = pieceUnder(layer, pieces, spot, Infinity);
    if (piece === NO_PIECE || Math.abs(this.heightOn(piece, spot) - spot.height) >= ON_GROUND) {
      piece = nearestGround(layer, pieces, spot, Infinity, undefined, found);
    }
    const oldest = this.lately[this.turn];
    this.turn ^= 1;
    oldest.at.copy(spot);
    oldest.piece = piece;
    return piece;
  }

  /**
   * Obstacles that all but touch leave slivers, where one spot is within rounding of two islands. This takes an end
   * that touches the other's island to be on that. False if neither does.
   */
  private putOnOneIsland(ends: { from: Spot; fromPiece: number; to: Spot; toPiece: number }): boolean {
    const pieceNear = (spot: Spot, other: number): number =>
      nearestGround(
        this.layer,
        this.pieces,
        spot,
        ON_GROUND,
        { islands: this.islands(), island: this.islandOf(other) },
        found,
      );
    const toPiece = pieceNear(ends.to, ends.fromPiece);
    const fromPiece = toPiece === NO_PIECE ? pieceNear(ends.from, ends.toPiece) : ends.fromPiece;
    if (toPiece !== NO_PIECE) ends.toPiece = toPiece;
    ends.fromPiece = fromPiece;
    return fromPiece !== NO_PIECE;
  }

  private islandOf(piece: number): number {
    return islandOfPiece(this.pieces, this.islands(), piece);
  }

  private heightOn(piece: number, { x, y }: Spot): number {
    return heightAt(this.layer.heights, this.pieces.words[piece + PIECE_POLYGON], x, y);
  }

  private islands(): Islands {
    this.knownIslands ??= islandsBySerial.get(this.view.serial, () => findIslands(this.pieces));
    return this.knownIslands;
  }

  private confineTo(spot: Spot): Confinement {
    return { islands: this.islands(), island: this.islandAt(spot) };
  }
}
