// The pool's worker, with the faults that faults.ts arms.
import { getEnvironmentData } from 'node:worker_threads';
import { workerData } from 'piscina';
import { ChunkQueue } from '../../dist/src/engine/jobs/chunk-queue.js';
import { taskHandler } from '../../dist/src/engine/jobs/task-handler.js';
import { STREAMS } from '../../dist/src/engine/streams/kernels/kernels.js';
import { FLOW_TILE_WORDS } from '../../dist/src/nav/flow/tile-layout.js';
import { slabOf, wordOf } from '../../dist/src/nav/flow/tile-memory.js';
import { KERNEL_SETS } from '../../dist/src/sim/world/jobs.js';
import { SQUARES } from './square-kernels.mjs';

const { armed, struck, kinds, places } = getEnvironmentData('faults');

const FAULTS = {
  throws() {
    throw new Error('the planned fault');
  },
  exits: () => process.exit(3),
  hangs: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
  outgrows() {
    for (const hoard = []; ; ) hoard.push(new Array(100_000).fill(0.5));
  },
};

function strike(place, damage) {
  for (const [index, kind] of kinds.entries()) {
    const at = places.indexOf(place) * kinds.length + index;
    const left = Atomics.load(armed, at);
    if (left === 0 || Atomics.compareExchange(armed, at, left, left - 1) !== left) continue;
    damage?.();
    Atomics.add(struck, 0, 1);
    Atomics.notify(struck, 0);
    FAULTS[kind]();
  }
}

function spoilTiles(store, spares) {
  for (const spare of spares) slabOf(store, spare).fill(0x7654321, wordOf(spare), wordOf(spare) + FLOW_TILE_WORDS / 2);
}

/** A job meets its fault when it reads this part of its input. */
const TRAPS = {
  plan: 'members',
  corridor: 'sources',
  tiles: 'spares',
  query: 'queries',
  wholeField: 'scale',
  section: 'queue',
};

function withTrap(job) {
  if (!(job.kind in TRAPS)) return job;
  const value = job[TRAPS[job.kind]];
  const get = () => {
    strike(job.kind, job.kind === 'tiles' ? () => spoilTiles(job.store, value) : undefined);
    return value;
  };
  return Object.defineProperty(job, TRAPS[job.kind], { get });
}

const { run } = ChunkQueue.prototype;
ChunkQueue.prototype.run = function (chunk, work) {
  run.call(this, chunk, (kernel, begin, end) => {
    strike('chunk', () => work(kernel, begin, (begin + end) >> 1));
    work(kernel, begin, end);
  });
};

strike('start');
const handle = taskHandler(workerData, [...KERNEL_SETS, STREAMS, SQUARES]);

export default (task) => {
  if (task) strike('betweenJobs');
  return handle(task && { ...task, job: withTrap(task.job) });
};
