import { POSITION_QUERIES } from '../ai/positions/serve.js';
import { FOG_KERNELS } from '../fog/fog-kernels.js';
import { INFLUENCE_KERNELS } from '../influence/spread.js';
import { MOVEMENT } from '../kernels/movement/kernels.js';
import type { AnyKernelSet } from '../kernels/parallel.js';
import { RAILS } from '../kernels/rails.js';
import { TIER_SWEEP } from '../lod/wanted-tiers.js';
import { FLANKING } from '../orders/fights/flanking.js';
import { PACKS } from '../orders/fights/pack-kernels.js';
import { TARGET_CHOICE } from '../orders/fights/target-choice.js';
import { STEERING } from '../orders/steering/steer-all.js';
import { DUE_TASKS } from '../orders/tasks/due-tasks.js';
import { WANDERING } from '../orders/tasks/wandering.js';
import { SENSING } from '../perception/sensing.js';

/** Every kernel that a worker can run. */
export const KERNEL_SETS: readonly AnyKernelSet[] = [
  MOVEMENT,
  RAILS,
  TIER_SWEEP,
  SENSING,
  STEERING,
  DUE_TASKS,
  WANDERING,
  PACKS,
  FOG_KERNELS,
  INFLUENCE_KERNELS,
  TARGET_CHOICE,
  FLANKING,
  POSITION_QUERIES,
];
