// From Detour's tiles to one navmesh.
import { CallError } from '../../../core/errors.js';
import { checkCornerCount } from '../../../nav/surface/build-surface.js';
import type { Triple } from '../face-geometry.js';
import type { ImportedNavmesh } from '../imported-navmesh.js';
import { ReliefBuilder } from '../relief/relief-builder.js';
import type { Polygon, Tile } from './tile.js';

/** How a game uses Detour. */
export interface Conventions {
  readonly up: 'y' | 'z';
  toGame(point: Triple): Triple;
  groupOf(polygon: Polygon): string;
}

/** Polygons may share their detail, so a small file can ask for any amount. This many take about a gigabyte to read. */
const MAX_DETAIL_TRIANGLES = 8_000_000;

export function joinTiles(tiles: readonly Tile[], { up, toGame, groupOf }: Conventions): ImportedNavmesh {
  const builder = new ReliefBuilder();
  const [firstFaces, polygons]: number[][] = [[], []];
  const counts = { corners: 0, detailTriangles: 0, disabled: 0 };
  for (const tile of tiles) {
    firstFaces.push(polygons.length);
    for (let index = 0; index < tile.polygonCount; index++) {
      const polygon = tile.polygon(index);
      if (polygon.flags === 0) counts.disabled++;
      if (polygon.flags === 0 || polygon.isConnection) continue;
      const corners = tile.corners(index);
      const detail = tile.detail(index, corners);
      counts.corners += corners.length;
      counts.detailTriangles += detail.length / 3;
      checkCounts(counts);
      builder.add(corners.map(toGame), detail.map(toGame), groupOf(polygon));
      polygons.push(index);
    }
  }
  const names = tiles.map(({ name }) => name);
  const disabled = `polygons with no flags, which Detour never enters, are left out (${counts.disabled})`;
  return {
    ...builder.finish(
      (face) => `${names[firstFaces.findLastIndex((first) => first <= face)]}, polygon ${polygons[face]}`,
    ),
    up,
    climb: tiles.reduce((most, tile) => Math.max(most, tile.climb), 0),
    connections: tiles
      .flatMap((tile) => tile.connections())
      .map((connection) => ({ ...connection, from: toGame(connection.from), to: toGame(connection.to) })),
    warnings: counts.disabled > 0 ? [disabled] : [],
  };
}

function checkCounts({ corners, detailTriangles }: { corners: number; detailTriangles: number }): void {
  checkCornerCount(corners);
  if (detailTriangles > MAX_DETAIL_TRIANGLES)
    throw new CallError('tooLarge', `the tiles have over ${MAX_DETAIL_TRIANGLES} detail triangles`);
}
