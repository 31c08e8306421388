import { readFileSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { CallError, quote } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';

/** Reads a file under the maps folder. No path leads out of it, by a symbolic link either. */
export function readMapFile(folder: string | undefined, file: string): Uint8Array {
  if (folder === undefined) throw new CallError('badMap', 'this server reads no map files: start it with --maps');
  const outside = new CallError('badMap', `${quote(file)} is outside the maps folder`);
  // Judged by its text first, so that the answer does not tell which files exist elsewhere.
  if (!isInside(resolve(folder), resolve(folder, file))) throw outside;
  try {
    const path = realpathSync(resolve(folder, file));
    if (!isInside(realpathSync(folder), path)) throw outside;
    const stats = statSync(path);
    if (!stats.isFile()) throw new CallError('badMap', `${quote(file)} is not a file`);
    if (stats.size > LIMITS.mapFileBytes) {
      throw new CallError(
        'tooLarge',
        `${quote(file)} has ${stats.size} bytes, over the limit mapFileBytes of ${LIMITS.mapFileBytes}`,
      );
    }
    return readFileSync(path);
  } catch (error) {
    if (error instanceof CallError) throw error;
    const { code } = error as NodeJS.ErrnoException;
    throw new CallError(
      'badMap',
      code === 'ENOENT' ? `there is no ${quote(file)} in the maps folder` : `${quote(file)} cannot be read (${code})`,
    );
  }
}

function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}
