import { runToEnd, type Steps } from '../../core/steps.js';
import { encode, NOTIFICATION } from '../../protocol/codec.js';
import { encodeWholeInSteps } from '../../protocol/long-values.js';
import { queries } from '../../sim/world/index.js';
import type { RawMessage } from '../dispatch/caller.js';
import type { IdempotencyKey } from '../dispatch/idempotency.js';
import { runSliced } from '../dispatch/time-slicing.js';
import type { HostedWorld } from '../hosting/hosted-world.js';
import type { Entry, NewEntry } from './entries.js';
import type { GroupCommit } from './group-commit.js';
import type { RecordFile } from './record-file.js';
import { ENTRY_AT } from './records.js';
import type { RecordSink } from './storage.js';

/** Always kept free: for the records' own heads, a request key, the mark of a tick and the end of a step. */
const SLACK_BYTES = 4096;
/** Calls that nobody waits to hear of are written when so much has gathered. */
const MAX_BUFFERED_BYTES = 256 * 1024;
const MAX_BUFFERED_EVENTS = 4096;
const RESERVED_BYTES_PER_STEP = 1024 * 1024;
/** The most that one event takes in a journal. */
const EVENT_BYTES = 128;

type Journalled = Pick<HostedWorld, 'world' | 'storedSeq'>;

export interface JournalFiles {
  /** What the world comes back from. */
  readonly durable?: RecordSink;
  readonly recording?: RecordFile;
}

/** For a call that did not come as a MessagePack-RPC message. */
export function messageFor(method: string, params: unknown): RawMessage {
  const bytes = encode([NOTIFICATION, method, [params]]);
  return { bytes, start: 0, end: bytes.length };
}

export function* messageInSteps(method: string, params: unknown): Steps<RawMessage> {
  const bytes = yield* encodeWholeInSteps([NOTIFICATION, method, [params]]);
  return { bytes, start: 0, end: bytes.length };
}

/** All that happens to one world, in order. Every change reserves disk space first, and is added as it is made. */
export class Journal {
  files: JournalFiles;
  /** Whether anything has happened since the latest snapshot. */
  isDirty = false;
  private readonly groupCommit: GroupCommit;
  private readonly hosted: Journalled;
  private readonly hashTicks: number;
  /** The latest tick that has finished. */
  private tick: number;
  /** The latest tick that a written entry tells of. */
  private markedTick: number;
  private hashedTick: number;
  /** The latest entry was written for nobody's sake, so it was not sent to be synced. */
  private hasUnsyncedMark = false;
  /** The calls of this tick that are not yet written. Those that came side by side are one piece. */
  private buffered: { bytes: Buffer; start: number; end: number }[] = [];
  private bufferedBytes = 0;
  /** A hash that is being worked out, and the recording's entries that must follow it. */
  private hashing: { steps: Steps<void>; later: Uint8Array[]; laterBytes: number } | undefined;

  constructor(groupCommit: GroupCommit, files: JournalFiles, hosted: Journalled, hashTicks: number) {
    this.groupCommit = groupCommit;
    this.files = files;
    this.hosted = hosted;
    this.hashTicks = hashTicks;
    this.tick = hosted.world.tick;
    this.markedTick = this.tick;
    this.hashedTick = this.tick;
  }

  get isHashDue(): boolean {
    return this.files.recording !== undefined && this.tick - this.hashedTick >= this.hashTicks;
  }

  /** Throws `busy` if the disk has no space for so much more. */
  reserve(bytes: number): void {
    const { durable, recording } = this.files;
    try {
      durable?.reserve(this.bufferedBytes + bytes + SLACK_BYTES + EVENT_BYTES * this.unstoredEvents);
      recording?.reserve((this.hashing?.laterBytes ?? 0) + this.bufferedBytes + bytes + SLACK_BYTES);
    } catch (error) {
      throw this.groupCommit.refusalFor(error);
    }
  }

  /** Preallocating takes about a millisecond for each megabyte. */
  *reserveInSteps(bytes: number): Steps<void> {
    for (let part = RESERVED_BYTES_PER_STEP; part < bytes; part += RESERVED_BYTES_PER_STEP) {
      this.reserve(part);
      yield;
    }
    this.reserve(bytes);
  }

  addCall(raw: RawMessage, idempotencyKey?: IdempotencyKey): void {
    if (idempotencyKey) {
      this.addCallNow(raw, idempotencyKey);
      return;
    }
    const { bytes, start, end } = raw;
    const last = this.buffered.at(-1);
    if (last === undefined) this.markDirty();
    if (last?.bytes === bytes && last.end === start) last.end = end;
    else this.buffered.push({ bytes, start, end });
    this.bufferedBytes += end - start;
    if (this.bufferedBytes >= MAX_BUFFERED_BYTES) this.writeCalls();
  }

  /** In an entry of its own. */
  addCallNow({ bytes, start, end }: RawMessage, idempotencyKey?: IdempotencyKey): void {
    this.add({ type: 'calls', tick: this.tick, messages: bytes.subarray(start, end), voucher: idempotencyKey });
  }

  /** It is written at once. */
  add(entry: NewEntry): void {
    this.writeCalls();
    this.markDirty();
    this.append(entry);
  }

  /** Only a recording has them. */
  addHash(hash: string): void {
    const { recording } = this.files;
    if (recording === undefined) return;
    try {
      this.reserve(0);
    } catch {
      return; // A read is served on a full disk too.
    }
    this.writeCalls();
    this.hashedTick = this.tick;
    this.finishHash();
    this.record({ type: 'hash', tick: this.tick, hash });
  }

  /** Adds the hash that the steps give, as of now. They run in time slices, since a large world's take several ticks. */
  beginHash(hashSteps: Steps<string>): void {
    this.finishHash();
    this.writeCalls();
    this.hashedTick = this.tick;
    this.hashing = { steps: this.recordHash(hashSteps, this.tick), later: [], laterBytes: 0 };
    void runSliced(this.hashing.steps);
  }

  /** The recording is whole once this returns. */
  finishHash(): void {
    if (this.hashing) runToEnd(this.hashing.steps);
  }

  /** Its mark is left for `mark`, unless a client comes to hear of the tick. */
  noteTick(): void {
    this.writeCalls();
    this.tick = this.hosted.world.tick;
    this.isDirty = true;
    this.writeIfManyEvents();
  }

  /** To be called when a reply or a frame may tell of the world as it is now. The next commit then writes it. */
  expose(): void {
    if (this.isAhead || this.hasUnsyncedMark) this.groupCommit.willWrite(this);
  }

  /** It must come before the world forgets any. */
  writeIfManyEvents(): void {
    if (this.unstoredEvents >= MAX_BUFFERED_EVENTS) this.write();
  }

  /** One mark stands for all the ticks since the last entry. */
  write(): void {
    this.writeCalls();
    if (this.isAhead) this.append({ type: 'tick', tick: this.tick });
    else if (this.hasUnsyncedMark && this.files.durable) this.groupCommit.willSync(this.files.durable);
    this.hasUnsyncedMark = false;
  }

  /** For ticks that no client knows of. They need not outlast a power loss, and a sync for each of many worlds is slow. */
  mark(): void {
    if (this.bufferedBytes === 0 && this.isAhead) this.append({ type: 'tick', tick: this.tick }, false);
  }

  private get isAhead(): boolean {
    return this.markedTick < this.tick || this.unstoredEvents > 0;
  }

  private get unstoredEvents(): number {
    return this.files.durable ? this.hosted.world.events.countAfter(this.hosted.storedSeq) : 0;
  }

  private *recordHash(hashSteps: Steps<string>, tick: number): Steps<void> {
    const hash = yield* hashSteps;
    const later = this.hashing?.later ?? [];
    this.hashing = undefined;
    this.record({ type: 'hash', tick, hash });
    for (const encoded of later) this.groupCommit.append(this.files.recording as RecordFile, encoded, false);
  }

  private record(entry: Entry | NewEntry): void {
    const { files, hashing } = this;
    if (files.recording === undefined) return;
    const encoded = encode(entry);
    if (hashing === undefined) {
      this.groupCommit.append(files.recording, encoded, false);
      return;
    }
    hashing.later.push(encoded);
    hashing.laterBytes += encoded.length + ENTRY_AT;
  }

  private markDirty(): void {
    this.isDirty = true;
    this.groupCommit.willWrite(this);
  }

  private writeCalls(): void {
    if (this.bufferedBytes === 0) return;
    const pieces = this.buffered.map(({ bytes, start, end }) => bytes.subarray(start, end));
    this.buffered = [];
    this.bufferedBytes = 0;
    this.append({ type: 'calls', tick: this.tick, messages: pieces.length === 1 ? pieces[0] : Buffer.concat(pieces) });
  }

  private append(entry: NewEntry, isSynced = true): void {
    const { groupCommit, hosted, files } = this;
    const { durable } = files;
    if (durable)
      groupCommit.append(
        durable,
        encode({ ...entry, results: queries.resultsOf(hosted.world, hosted.storedSeq) }),
        isSynced,
      );
    this.record(entry);
    hosted.storedSeq = hosted.world.events.lastSeq;
    this.markedTick = this.tick;
    this.hasUnsyncedMark = !isSynced;
  }
}
