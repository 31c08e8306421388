import { workerData } from 'piscina';
import { taskHandler } from '../src/engine/pool/work-task.js';

export default taskHandler(workerData);
