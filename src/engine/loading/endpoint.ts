import type { MessagePort, Worker } from 'node:worker_threads';
import type { Endpoint } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';

/** Comlink's types declare a default export for this CommonJS file, which exports the function itself. */
export const endpointOf = nodeEndpoint as unknown as (port: MessagePort | Worker) => Endpoint;
