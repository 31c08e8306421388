import { availableParallelism, totalmem } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { MEBIBYTE } from '../core/limits.js';
import { profiles } from '../protocol/fields.js';
import { MAX_WORKERS } from './jobs/chunk-queue.js';
import { PACKAGE_ROOT } from './release.js';

/** A call that is accepted just under the limit still needs memory, and so does the rest of the machine. */
const SHARE_OF_MEMORY = 0.8;
/** So that the workers leave most of it to the worlds. A small container may see all the cores of a large host. */
const MEGABYTES_PER_WORKER = 256;

function machineMegabytes(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity) / MEBIBYTE;
}

export function defaultWorkers(cores: number, megabytes: number): number {
  return Math.max(1, Math.min(cores - 1, Math.floor(megabytes / MEGABYTES_PER_WORKER), MAX_WORKERS));
}

/** The settings that an engine needs. The server's config file holds these and its listeners. */
export const engineSettings = z.strictObject({
  workers: z
    .int()
    .min(0)
    .max(MAX_WORKERS)
    .default(() => defaultWorkers(availableParallelism(), machineMegabytes())),
  /** The only folder that `map.load` may read. With none, it reads no file. */
  maps: z.string().min(1).optional(),
  /** The only folder that `minds.define` may read. By default it is that of the examples. */
  minds: z
    .string()
    .min(1)
    .default(() => join(PACKAGE_ROOT, 'config', 'minds')),
  /** Where maps and worlds are kept. With none, they end with the process. */
  data: z.string().min(1).optional(),
  /** When the journals are made to reach the disk: before each reply, once a second, or when the system sees fit. */
  sync: z.enum(['always', 'second', 'never']).default('second'),
  /** Where every world's recording is written. */
  record: z.string().min(1).optional(),
  /** How long a world that changes goes without a snapshot in the data folder. A restart replays that much. */
  snapshotSeconds: z.number().min(1).max(86_400).default(30),
  /** A recording has a hash every so many ticks. */
  hashTicks: z.int().min(1).default(100),
  /** The resident memory past which changes that need more are refused. */
  memoryMegabytes: z
    .int()
    .min(1)
    .default(() => Math.floor(SHARE_OF_MEMORY * machineMegabytes())),
  /** The most that one movement class and body size of one map may spend on landmarks. */
  landmarkMegabytes: z.int().min(0).max(2047).default(256),
  /** For the flow tiles that no order is using, of all worlds together. It affects only how long planning takes. */
  tileCacheMegabytes: z.number().min(0).max(4096).default(16),
  /** The estimated time of the routes that a world may start in one tick, unless it is created with its own. */
  routeBudget: z.int().min(1).max(1e9).default(20_000),
  /** How far a late realtime world may run behind and still catch up. */
  catchUpTicks: z.int().min(0).max(1000).default(5),
  profiles: profiles.default({}),
  /** A worker whose heap outgrows this is replaced. Maps, agents and search indexes are not on the heap. */
  workerHeapMegabytes: z.int().min(32).max(65_536).default(2048),
  /** A worker that has been on one job for this long is taken to hang, and is replaced. */
  workerHangSeconds: z.number().min(0.1).max(86_400).default(30),
});

export type EngineSettings = z.output<typeof engineSettings>;
