import { Worker } from 'node:worker_threads';
import { type Remote, wrap } from 'comlink';
import { CallError } from '../../core/errors.js';
import type { LayerBuild } from './build-layer.js';
import { endpointOf } from './endpoint.js';
import type { LoadParams, LoadSettings, ReadMap } from './read-map.js';
import { loadingTasks, type ReadWithFiles, type Reply } from './tasks.js';

const WORKER_FILE = new URL('../../../workers/loader.js', import.meta.url);

/** An idle thread is ended: that frees its scratch, and its hold on the shared memory of maps that are gone. */
const IDLE_MILLISECONDS = 1000;

type Tasks = typeof loadingTasks;

interface Thread {
  readonly worker: Worker;
  readonly tasks: Remote<Tasks>;
  /** Comlink's calls never settle once the thread is gone, so each races this. */
  readonly death: Promise<never>;
}

/** Reads maps and builds layers while the worlds keep ticking. */
export class Loader {
  private readonly threaded: boolean;
  private thread: Thread | undefined;
  private busyCount = 0;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(threaded: boolean) {
    this.threaded = threaded;
  }

  readMap(params: LoadParams, settings: LoadSettings): Promise<ReadWithFiles> {
    return this.run((tasks) => tasks.readMap(params, settings));
  }

  buildLayer(map: ReadMap, layer: number): Promise<LayerBuild> {
    return this.run((tasks) => tasks.buildLayer(map, layer));
  }

  async stop(): Promise<void> {
    const { thread } = this;
    clearTimeout(this.idleTimer);
    this.thread = undefined;
    await thread?.worker.terminate();
  }

  private async run<Value>(call: (tasks: Tasks | Remote<Tasks>) => Promise<Reply<Value>>): Promise<Value> {
    const reply = await (this.threaded ? this.onThread(call) : call(loadingTasks));
    if ('code' in reply) throw new CallError(reply.code, reply.detail);
    return reply.value;
  }

  private async onThread<Value>(call: (tasks: Remote<Tasks>) => Value | Promise<Value>): Promise<Value> {
    clearTimeout(this.idleTimer);
    this.thread ??= this.startThread();
    this.busyCount++;
    try {
      return await Promise.race([call(this.thread.tasks), this.thread.death]);
    } finally {
      if (--this.busyCount === 0) this.idleTimer = setTimeout(() => void this.stop(), IDLE_MILLISECONDS).unref();
    }
  }

  private startThread(): Thread {
    const worker = new Worker(WORKER_FILE);
    const death = new Promise<never>((_, reject) => {
      worker.once('error', reject).once('exit', () => reject(new Error('the loading thread ended')));
    });
    death.catch(() => {
      if (this.thread?.worker === worker) this.thread = undefined;
    });
    return { worker, tasks: wrap<Tasks>(endpointOf(worker)), death };
  }
}
