// The one way to run in parallel. The main thread freezes a view, and any thread runs a kernel over a range of its rows.
import type { CrowdKernel } from './crowd/crowd-kernel.js';

/**
 * Writes only the rows of its range, from input that no range changes. It must be idempotent: a range is run again,
 * from its start, if its worker dies. No two threads have the same `workerIndex`, and the main one has 0.
 */
export type Kernel<Input> = (input: Input, begin: number, end: number, workerIndex: number) => void;

/** What each thread has its own instance of, and so no view can carry. */
export interface ThreadResources {
  readonly crowd: CrowdKernel;
}

/** The kernels that take one kind of input. A worker finds the set by its name, so it must be listed in kernel-registry.ts. */
export interface KernelSet<Input, Shared> {
  readonly name: string;
  readonly kernels: readonly Kernel<Input>[];
  /** Makes a worker's input from what `FrozenView.share` gave. The kernel may be over, so it reads no shared memory. */
  attach(shared: Shared, resources: ThreadResources): Input;
}

export type AnyKernelSet = Omit<KernelSet<unknown, never>, 'kernels'> & { readonly kernels: readonly Kernel<never>[] };

/** Input that the main thread does not change while a kernel runs. */
export interface FrozenView<Input, Shared extends object> {
  readonly set: KernelSet<Input, Shared>;
  /** The main thread's own. */
  readonly input: Input;
  /**
   * The same input as plain data over shared memory. It is asked for only if workers are to take part, and once
   * for all the kernels that are run over this view in a row. A part that is the very object which was last sent under its
   * key in this tick is not sent again, so an object that is not in shared memory must be replaced and not changed.
   */
  share(): Shared;
}

export interface Parallel {
  readonly resources: ThreadResources;
  /** How many may take part in a kernel now. It is for cutting work into rows, and no result may depend on it. */
  readonly threads: number;
  /**
   * Returns when the kernel has been run for every row below `count`. The runner times each kernel, and by that decides
   * how many rows make a chunk and whether workers take part, so a row may be any amount of work.
   */
  parallelFor<Input, Shared extends object>(
    kernel: Kernel<Input>,
    view: FrozenView<Input, Shared>,
    count: number,
  ): void;
}
