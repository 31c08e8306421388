import { gridFromRows } from '../../src/maps/formats/text/letter-grid.js';
import { buildGridLayer } from '../../src/nav/grid/layer.js';
import { BUILT_IN_CLASSES } from '../../src/nav/movement-class.js';
import { GRID_RADII, NavMap } from '../../src/nav/nav-map.js';
import { DynamicMap } from '../../src/nav/obstacles/dynamic-map.js';
import { Vector3 } from '../../src/nav/vector.js';
import { range } from './oracle.js';

/** A world's ground with no engine round it, for bodies of the given widths. */
export function gridGround(rows, sizes = [1]) {
  const map = new NavMap(BUILT_IN_CLASSES, GRID_RADII);
  const source = gridFromRows(rows, {});
  for (const size of sizes)
    map.addLayer(map.layerOf(0, size / 2), buildGridLayer({ source, typeCosts: new Uint8Array(256), size }, 4));
  const ground = new DynamicMap(map);
  return { ground, terrainFor: (size = 1) => ground.terrain(map.layerOf(0, size / 2)) };
}

export function boxObstacle(id, [left, top, right, bottom], cost = 255) {
  const corners = [left, top, right, top, right, bottom, left, bottom];
  return { id, shape: { kind: 'polygon', corners }, cost, classes: 1 };
}

export const positionAt = ([x, y]) => new Vector3().set(x, y, 0);
export const pointsOf = (line) => range(line.count).map((point) => [line.x(point), line.y(point)]);
export const pick = (random, items) => items[Math.floor(random() * items.length)];
