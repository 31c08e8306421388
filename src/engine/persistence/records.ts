// What every stored file but a snapshot is made of: a signature, the format's version, and records with a checksum each.
import { createHash } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { z } from 'zod';
import { messageOf } from '../../core/errors.js';
import { describeIssue } from '../../protocol/check.js';
import { decode, encode } from '../../protocol/codec.js';
import { requireReadable } from '../release.js';
import { type Entry, entry } from './entries.js';

const SIGNATURES = { journal: 'MFJRNL', recording: 'MFRCRD', 'stored map': 'MFSMAP', 'list of request keys': 'MFKEYS' };
export type FileKind = keyof typeof SIGNATURES;

const FORMAT_VERSION = 2;
const VERSION_AT = 6;
const FIRST_RECORD_AT = 8;

/** MessagePack never uses the first byte as a tag, so looking for records past a bad one meets few false starts. */
const MARK = Buffer.from([0xc1, 0x52]);
const LENGTH_AT = 2;
const CHECKSUM_AT = 6;
const CHECKSUM_BYTES = 8;
export const ENTRY_AT = 14;
const SEARCH_BYTES = 1024 * 1024;

/** A stored file that cannot be read as it is. */
export class Damage extends Error {
  readonly path: string;

  constructor(path: string, detail: string) {
    super(`${path}: ${detail}`);
    this.path = path;
  }
}

export function fileOf(kind: FileKind, entries: readonly Entry[]): Buffer {
  const start = Buffer.alloc(FIRST_RECORD_AT);
  start.write(SIGNATURES[kind]);
  start.writeUInt16LE(FORMAT_VERSION, VERSION_AT);
  const parts: Buffer[] = [start];
  let offset = start.length;
  for (const each of entries) {
    const record = recordOf(encode(each), offset);
    parts.push(record);
    offset += record.length;
  }
  return Buffer.concat(parts);
}

/** The checksum covers the offset, so a record holds only in its own place. */
export function recordOf(encoded: Uint8Array, offset: number): Buffer {
  const record = Buffer.allocUnsafe(ENTRY_AT + encoded.length);
  record.set(MARK);
  record.writeUInt32LE(encoded.length, LENGTH_AT);
  record.set(encoded, ENTRY_AT);
  checksumOf(record, offset).copy(record, CHECKSUM_AT);
  return record;
}

/** It overwrites the record's own. */
function checksumOf(record: Buffer, offset: number): Buffer {
  record.writeDoubleLE(offset, CHECKSUM_AT);
  return createHash('sha256').update(record).digest().subarray(0, CHECKSUM_BYTES);
}

/** Reads one file's entries in order, holding one at a time. */
export class RecordReader {
  readonly path: string;
  /** Where the last whole record read so far ends. */
  end = FIRST_RECORD_AT;
  size = 0;
  /** Of the file's format. */
  version = FORMAT_VERSION;
  /** Once all are read: whether a record that was begun and never finished follows them. */
  isTorn = false;
  /** Once all are read: whether whole records lie beyond a damaged one. */
  hasLaterRecords = false;
  /** Once all are read: how much of the file its records say had reached the disk. */
  syncedBytes = 0;
  private readonly kind: FileKind;
  private descriptor = -1;

  constructor(path: string, kind: FileKind) {
    this.path = path;
    this.kind = kind;
  }

  /** Throws if whole records follow a damaged one. */
  *entries(): Generator<Entry, void> {
    yield* this.entriesUpToDamage();
    if (this.hasLaterRecords) throw this.damage();
  }

  damage(): Damage {
    return new Damage(this.path, `the record at byte ${this.end} is damaged, and whole ones follow it`);
  }

  *entriesUpToDamage(): Generator<Entry, void> {
    this.descriptor = openSync(this.path, 'r');
    try {
      this.size = fstatSync(this.descriptor).size;
      const first = this.checkStart() ? this.recordAt(this.end) : undefined;
      for (let record = first; record; record = this.recordAt(this.end)) {
        const read = this.decode(record);
        this.end += record.length;
        if (read.type !== 'synced') yield read;
      }
      this.checkRest();
    } finally {
      closeSync(this.descriptor);
    }
  }

  /** Returns false for a journal whose start never reached the disk. */
  private checkStart(): boolean {
    const { kind, path } = this;
    const start = this.read(0, FIRST_RECORD_AT);
    if (kind === 'journal' && (start.length < FIRST_RECORD_AT || start.every((byte) => byte === 0))) return false;
    if (start.length < FIRST_RECORD_AT || start.toString('latin1', 0, VERSION_AT) !== SIGNATURES[kind])
      throw new Damage(path, `it is not a marchfield ${kind}`);
    this.version = start.readUInt16LE(VERSION_AT);
    requireReadable('badState', kind, this.version, FORMAT_VERSION);
    return true;
  }

  /** Zeros are preallocated space. Anything else is a torn record if no whole one follows, and damage if one does. */
  private checkRest(): void {
    for (let offset = this.end; offset < this.size; offset += SEARCH_BYTES) {
      const bytes = this.read(offset, SEARCH_BYTES + MARK.length - 1);
      this.isTorn ||= !bytes.equals(Buffer.alloc(bytes.length));
      for (let at = bytes.indexOf(MARK); at >= 0; at = bytes.indexOf(MARK, at + 1)) {
        const record = this.recordAt(offset + at);
        if (record) this.decode(record);
        this.hasLaterRecords ||= record !== undefined;
      }
    }
  }

  private recordAt(offset: number): Buffer | undefined {
    const head = this.read(offset, ENTRY_AT);
    if (head.length < ENTRY_AT || head.compare(MARK, 0, MARK.length, 0, MARK.length) !== 0) return undefined;
    const length = ENTRY_AT + head.readUInt32LE(LENGTH_AT);
    if (offset + length > this.size) return undefined;
    const record = this.read(offset, length);
    return checksumOf(record, offset).equals(head.subarray(CHECKSUM_AT)) ? record : undefined;
  }

  private decode(record: Buffer): Entry {
    try {
      const read = entry.parse(decode(record.subarray(ENTRY_AT)));
      if (read.type === 'synced') this.syncedBytes = read.bytes;
      return read;
    } catch (error) {
      const reason = error instanceof z.ZodError ? describeIssue(error.issues[0], 'entry') : messageOf(error);
      throw new Damage(this.path, `the record at byte ${this.end} cannot be understood: ${reason}`);
    }
  }

  private read(offset: number, maxBytes: number): Buffer {
    const bytes = Buffer.allocUnsafe(Math.min(maxBytes, this.size - offset));
    return bytes.subarray(0, readSync(this.descriptor, bytes, 0, bytes.length, offset));
  }
}

/** For the files that are written whole, and hold one entry. */
export function readSoleEntry<Type extends Entry['type']>(
  path: string,
  kind: FileKind,
  type: Type,
): Extract<Entry, { type: Type }> {
  const [first] = [...new RecordReader(path, kind).entries()];
  if (first?.type !== type) throw new Damage(path, `the ${kind} is damaged or cut short`);
  return first as Extract<Entry, { type: Type }>;
}
