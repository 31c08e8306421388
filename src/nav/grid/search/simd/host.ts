// What the kernel asks of `JumpGraph`, which reads the cells and owns the memory.

export declare function allocate(bytes: usize): usize;

/** Returns the list of jumps from a vertex that has none yet for this arrival. */
export declare function scanList(vertex: usize, arrival: i32): usize;

export declare function jumpsToGoal(cell: i32, moves: i32): bool;
