import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { quote } from '../core/errors.js';
import { systemReason } from '../server/config/start-error.js';

export function checkFile(path: string): void {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) throw new Error(`there is no file ${quote(path)}`);
}

/** The bytes of a file, or of stdin for `-`. */
export async function readInput(path: string): Promise<Buffer> {
  try {
    return await (path === '-' ? buffer(process.stdin) : readFile(path));
  } catch (error) {
    throw new Error(`cannot read ${quote(path)}: ${systemReason(error)}`);
  }
}
