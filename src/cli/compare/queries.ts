// The queries of a comparison: a scenario file's, or seeded random ones.

import { readFileSync } from 'node:fs';
import { quote } from '../../core/errors.js';
import { seededRandom } from '../../core/random.js';
import { decodeText } from '../../core/text.js';
import { splitLines } from '../../maps/formats/text/text.js';
import { toMapSpace } from '../../nav/map-transform.js';
import { PathFinder } from '../../nav/query/paths.js';
import { Vector3 } from '../../nav/vector.js';
import { checkFile } from '../read-input.js';
import type { Representation } from './representations.js';

export interface PathQuery {
  readonly from: Vector3;
  readonly to: Vector3;
  /** What a message calls it. */
  readonly name: string;
  /** A scenario's length of the shortest walk from cell to cell. */
  readonly optimum?: number;
}

/** After the bucket and the map's name: its width and height, the start, the goal, and the optimal length. */
const NUMBERS_PER_LINE = 7;

/** Each can be walked. On a grid they run between the centres of cells, as a scenario's do. */
export function randomQueries(
  { map, linkedTerrain: { terrain } }: Representation,
  count: number,
  seed: number,
): PathQuery[] {
  const random = seededRandom(seed);
  const pick = (around?: Vector3): Vector3 => {
    const vector = new Vector3();
    if (!terrain.randomPoint(random, 0, around, Infinity, vector) && !around) throw new Error('nothing is walkable');
    if (around && terrain.islandAt(vector) !== terrain.islandAt(around)) return around;
    return map.isGrid ? vector.set(Math.floor(vector.x) + 0.5, Math.floor(vector.y) + 0.5, 0) : vector;
  };
  return Array.from({ length: count }, (_, index) => {
    const from = pick();
    return { from, to: pick(from), name: `query ${index + 1}` };
  });
}

/** With a `count`, that many spread evenly through the file, which is sorted by length. */
export function readQueries(file: string, reference: Representation, count = Infinity): PathQuery[] {
  checkFile(file);
  if (reference.map.transform.up || reference.map.hexes)
    throw new Error(`${file}: a scenario is for a square grid or a flat navmesh`);
  const all = splitLines(decodeText(readFileSync(file), 'badParams', file)).flatMap((text, index) =>
    /^\s*(version\b.*)?$/i.test(text) ? [] : [readQuery(text, `${file}: line ${index + 1}`, reference)],
  );
  if (all.length === 0) throw new Error(`${file}: it has no queries`);
  const length = Math.min(count, all.length);
  return Array.from({ length }, (_, index) => all[Math.floor((index * all.length) / length)]);
}

function readQuery(text: string, name: string, { map, linkedTerrain, optionsFor }: Representation): PathQuery {
  const numbers = text.trim().split(/\s+/).slice(2).slice(-NUMBERS_PER_LINE).map(Number);
  if (numbers.length < NUMBERS_PER_LINE || !numbers.every(Number.isFinite))
    throw new Error(`${name}: expected a bucket, a map and ${NUMBERS_PER_LINE} numbers, and found ${quote(text)}`);
  const [, , fromX, fromY, toX, toY, optimum] = numbers;
  const pointAt = (x: number, y: number): Vector3 =>
    map.isGrid ? new Vector3(x + 0.5, y + 0.5) : toMapSpace(map.transform, [x, y], new Vector3());
  const [from, to] = [pointAt(fromX, fromY), pointAt(toX, toY)];
  const options = { ...optionsFor(true), partial: false, ...(map.isGrid && { snap: 0 }) };
  if (new PathFinder().snapEnds(linkedTerrain, from, to, options) !== 'complete')
    throw new Error(`${name}: no way joins its ends, so it is not for this map`);
  return { from, to, name, optimum: map.isGrid ? optimum : undefined };
}
