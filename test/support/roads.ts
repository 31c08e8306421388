import { worldOn } from './engine.js';
import { openRows } from './oracle.js';

/**
 * 3 ------ 2
 * |        |
 * 0 ------ 1, over open ground. Edge `n` leaves node `n`.
 */
export const CORNERS = [
  [5, 5],
  [45, 5],
  [45, 25],
  [5, 25],
];

export const ring = (first = {}) => ({
  graph: 'roads',
  nodes: CORNERS,
  edges: CORNERS.map((_, from) => ({ from, to: (from + 1) % 4, ...(from === 0 && first) })),
});

/** `first` changes the edge from node 0 to node 1. */
export async function ringRoad(first = {}, source = {}, options = {}) {
  const world = await worldOn({ rows: openRows(50, 30), ...source }, options);
  await world.call('graphs.define', ring(first));
  return world;
}
