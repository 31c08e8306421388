// Straight lines over a mesh, from piece to piece.
import { lengthOf } from '../../core/geometry.js';
import type { Pieces } from './block.js';
import * as block from './block.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { EDGE_WORDS, EDGES_BEGIN, EDGES_END, NO_PIECE } = block;

/** A corner this close to the line is on it. */
const ON_LINE = 1e-7;
/** The pieces around a corner each have their own copy of it, and cuts leave those a little apart. */
const SAME_CORNER = 2e-5;
/** More crossings than this without getting anywhere means pieces that fold over each other. */
const MAX_IDLE_CROSSINGS = 64;
const NO_EDGE = -1;

/** Told of each piece that a walk crosses, and how far along the line it leaves it. */
export type Crossed = (piece: number, distance: number) => void;

export class Walk {
  /** Where the latest walk ended, how far it went, and what the ground cost. */
  piece = 0;
  // A field that starts as a fraction is one that V8 stores as a double from the start.
  x = 0.5;
  y = 0.5;
  distance = 0.5;
  cost = 0.5;
  /** The direction of the wall that `alongWall` found. */
  wallX = 0.5;
  wallY = 0.5;

  private fromX = 0.5;
  private fromY = 0.5;
  private headingX = 0.5;
  private headingY = 0.5;
  /** Where the line leaves the piece last looked at: through an edge, or at the corner that starts it. */
  private leavingDistance = 0.5;
  private leavingEdge = NO_EDGE;
  private leavesAtCorner = false;
  /** The pieces that meet at the corner where the walk stands, and are joined around it. */
  private readonly fan: number[] = [];
  private cornerX = 0.5;
  private cornerY = 0.5;
  /** The wall that stopped the walk, unless a corner did. */
  private wall = NO_EDGE;

  /** Returns whether it got there. A line may run along walls and touch corners. */
  run(
    pieces: Pieces,
    firstPiece: number,
    fromX: number,
    fromY: number,
    toX: number,
    toY: number,
    crossed?: Crossed,
  ): boolean {
    const length = lengthOf(toX - fromX, toY - fromY);
    this.fromX = fromX;
    this.fromY = fromY;
    this.headingX = length > 0 ? (toX - fromX) / length : 1;
    this.headingY = length > 0 ? (toY - fromY) / length : 0;
    this.piece = firstPiece;
    this.distance = 0;
    this.cost = 0;
    for (let idle = 0; idle < MAX_IDLE_CROSSINGS; idle++) {
      this.findLeaving(pieces, this.piece);
      const arrives = this.leavingDistance >= length - ON_LINE || length <= ON_LINE;
      const distance = arrives ? length : this.leavingDistance;
      if (distance > this.distance) {
        this.cost += (distance - this.distance) * pieces.costOf(this.piece);
        this.distance = distance;
        crossed?.(this.piece, distance);
        idle = 0;
      }
      if (arrives) {
        this.x = toX;
        this.y = toY;
        return true;
      }
      const next = this.nextPiece(pieces);
      if (next === NO_PIECE) break;
      this.piece = next;
    }
    this.x = fromX + this.headingX * this.distance;
    this.y = fromY + this.headingY * this.distance;
    return false;
  }

  /** After a walk was stopped, finds the way along a wall there that goes most toward an offset. Returns how far that is. */
  alongWall(pieces: Pieces, offsetX: number, offsetY: number): number {
    let best = -Infinity;
    const consider = (from: number, to: number): void => {
      const length = lengthOf(pieces.x(to) - pieces.x(from), pieces.y(to) - pieces.y(from));
      const [x, y] = [(pieces.x(to) - pieces.x(from)) / length, (pieces.y(to) - pieces.y(from)) / length];
      if (!(x * offsetX + y * offsetY > best)) return;
      best = x * offsetX + y * offsetY;
      this.wallX = x;
      this.wallY = y;
    };
    if (this.wall !== NO_EDGE) {
      consider(this.wall, pieces.nextEdge(this.piece, this.wall));
      consider(pieces.nextEdge(this.piece, this.wall), this.wall);
      return best;
    }
    for (const piece of this.fan) {
      for (let edge = pieces.words[piece + EDGES_BEGIN]; edge < pieces.words[piece + EDGES_END]; edge += EDGE_WORDS) {
        if (pieces.across(edge) !== NO_PIECE) continue;
        if (this.startsAtCorner(pieces, edge)) consider(edge, pieces.nextEdge(piece, edge));
        if (this.startsAtCorner(pieces, pieces.nextEdge(piece, edge))) consider(pieces.nextEdge(piece, edge), edge);
      }
    }
    return best;
  }

  /** A line leaves a counter-clockwise piece by the edge that crosses it from right to left, or else by its last corner on the line. */
  private findLeaving(pieces: Pieces, piece: number): void {
    const { words, doubles } = pieces;
    const { fromX, fromY, headingX, headingY } = this;
    const end = words[piece + EDGES_END];
    let before = end - EDGE_WORDS;
    let beforeX = doubles[before >> 1] - fromX;
    let beforeY = doubles[(before >> 1) + 1] - fromY;
    let beforeLeft = headingX * beforeY - headingY * beforeX;
    this.leavingDistance = -Infinity;
    this.leavingEdge = NO_EDGE;
    this.leavesAtCorner = true;
    for (let edge = words[piece + EDGES_BEGIN]; edge < end; edge += EDGE_WORDS) {
      const x = doubles[edge >> 1] - fromX;
      const y = doubles[(edge >> 1) + 1] - fromY;
      const left = headingX * y - headingY * x;
      if (beforeLeft < -ON_LINE && left > ON_LINE) {
        this.leavingDistance = (beforeX * y - beforeY * x) / (left - beforeLeft);
        this.leavingEdge = before;
        this.leavesAtCorner = false;
        return;
      }
      if (Math.abs(left) <= ON_LINE && headingX * x + headingY * y > this.leavingDistance) {
        this.leavingDistance = headingX * x + headingY * y;
        this.leavingEdge = edge;
      }
      before = edge;
      beforeX = x;
      beforeY = y;
      beforeLeft = left;
    }
  }

  private nextPiece(pieces: Pieces): number {
    const { leavingEdge, fan } = this;
    this.wall = this.leavesAtCorner ? NO_EDGE : leavingEdge;
    if (!this.leavesAtCorner) return pieces.across(leavingEdge);
    fan.length = 0;
    if (leavingEdge === NO_EDGE) return NO_PIECE;

    // Round the corner through portals only, so that nothing passes between pieces that merely touch.
    this.cornerX = pieces.x(leavingEdge);
    this.cornerY = pieces.y(leavingEdge);
    fan.push(this.piece);
    for (const piece of fan) {
      for (let edge = pieces.words[piece + EDGES_BEGIN]; edge < pieces.words[piece + EDGES_END]; edge += EDGE_WORDS) {
        if (!this.startsAtCorner(pieces, edge) && !this.startsAtCorner(pieces, pieces.nextEdge(piece, edge))) continue;
        const next = pieces.across(edge);
        if (next === NO_PIECE || fan.includes(next)) continue;
        this.findLeaving(pieces, next);
        if (this.leavingDistance > this.distance + ON_LINE) return next;
        fan.push(next);
      }
    }
    return NO_PIECE;
  }

  private startsAtCorner(pieces: Pieces, edge: number): boolean {
    return Math.abs(pieces.x(edge) - this.cornerX) + Math.abs(pieces.y(edge) - this.cornerY) < SAME_CORNER;
  }
}
