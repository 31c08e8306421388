// Groups of agents on a game map, and where they are sent.
import { seededRandom } from '../../../src/core/random.js';
import type { GridSource } from '../../../src/nav/grid/grid-source.js';
import { WALL } from '../../../src/nav/obstacles/obstacle.js';
import type { Point } from '../../../src/protocol/fields.js';
import { centreOf } from '../engine-rig.js';
import { type CellQuery, casesIn, type GridCase, generatedCase } from '../paths/grid-cases.js';

export interface Group {
  readonly agents: { id: number; at: Point }[];
  readonly to: Point;
}

/** A goal is the furthest of so many random cells. */
const GOAL_CANDIDATES = 8;

export function gameCase(folder: string | undefined, names: readonly string[] | undefined): GridCase {
  if (folder === undefined) return generatedCase('battlefield', 1024);
  const cases = casesIn(folder, names).sort((first, second) => second.source.costs.length - first.source.costs.length);
  return cases.find(({ name }) => name === 'TheFrozenSea') ?? cases[0];
}

/** One group at the start of the map's longest query. */
export function groupAcross(gridCase: GridCase, size: number): Group {
  const { query, island } = longestJourney(gridCase, size);
  const agents = island.slice(0, size).map((cell, id) => ({ id, at: pointOf(gridCase.source, cell) }));
  return { agents, to: centreOf(query.to) };
}

/** Groups of neighbours all over the map, a cell to each agent, each sent far away. */
export function scatteredGroups(gridCase: GridCase, count: number, size: number): Group[] {
  const { source } = gridCase;
  const { island } = longestJourney(gridCase, count * size);
  const random = seededRandom(count, size);
  const anyCell = (): number => island[Math.floor(random() * island.length)];
  const taken = new Set<number>();
  return Array.from({ length: count }, (_, group) => {
    const agents: Group['agents'] = [];
    for (const cell of cellsByWalking(source, anyCell())) {
      if (!taken.has(cell)) agents.push({ id: group * size + agents.length, at: pointOf(source, cell) });
      taken.add(cell);
      if (agents.length === size) break;
    }
    const distance = ([x, y]: Point): number => Math.hypot(x - agents[0].at[0], y - agents[0].at[1]);
    const goals = Array.from({ length: GOAL_CANDIDATES }, () => pointOf(source, anyCell()));
    return { agents, to: goals.sort((first, second) => distance(second) - distance(first))[0] };
  });
}

export function moveOf({ agents, to }: Group): { type: 'move'; agents: number[]; to: Point } {
  return { type: 'move', agents: agents.map(({ id }) => id), to };
}

/** The longest query that can be walked on an island of so many cells, and that island's cells from the start out. */
function longestJourney({ name, source, queries }: GridCase, capacity: number): { query: CellQuery; island: number[] } {
  const lengthOf = ({ from, to, optimum }: CellQuery): number =>
    optimum ?? Math.hypot(to[0] - from[0], to[1] - from[1]);
  const cellAt = ([x, y]: readonly [number, number]): number => y * source.width + x;
  for (const query of queries.toSorted((first, second) => lengthOf(second) - lengthOf(first))) {
    const island = [...cellsByWalking(source, cellAt(query.from))];
    if (island.length >= capacity && island.includes(cellAt(query.to))) return { query, island };
  }
  throw new Error(`${name} has no island that holds ${capacity} agents`);
}

/** The open cells that can be reached from one, nearest first. */
function* cellsByWalking({ width, costs }: GridSource, start: number): Generator<number> {
  const seen = new Uint8Array(costs.length);
  const reached = [start];
  seen[start] = 1;
  for (const cell of reached) {
    yield cell;
    const x = cell % width;
    for (const next of [x > 0 ? cell - 1 : cell, x < width - 1 ? cell + 1 : cell, cell - width, cell + width]) {
      if (next < 0 || next >= costs.length || seen[next] === 1 || costs[next] === WALL) continue;
      seen[next] = 1;
      reached.push(next);
    }
  }
}

function pointOf({ width }: GridSource, cell: number): Point {
  return centreOf([cell % width, Math.floor(cell / width)]);
}
