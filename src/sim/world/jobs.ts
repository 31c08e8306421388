// All that the job system and its workers may use of the simulation. None of it sees a world.

export { CrowdKernel, type KernelExports } from '../kernels/crowd/crowd-kernel.js';
export { MAX_THREADS } from '../kernels/crowd/layout.js';
export type { AnyKernelSet, FrozenView, Kernel, Parallel, ThreadResources } from '../kernels/parallel.js';
export { KERNEL_SETS } from '../kernels/registry.js';
export { type CorridorJob, type Course, planCourses } from '../navigation/flows/corridor-job.js';
export {
  type PlanJob,
  type PlanResult,
  planRoutes,
  planRoutesSkippingFaults,
} from '../navigation/requests/plan-job.js';
