import { MOVEMENT } from './movement/kernels.js';
import type { AnyKernelSet } from './parallel.js';

/** Every kernel that a worker can run. */
export const KERNEL_SETS: readonly AnyKernelSet[] = [MOVEMENT];
