import { Worker } from 'node:worker_threads';
import type { Remote } from 'comlink';
import { CallError } from '../../core/errors.js';
import type { IndexedGraph } from '../../nav/graph/waypoint-graph.js';
import type { BuiltLayer, TerrainView } from '../../nav/nav-map.js';
import { type RemoteCall, RemoteThread } from '../../protocol/remote-thread.js';
import type { LayerBuild } from './build-layer.js';
import type { LoadParams, LoadSettings, ReadMap } from './read-map.js';
import { loadingTasks, type ReadWithFiles, type Reply } from './tasks.js';

const WORKER_FILE = new URL('../../../workers/loader.js', import.meta.url);

/** An idle thread is ended: that frees its scratch, and its hold on the shared memory of maps that are gone. */
const IDLE_MILLISECONDS = 1000;

type Tasks = typeof loadingTasks;

type Call<Value> = RemoteCall<Tasks, Value>;

class Thread extends RemoteThread<Tasks> {
  constructor() {
    super(new Worker(WORKER_FILE), 'the loading thread');
  }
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

  generateGraph(built: BuiltLayer, view: TerrainView, radius: number): Promise<IndexedGraph> {
    return this.run((tasks) => tasks.generateGraph(built, view, radius));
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

  private async onThread<Value>(call: Call<Value>): Promise<Value> {
    clearTimeout(this.idleTimer);
    if (this.thread === undefined || this.thread.death) this.thread = new Thread();
    const { thread } = this;
    this.busyCount++;
    try {
      return await thread.run(call);
    } catch (error) {
      if (!thread.death || this.isStopped) throw error;
      return await this.onOwnThread(call);
    } finally {
      if (--this.busyCount === 0) this.idleTimer = setTimeout(() => void this.endThread(), IDLE_MILLISECONDS).unref();
    }
  }

  /** Any of a thread's tasks may have killed it. Tried apart, only the one at fault fails again. */
  private async onOwnThread<Value>(call: Call<Value>): Promise<Value> {
    const thread = new Thread();
    this.retries.add(thread);
    try {
      return await thread.run(call);
    } finally {
      this.retries.delete(thread);
      void thread.worker.terminate();
    }
  }
}
