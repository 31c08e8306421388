// The `.mesh` files of Polyanya, versions 2 and 3. Both are words between any white space.

import { type CallError, quote } from '../../../core/errors.js';
import { LIMITS } from '../../../core/limits.js';
import { decodeText } from '../../../core/text.js';
import type { Soup } from '../../../nav/mesh/soup.js';
import { packRings } from '../../../nav/surface/draft-mesh.js';
import { DECIMAL, lineFault, splitLines } from './text.js';

export interface PolyanyaMesh {
  /** The walkable faces. Its vertices are packed positions at height 0. */
  readonly soup: Soup;
  /** By corner: 1 where the edge to the next corner cannot be crossed. */
  readonly barriers: Uint8Array;
}

interface Header {
  readonly version: number;
  readonly vertexCount: number;
  readonly faceCount: number;
}

interface FileFace {
  readonly line: number;
  readonly walkable: boolean;
  readonly ring: number[];
  readonly barriers: number[];
}

export function readPolyanya(bytes: Uint8Array): PolyanyaMesh {
  const words = new Words(decodeText(bytes));
  const header = readHeader(words);
  // Nothing is sized by the header, so a false count only runs into the end of the file.
  const positions: number[] = [];
  for (let vertex = 0; vertex < header.vertexCount; vertex++) positions.push(...readVertex(words, header), 0);
  const faces: FileFace[] = [];
  for (let index = 0; index < header.faceCount; index++) {
    const face = readFace(words, header);
    if (face.walkable) faces.push(face);
  }
  if (words.next() !== undefined) throw words.fault(`there is more than the header's ${header.faceCount} polygons`);
  const soup: Soup = {
    vertices: Float64Array.from(positions),
    ...packRings(faces.map(({ ring }) => ring)),
    groups: new Int32Array(faces.length),
    groupNames: [''],
    locationOf: (face) => `line ${faces[face].line}`,
  };
  return { soup, barriers: Uint8Array.from(faces.flatMap(({ barriers }) => barriers)) };
}

function readHeader(words: Words): Header {
  const first = words.take('the word "mesh"');
  if (first.toLowerCase() !== 'mesh') throw words.fault(`expected the word "mesh", and found ${quote(first)}`);
  return {
    version: words.takeInteger('the version', 2, 3),
    vertexCount: words.takeInteger('the count of vertices', 0),
    faceCount: words.takeInteger('the count of polygons', 0),
  };
}

function readVertex(words: Words, { version, faceCount }: Header): [number, number] {
  const point: [number, number] = [words.takeCoordinate("a vertex's x"), words.takeCoordinate("a vertex's y")];
  const polygonCount = version === 2 ? words.takeInteger("the count of a vertex's polygons", 0) : 0;
  words.takeIntegers(polygonCount, "a vertex's polygon", -1, faceCount - 1);
  return point;
}

function readFace(words: Words, { version, vertexCount, faceCount }: Header): FileFace {
  const firstId = version === 2 ? 0 : 1;
  const walkable = version === 2 || words.takeInteger('whether a polygon is walkable', 0, 1) === 1;
  const count = words.takeInteger("the count of a polygon's corners", 3);
  const { line } = words;
  const ids = words.takeIntegers(count, "a polygon's vertex", firstId, firstId + vertexCount - 1);
  const leastNeighbour = version === 2 ? -1 : -faceCount;
  const neighbours = words.takeIntegers(count, "a polygon's neighbour", leastNeighbour, firstId + faceCount - 1);
  // The file gives each corner the neighbour across the edge that ends there.
  const barriers = neighbours.map((_, corner) => Number(neighbours[(corner + 1) % count] < firstId));
  return { line, walkable, ring: ids.map((id) => id - firstId), barriers };
}

class Words {
  /** Of the latest word, counted from 1. */
  line = 1;
  private readonly lines: string[];
  private linesRead = 0;
  /** The rest of the line, last word first. */
  private waiting: string[] = [];

  constructor(text: string) {
    this.lines = splitLines(text);
  }

  next(): string | undefined {
    while (this.waiting.length === 0 && this.linesRead < this.lines.length) {
      this.waiting = this.lines[this.linesRead++].match(/\S+/g)?.reverse() ?? [];
      if (this.waiting.length > 0) this.line = this.linesRead;
    }
    return this.waiting.pop();
  }

  take(what: string): string {
    const word = this.next();
    if (word === undefined) throw this.fault(`the file ends before ${what}`);
    return word;
  }

  takeCoordinate(what: string): number {
    const word = this.take(what);
    if (DECIMAL.test(word) && Math.abs(Number(word)) <= LIMITS.coordinate) return Number(word);
    throw this.fault(
      `expected ${what}, a number such as -1.5 within ${LIMITS.coordinate} of 0, and found ${quote(word)}`,
    );
  }

  takeInteger(what: string, least: number, most = Infinity): number {
    const word = this.take(what);
    const value = Number(word);
    if (DECIMAL.test(word) && Number.isInteger(value) && value >= least && value <= most) return value;
    const range = most === Infinity ? `${least} or more` : `${least} to ${most}`;
    throw this.fault(`expected ${what}, ${range}, and found ${quote(word)}`);
  }

  takeIntegers(count: number, what: string, least: number, most: number): number[] {
    const values: number[] = [];
    while (values.length < count) values.push(this.takeInteger(what, least, most));
    return values;
  }

  fault(detail: string): CallError {
    return lineFault(this.line, detail);
  }
}
