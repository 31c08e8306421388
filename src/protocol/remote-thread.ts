// Calls between two threads, through comlink.
import type { WritableOptions } from 'node:stream';
import type { MessagePort, Worker } from 'node:worker_threads';
import { type Endpoint, type Remote, wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';

/** Comlink's types declare a default export for this CommonJS file, which exports the function itself. */
export const endpointOf = nodeEndpoint as unknown as (port: MessagePort | Worker) => Endpoint;

export type RemoteCall<Tasks, Value> = (tasks: Remote<Tasks>) => Value | Promise<Value>;

export class RemoteThread<Tasks> {
  /** Why it ended, once it has. */
  death: Error | undefined;
  readonly worker: Worker;
  private readonly tasks: Remote<Tasks>;
  /** Comlink's calls never settle once the thread is gone. A race with its death would keep every result until then. */
  private readonly refusals = new Set<(error: unknown) => void>();

  constructor(worker: Worker, name: string) {
    const die = (error: Error): void => {
      this.death ??= error;
      for (const refuse of this.refusals) refuse(this.death);
    };
    this.worker = worker.on('error', die).once('exit', () => die(new Error(`${name} ended`)));
    this.tasks = wrap<Tasks>(endpointOf(worker));
  }

  run<Value>(call: RemoteCall<Tasks, Value>): Promise<Value> {
    if (this.death) return Promise.reject(this.death);
    return new Promise((resolve, reject) => {
      this.refusals.add(reject);
      void Promise.resolve(call(this.tasks))
        .then(resolve, reject)
        .finally(() => this.refusals.delete(reject));
    });
  }
}

/** Takes bytes from another thread, and resolves when it is ready for more. */
export type Inlet = (bytes: ArrayBuffer) => Promise<void>;

/**
 * A stream's `writev`. A chunk may be a view of a far larger buffer, all of which posting it would copy. The bytes are
 * not transferred, since a detached buffer slows all of its thread's typed arrays.
 */
export function writingTo(inlet: Inlet): WritableOptions['writev'] {
  return (writes, done) => {
    const bytes = new Uint8Array(writes.reduce((sum, { chunk }) => sum + chunk.length, 0));
    let offset = 0;
    for (const { chunk } of writes) {
      bytes.set(chunk, offset);
      offset += chunk.length;
    }
    inlet(bytes.buffer).then(() => done(), done);
  };
}
