import { encode, NOTIFICATION } from '../../protocol/codec.js';
import type { Sent } from '../caller.js';
import type { Voucher } from '../receipts.js';
import type { Entry } from './entries.js';
import type { Ledger } from './ledger.js';
import type { RecordFile } from './record-file.js';
import type { RecordSink } from './storage.js';

/** Always kept free: for the records' own heads, a request key, the mark of a tick and the end of a step. */
const SLACK_BYTES = 4096;
/** Calls that nobody waits to hear of are written when so much has gathered. */
const HELD_BYTES = 256 * 1024;

export interface JournalFiles {
  /** What the world comes back from. */
  readonly kept?: RecordSink;
  readonly recording?: RecordFile;
}

/** For a call that did not come as a MessagePack-RPC message. */
export function messageFor(method: string, params: unknown): Sent {
  const bytes = encode([NOTIFICATION, method, [params]]);
  return { bytes, start: 0, end: bytes.length };
}

/** All that happens to one world, in order. Every change asks for room first, and is added as it is made. */
export class Journal {
  files: JournalFiles;
  /** Whether anything has happened since the latest snapshot. */
  hasNews = false;
  private readonly ledger: Ledger;
  private readonly hashTicks: number;
  /** The latest that has finished. */
  private tick: number;
  /** The latest that a written entry tells of. */
  private markedTick: number;
  private hashedTick: number;
  /** The calls of this tick that are not yet written. Those that came side by side are one piece. */
  private held: { bytes: Buffer; start: number; end: number }[] = [];
  private heldBytes = 0;

  constructor(ledger: Ledger, files: JournalFiles, tick: number, hashTicks: number) {
    this.ledger = ledger;
    this.files = files;
    this.hashTicks = hashTicks;
    this.tick = tick;
    this.markedTick = tick;
    this.hashedTick = tick;
  }

  get isHashDue(): boolean {
    return this.files.recording !== undefined && this.tick - this.hashedTick >= this.hashTicks;
  }

  /** Throws `busy` if the disk has no room for so much more. */
  reserve(bytes: number): void {
    const { kept, recording } = this.files;
    try {
      kept?.claim(this.heldBytes + bytes + SLACK_BYTES);
      recording?.claim(this.heldBytes + bytes + SLACK_BYTES);
    } catch (error) {
      throw this.ledger.refusalFor(error);
    }
  }

  addCall({ bytes, start, end }: Sent, voucher?: Voucher): void {
    if (voucher) {
      this.add({ type: 'calls', tick: this.tick, messages: bytes.subarray(start, end), voucher });
      return;
    }
    const last = this.held.at(-1);
    if (last === undefined) this.noteNews();
    if (last?.bytes === bytes && last.end === start) last.end = end;
    else this.held.push({ bytes, start, end });
    this.heldBytes += end - start;
    if (this.heldBytes >= HELD_BYTES) this.writeCalls();
  }

  /** It is written at once. */
  add(entry: Entry): void {
    this.writeCalls();
    this.noteNews();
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
    this.ledger.append(recording, encode({ type: 'hash', tick: this.tick, hash } satisfies Entry), false);
  }

  noteTick(tick: number): void {
    this.writeCalls();
    this.tick = tick;
    this.noteNews();
  }

  /** One mark stands for all the ticks since the last entry. */
  write(): void {
    this.writeCalls();
    if (this.markedTick < this.tick) this.append({ type: 'tick', tick: this.tick });
  }

  private noteNews(): void {
    this.hasNews = true;
    this.ledger.willWrite(this);
  }

  private writeCalls(): void {
    if (this.heldBytes === 0) return;
    const pieces = this.held.map(({ bytes, start, end }) => bytes.subarray(start, end));
    this.held = [];
    this.heldBytes = 0;
    this.append({ type: 'calls', tick: this.tick, messages: pieces.length === 1 ? pieces[0] : Buffer.concat(pieces) });
  }

  private append(entry: Entry): void {
    const { kept, recording } = this.files;
    const encoded = encode(entry);
    if (kept) this.ledger.append(kept, encoded, true);
    if (recording) this.ledger.append(recording, encoded, false);
    this.markedTick = this.tick;
  }
}
