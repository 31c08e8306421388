// The faces of a call's `mesh` or of a file, in the map's space, each with its cost and type.
import { CallError, listNames, quote } from '../../core/errors.js';
import type { MapTransform } from '../../nav/map-transform.js';
import type { Soup } from '../../nav/mesh/soup.js';
import type { SurfaceOptions } from '../../nav/surface/build-surface.js';
import { packRings } from '../../nav/surface/draft-mesh.js';
import { tripleAt } from '../baking/face-geometry.js';
import type { Connection, ImportedNavmesh } from '../baking/imported-navmesh.js';
import { BUILT_IN_LEGEND, GROUND, type Legend, withBuiltInTypes } from '../formats/legend.js';
import { readPolyanya } from '../formats/text/polyanya.js';
import { editorFile, pathBeside, type ReadFile, referredFiles, sourceName } from './map-file.js';
import { formatOf } from './map-format.js';
import { packPoints, toMapPositions, transformAround } from './mesh-transform.js';
import type { LoadParams, LoadSettings } from './read-map.js';

export interface MeshFaces extends Pick<SurfaceOptions, 'costs' | 'types' | 'relief' | 'climb' | 'barriers'> {
  /** Its vertices are packed positions. */
  readonly soup: Soup;
  readonly transform: MapTransform;
  readonly typeNames: readonly string[];
  /** How far apart rounding may have left vertices that are meant to be one. */
  readonly rounding?: number;
  /** In the map's space. */
  readonly connections?: readonly Connection[];
  readonly warnings: string[];
}

/** As a share of a coordinate. Two tiles each work out their common border in 32-bit floats, in a few steps. */
const TILE_ROUNDING = 2 ** -21;

type InlineMesh = NonNullable<LoadParams['mesh']>;

export function inlineFaces(mesh: InlineMesh, params: LoadParams): MeshFaces {
  checkInlineMesh(mesh);
  const { vertices, polygons } = mesh;
  const soup: Soup = {
    vertices: packPoints(vertices),
    ...packRings(polygons),
    groups: new Int32Array(polygons.length),
    groupNames: [''],
    locationOf: (face) => `mesh.polygons[${face}]`,
  };
  const faces = placeFaces(soup, vertices[0].length === 3 ? (params.up ?? 'y') : undefined, params);
  const typeNames = withBuiltInTypes(mesh.types ?? []);
  const types = mesh.types ? Uint8Array.from(mesh.types, (name) => typeNames.indexOf(name)) : faces.types;
  return { ...faces, typeNames, types, costs: mesh.costs ? Uint8Array.from(mesh.costs) : faces.costs };
}

function checkInlineMesh(mesh: InlineMesh): void {
  const { vertices, polygons } = mesh;
  if (polygons.length === 0) throw new CallError('badMap', 'mesh.polygons is empty');
  const odd = vertices.findIndex((point) => point.length !== vertices[0].length);
  if (odd >= 0) {
    const lengths = `${vertices[odd].length} numbers, and mesh.vertices[0] has ${vertices[0].length}`;
    throw new CallError('badMap', `mesh.vertices[${odd}] has ${lengths}`);
  }
  for (const [face, ring] of polygons.entries()) {
    const missing = ring.find((vertex) => vertex >= vertices.length);
    if (missing === undefined) continue;
    throw new CallError('badMap', `mesh.polygons[${face}] names vertex ${missing}, and there are ${vertices.length}`);
  }
  for (const key of ['types', 'costs'] as const) {
    const length = mesh[key]?.length ?? polygons.length;
    if (length === polygons.length) continue;
    throw new CallError('badMap', `mesh.${key} has ${length} items, and mesh.polygons has ${polygons.length}`);
  }
}

export function polyanyaFaces(bytes: Uint8Array, params: LoadParams): MeshFaces {
  const { soup, barriers } = readPolyanya(bytes);
  return { ...placeFaces(soup, undefined, params), barriers };
}

/** Of an OBJ, glTF or scene file. */
export async function modelFaces(bytes: Uint8Array, params: LoadParams, settings: LoadSettings): Promise<MeshFaces> {
  const { up = 'y' } = params;
  const [format, path, readFile] = [formatOf(params), sourceName(params), referredFiles(params, settings)];
  if (format !== 'mfscene') return placeFaces(await readModel(bytes, format, path, readFile), up, params);
  const { readScene, WATER_MATERIAL } = await import('../baking/scene/read-scene.js');
  const { soup, warnings } = await readScene(bytes, up, {
    readFile: (file) => readFile(pathBeside(path, file)),
    readModel: (model, ownFormat, file) => readModel(model, ownFormat, pathBeside(path, file), readFile),
  });
  const water = soup.groupNames.includes(WATER_MATERIAL) && { [WATER_MATERIAL]: BUILT_IN_LEGEND.W };
  return { ...placeFaces(soup, up, { ...params, areas: { ...water, ...params.areas } }), warnings };
}

async function readModel(
  bytes: Uint8Array,
  format: string | undefined,
  path: string,
  readFile: ReadFile,
): Promise<Soup> {
  if (format === 'obj') return (await import('../baking/read-obj.js')).readObj(bytes);
  return (await import('../baking/gltf/read-gltf.js')).readGltf(bytes, (uri) => readFile(pathBeside(path, uri)));
}

/** Of another tool's navmesh. */
export async function importedFaces(params: LoadParams, settings: LoadSettings): Promise<MeshFaces> {
  const { soup, up, relief, climb, grounds, connections, warnings } = await readImported(params, settings);
  const { scale = 1, links = true } = params;
  const faces = placeFaces(soup, up, params, grounds);
  const place = (points: Float64Array): Float64Array => toMapPositions(faces.transform, points, scale);
  const placeConnection = ({ from, to, reach, rise, cost, ...same }: Connection): Connection => {
    const ends = place(Float64Array.of(...from, ...to));
    const lengths = { reach: reach * scale, rise: rise * scale, cost: cost * scale };
    return { ...same, ...lengths, from: tripleAt(ends, 0), to: tripleAt(ends, 1) };
  };
  return {
    ...faces,
    relief: relief && { ...relief, relief: place(relief.relief) },
    climb: climb * scale,
    rounding: soup.vertices.reduce((most, value) => Math.max(most, Math.abs(value)), 0) * scale * TILE_ROUNDING,
    connections: links ? connections.map(placeConnection) : [],
    warnings,
  };
}

async function readImported(params: LoadParams, settings: LoadSettings): Promise<ImportedNavmesh> {
  const file = editorFile(params, settings);
  switch (formatOf(params)) {
    case 'mmap':
      return (await import('../baking/detour/read-mmaps.js')).readMmap(file, params.tiles);
    case 'mmtile':
      return (await import('../baking/detour/read-mmaps.js')).readMmtile(file);
    case 'tres':
    case 'tscn':
      return (await import('../baking/godot/read-godot.js')).readGodot(file, params.navigationLayers);
    default:
      return (await import('../baking/detour/read-detour.js')).readDetour(file.bytes);
  }
}

/** `grounds` are the file's own meanings of its groups. A map has their types even if no face does. */
function placeFaces(
  soup: Soup,
  up: MapTransform['up'],
  { scale, areas = {} }: LoadParams,
  grounds: Legend = {},
): MeshFaces {
  const given = new Map(Object.entries({ ...grounds, ...areas }));
  checkMaterials(Object.keys(areas), [...soup.groupNames, ...Object.keys(grounds)]);
  const groupAreas = soup.groupNames.map((name) => given.get(name) ?? GROUND);
  const typeNames = withBuiltInTypes([...groupAreas, ...given.values()].map(({ type }) => type));
  const groupTypes = groupAreas.map(({ type }) => typeNames.indexOf(type));
  const transform = transformAround(soup.vertices, up, scale);
  return {
    soup: { ...soup, vertices: toMapPositions(transform, soup.vertices, scale) },
    transform,
    typeNames,
    costs: new Uint8Array(soup.groups.length).map((_, face) => groupAreas[soup.groups[face]].cost),
    types: new Uint8Array(soup.groups.length).map((_, face) => groupTypes[soup.groups[face]]),
    warnings: [],
  };
}

function checkMaterials(named: Iterable<string>, inFile: readonly string[]): void {
  const known = new Set(inFile);
  const unknown = [...named].find((name) => !known.has(name));
  if (unknown === undefined) return;
  throw new CallError('badParams', `areas: no face of the file has ${quote(unknown)}; they have ${listNames(inFile)}`);
}
