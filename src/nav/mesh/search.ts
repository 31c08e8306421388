// A* from exit to exit. It picks the corridor of pieces; the funnel then finds the line through it.
import { grown } from '../../core/arrays.js';
import { Heap } from '../../core/heap.js';
import type { Spot } from '../spot.js';
import {
  EXIT_INDEX,
  EXIT_IS_DEAD_END,
  EXIT_LANDMARKS,
  EXIT_OWNER,
  EXIT_POLYGON,
  EXIT_SHIFT,
  EXIT_WORDS,
  EXITS_BEGIN,
  EXITS_END,
  MOST_LANDMARKS,
  PIECE_INDEX,
  PIECE_POLYGON,
  type Pieces,
} from './block.js';
import { distancesFrom } from './landmarks.js';
import type { MeshLayer } from './layer.js';

/** Leaning on the estimate this much saves many near ties, at a cost in length far below that of the exits' spacing. */
const ESTIMATE_WEIGHT = Number(process.env.WEIGHT ?? 1.016);

// A node's words: the search that reached it, the exit before it, its cost from the start and its estimate.
const NODE_WORDS = 4;
const MARK = 0;
const PARENT = 1;
const COST = 2;
const ESTIMATE = 3;

/** Stand for the start and the goal. No exit lies this early in the words. */
const START = 0;
const GOAL = 1;

const open = new Heap();
const goalDistances = new Int32Array(MOST_LANDMARKS);

class CorridorSearch {
  /** The exits that the way leaves by, from the goal back to the start. */
  exits = new Int32Array(256);
  exitCount = 0;
  /** A node for each exit's place in the words. Its mark says whether it is of this search, so none is ever cleared. */
  private nodes = new Int32Array(0);
  private nodeCosts = new Float32Array(0);
  /** The mark of an open node. A closed one has one more. */
  private mark = 0;
  private goalPiece = 0;
  private goalPolygon = 0;
  private goalParent = START;
  private goalCost = 0.5;
  private goalX = 0.5;
  private goalY = 0.5;
  private goalHeight = 0.5;
  private landmarkUnit = 0.5;
  private cheapestCost = 1;

  /** Returns whether there is a way. */
  run(
    layer: MeshLayer,
    bare: Pieces,
    pieces: Pieces,
    from: Spot,
    fromPiece: number,
    to: Spot,
    toPiece: number,
  ): boolean {
    this.begin(layer, bare, pieces, to, toPiece);
    const { nodes, nodeCosts, mark } = this;
    const { floats } = pieces;
    this.cross(pieces, fromPiece, START, from.x, from.y, from.height, 0);
    while (open.size > 0) {
      const exit = open.pop();
      if (exit === GOAL) return this.trace();
      const node = (exit >> EXIT_SHIFT) * NODE_WORDS;
      if (nodes[node + MARK] !== mark) continue;
      nodes[node + MARK] = mark + 1;
      this.cross(
        pieces,
        pieces.beyond(exit),
        exit,
        floats[exit],
        floats[exit + 1],
        floats[exit + 2],
        nodeCosts[node + COST],
      );
    }
    return false;
  }

  private begin(layer: MeshLayer, bare: Pieces, { words }: Pieces, to: Spot, toPiece: number): void {
    const needed = ((words.length >> EXIT_SHIFT) + 1) * NODE_WORDS;
    if (this.nodes.length < needed || this.mark > 0x3fff_0000) {
      this.nodes = new Int32Array(Math.max(needed, this.nodes.length));
      this.nodeCosts = new Float32Array(this.nodes.buffer);
      this.mark = 0;
    }
    this.mark += 2;
    this.goalPiece = toPiece;
    this.goalPolygon = words[toPiece + PIECE_POLYGON];
    this.goalCost = Infinity;
    this.goalX = to.x;
    this.goalY = to.y;
    this.goalHeight = to.height;
    this.landmarkUnit = layer.landmarkUnit;
    this.cheapestCost = layer.cheapestCost;
    distancesFrom(bare, layer.landmarkUnit, this.goalPolygon, to.x, to.y, to.height, goalDistances);
    open.clear();
  }

  /** Goes from a point on a piece to each of its exits, except those straight back. */
  private cross(
    pieces: Pieces,
    piece: number,
    parent: number,
    x: number,
    y: number,
    height: number,
    cost: number,
  ): void {
    const { nodes, nodeCosts, mark } = this;
    const { words } = pieces;
    const pieceCost = pieces.costOf(piece);
    const backPolygon = parent === START ? -1 : words[words[parent + EXIT_OWNER] + PIECE_POLYGON];
    const backIndex = parent === START ? -1 : words[words[parent + EXIT_OWNER] + PIECE_INDEX];
    if (piece === this.goalPiece) this.offerGoal(parent, cost + pieceCost * this.distanceToGoal(x, y, height));
    for (let exit = words[piece + EXITS_BEGIN], end = words[piece + EXITS_END]; exit < end; exit += EXIT_WORDS) {
      const polygon = words[exit + EXIT_POLYGON];
      if (polygon === backPolygon && words[exit + EXIT_INDEX] === backIndex) continue;
      if (words[exit + EXIT_IS_DEAD_END] === 1 && polygon !== this.goalPolygon) continue;
      const node = (exit >> EXIT_SHIFT) * NODE_WORDS;
      if (nodes[node + MARK] > mark) continue;
      const exitCost = Math.fround(cost + pieceCost * pieces.distanceToExit(exit, x, y, height));
      if (nodes[node + MARK] < mark) {
        nodes[node + MARK] = mark;
        nodeCosts[node + ESTIMATE] = this.estimate(pieces, exit);
      } else if (exitCost >= nodeCosts[node + COST]) {
        continue;
      }
      nodes[node + PARENT] = parent;
      nodeCosts[node + COST] = exitCost;
      open.push(exit, exitCost + nodeCosts[node + ESTIMATE]);
    }
  }

  private offerGoal(parent: number, cost: number): void {
    if (cost >= this.goalCost) return;
    this.goalCost = cost;
    this.goalParent = parent;
    open.push(GOAL, cost);
  }

  private distanceToGoal(x: number, y: number, height: number): number {
    const [acrossX, acrossY, climb] = [this.goalX - x, this.goalY - y, this.goalHeight - height];
    return Math.sqrt(acrossX * acrossX + acrossY * acrossY + climb * climb);
  }

  private estimate(pieces: Pieces, exit: number): number {
    const { halves } = pieces;
    const row = 2 * (exit + EXIT_LANDMARKS);
    let bound = 0;
    for (let landmark = 0; landmark < MOST_LANDMARKS; landmark++) {
      bound = Math.max(bound, Math.abs(halves[row + landmark] - goalDistances[landmark]) | 0);
    }
    const straight = this.cheapestCost * pieces.distanceToExit(exit, this.goalX, this.goalY, this.goalHeight);
    return ESTIMATE_WEIGHT * Math.max(straight, bound * this.landmarkUnit);
  }

  private trace(): true {
    this.exitCount = 0;
    for (let exit = this.goalParent; exit !== START; exit = this.nodes[(exit >> EXIT_SHIFT) * NODE_WORDS + PARENT]) {
      if (this.exitCount === this.exits.length) this.exits = grown(this.exits);
      this.exits[this.exitCount++] = exit;
    }
    return true;
  }
}

export const corridor = new CorridorSearch();
