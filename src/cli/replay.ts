import { statSync } from 'node:fs';
import { quote } from '../core/errors.js';
import { replay } from '../engine/persistence/replay.js';
import { engineSettings } from '../engine/settings.js';
import { Progress } from './progress.js';
import { stderrLog } from './stderr-log.js';

const DIFFERS = 2;

/** Returns the exit status. */
export async function replayFile(file: string, flags: { workers?: number }): Promise<number> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile())
    throw new Error(`${file}: ${stats ? 'give one .mfrec file, not a folder' : 'there is no such file'}`);
  const log = stderrLog('warn');
  const progress = new Progress(process.stderr, 'Replaying', 'ticks');
  const { world, otherRelease, firstTick, lastTick, matches, isTorn, difference } = await replay(
    file,
    engineSettings.parse(flags),
    log,
    (done, total) => progress.show(done, total),
  ).finally(() => progress.end());
  if (otherRelease !== undefined)
    console.warn(`warning: release ${quote(otherRelease)} made this recording, and this one may simulate differently`);
  if (isTorn) console.warn('warning: the last record is torn, and is left out');
  if (difference === undefined) {
    if (matches === 0) console.warn('warning: the recording ends before its first hash, so nothing was checked');
    console.log(`World ${quote(world)}, ticks ${firstTick} to ${lastTick}: ${matches} of ${matches} hashes match.`);
    return 0;
  }
  console.log(`World ${quote(world)} differs at tick ${lastTick}, and was last the same at tick ${difference.sameAt}.`);
  console.log(`  recorded ${difference.recorded}\n  replayed ${difference.replayed}`);
  return DIFFERS;
}
