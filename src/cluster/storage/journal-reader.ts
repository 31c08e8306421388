import type { JsMsg } from '@nats-io/jetstream';
import { type Entry, entry } from '../../engine/cluster-port/index.js';
import { decodeEach } from '../../protocol/codec.js';
import { unavailable } from '../failures.js';
import { journalSubject, lastMessageOf, type Mark, markOf } from './journal-stream.js';
import { readSubject } from './read-subject.js';
import type { SnapshotRecord } from './records.js';
import type { Resources } from './resources.js';

export interface StoredEntry {
  readonly entry: Entry;
  /** Of the message that it ends in. */
  readonly sequence: number;
}

/** The end of a journal, as far back as no message is missing. */
export interface JournalTail {
  /** It has every entry that was stored after this sequence. */
  readonly since: number;
  /** Of the last owner that wrote to it. */
  readonly epoch: number;
  readonly entries: readonly StoredEntry[];
}

/** The entries that follow a snapshot, up to the new owner's first message, `fence`. It throws if any is missing. */
export async function readJournal(
  resources: Resources,
  worldId: string,
  { sequence, epoch }: SnapshotRecord,
  fence: number,
): Promise<Entry[]> {
  const messages = sequence < fence ? await fetchMessages(resources, worldId, sequence, fence) : [];
  const mark = markOf(messages[0]?.headers);
  // Once NATS has lost the end of the stream, it gives the same sequences to other messages.
  if (messages[0]?.seq !== sequence || mark.epoch !== (epoch ?? mark.epoch))
    throw new Error(`its journal lacks message ${sequence}, where its snapshot was taken`);
  const gap = lastGapIn(messages);
  if (gap > 0) throw new Error(`its journal lacks a message before ${messages[gap].seq}`);
  // The first message of an epoch is only its head, which says what build wrote the rest.
  return entriesIn(messages.slice(mark.number === 0 ? 0 : 1)).map((stored) => stored.entry);
}

export async function readJournalTail(resources: Resources, worldId: string): Promise<JournalTail> {
  const last = await lastMessageOf(resources, worldId);
  if (last === undefined) return { since: Infinity, epoch: 0, entries: [] };
  const messages = await fetchMessages(resources, worldId, 1, last.sequence);
  const gap = lastGapIn(messages);
  // The first that are left may be the later parts of a batch.
  const start = messages.findIndex(({ headers }, index) => index >= gap && !markOf(headers).isContinued);
  const unreadable = { since: last.sequence, epoch: last.epoch, entries: [] };
  if (start < 0) return unreadable;
  try {
    return { since: messages[start].seq, epoch: last.epoch, entries: entriesIn(messages.slice(start + 1)) };
  } catch {
    return unreadable;
  }
}

function entriesIn(messages: readonly JsMsg[]): StoredEntry[] {
  const entries: StoredEntry[] = [];
  let parts: Uint8Array[] = [];
  for (const { headers, data, seq: sequence } of messages) {
    const mark = markOf(headers);
    // Entries that an owner did not finish writing were never acknowledged.
    if (mark.number === 0) parts = [];
    parts.push(data);
    if (mark.isContinued) continue;
    decodeEach(Buffer.concat(parts.splice(0)), (value) => void entries.push({ entry: entry.parse(value), sequence }));
  }
  return entries;
}

/** The index of the last message that does not follow the one before it, or 0. */
function lastGapIn(messages: readonly JsMsg[]): number {
  const marks = messages.map(({ headers }) => markOf(headers));
  return marks.findLastIndex((mark, index) => index === 0 || !follows(mark, marks[index - 1]));
}

function follows({ epoch, number }: Mark, previous: Mark): boolean {
  return epoch === previous.epoch ? number === previous.number + 1 : epoch > previous.epoch && number === 0;
}

async function fetchMessages(resources: Resources, worldId: string, first: number, last: number): Promise<JsMsg[]> {
  const messages = await readSubject(resources, {
    stream: resources.names.journal,
    subject: journalSubject(resources, worldId),
    firstSequence: first,
    isLast: ({ seq }) => seq >= last,
  });
  if (messages === undefined) throw unavailable('the journal stopped coming');
  return messages;
}
