// The one way to run in parallel. The main thread freezes a view, and any thread runs a kernel over a range of its rows.
import type { CrowdKernel } from './crowd/crowd-kernel.js';

/**
 * Writes only the rows of its range, from input that no range changes. It must be idempotent: a range is run again,
 * from its start, if its worker dies. No two threads of a section have the same `workerIndex`, and the main one has 0.
 */
export type Kernel<Input> = (input: Input, begin: number, end: number, workerIndex: number) => void;

/** What each thread has its own instance of, and so no view can carry. */
export interface ThreadResources {
  readonly crowd: CrowdKernel;
}

/** The kernels that take one kind of input. A worker finds the set by its name, so it must be listed in registry.ts. */
export interface KernelSet<Input, Shared> {
  readonly name: string;
  readonly kernels: readonly Kernel<Input>[];
  /** Makes a worker's input from what `FrozenView.share` gave. The section may be over, so it reads no shared memory. */
  attach(shared: Shared, resources: ThreadResources): Input;
}

export type AnyKernelSet = Omit<KernelSet<unknown, never>, 'kernels'> & { readonly kernels: readonly Kernel<never>[] };

/** Input that the main thread does not change while a kernel runs. */
export interface FrozenView<Input, Shared> {
  readonly set: KernelSet<Input, Shared>;
  /** The main thread's own. */
  readonly input: Input;
  /** The work of the whole section, in full updates of one agent. It decides how many workers are called in. */
  readonly cost: number;
  /** The same input as plain data over shared memory. It is asked for only if a worker is called in. */
  share(): Shared;
}

export interface Parallel {
  readonly resources: ThreadResources;
  /** Returns when the kernel has been run for every row below `count`. With no free worker, it runs inline. */
  parallelFor<Input, Shared>(kernel: Kernel<Input>, view: FrozenView<Input, Shared>, count: number): void;
  /** A parallel section: workers get the view once, and stay for each `parallelFor` over it that `body` makes. */
  section<Input, Shared>(view: FrozenView<Input, Shared>, body: () => void): void;
  /** If sections of this cost need every worker, jobs that are submitted during `body` start only after it. */
  reserveWorkers(cost: number, body: () => void): void;
  /** Whether a section has wanted workers since this was last asked. They are seen to be free again only after a turn of the event loop. */
  takeYieldRequest(): boolean;
}
