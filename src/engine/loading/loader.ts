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
  hasDied: boolean;
}

/** Reads maps and builds layers while the worlds keep ticking. */
export class Loader {
  private readonly threaded: boolean;
  private thread: Thread | undefined;
  /** Each has one task, which lost its first thread. */
  private readonly retries = new Set<Thread>();
  private isStopped = false;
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
    this.isStopped = true;
    await Promise.all([this.endThread(), ...Array.from(this.retries, ({ worker }) => worker.terminate())]);
  }

  private async endThread(): Promise<void> {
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
    if (this.thread === undefined || this.thread.hasDied) this.thread = startThread();
    const { thread } = this;
    this.busyCount++;
    try {
      return await Promise.race([call(thread.tasks), thread.death]);
    } catch (error) {
      if (!thread.hasDied || this.isStopped) throw error;
      return await this.onOwnThread(call);
    } finally {
      if (--this.busyCount === 0) this.idleTimer = setTimeout(() => void this.endThread(), IDLE_MILLISECONDS).unref();
    }
  }

  /** Any of a thread's tasks may have killed it. Tried apart, only the one at fault fails again. */
  private async onOwnThread<Value>(call: (tasks: Remote<Tasks>) => Value | Promise<Value>): Promise<Value> {
    const thread = startThread();
    this.retries.add(thread);
    try {
      return await Promise.race([call(thread.tasks), thread.death]);
    } finally {
      this.retries.delete(thread);
      void thread.worker.terminate();
    }
  }
}

function startThread(): Thread {
  const worker = new Worker(WORKER_FILE);
  const death = new Promise<never>((_, reject) => {
    worker.once('error', reject).once('exit', () => reject(new Error('the loading thread ended')));
  });
  const thread = { worker, tasks: wrap<Tasks>(endpointOf(worker)), death, hasDied: false };
  death.catch(() => {
    thread.hasDied = true;
  });
  return thread;
}
