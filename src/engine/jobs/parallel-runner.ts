// Runs kernels on the main thread and on whichever workers turn up. It never waits for a worker to join.
import type { FrozenView, Kernel, Parallel, ThreadResources } from '../../sim/world/jobs.js';
import { ChunkQueue, type RunRange } from './chunk-queue.js';
import type { SectionJob } from './join-section.js';
import { TickLoad } from './tick-load.js';

export interface SectionWorker {
  readonly id: number;
  readonly hasStopped: boolean;
  /** Stops the thread for good. Another takes its place. */
  terminate(cause: unknown): void;
}

export interface Workers {
  readonly count: number;
  /** Those of the first `count` that can join now. They are given no job until they are released. */
  callIn(job: Omit<SectionJob, 'range'>, count: number): SectionWorker[];
  /** To the first `count`. Returns the view's number. */
  sendView(setName: string, shared: object, count: number): number;
  release(): void;
}

export interface ParallelOptions {
  /** For tests of small worlds: every worker takes part in every kernel, whatever it gains. */
  readonly isEager?: boolean;
  readonly chunkRows?: number;
}

interface Section {
  readonly load: TickLoad;
  readonly wanted: number;
  readonly calledIn: readonly SectionWorker[];
  /** The view that the workers have. */
  sent?: { readonly view: object; readonly number: number };
  /** A worker failed, so the main thread does the rest alone. */
  isAbandoned?: boolean;
}

const MILLISECONDS_PER_WAIT = 20;
/** A chunk takes some milliseconds at most. A worker that has been on one for 2 s hangs. */
const WAITS_FOR_CHUNK = 100;
/** A terminated thread stops within microseconds once the system lets it run. */
const WAITS_FOR_STOP = 500;

export class ParallelRunner implements Parallel {
  readonly resources: ThreadResources;
  private readonly workers: Workers;
  private readonly options: ParallelOptions;
  private queue = new ChunkQueue();
  /** Kernels that are run between ticks have no workers. */
  private readonly closed: Section = { load: new TickLoad(), wanted: 0, calledIn: [] };
  private open = this.closed;

  constructor(resources: ThreadResources, workers: Workers, options: ParallelOptions) {
    this.resources = resources;
    this.workers = workers;
    this.options = options;
  }

  get threads(): number {
    return this.open.calledIn.length + 1;
  }

  /** A worker is seen to be free again only after a turn of the event loop, which must therefore come between such sections. */
  wantsWorkers(load: TickLoad): boolean {
    return this.workersFor(load) > 0;
  }

  /** A parallel section, which is one tick: workers are called in once, and stay for each `parallelFor` that `body` makes. */
  section(load: TickLoad, body: () => void): void {
    if (this.open !== this.closed) throw new Error('parallel sections cannot be nested');
    const { queue, workers } = this;
    const startedAt = performance.now();
    const wanted = this.workersFor(load);
    const calledIn =
      wanted > 0 ? workers.callIn({ kind: 'section', queue: queue.words, section: queue.nextSection() }, wanted) : [];
    this.open = { load, wanted, calledIn };
    load.beginTick(this.threads);
    load.noteOverhead(performance.now() - startedAt);
    try {
      body();
    } finally {
      this.open = this.closed;
      load.endTick();
      if (calledIn.length > 0) {
        queue.nextSection();
        workers.release();
      }
    }
  }

  parallelFor<Input, Shared extends object>(
    kernel: Kernel<Input>,
    view: FrozenView<Input, Shared>,
    count: number,
  ): void {
    const { load, calledIn, isAbandoned } = this.open;
    const { set, input } = view;
    const index = set.kernels.indexOf(kernel);
    if (index < 0) throw new Error(`the kernel is not in the set ${set.name}`);
    if (count === 0) return;
    const chunkRows = this.options.chunkRows ?? load.chunkRows(kernel);
    if (calledIn.length > 0 && !isAbandoned && (this.options.isEager || load.isWorthSharing(kernel, count))) {
      this.queue.post({ view: this.send(view), kernel: index, count, chunkRows, threads: this.threads });
      this.takePart(kernel, input, count);
      return;
    }
    const startedAt = performance.now();
    for (let begin = 0; begin < count; begin += chunkRows) kernel(input, begin, Math.min(begin + chunkRows, count), 0);
    load.noteKernel(kernel, count, count, performance.now() - startedAt, 0);
  }

  private workersFor(load: TickLoad): number {
    return this.options.isEager ? this.workers.count : load.usefulWorkers(this.workers.count);
  }

  private send<Input, Shared extends object>(view: FrozenView<Input, Shared>): number {
    const { open } = this;
    if (open.sent?.view !== view) {
      const startedAt = performance.now();
      open.sent = { view, number: this.workers.sendView(view.set.name, view.share(), open.wanted) };
      open.load.noteOverhead(performance.now() - startedAt);
    }
    return open.sent.number;
  }

  private takePart<Input>(kernel: Kernel<Input>, input: Input, count: number): void {
    const { queue, open } = this;
    let ownRows = 0;
    const run: RunRange = (_, begin, end) => {
      ownRows += end - begin;
      kernel(input, begin, end, 0);
    };
    const startedAt = performance.now();
    queue.drain(run);
    const drainedAt = performance.now();
    if (!queue.awaitChunks(MILLISECONDS_PER_WAIT)) this.awaitStragglers(open.calledIn);
    open.load.noteKernel(kernel, count, ownRows, drainedAt - startedAt, performance.now() - drainedAt);
    queue.redoUnfinished(run);
  }

  /**
   * Returns when no thread can write to a chunk any more. It counts waits, not wall time, so that a paused process is
   * not mistaken for a hung worker.
   */
  private awaitStragglers(calledIn: readonly SectionWorker[]): void {
    const { queue } = this;
    for (let waits = 0; waits < WAITS_FOR_CHUNK + WAITS_FOR_STOP; waits++) {
      if (queue.awaitChunks(MILLISECONDS_PER_WAIT)) return;
      const owners = queue.stragglers();
      const late = calledIn.filter(({ id, hasStopped }) => !hasStopped && (owners.includes(id) || owners.includes(0)));
      if (late.length === 0) break;
      if (waits >= WAITS_FOR_CHUNK) for (const each of late) each.terminate(new Error('the worker hung during a tick'));
    }
    // A worker that has finished its chunk and not yet counted it must not count it toward a later kernel.
    queue.nextSection();
    this.queue = new ChunkQueue();
    this.open.isAbandoned = true;
  }
}
