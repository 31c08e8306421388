// Writes the record of a tile that was baked again, as `new-ground.ts` reads it.
import { powerOfTwoFrom } from '../../../core/bits.js';
import { signedAreaOf } from '../../../core/geometry.js';
import type { Steps } from '../../../core/steps.js';
import { boundsOf } from '../../obstacles/obstacle.js';
import type { Words } from '../../obstacles/word-pool.js';
import { fitPlane } from '../heights.js';
import { POLYGON_RECORD, TILE_RECORD } from '../new-ground.js';
import { NO_NEIGHBOUR, outlineOf, RELIEF_TRIANGLE_SIZE, type Surface } from '../surface.js';

export interface TileRecord {
  readonly at: number;
  readonly words: number;
  readonly area: number;
  /** By polygon of the surface, for those that have a number. */
  readonly polygonRecords: Int32Array;
}

const WORDS_PER_TRIANGLE = 2 * RELIEF_TRIANGLE_SIZE;

/** `numbers` is by polygon of the surface, with `NO_NEIGHBOUR` for those that are left out. */
export function* writeTileRecord(memory: Words, surface: Surface, numbers: Int32Array): Steps<TileRecord> {
  const { vertices, corners, firstCorners, firstRelief, relief, types } = surface;
  const reliefAt = TILE_RECORD.polygons + numbers.length * POLYGON_RECORD.words;
  // In powers of two, so that the words that one tile frees fit another.
  const size = powerOfTwoFrom(reliefAt + WORDS_PER_TRIANGLE + 2 * relief.length);
  const at = memory.allocate(size);
  const firstTriangle = Math.ceil((at + reliefAt) / WORDS_PER_TRIANGLE);
  doublesOf(memory).set(relief, firstTriangle * RELIEF_TRIANGLE_SIZE);
  const polygonRecords = new Int32Array(numbers.length);
  let [count, area] = [0, 0];
  for (const [polygon, number] of numbers.entries()) {
    if (number === NO_NEIGHBOUR) continue;
    yield;
    // Another world may have had the words moved meanwhile.
    const [{ words }, doubles] = [memory, doublesOf(memory)];
    const record = at + TILE_RECORD.polygons + count++ * POLYGON_RECORD.words;
    const outline = outlineOf(surface, polygon);
    const [{ minX, minY, maxX, maxY }, ownArea] = [boundsOf(outline), signedAreaOf(outline.corners)];
    polygonRecords[polygon] = record;
    words[record] = record;
    words[record + POLYGON_RECORD.polygon] = number;
    words[record + POLYGON_RECORD.type] = types[polygon];
    words[record + POLYGON_RECORD.firstRelief] = firstTriangle + firstRelief[polygon];
    words[record + POLYGON_RECORD.reliefEnd] = firstTriangle + firstRelief[polygon + 1];
    const plane = fitPlane(vertices, corners.subarray(firstCorners[polygon], firstCorners[polygon + 1]));
    doubles.set(plane, (record + POLYGON_RECORD.plane) >> 1);
    doubles[(record + POLYGON_RECORD.area) >> 1] = ownArea;
    doubles.set([minX, minY, maxX, maxY], (record + POLYGON_RECORD.bounds) >> 1);
    area += ownArea;
  }
  memory.words[at + TILE_RECORD.count] = count;
  doublesOf(memory)[(at + TILE_RECORD.area) >> 1] = area;
  return { at, words: size, area, polygonRecords };
}

function doublesOf({ words }: Words): Float64Array {
  return new Float64Array(words.buffer, 0, words.length >> 1);
}
