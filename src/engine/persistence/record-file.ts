import { closeSync, fdatasync, fstatSync, ftruncateSync, openSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { MEBIBYTE } from '../../core/limits.js';
import { encode } from '../../protocol/codec.js';
import { requireDiskSpace, syncFolder } from './disk.js';
import type { Entry } from './entries.js';
import { recordOf } from './records.js';
import type { RecordSink } from './storage.js';

const syncData = promisify(fdatasync);

/** A quiet world preallocates little, and a busy one seldom has to ask. */
const GROWTH = { minBytes: 8 * 1024, maxBytes: MEBIBYTE / 2 };
const ZEROS = Buffer.alloc(GROWTH.maxBytes);

/** A file of records that is added to. Space is preallocated, so a full disk shows before a change is made and not after. */
export class RecordFile implements RecordSink {
  readonly path: string;
  length: number;
  /** Undefined while it is released. */
  private descriptor: number | undefined;
  private allocated: number;
  private isNameSynced = false;
  private isClosed = false;
  /** Syncs go one after another, and the close after them. */
  private latest: Promise<void> = Promise.resolve();

  /** It must end with a whole record. */
  constructor(path: string) {
    this.path = path;
    this.length = fstatSync(this.open()).size;
    this.allocated = this.length;
  }

  /** Throws the system's error if there cannot be so much space. */
  reserve(bytes: number): void {
    if (this.length + bytes <= this.allocated) return;
    const goal = this.length + bytes + Math.min(GROWTH.maxBytes, Math.max(GROWTH.minBytes, this.length));
    requireDiskSpace(dirname(this.path), goal - this.allocated);
    while (this.allocated < goal)
      this.allocated += writeSync(this.open(), ZEROS, 0, Math.min(ZEROS.length, goal - this.allocated), this.allocated);
  }

  append(encoded: Uint8Array): void {
    const record = recordOf(encoded, this.length);
    for (let done = 0; done < record.length; )
      done += writeSync(this.open(), record, done, record.length - done, this.length + done);
    this.length += record.length;
    this.allocated = Math.max(this.allocated, this.length);
  }

  /** So that a journal does not reach the disk ahead of the one before it. */
  syncAfter(earlier: Promise<void>): void {
    this.latest = earlier;
  }

  sync(): Promise<void> {
    if (!this.isClosed) this.latest = this.latest.then(() => this.syncAndMark());
    return this.latest;
  }

  /** Windows cannot rename a folder with an open file in it. The next write opens it again. */
  releaseDescriptor(syncs: boolean): Promise<void> {
    // A later sync would find no descriptor, and resolve with nothing done.
    if (syncs) void this.sync();
    this.latest = this.latest.then(() => this.closeDescriptor());
    return this.latest;
  }

  close(syncs: boolean): Promise<void> {
    this.isClosed = true;
    this.latest = this.latest
      .then(() => {
        if (this.descriptor === undefined) return undefined;
        ftruncateSync(this.descriptor, this.length);
        return syncs ? this.syncNow(this.descriptor) : undefined;
      })
      .finally(() => this.closeDescriptor());
    return this.latest;
  }

  private open(): number {
    this.descriptor ??= openSync(this.path, 'r+');
    return this.descriptor;
  }

  private closeDescriptor(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  /** The note tells a restart which damage a power loss can explain, and which it cannot. */
  private async syncAndMark(): Promise<void> {
    const { length: bytes, descriptor } = this;
    if (descriptor === undefined) return;
    await this.syncNow(descriptor);
    if (!this.isClosed) this.append(encode({ type: 'synced', bytes } satisfies Entry));
  }

  private async syncNow(descriptor: number): Promise<void> {
    await syncData(descriptor);
    if (!this.isNameSynced) await syncFolder(dirname(this.path));
    this.isNameSynced = true;
  }
}
