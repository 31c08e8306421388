// Runs kernels on the main thread and on whichever workers turn up. It never waits for a worker to join.
import { threadId } from 'node:worker_threads';
import type { AnyKernelSet, FrozenView, Kernel, Parallel, ThreadResources } from '../../sim/world/jobs.js';
import { ChunkQueue, type RunRange } from './chunk-queue.js';

/** Asks a worker to join a parallel section. */
export interface SectionJob {
  readonly kind: 'section';
  readonly queue: Int32Array;
  readonly section: number;
  readonly workerIndex: number;
  readonly setName: string;
  readonly shared: unknown;
}

export interface SectionWorker {
  readonly id: number;
  readonly hasStopped: boolean;
  /** Stops the thread for good. Another takes its place. */
  terminate(cause: unknown): void;
}

export interface Workers {
  readonly count: number;
  /** How many could join a section now. */
  available(): number;
  callIn(job: Omit<SectionJob, 'workerIndex'>, count: number): SectionWorker[];
}

export interface ParallelOptions {
  /** A worker is called in for each so much of a view's cost. */
  readonly costPerWorker?: number;
  readonly chunkRows?: number;
}

/** For less, sending a worker the view takes longer than the worker saves. */
const DEFAULT_COST_PER_WORKER = 2500;
/** Few enough that the threads end a kernel together, and enough that claiming them costs nothing. */
const DEFAULT_CHUNK_ROWS = 128;
const MILLISECONDS_PER_WAIT = 20;
/** A chunk takes about a tenth of a millisecond. A worker that has been on one for 2 s hangs. */
const WAITS_FOR_CHUNK = 100;
/** A terminated thread stops within microseconds once the system lets it run. */
const WAITS_FOR_STOP = 500;

export class ParallelRunner implements Parallel {
  readonly resources: ThreadResources;
  /** While it is true, no job is to be started. */
  areWorkersReserved = false;
  private wantsYield = false;
  private readonly workers: Workers;
  private readonly onRelease: () => void;
  private readonly costPerWorker: number;
  private readonly chunkRows: number;
  private queue = new ChunkQueue();
  private open: { readonly view: object; readonly calledIn: readonly SectionWorker[] } | undefined;

  constructor(resources: ThreadResources, workers: Workers, options: ParallelOptions, onRelease: () => void) {
    this.resources = resources;
    this.workers = workers;
    this.onRelease = onRelease;
    this.costPerWorker = options.costPerWorker ?? DEFAULT_COST_PER_WORKER;
    this.chunkRows = options.chunkRows ?? DEFAULT_CHUNK_ROWS;
  }

  parallelFor<Input, Shared>(kernel: Kernel<Input>, view: FrozenView<Input, Shared>, count: number): void {
    const { open, queue, chunkRows } = this;
    const { set, input } = view;
    const index = set.kernels.indexOf(kernel);
    if (index < 0) throw new Error(`the kernel is not in the set ${set.name}`);
    if (open?.view !== view) {
      this.section(view, () => this.parallelFor(kernel, view, count));
    } else if (open.calledIn.length === 0) {
      for (let begin = 0; begin < count; begin += chunkRows)
        kernel(input, begin, Math.min(begin + chunkRows, count), 0);
    } else {
      const run: RunRange = (_, begin, end) => kernel(input, begin, end, 0);
      queue.post(index, count, chunkRows);
      queue.drain(run);
      if (!queue.awaitChunks(MILLISECONDS_PER_WAIT)) this.awaitStragglers(open.calledIn);
      queue.redoUnfinished(run);
    }
  }

  section<Input, Shared>(view: FrozenView<Input, Shared>, body: () => void): void {
    if (this.open !== undefined) throw new Error('parallel sections cannot be nested');
    const calledIn = this.callIn(view);
    this.open = { view, calledIn };
    try {
      body();
    } finally {
      this.open = undefined;
      if (calledIn.length > 0) this.queue.nextSection();
    }
  }

  reserveWorkers(cost: number, body: () => void): void {
    this.areWorkersReserved = cost >= this.workers.count * this.costPerWorker;
    try {
      body();
    } finally {
      this.areWorkersReserved = false;
      this.onRelease();
    }
  }

  takeYieldRequest(): boolean {
    const { wantsYield } = this;
    this.wantsYield = false;
    return wantsYield;
  }

  private callIn<Input, Shared>(view: FrozenView<Input, Shared>): SectionWorker[] {
    const { queue, workers } = this;
    const useful = Math.floor(view.cost / this.costPerWorker);
    const wanted = Math.min(workers.available(), useful);
    this.wantsYield ||= useful > 0 && workers.count > 0;
    if (wanted === 0) return [];
    return workers.callIn(
      {
        kind: 'section',
        queue: queue.words,
        section: queue.nextSection(),
        setName: view.set.name,
        shared: view.share(),
      },
      wanted,
    );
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
  }
}

/** A worker's side of a section. Returns when the section is over. */
export function joinSection(job: SectionJob, sets: readonly AnyKernelSet[], resources: ThreadResources): void {
  const { queue, section, workerIndex, setName, shared } = job;
  const set = sets.find(({ name }) => name === setName);
  if (set === undefined) throw new Error(`the kernel set ${setName} is not registered`);
  // The types were checked where the view was made.
  const input = set.attach(shared as never, resources) as never;
  new ChunkQueue(queue).serve(section, threadId, (index, begin, end) =>
    set.kernels[index](input, begin, end, workerIndex),
  );
}
