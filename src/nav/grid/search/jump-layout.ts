// What `JumpGraph` and its kernel agree on. Both TypeScript and AssemblyScript compile this file. Offsets are in bytes.

// A vertex: its cell, the search's note of its node, its list for each straight arrival, then its landmarks' distances.
export const VERTEX_CELL = 0;
export const VERTEX_NODE = 4;
export const VERTEX_LISTS = 8;
export const VERTEX_DISTANCES = 32;
/** The arrival at a search's start, after the four straight ones. */
export const SETTING_OUT = 4;

// A list: where it ends, how many steps its longest scan went, the moves that it covers, then its jumps.
export const LIST_END = 0;
export const LIST_REACH = 4;
export const LIST_MOVES = 8;
/** A jump is a word: the address of its target, plus the direction of its last step. */
export const LIST_JUMPS = 12;

// A node: the cost from the start, a lower bound on the rest, its vertex, and its parent's offset among the nodes.
export const NODE_COST = 0;
export const NODE_ESTIMATE = 8;
export const NODE_VERTEX = 16;
export const NODE_PARENT = 20;
export const NODE_ARRIVAL = 24;
export const NODE_BYTES = 32;
export const NO_PARENT = -1;
