// The care that files need in order to outlast a crash.
import { statfsSync } from 'node:fs';
import { open, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { CallError } from '../../core/errors.js';
import { MEBIBYTE } from '../../core/limits.js';

/** Ends the name of whatever is not yet, or no longer, part of a data folder. */
export const UNFINISHED = '.tmp';
export const OWNER_ONLY = { file: 0o600, folder: 0o700 } as const;

/** A file system that copies on write needs free blocks even to fill preallocated space. */
const SPARE = { bytes: 32 * MEBIBYTE, shareOfDisk: 0.02 };
const DISK_FULL_CODES = new Set(['ENOSPC', 'EDQUOT', 'EFBIG']);
const SLUG_LENGTH = 40;

/** A user's name is never trusted as a file's: the number makes it unique, and the rest only helps to find it. */
export function fileNameFor(number: number, name: string): string {
  return `${number}-${name.replace(/[^A-Za-z0-9_-]/g, '_').slice(0, SLUG_LENGTH)}`;
}

export function numberOfFile(name: string): number {
  return Number(/^\d{1,15}(?=[-.])/.exec(name)?.[0] ?? 0);
}

export function requireDiskSpace(folder: string, bytes: number): void {
  const { bavail, blocks, bsize } = statfsSync(folder);
  const spare = Math.min(SPARE.bytes, SPARE.shareOfDisk * blocks * bsize);
  // Some network file systems report no size at all.
  if (blocks > 0 && bavail * bsize < bytes + spare) throw diskFull();
}

function diskFull(): Error {
  return Object.assign(new Error('no space is left on the disk'), { code: 'ENOSPC' });
}

/** What a caller is told when its change cannot be written, and so is not made. */
export function diskRefusal(error: unknown): unknown {
  const { code, syscall } = error as NodeJS.ErrnoException;
  if (DISK_FULL_CODES.has(code ?? ''))
    return new CallError('busy', `the disk is full (${code}); changes wait for room`);
  return syscall === undefined ? error : new CallError('busy', `the disk cannot be written to (${code})`);
}

/** The file is there whole or not at all. */
export async function writeWhole(
  path: string,
  bytes: Uint8Array | readonly Uint8Array[],
  syncs: boolean,
  { keepsSpare = true } = {},
): Promise<void> {
  const pieces = bytes instanceof Uint8Array ? [bytes] : bytes;
  const size = pieces.reduce((sum, { length }) => sum + length, 0);
  const draft = path + UNFINISHED;
  if (keepsSpare) requireDiskSpace(dirname(path), size);
  const file = await open(draft, 'w', OWNER_ONLY.file);
  try {
    // It stops short, with no error, where the disk fills.
    if ((await file.writev(pieces)).bytesWritten < size) throw diskFull();
    if (syncs) await file.datasync();
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  } finally {
    await file.close();
  }
  await move(draft, path, syncs);
}

export async function move(from: string, to: string, syncs: boolean): Promise<void> {
  await rename(from, to);
  if (syncs) await syncFolder(dirname(to));
}

/** A file's name is part of its folder, and reaches the disk with that. Windows cannot open a folder, and needs no such step. */
export async function syncFolder(path: string): Promise<void> {
  if (process.platform === 'win32') return;
  const folder = await open(path, 'r');
  await folder.sync().finally(() => folder.close());
}
