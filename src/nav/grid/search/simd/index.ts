// A* over a `JumpGraph`, in AssemblyScript. A node is named by its offset among the nodes, which move as they grow.
import {
  LIST_END,
  LIST_JUMPS,
  LIST_MOVES,
  LIST_REACH,
  NO_PARENT,
  NODE_ARRIVAL,
  NODE_BYTES,
  NODE_COST,
  NODE_ESTIMATE,
  NODE_PARENT,
  NODE_VERTEX,
  SETTING_OUT,
  VERTEX_CELL,
  VERTEX_LISTS,
  VERTEX_NODE,
} from '../jump-layout';
import { columnsApart, estimate, lastDistanceOf, openCost, rowsApart } from './estimate';
import { allocate, jumpsToGoal, scanList } from './host';
import { clearOpenList, hasOpen, moveOpenList, OPEN_BYTES, pop, push } from './open-list';

export { setGround } from './estimate';

const INITIAL_CAPACITY: usize = 256;
const UNREACHED = i64.MAX_VALUE;
/** Stands in a node's arrival once it has been expanded. */
const CLOSED = -1;
const GOAL_NODE: usize = 0;
/** A cost, a jump, and a word that is read only to fetch the rest of the jump's target. */
const IMPROVEMENT_BYTES: usize = 16;

let nodes: usize = 0;
let nodesEnd: usize = 0;
/** The capacities for nodes and for items of the open list, and how many offers have been made. */
let capacity: usize = 0;
let offers: usize = 0;
let expanded = 0;
let goal: usize = 0;
let improvements: usize = 0;

/** The memory that `allocate` gave has been taken back. */
export function forgetMemory(): void {
  capacity = 0;
}

export function firstNode(): usize {
  return nodes;
}

export function expandedCount(): i32 {
  return expanded;
}

/** Returns the goal's node, or the most promising one after `maxExpanded`, or `NO_PARENT` if there is no way. */
export function search(start: usize, goalVertex: usize, maxExpanded: i32): i32 {
  goal = goalVertex;
  nodesEnd = 0;
  offers = 0;
  expanded = 0;
  clearOpenList();
  reserve(2);
  store<i64>(nodes, UNREACHED, NODE_COST);
  nodeFor(goal);
  offer(nodeFor(start), 0, NO_PARENT, SETTING_OUT);
  while (hasOpen()) {
    const node = pop();
    if (node === GOAL_NODE) return <i32>node;
    if (load<i32>(nodes + node, NODE_ARRIVAL) === CLOSED) continue;
    if (expanded++ === maxExpanded) return mostPromising();
    expand(node);
  }
  return NO_PARENT;
}

function expand(node: usize): void {
  const vertex = load<usize>(nodes + node, NODE_VERTEX);
  const arrival = load<i32>(nodes + node, NODE_ARRIVAL);
  const cost = load<i64>(nodes + node, NODE_COST);
  const cell = load<i32>(vertex, VERTEX_CELL);
  store<i32>(nodes + node, CLOSED, NODE_ARRIVAL);
  let list = load<usize>(vertex + 4 * arrival, VERTEX_LISTS);
  if (list === 0) list = scanList(vertex, arrival);
  const end = load<usize>(list, LIST_END);
  reserve((end - list) >> 2);
  const listed = listImprovements(list + LIST_JUMPS, end, cell, cost);
  for (let at = improvements; at < listed; at += IMPROVEMENT_BYTES) {
    const jump = load<u32>(at, 8);
    offer(nodeFor(jump & ~3), load<i64>(at), <i32>node, jump & 3);
  }

  // The lists serve every goal, so this one is looked for apart, and only from where their scans come near it.
  const goalCell = load<i32>(goal, VERTEX_CELL);
  if (max(columnsApart(cell, goalCell), rowsApart(cell, goalCell)) > load<i32>(list, LIST_REACH)) return;
  if (jumpsToGoal(cell, load<i32>(list, LIST_MOVES)))
    offer(GOAL_NODE, cost + openCost(cell, goalCell), <i32>node, SETTING_OUT);
}

/**
 * Lists the jumps that are a better way to their target, and returns where that list ends. Which they are cannot be
 * predicted, so there is no branch, and the processor fetches all the targets at once.
 */
function listImprovements(first: usize, end: usize, cell: i32, cost: i64): usize {
  let listed = improvements;
  for (let at = first; at < end; at += 4) {
    const jump = load<u32>(at);
    const target = <usize>(jump & ~3);
    const total = cost + openCost(cell, load<i32>(target, VERTEX_CELL));
    store<i64>(listed, total);
    store<u32>(listed, jump, 8);
    store<i32>(listed, lastDistanceOf(target), 12);
    listed += IMPROVEMENT_BYTES * <usize>(total < load<i64>(nodes + notedNode(target), NODE_COST));
  }
  return listed;
}

/**
 * A vertex's note of its node counts only if that node is of this search and has the same vertex. Otherwise this gives
 * the next node to be added, which is kept unreached.
 */
function notedNode(vertex: usize): usize {
  const next = nodesEnd;
  const noted = lesser(load<usize>(vertex, VERTEX_NODE), next);
  return next + ((noted - next) & -(<usize>(load<usize>(nodes + noted, NODE_VERTEX) === vertex)));
}

function lesser(first: usize, second: usize): usize {
  return second + ((first - second) & -(<usize>(first < second)));
}

function nodeFor(vertex: usize): usize {
  const node = notedNode(vertex);
  nodesEnd += <usize>(node === nodesEnd) * NODE_BYTES;
  store<i64>(nodes + nodesEnd, UNREACHED, NODE_COST);
  store<i64>(nodes + node, estimate(vertex, goal), NODE_ESTIMATE);
  store<usize>(nodes + node, vertex, NODE_VERTEX);
  store<usize>(vertex, node, VERTEX_NODE);
  return node;
}

function offer(node: usize, cost: i64, parent: i32, arrival: i32): void {
  const at = nodes + node;
  if (load<i64>(at, NODE_COST) <= cost) return;
  store<i64>(at, cost, NODE_COST);
  store<i32>(at, parent, NODE_PARENT);
  store<i32>(at, arrival, NODE_ARRIVAL);
  push(node, cost + load<i64>(at, NODE_ESTIMATE));
  offers++;
}

/** Reserves memory for `count` more offers. Every node but the goal's has had one. */
function reserve(count: usize): void {
  if (offers + count + 2 <= capacity) return;
  capacity = max(INITIAL_CAPACITY, 2 * (offers + count + 2));
  const moved = allocate(capacity * (OPEN_BYTES + IMPROVEMENT_BYTES + NODE_BYTES));
  memory.copy(moved, nodes, nodesEnd + NODE_BYTES);
  nodes = moved;
  improvements = moved + capacity * NODE_BYTES;
  moveOpenList(improvements + capacity * IMPROVEMENT_BYTES, capacity);
}

/** Of the nodes to which a path is known, the one that seems nearest to the goal. */
function mostPromising(): i32 {
  let best = NO_PARENT;
  let least = UNREACHED;
  for (let node: usize = 0; node < nodesEnd; node += NODE_BYTES) {
    const rest = load<i64>(nodes + node, NODE_ESTIMATE);
    if (load<i64>(nodes + node, NODE_COST) === UNREACHED || rest >= least) continue;
    best = <i32>node;
    least = rest;
  }
  return best;
}
