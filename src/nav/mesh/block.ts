// A block is everything that searches need to know about one polygon: its convex pieces, their edges and their exits.
// A polygon is one piece until an obstacle cuts it. Blocks are runs of words in one shared array, and a table says
// which block each polygon has, so a piece refers to another by its polygon and its index there.

export const PIECE_COUNT = 0;
export const FIRST_PIECE = 2;

export const PIECE_WORDS = 8;
export const PIECE_POLYGON = 0;
export const PIECE_INDEX = 1;
export const PIECE_COST = 2;
export const EDGES_BEGIN = 3;
export const EDGES_END = 4;
export const EXITS_BEGIN = 5;
export const EXITS_END = 6;

/** An edge starts with its first corner, as two doubles, and runs counter-clockwise to the next edge's. */
export const EDGE_WORDS = 6;
export const EDGE_POLYGON = 4;
export const EDGE_INDEX = 5;

/** An exit is a point on an edge through which a search may leave. It starts with its position, as three floats. */
export const EXIT_SHIFT = 4;
export const EXIT_WORDS = 1 << EXIT_SHIFT;
export const EXIT_POLYGON = 3;
export const EXIT_INDEX = 4;
export const EXIT_EDGE = 5;
export const EXIT_OWNER = 6;
/** 1 where it leads into ground that has no other way out. */
export const EXIT_ENTERS_DEAD_END = 7;
/** Its distances to the landmarks, as 16-bit numbers. With them an exit fills one cache line. */
export const EXIT_LANDMARKS = 8;
export const MAX_LANDMARKS = 16;
export const FARTHEST = 0xffff;

export const NO_PIECE = -1;

/** Reads the pieces of one layer at one version. A piece, an edge or an exit is known by where its words start. */
export class Pieces {
  readonly words: Int32Array;
  readonly doubles: Float64Array;
  readonly floats: Float32Array;
  readonly halves: Uint16Array;
  /** Where each polygon's block starts. */
  readonly table: Int32Array;

  constructor(words: Int32Array, table: Int32Array) {
    this.words = words;
    this.doubles = new Float64Array(words.buffer, 0, words.length >> 1);
    this.floats = new Float32Array(words.buffer);
    this.halves = new Uint16Array(words.buffer);
    this.table = table;
  }

  countIn(polygon: number): number {
    return this.words[this.table[polygon] + PIECE_COUNT];
  }

  pieceOf(polygon: number, index: number): number {
    return this.table[polygon] + FIRST_PIECE + index * PIECE_WORDS;
  }

  within(polygons: Iterable<number>): number[] {
    const all: number[] = [];
    for (const polygon of polygons)
      for (let index = 0; index < this.countIn(polygon); index++) all.push(this.pieceOf(polygon, index));
    return all;
  }

  costOf(piece: number): number {
    return this.words[piece + PIECE_COST];
  }

  x(edge: number): number {
    return this.doubles[edge >> 1];
  }

  y(edge: number): number {
    return this.doubles[(edge >> 1) + 1];
  }

  nextEdge(piece: number, edge: number): number {
    return edge + EDGE_WORDS === this.words[piece + EDGES_END] ? this.words[piece + EDGES_BEGIN] : edge + EDGE_WORDS;
  }

  /** The piece across an edge, or `NO_PIECE` for a wall. */
  across(edge: number): number {
    const polygon = this.words[edge + EDGE_POLYGON];
    return polygon < 0 ? NO_PIECE : this.pieceOf(polygon, this.words[edge + EDGE_INDEX]);
  }

  beyond(exit: number): number {
    return this.pieceOf(this.words[exit + EXIT_POLYGON], this.words[exit + EXIT_INDEX]);
  }

  distanceToExit(exit: number, x: number, y: number, height: number): number {
    const { floats } = this;
    const acrossX = floats[exit] - x;
    const acrossY = floats[exit + 1] - y;
    const climb = floats[exit + 2] - height;
    return Math.sqrt(acrossX * acrossX + acrossY * acrossY + climb * climb);
  }
}
