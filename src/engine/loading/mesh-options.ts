// Which kind of source a load names, and which of its options apply to that kind.
import { extname } from 'node:path';
import { CallError, quoteAll } from '../../core/errors.js';
import type { LoadParams } from './read-map.js';

const SOURCE_KEYS = ['file', 'rows', 'grid', 'mesh', 'outline'] as const;
const GRID_OPTIONS = ['legend', 'cellSize', 'origin', 'hex'] as const;
const MESH_OPTIONS = ['polygons', 'radii', 'up', 'scale', 'weld', 'areas', 'bake'] as const;

type Option = (typeof GRID_OPTIONS | typeof MESH_OPTIONS)[number];

const KINDS = {
  grid: { title: 'a grid without as: "mesh"', options: GRID_OPTIONS },
  gridAsMesh: { title: 'a grid made into a navmesh', options: [...GRID_OPTIONS, 'polygons', 'radii'] },
  outline: { title: 'an outline', options: ['polygons', 'radii', 'weld'] },
  flatMesh: { title: 'a mesh of 2D points', options: ['polygons', 'weld'] },
  solidMesh: { title: 'a mesh of 3D points', options: ['polygons', 'weld', 'up'] },
  polyanya: { title: 'a Polyanya file', options: ['polygons', 'weld', 'scale'] },
  level: { title: 'level geometry to bake', options: ['polygons', 'radii', 'up', 'scale', 'areas', 'bake'] },
  modelled: { title: 'a file with bake: false', options: ['polygons', 'weld', 'up', 'scale', 'areas', 'bake'] },
  recast: { title: "Recast's export", options: ['polygons', 'weld', 'scale', 'areas'] },
  baked: { title: 'a baked file', options: [] },
} as const satisfies Record<string, { title: string; options: readonly Option[] }>;

export type SourceKind = keyof typeof KINDS;

const KINDS_BY_EXTENSION = new Map<string, SourceKind>([
  ['.mesh', 'polyanya'],
  ['.obj', 'level'],
  ['.gltf', 'level'],
  ['.glb', 'level'],
  ['.navmesh', 'recast'],
  ['.bin', 'recast'],
  ['.mfnav', 'baked'],
]);

export const MESH_EXTENSIONS: readonly string[] = [...KINDS_BY_EXTENSION.keys()];

export function extensionOf({ file = '' }: LoadParams): string {
  return extname(file).toLowerCase();
}

export function kindOf(params: LoadParams): SourceKind {
  if (params.mesh) return params.mesh.vertices[0]?.length === 3 ? 'solidMesh' : 'flatMesh';
  if (params.outline) return 'outline';
  const kind =
    KINDS_BY_EXTENSION.get(extensionOf(params)) ?? (params.as === 'mesh' || params.hex ? 'gridAsMesh' : 'grid');
  return kind === 'level' && params.bake === false ? 'modelled' : kind;
}

/** Refuses a load, of a grid or a navmesh, that has not exactly one source or has an option that would do nothing. */
export function checkSourceOptions(params: LoadParams): void {
  const sources = SOURCE_KEYS.filter((key) => params[key] !== undefined);
  if (sources.length !== 1) {
    throw new CallError('badParams', `give one source of ${quoteAll(SOURCE_KEYS)}; there is ${quoteAll(sources)}`);
  }
  const { title, options }: { title: string; options: readonly Option[] } = KINDS[kindOf(params)];
  const idle = [...GRID_OPTIONS, ...MESH_OPTIONS].find((key) => params[key] !== undefined && !options.includes(key));
  if (idle)
    throw new CallError('badParams', `${idle}: it does not apply to ${title}, which takes ${quoteAll(options)}`);
}
