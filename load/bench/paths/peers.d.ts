// The parts of the peers that the benchmark uses. They ship no types.

declare module 'pathfinding' {
  export interface Node {
    f?: number;
    g?: number;
    h?: number;
    opened?: boolean;
    closed?: boolean;
    parent?: Node;
  }
  export interface Grid {
    nodes: Node[][];
  }
  export interface Finder {
    findPath(fromX: number, fromY: number, toX: number, toY: number, grid: Grid): [number, number][];
  }
  type FinderType = new (options: { diagonalMovement: number; heuristic: unknown }) => Finder;
  const pathfinding: {
    Grid: new (walls: number[][]) => Grid;
    AStarFinder: FinderType;
    JumpPointFinder: FinderType;
    DiagonalMovement: { OnlyWhenNoObstacles: number };
    Heuristic: { octile: unknown };
  };
  export default pathfinding;
}

declare module 'ndarray' {
  export default function ndarray(data: Uint8Array, shape: number[], stride: number[]): unknown;
}

declare module 'l1-path-finder' {
  export interface Planner {
    search(fromX: number, fromY: number, toX: number, toY: number, path: number[]): number;
  }
  export default function createPlanner(walls: unknown): Planner;
}
