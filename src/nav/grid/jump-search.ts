// Jump point search, for ground of one cost. It runs along rows and columns 32 cells at a time, and queues only the
// cells where a wall's corner opens a new way.
import { lowestBit } from '../../core/bucket-queue.js';
import { Heap } from '../../core/heap.js';
import type { Cells } from './cells.js';
import {
  cellX,
  cellY,
  DIAGONAL_UNITS,
  EAST,
  FIRST_DIAGONAL,
  NORTH,
  ONWARD_MOVES,
  SOUTH,
  STEP_X,
  STEP_Y,
  STRAIGHT_UNITS,
  WEST,
} from './directions.js';
import type { GridLayer } from './layer.js';
import { CLOSED, NO_NODE, tree } from './search-tree.js';
import { movesOf, SCAN_LINES, SCAN_WORDS_PER_DIRECTION, SECTOR_MASK, SECTOR_SIDE } from './tile.js';

const open = new Heap();

/** Returns the goal's node in the thread's search tree. Every open cell is taken to have the layer's cheapest cost. */
export function jumpSearch(layer: GridLayer, cells: Cells, start: number, goal: number): number {
  open.clear();
  open.push(tree.begin(layer, start, goal), 0);
  while (open.size > 0) {
    const node = open.pop();
    if (tree.cells[node] === goal) return node;
    if (tree.arrivals[node] !== CLOSED) expand(cells, node, 2 * layer.cheapestCost);
  }
  return NO_NODE;
}

function expand(cells: Cells, node: number, weight: number): void {
  const x = cellX(tree.cells[node]);
  const y = cellY(tree.cells[node]);
  let moves = ONWARD_MOVES[256 * tree.arrivals[node] + movesOf(cells.wordAt(x, y))];
  tree.arrivals[node] = CLOSED;
  for (; moves !== 0; moves &= moves - 1) {
    const direction = lowestBit(moves);
    if (direction >= FIRST_DIAGONAL) {
      jumpDiagonally(cells, node, x, y, direction, weight);
      continue;
    }
    const steps =
      (direction & 1) === 0 ? jumpAlongRow(cells, x, y, direction) : jumpAlongColumn(cells, x, y, direction);
    if (steps > 0) land(node, x, y, direction, steps, weight * STRAIGHT_UNITS * steps);
  }
}

function jumpDiagonally(
  cells: Cells,
  node: number,
  fromX: number,
  fromY: number,
  direction: number,
  weight: number,
): void {
  const stepX = STEP_X[direction];
  const stepY = STEP_Y[direction];
  const rowDirection = stepX > 0 ? EAST : WEST;
  const columnDirection = stepY > 0 ? SOUTH : NORTH;
  let x = fromX;
  let y = fromY;
  let units = 0;
  do {
    x += stepX;
    y += stepY;
    units += DIAGONAL_UNITS;
    if (x === tree.goalX && y === tree.goalY) {
      land(node, x, y, direction, 0, weight * units);
      return;
    }
    const alongRow = jumpAlongRow(cells, x, y, rowDirection);
    if (alongRow > 0) land(node, x, y, rowDirection, alongRow, weight * (units + STRAIGHT_UNITS * alongRow));
    const alongColumn = jumpAlongColumn(cells, x, y, columnDirection);
    if (alongColumn > 0)
      land(node, x, y, columnDirection, alongColumn, weight * (units + STRAIGHT_UNITS * alongColumn));
  } while ((movesOf(cells.wordAt(x, y)) & (1 << direction)) !== 0);
}

function land(parent: number, x: number, y: number, direction: number, steps: number, units: number): void {
  const cost = tree.costs[parent] + units;
  const node = tree.reach(x + steps * STEP_X[direction], y + steps * STEP_Y[direction], cost, parent, direction);
  if (node !== NO_NODE) open.push(node, cost + tree.estimates[node]);
}

/** The steps to the goal or the next jump point. Zero or less if a wall comes first. */
function jumpAlongRow(cells: Cells, x: number, y: number, direction: number): number {
  const step = 1 - direction;
  const steps = scan(cells, cells.sectorAt(x, y), step, direction, y, x ^ (step >> 1));
  return y === tree.goalY ? stopAtGoal(steps, (tree.goalX - x) * step) : steps;
}

function jumpAlongColumn(cells: Cells, x: number, y: number, direction: number): number {
  const step = 2 - direction;
  const steps = scan(cells, cells.sectorAt(x, y), step * cells.sectorColumns, direction, x, y ^ (step >> 1));
  return x === tree.goalX ? stopAtGoal(steps, (tree.goalY - y) * step) : steps;
}

function stopAtGoal(steps: number, stepsToGoal: number): number {
  return stepsToGoal > 0 && stepsToGoal <= Math.abs(steps) ? stepsToGoal : steps;
}

/** The steps to the next jump point or, negated, to the last cell before a wall. `along` counts in the direction of travel. */
function scan(
  cells: Cells,
  firstSector: number,
  sectorStep: number,
  direction: number,
  line: number,
  along: number,
): number {
  const { words, table } = cells;
  const offset = SCAN_LINES + direction * SCAN_WORDS_PER_DIRECTION + 2 * (line & SECTOR_MASK);
  let at = table[firstSector] + offset;
  let jumps = (words[at + 1] << along) & 0x7fff_ffff;
  let stops = (words[at] << along) | jumps;
  let passed = 0;
  if (stops === 0) {
    passed -= along & SECTOR_MASK;
    // The map's edge counts as a wall, so this ends before it leaves the table.
    for (let sector = firstSector + sectorStep; stops === 0; sector += sectorStep) {
      at = table[sector] + offset;
      jumps = words[at + 1];
      stops = words[at] | jumps;
      passed += SECTOR_SIDE;
    }
  }
  const within = Math.clz32(stops);
  return jumps << within < 0 ? passed + within : 0 - passed - within;
}
