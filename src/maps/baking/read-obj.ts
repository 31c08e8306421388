import { CallError, quote } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { decodeText } from '../../core/text.js';
import type { Soup } from '../../nav/mesh/soup.js';
import { DECIMAL, lineFault, splitLines } from '../formats/text/text.js';
import { SoupBuilder } from './soup-builder.js';

interface Statement {
  readonly keyword: string;
  readonly rest: string;
  /** Where it starts, counted from 1. */
  readonly line: number;
}

/** The vertex, and perhaps a texture coordinate and a normal, which ground has no use for. */
const CORNER = /^([+-]?\d+)(\/[+-]?\d*){0,2}$/;

/** Reads the faces of a Wavefront OBJ file, in the file's own axes and grouped by material. */
export function readObj(bytes: Uint8Array): Soup {
  const builder = new SoupBuilder();
  const faceLines: number[] = [];
  let material = '';
  for (const statement of statementsOf(decodeText(bytes))) {
    const { keyword, rest, line } = statement;
    if (keyword === 'v') builder.addVertex(...readVertex(statement));
    // 3ds Max names materials like "Material #25", so only a # that stands alone starts a comment here.
    else if (keyword === 'usemtl') material = rest.replace(/(^|\s)#(\s.*|$)/, '').trim();
    else if (keyword === 'surf') throw lineFault(line, 'free-form surfaces cannot be read; export them as polygons');
    else if (keyword === 'f') {
      builder.addFace(readFace(statement, builder.vertexCount), material);
      faceLines.push(line);
    } else if (/^[vf][,;\d+-]/.test(keyword)) throw lineFault(line, `${quote(keyword)} needs spaces between its parts`);
  }
  if (builder.faceCount === 0) throw new CallError('badMap', 'the OBJ file has no faces: no line starts with "f"');
  const soup = builder.finish((face) => `line ${faceLines[face]}`);
  checkCorners(soup, faceLines);
  return soup;
}

function* statementsOf(text: string): Generator<Statement> {
  const lines = splitLines(text);
  for (let index = 0; index < lines.length; index++) {
    const line = index + 1;
    let [joined, last] = ['', lines[index].trim()];
    // A comment may end in a Windows folder, which continues nothing.
    while (last.endsWith('\\') && !last.includes('#')) {
      joined += `${last.slice(0, -1)} `;
      last = (lines[++index] ?? '').trimEnd();
    }
    const whole = (joined + last).trim();
    const [keyword] = whole.split(/\s/, 1);
    yield { keyword: keyword.toLowerCase(), rest: whole.slice(keyword.length), line };
  }
}

function wordsOf({ rest }: Statement): string[] {
  return rest.split('#', 1)[0].match(/\S+/g) ?? [];
}

/** A weight or a colour may follow the coordinates. */
function readVertex(statement: Statement): [number, number, number] {
  const words = wordsOf(statement);
  const { line } = statement;
  if (words.length < 3) throw lineFault(line, `a vertex needs 3 coordinates, and this has ${words.length}`);
  return [readCoordinate(words[0], line), readCoordinate(words[1], line), readCoordinate(words[2], line)];
}

function readCoordinate(word: string, line: number): number {
  if (!DECIMAL.test(word)) {
    throw lineFault(
      line,
      `${quote(word)} is not a number${word.includes(',') ? '; write it with no comma, as 1.5' : ''}`,
    );
  }
  const value = Number(word);
  if (Math.abs(value) <= LIMITS.coordinate) return value;
  throw lineFault(line, `${quote(word)} is over the limit coordinate of ${LIMITS.coordinate}`);
}

function readFace(statement: Statement, verticesSoFar: number): number[] {
  const words = wordsOf(statement);
  const { line } = statement;
  if (words.length < 3) throw lineFault(line, `a face needs 3 corners, and this has ${words.length}`);
  return words.map((word) => {
    const index = Number(CORNER.exec(word)?.[1]);
    if (Number.isNaN(index)) throw lineFault(line, `${quote(word)} is not a corner such as 7, 7/2 or 7//3`);
    if (index === 0) throw lineFault(line, 'there is no vertex 0: OBJ counts from 1');
    if (index < -verticesSoFar)
      throw lineFault(line, `there is no vertex ${index}: ${verticesSoFar} come before the face`);
    if (index !== (index | 0)) throw lineFault(line, `there is no vertex ${index}`);
    return index > 0 ? index - 1 : verticesSoFar + index;
  });
}

/** Left until the end, because a face may come before its vertices. */
function checkCorners({ vertices, firstCorners, corners }: Soup, faceLines: readonly number[]): void {
  const vertexCount = vertices.length / 3;
  const stray = corners.findIndex((vertex) => vertex >= vertexCount);
  if (stray < 0) return;
  const line = faceLines[firstCorners.findLastIndex((first) => first <= stray)];
  throw lineFault(line, `there is no vertex ${corners[stray] + 1}: the file has ${vertexCount}`);
}
