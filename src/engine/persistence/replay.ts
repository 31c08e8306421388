// Runs a recording in an engine of its own, and holds it to its hashes.
import type { Logger } from 'pino';
import { SIMULATION_REVISION } from '../../sim/world/index.js';
import type { Context } from '../context.js';
import { closeContext, openContext } from '../context.js';
import type { EngineSettings } from '../settings.js';
import { Playback } from './playback.js';
import { Damage, RecordReader } from './records.js';
import { reloadMap } from './stored-map.js';

export interface ReplayReport {
  readonly world: string;
  /** The one that made the recording, if it simulates differently from this one. */
  readonly otherRelease: string | undefined;
  readonly firstTick: number;
  readonly lastTick: number;
  readonly matches: number;
  readonly isTorn: boolean;
  /** The first hash that differs, and the tick of the last that did not. The replay ends there. */
  readonly difference?: { readonly recorded: string; readonly replayed: string; readonly sameAt: number };
}

/** So that progress shows through a long stretch with no entry. */
const TICKS_BETWEEN_REPORTS = 100;

export type OnTicks = (done: number, total: number) => void;

export async function replay(
  path: string,
  settings: EngineSettings,
  log: Logger,
  onTicks: OnTicks,
): Promise<ReplayReport> {
  // A first reading finds damage before any time is spent, and how long the recording is.
  let finalTick = 0;
  for (const entry of new RecordReader(path, 'recording').entries()) if ('tick' in entry) finalTick = entry.tick;
  const context = await openContext(settings, log);
  try {
    return await play(context, new RecordReader(path, 'recording'), finalTick, onTicks);
  } finally {
    await closeContext(context);
  }
}

async function play(
  context: Context,
  reader: RecordReader,
  finalTick: number,
  onTicks: OnTicks,
): Promise<ReplayReport> {
  const entries = reader.entries();
  const [head, map, snapshot] = [0, 1, 2].map(() => entries.next().value);
  if (head?.type !== 'head' || map?.type !== 'map' || snapshot?.type !== 'snapshot')
    throw new Damage(reader.path, 'it is cut short before its world begins');
  await reloadMap(context, map);
  const playback = await Playback.from(context, snapshot.data);
  // Its hashes are to show where this revision differs, so nothing is reconciled.
  playback.setRevision(SIMULATION_REVISION);
  const { hosted } = playback;
  const { world } = hosted;
  const firstTick = world.tick;
  let [matches, sameAt] = [0, firstTick];
  let difference: ReplayReport['difference'];
  for (const entry of entries) {
    while ('tick' in entry && world.tick < entry.tick) {
      await playback.advanceTo(Math.min(entry.tick, world.tick + TICKS_BETWEEN_REPORTS));
      onTicks(world.tick - firstTick, finalTick - firstTick);
    }
    await playback.apply(entry);
    if (entry.type !== 'hash') continue;
    const { hash: replayed } = await hosted.hash();
    if (replayed !== entry.hash) {
      difference = { recorded: entry.hash, replayed, sameAt };
      break;
    }
    [matches, sameAt] = [matches + 1, world.tick];
  }
  const otherRelease = head.revision === SIMULATION_REVISION ? undefined : head.release;
  return {
    world: hosted.name,
    otherRelease,
    firstTick,
    lastTick: world.tick,
    matches,
    isTorn: reader.isTorn,
    difference,
  };
}
