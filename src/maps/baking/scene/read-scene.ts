// Puts the terrains and models of a scene file together as one soup of triangles.

import { CallError, located, quote, within } from '../../../core/errors.js';
import type { Soup, TriangleSoup } from '../../../nav/mesh/soup.js';
import { VECTOR_SIZE } from '../../../nav/vector.js';
import { rotationBy } from '../../formats/affine.js';
import { extensionOf } from '../../formats/file-names.js';
import { type HeightSamples, readHeightSamples } from '../../formats/height-samples.js';
import { checkLevelSize, toTriangles } from '../level.js';
import { type Place, parseScene, type Terrain } from './scene-file.js';
import { terrainTriangles } from './terrain.js';

export { WATER_MATERIAL } from './terrain.js';

/** Each takes a file's name as the scene has it. */
export interface SceneReaders {
  readFile(file: string): Uint8Array;
  readModel(bytes: Uint8Array, format: string, file: string): Promise<Soup>;
}

/** A terrain or a model, and the places where it stands. */
interface Part {
  readonly name: string;
  readonly soup: TriangleSoup;
  readonly places: readonly Place[];
}

export async function readScene(
  bytes: Uint8Array,
  up: 'y' | 'z',
  readers: SceneReaders,
): Promise<{ soup: Soup; warnings: string[] }> {
  const { terrains, models } = parseScene(bytes);
  const parts: Part[] = [];
  const warnings: string[] = [];
  let [vertexCount, triangleCount] = [0, 0];
  // After each file, since a few bytes of a scene can ask for any number of triangles.
  const add = (part: Part): void => {
    vertexCount += (part.places.length * part.soup.vertices.length) / VECTOR_SIZE;
    triangleCount += part.places.length * part.soup.groups.length;
    within(part.name, () => checkLevelSize(triangleCount, vertexCount));
    parts.push(part);
  };
  for (const [index, terrain] of terrains.entries()) {
    const name = `terrains[${index}], ${quote(terrain.file)}`;
    const samples = within(name, () => readSamples(readers.readFile(terrain.file), terrain));
    const soup = within(name, () => terrainTriangles(samples, terrain, up));
    warnings.push(...samples.warnings.map((warning) => `${name}: ${warning}`));
    add({ name, soup, places: [{ at: terrain.at, scale: 1 }] });
  }
  const known = new Map<string, TriangleSoup>();
  for (const [index, { file, places }] of models.entries()) {
    const name = `models[${index}], ${quote(file)}`;
    const soup = known.get(file) ?? (await readModel(file, name, readers));
    known.set(file, soup);
    if (places.length > 0) add({ name, soup, places });
  }
  if (triangleCount === 0) throw new CallError('badMap', 'the scene has no faces: its terrains are all holes');
  return { soup: assemble(parts, vertexCount, triangleCount, up), warnings };
}

/** The reader names its options as `map.load` has them, under `heights`, and a scene has them in the terrain itself. */
function readSamples(bytes: Uint8Array, terrain: Terrain): HeightSamples {
  const reword = (text: string): string => text.replaceAll('heights.', '');
  try {
    const samples = readHeightSamples(bytes, extensionOf(terrain.file), terrain);
    return { ...samples, warnings: samples.warnings.map(reword) };
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    throw new CallError(error.code === 'badParams' ? 'badMap' : error.code, reword(error.detail));
  }
}

async function readModel(file: string, name: string, readers: SceneReaders): Promise<TriangleSoup> {
  try {
    return toTriangles(await readers.readModel(readers.readFile(file), extensionOf(file), file));
  } catch (error) {
    throw located(name, error);
  }
}

function assemble(parts: readonly Part[], vertexCount: number, triangleCount: number, up: 'y' | 'z'): Soup {
  const vertices = new Float64Array(VECTOR_SIZE * vertexCount);
  const [corners, groups] = [new Int32Array(3 * triangleCount), new Int32Array(triangleCount)];
  const doubleSided = parts.some(({ soup }) => soup.doubleSided) ? new Uint8Array(triangleCount) : undefined;
  const groupsByName = new Map<string, number>();
  const ends: { name: string; end: number }[] = [];
  let [firstVertex, triangle] = [0, 0];
  for (const { name, soup, places } of parts) {
    for (const group of soup.groupNames) groupsByName.set(group, groupsByName.get(group) ?? groupsByName.size);
    const ownGroups = soup.groupNames.map((group) => groupsByName.get(group) as number);
    for (const place of places) {
      placeVertices(soup.vertices, place, up, vertices, VECTOR_SIZE * firstVertex);
      // A mirror image is wound the other way.
      const [second, third] = [place.scale].flat().filter((factor) => factor < 0).length % 2 ? [2, 1] : [1, 2];
      if (soup.doubleSided) doubleSided?.set(soup.doubleSided, triangle);
      for (let own = 0; own < soup.groups.length; own++, triangle++) {
        corners[3 * triangle] = firstVertex + soup.corners[3 * own];
        corners[3 * triangle + 1] = firstVertex + soup.corners[3 * own + second];
        corners[3 * triangle + 2] = firstVertex + soup.corners[3 * own + third];
        groups[triangle] = ownGroups[soup.groups[own]];
      }
      firstVertex += soup.vertices.length / VECTOR_SIZE;
    }
    ends.push({ name, end: triangle });
  }
  const firstCorners = new Int32Array(triangleCount + 1).map((_, face) => 3 * face);
  const locationOf = (face: number): string => ends.find(({ end }) => face < end)?.name ?? '';
  return { vertices, firstCorners, corners, groups, groupNames: [...groupsByName.keys()], doubleSided, locationOf };
}

/** Scales, then turns, then moves. */
function placeVertices(own: Float64Array, place: Place, up: 'y' | 'z', out: Float64Array, first: number): void {
  const [scaleX, scaleY, scaleZ] = typeof place.scale === 'number' ? Array<number>(3).fill(place.scale) : place.scale;
  for (const [axis, [byX, byY, byZ]] of rotationOf(place, up).entries()) {
    for (let at = 0; at < own.length; at += VECTOR_SIZE) {
      const turned = byX * scaleX * own[at] + byY * scaleY * own[at + 1] + byZ * scaleZ * own[at + 2];
      out[first + at + axis] = place.at[axis] + turned;
    }
  }
}

/** The rows of its matrix. A turn is counter-clockwise from above. */
function rotationOf({ turn = 0, rotation }: Place, up: 'y' | 'z'): number[][] {
  if (rotation) {
    const [x, y, z, w] = rotation;
    const twice = 2 / (x * x + y * y + z * z + w * w);
    return [
      [1 - twice * (y * y + z * z), twice * (x * y - z * w), twice * (x * z + y * w)],
      [twice * (x * y + z * w), 1 - twice * (x * x + z * z), twice * (y * z - x * w)],
      [twice * (x * z - y * w), twice * (y * z + x * w), 1 - twice * (x * x + y * y)],
    ];
  }
  const [cos, , , sin] = rotationBy(turn);
  if (up === 'y')
    return [
      [cos, 0, sin],
      [0, 1, 0],
      [-sin, 0, cos],
    ];
  return [
    [cos, -sin, 0],
    [sin, cos, 0],
    [0, 0, 1],
  ];
}
