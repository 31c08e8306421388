// Jump point search, for ground of one cost. It queues only the cells where a wall's corner opens a new way.
import { MEBIBYTE } from '../../../core/limits.js';
import { RecentCache } from '../../../core/recent-cache.js';
import type { Polyline } from '../../polyline.js';
import type { SearchBudget } from '../../search-budget.js';
import type { Cells } from '../cells.js';
import type { GridLayer } from '../layer.js';
import { JumpGraph } from './jump-graph.js';

/** Enough for the classes and sizes of a busy world. */
const GRAPHS_PER_THREAD = 8;
/** Of all of them. A map of 1024 by 1024 that is all corners takes about 60 MB. Past this the oldest are dropped. */
const MAX_BYTES = 128 * MEBIBYTE;
/** Each edit makes a new version, and fresh memory is slow to touch. So a graph of up to this size is used again. */
const MAX_REUSED_BYTES = 4 * MEBIBYTE;

/** By the serial of a layer's version, and its landmarks: a world may get new ones for the same cells. */
export const jumpGraphs = new RecentCache<string, JumpGraph>(GRAPHS_PER_THREAD);

/** Leaves the cells at which the walk turns in `out`. */
export function jumpSearch(
  layer: GridLayer,
  cells: Cells,
  serial: number,
  start: number,
  goal: number,
  budget: SearchBudget,
  out: Polyline,
): void {
  const key = `${serial} ${layer.landmarks.count} ${layer.landmarks.digest}`;
  const graph = jumpGraphs.get(key, () => emptyGraph(layer, cells));
  const capacity = graph.capacityBytes;
  graph.search(layer, cells, start, goal, budget, out);
  if (graph.capacityBytes === capacity) return;
  while (jumpGraphs.all().reduce((sum, { capacityBytes }) => sum + capacityBytes, 0) > MAX_BYTES)
    jumpGraphs.dropOldest();
}

/** A full cache is about to drop its oldest. */
function emptyGraph(layer: GridLayer, cells: Cells): JumpGraph {
  const graphs = jumpGraphs.all();
  if (graphs.length < GRAPHS_PER_THREAD || graphs[0].capacityBytes > MAX_REUSED_BYTES)
    return new JumpGraph(layer, cells);
  graphs[0].clear(cells);
  return graphs[0];
}
