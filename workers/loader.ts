import { type MessagePort, parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import { endpointOf } from '../src/engine/loading/endpoint.js';
import { loadingTasks } from '../src/engine/loading/tasks.js';

expose(loadingTasks, endpointOf(parentPort as MessagePort));
