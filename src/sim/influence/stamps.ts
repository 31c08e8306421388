// Influence as costs on the ground: a few boxes, which every search already knows how to weigh.
import type { Avoid, StampBox } from '../../nav/obstacles/weightings.js';
import type { InfluenceLayers } from './layers.js';
import { flatten, type Lattice } from './raster.js';

/** Costs are rounded to powers of 2, up to this one, the last below a wall's. Fewer steps make fewer boxes. */
const MAX_LEVEL = 7;
/** A grid's stamps cost by the area under them. On a navmesh each one cuts polygons, as an obstacle does. */
const MAX_BOXES = { grid: 1024, mesh: 128 };

interface Levels extends Lattice {
  /** By cell, the power of 2 that it costs. */
  readonly levels: Uint8Array;
}

/** Ground costs about 1 more than the weighted sum of the layers. Where that takes too many boxes, they are coarser. */
export function stampsFor(influence: InfluenceLayers, avoid: Avoid, isGrid: boolean): StampBox[] {
  const view = avoid.flatMap(([name, factor]) =>
    influence.view(name).map(({ raster, weight }) => ({ raster, weight: weight * factor })),
  );
  if (view.length === 0) return [];
  const { values, ...lattice } = flatten(view);
  const levels = new Uint8Array(values.length);
  for (let at = 0; at < values.length; at++)
    while (levels[at] < MAX_LEVEL && 1 + values[at] >= 1.5 * (1 << levels[at])) levels[at]++;
  for (let cells: Levels = { ...lattice, levels }; ; cells = halved(cells)) {
    const boxes = boxesOf(cells, isGrid ? MAX_BOXES.grid : MAX_BOXES.mesh);
    if (boxes) return boxes;
  }
}

/** The boxes of a level also cover the levels above it, since the costliest stamp counts. Undefined if they are too many. */
function boxesOf({ left, top, cellSize, width, height, levels }: Levels, maxCount: number): StampBox[] | undefined {
  const boxes: StampBox[] = [];
  const highest = levels.reduce((most, level) => Math.max(most, level));
  for (let level = 1; level <= highest; level++) {
    // By their first and end columns: the boxes that reach down to the row before.
    let growing = new Map<number, StampBox>();
    for (let row = 0; row < height; row++) {
      const reached = new Map<number, StampBox>();
      for (let column = 0; column < width; column++) {
        const first = column;
        let isNeeded = false;
        for (; column < width && levels[row * width + column] >= level; column++)
          isNeeded ||= levels[row * width + column] === level;
        if (!isNeeded) continue;
        const run = first * (width + 1) + column;
        const box = growing.get(run) ?? [
          left + first * cellSize,
          top + row * cellSize,
          left + column * cellSize,
          0,
          1 << level,
        ];
        if (!growing.has(run) && boxes.push(box) > maxCount) return undefined;
        box[3] = top + (row + 1) * cellSize;
        reached.set(run, box);
      }
      growing = reached;
    }
  }
  return boxes;
}

/** Each new cell costs as much as the costliest of its four. */
function halved(fine: Levels): Levels {
  const [width, height] = [(fine.width + 1) >> 1, (fine.height + 1) >> 1];
  const levels = new Uint8Array(width * height);
  for (let row = 0; row < fine.height; row++)
    for (let column = 0; column < fine.width; column++) {
      const at = (row >> 1) * width + (column >> 1);
      levels[at] = Math.max(levels[at], fine.levels[row * fine.width + column]);
    }
  return { ...fine, cellSize: 2 * fine.cellSize, width, height, levels };
}
