import { workerData } from 'piscina';
import { taskHandler } from '../src/engine/jobs/work-task.js';

export default taskHandler(workerData);
