import { workerData } from 'piscina';
import { taskHandler } from '../src/engine/jobs/task-handler.js';
import { STREAMS } from '../src/engine/streams/kernels/kernels.js';
import { KERNEL_SETS } from '../src/sim/world/jobs.js';

export default taskHandler(workerData, [...KERNEL_SETS, STREAMS]);
