// A worker's side of a parallel section.
import { threadId } from 'node:worker_threads';
import type { AnyKernelSet, ThreadResources } from '../../sim/world/jobs.js';
import { ChunkQueue, type RunRange } from './chunk-queue.js';
import type { ViewReceiver } from './view-channel.js';

/** Asks a worker to join a parallel section. */
export interface SectionJob {
  readonly kind: 'section';
  readonly queue: Int32Array;
  readonly section: number;
  /** Which of the ranges of each kernel is its own. */
  readonly range: number;
}

/** What a worker keeps from one section to the next. */
export interface SectionMember {
  readonly workerIndex: number;
  readonly sets: readonly AnyKernelSet[];
  readonly resources: ThreadResources;
  readonly views: ViewReceiver;
}

/** Returns when the section is over. */
export function joinSection({ queue, section, range }: SectionJob, member: SectionMember): void {
  let attached: { readonly view: number; readonly runRange: RunRange | undefined } | undefined;
  new ChunkQueue(queue).serve(section, range, threadId, (view) => {
    if (attached?.view !== view) attached = { view, runRange: attach(view, member) };
    return attached.runRange;
  });
}

function attach(view: number, { workerIndex, sets, resources, views }: SectionMember): RunRange | undefined {
  const sent = views.take(view);
  if (sent === undefined) return undefined;
  const set = sets.find(({ name }) => name === sent.setName);
  if (set === undefined) throw new Error(`the kernel set ${sent.setName} is not registered`);
  // The types were checked where the view was made.
  const input = set.attach(sent.shared as never, resources) as never;
  return (kernel, begin, end) => set.kernels[kernel](input, begin, end, workerIndex);
}
