// A world's journal as one subject of a JetStream stream. Each message is stored only if it follows the one that its
// writer expects, so once a new owner has written its first, no earlier owner can write again.

import { setTimeout as sleep } from 'node:timers/promises';
import type { MsgHdrs } from '@nats-io/transport-node';
import { CallError } from '../../core/errors.js';
import { MEBIBYTE } from '../../core/limits.js';
import { headEntry, type RecordSink } from '../../engine/cluster-port/index.js';
import { encode } from '../../protocol/codec.js';
import { isConflict, RETRY_MILLISECONDS, unavailable } from '../failures.js';
import { headerOf, splitInParts } from '../routing/parts.js';
import type { Resources } from './resources.js';

/** Its value is the epoch, the message's number in it, and 1 if its entries go on in the next message. */
const MARK_HEADER = 'Marchfield-Mark';
const WRITE_MILLISECONDS = 2000;
const MAX_UNSTORED_BYTES = 64 * MEBIBYTE;

export interface Mark {
  readonly epoch: number;
  readonly number: number;
  readonly isContinued: boolean;
}

export function markOf(headers: MsgHdrs | undefined): Mark {
  const [epoch, number, isContinued] = (headers?.get(MARK_HEADER) ?? '').split(' ').map(Number);
  return { epoch, number, isContinued: isContinued === 1 };
}

export function journalSubject({ nats }: Resources, worldId: string): string {
  return `${nats.cluster}.journal.${worldId}`;
}

export async function lastMessageOf(
  resources: Resources,
  worldId: string,
): Promise<(Mark & { sequence: number }) | undefined> {
  const { nats, streams, names } = resources;
  const query = { last_by_subj: journalSubject(resources, worldId) };
  const message = await nats.guard(() => streams.getMessage(names.journal, query));
  return message ? { ...markOf(message.header), sequence: message.seq } : undefined;
}

/** The entries that go out together. */
interface Batch {
  readonly entries: Uint8Array[];
  isOpen: boolean;
  /** Of its last message, once that is stored. */
  sequence: number;
  readonly waiting: { resolve(): void; reject(error: unknown): void }[];
}

export class JournalStream implements RecordSink {
  length = 0;
  /** Of the latest message that is known to be stored. */
  sequence = 0;
  /** Why it takes no more, if another has written to it. */
  fault: CallError | undefined;
  private readonly resources: Resources;
  private readonly worldId: string;
  private readonly epoch: number;
  private readonly requireLease: () => void;
  private readonly batches: Batch[] = [];
  private number = 0;
  private unstoredBytes = 0;
  private isEnded = false;

  constructor(resources: Resources, worldId: string, epoch: number, requireLease: () => void) {
    this.resources = resources;
    this.worldId = worldId;
    this.epoch = epoch;
    this.requireLease = requireLease;
  }

  /** Writes the epoch's first message, which shuts out every earlier owner. */
  async fence(): Promise<void> {
    const head = encode(headEntry());
    do {
      const last = await lastMessageOf(this.resources, this.worldId);
      if (last && last.epoch >= this.epoch) throw unavailable('another node has taken the world');
      this.sequence = last?.sequence ?? 0;
    } while (!(await this.publish(head, false)));
  }

  reserve(): void {
    if (this.fault) throw this.fault;
    if (this.unstoredBytes > MAX_UNSTORED_BYTES) throw new CallError('busy', 'NATS is not keeping up with the journal');
  }

  append(encoded: Uint8Array): void {
    if (this.isEnded) return;
    const { batches } = this;
    if (batches.length === 0) queueMicrotask(() => void this.storeAll());
    if (!batches.at(-1)?.isOpen) batches.push({ entries: [], isOpen: true, sequence: 0, waiting: [] });
    batches[batches.length - 1].entries.push(encoded);
    this.length += encoded.length;
    this.unstoredBytes += encoded.length;
  }

  /** Says what build writes the entries that follow. Like any write, it fails if NATS has lost the journal's end. */
  appendHead(): void {
    this.append(encode(headEntry()));
  }

  /** If it rejects, the entries may yet be stored: the tries go on. */
  sync(): Promise<void> {
    const last = this.batches.at(-1);
    if (this.fault) return Promise.reject(this.fault);
    return last ? new Promise((resolve, reject) => last.waiting.push({ resolve, reject })) : Promise.resolve();
  }

  /** What follows goes in other messages. The function gives the sequence of the last one before, once that is stored. */
  cut(): () => Promise<number> {
    const last = this.batches.at(-1);
    const { sequence } = this;
    if (last) last.isOpen = false;
    this.length = 0;
    this.appendHead();
    return () => this.sync().then(() => last?.sequence ?? sequence);
  }

  async close(): Promise<void> {
    await this.sync().catch(() => {});
    if (this.batches.length > 0) this.end(unavailable('the node let go of the world before its journal was stored'));
    this.isEnded = true;
  }

  /** With no fault, what is not stored yet no longer matters. */
  end(fault?: CallError): void {
    this.isEnded = true;
    this.fault ??= fault;
    for (const batch of this.batches.splice(0)) settle(batch, fault);
  }

  /** One message is on its way at a time, since the next must name its sequence. Calls gather meanwhile. */
  private async storeAll(): Promise<void> {
    const { batches } = this;
    while (batches.length > 0) {
      const [batch] = batches;
      batch.isOpen = false;
      const bytes = batch.entries.length === 1 ? batch.entries[0] : Buffer.concat(batch.entries);
      const parts = splitInParts(bytes, this.resources.nats.partBytes);
      for (const [index, part] of parts.entries()) await this.store(part, index < parts.length - 1);
      batch.sequence = this.sequence;
      this.unstoredBytes -= bytes.length;
      batches.shift();
      settle(batch, this.fault);
    }
  }

  private async store(part: Uint8Array, isContinued: boolean): Promise<void> {
    this.number++;
    while (!this.isEnded) {
      try {
        if (await this.publish(part, isContinued)) return;
        // An earlier try may have been stored, and only its answer lost.
        const last = await lastMessageOf(this.resources, this.worldId);
        if (last?.epoch === this.epoch && last.number === this.number) {
          this.sequence = last.sequence;
          return;
        }
        if (last?.sequence !== this.sequence) this.end(unavailable('the world has been taken from this node'));
      } catch (error) {
        for (const batch of this.batches) settle(batch, error);
      }
      await sleep(RETRY_MILLISECONDS);
    }
  }

  /** Resolves with false if the journal does not end where this writer left it. */
  private publish(bytes: Uint8Array, isContinued: boolean): Promise<boolean> {
    const { nats, client } = this.resources;
    this.requireLease();
    const headers = headerOf(MARK_HEADER, `${this.epoch} ${this.number} ${Number(isContinued)}`);
    const options = { headers, expect: { lastSubjectSequence: this.sequence }, timeout: WRITE_MILLISECONDS };
    return nats.guard(async () => {
      try {
        this.sequence = (await client.publish(journalSubject(this.resources, this.worldId), bytes, options)).seq;
        return true;
      } catch (error) {
        if (isConflict(error)) return false;
        throw error;
      }
    });
  }
}

function settle({ waiting }: Batch, error: unknown): void {
  for (const { resolve, reject } of waiting.splice(0)) {
    if (error) reject(error);
    else resolve();
  }
}
