// The navmeshes and queries that the mesh benchmark runs on.
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { surfaceFor } from '../../../src/maps/loading/mesh-source.js';
import { readMap } from '../../../src/maps/loading/read-map.js';
import type { Surface } from '../../../src/nav/mesh/surface.js';
import { surfaceOfGrid } from '../../../src/nav/surface/grid-surface.js';
import { mapLoadParams } from '../../../src/protocol/maps.js';
import { type CellQuery, filesIn, generatedCases, readScenario } from './grid-cases.js';

export interface MeshCase {
  readonly name: string;
  readonly surface: Surface;
  /** Those with a published optimum. Their ends are points, not cells. */
  readonly published: readonly CellQuery[];
}

/** No class's costs are applied. */
export const OWN_COSTS = new Uint8Array(256);

export function generatedMeshCases(): MeshCase[] {
  return generatedCases().map(({ name, source }) => {
    // Detour is given one cost, so swamps must not count as areas of their own.
    const plain = { ...source, types: new Uint8Array(source.types.length) };
    return { name, surface: surfaceOfGrid(plain, OWN_COSTS, 0, 'convex').surface, published: [] };
  });
}

/** Each `.mesh` file of a folder. Its scenario is the `.scen` file whose name starts with the same word. */
export function meshCasesIn(folder: string, names: readonly string[] | undefined): Promise<MeshCase[]> {
  const firstWord = (file: string): string => file.split(/[-.]/)[0];
  const cases = filesIn(folder, '.mesh', names).map(async (file) => {
    const { source } = await readMap(mapLoadParams.parse({ name: file, file }), { maps: folder, landmarkMegabytes: 0 });
    if (source.kind !== 'mesh') throw new Error(`${file} is not a navmesh`);
    const scenario = readdirSync(folder).find(
      (other) => other.endsWith('.scen') && firstWord(other) === firstWord(file),
    );
    const { surface } = await surfaceFor(source.mesh, 0, OWN_COSTS);
    return { name: basename(file, '.mesh'), surface, published: scenario ? readScenario(join(folder, scenario)) : [] };
  });
  return Promise.all(cases);
}
