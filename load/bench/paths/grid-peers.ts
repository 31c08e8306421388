// Other people's grid searches, set up as favourably as they allow.
import createPlanner from 'l1-path-finder';
import ndarray from 'ndarray';
import pathfinding, { type Grid } from 'pathfinding';
import { milliseconds } from '../measure.js';
import type { CellQuery } from './grid-cases.js';

export interface Walls {
  readonly width: number;
  readonly height: number;
  /** Row by row, 1 for a wall. */
  readonly cells: Uint8Array;
}

export interface Run {
  readonly microsecondsEach: number;
  readonly lengths: number[];
}

export type Searcher = (queries: readonly CellQuery[]) => Run;

/** With our rule for corners and the octile heuristic. Resetting its grid between searches is not timed. */
export function pathfindingPeer(
  { width, height, cells }: Walls,
  algorithm: 'AStarFinder' | 'JumpPointFinder',
): Searcher {
  const grid = new pathfinding.Grid(
    Array.from({ length: height }, (_, y) => Array.from(cells.subarray(y * width, (y + 1) * width))),
  );
  const { DiagonalMovement, Heuristic } = pathfinding;
  const finder = new pathfinding[algorithm]({
    diagonalMovement: DiagonalMovement.OnlyWhenNoObstacles,
    heuristic: Heuristic.octile,
  });
  return (queries) => {
    let total = 0;
    const lengths = queries.map(({ from, to }) => {
      let path: [number, number][] = [];
      reset(grid);
      total += milliseconds(() => {
        path = finder.findPath(from[0], from[1], to[0], to[1], grid);
      });
      return path
        .slice(1)
        .reduce((sum, [x, y], before) => sum + Math.hypot(x - path[before][0], y - path[before][1]), 0);
    });
    return { microsecondsEach: (1000 * total) / queries.length, lengths };
  };
}

/** Its manual asks for a clone each time. This is kinder: it leaves no garbage to collect during a search. */
function reset({ nodes }: Grid): void {
  for (const row of nodes) {
    for (const node of row) {
      node.g = 0;
      node.h = 0;
      node.f = 0;
      node.parent = undefined;
      node.opened = false;
      node.closed = false;
    }
  }
}

/** It moves in four directions only, so its paths are longer. Building its index is not timed. */
export function l1Peer({ width, height, cells }: Walls): Searcher {
  const planner = createPlanner(ndarray(cells, [width, height], [1, width]));
  return (queries) => {
    let lengths: number[] = [];
    const total = milliseconds(() => {
      lengths = queries.map(({ from, to }) => planner.search(from[0], from[1], to[0], to[1], []));
    });
    return { microsecondsEach: (1000 * total) / queries.length, lengths };
  };
}
