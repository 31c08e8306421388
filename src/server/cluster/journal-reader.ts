import type { JsMsg } from '@nats-io/jetstream';
import { MEBIBYTE } from '../../core/limits.js';
import { type Entry, entry } from '../../engine/store/entries.js';
import { decodeEach } from '../../protocol/codec.js';
import { unavailable } from './failures.js';
import { journalSubject, type Mark, markOf } from './journal-stream.js';
import type { Resources } from './resources.js';

const BYTES_IN_FLIGHT = 8 * MEBIBYTE;
const STALL_MILLISECONDS = 10_000;

/** The entries after message `after`, up to message `last`. It throws if any is missing. */
export async function readJournal(
  resources: Resources,
  worldId: string,
  after: number,
  last: number,
): Promise<Entry[]> {
  const [first, ...messages] = await resources.link.guard(() => fetchMessages(resources, worldId, after, last));
  if (first.seq !== after) throw new Error(`its journal lacks message ${after}, where its snapshot was taken`);
  const entries: Entry[] = [];
  let previous = markOf(first.headers);
  let parts: Uint8Array[] = [];
  for (const { headers, data, seq } of messages) {
    const mark = markOf(headers);
    if (!follows(mark, previous)) throw new Error(`its journal lacks a message before ${seq}`);
    // Entries that an owner did not finish writing were never acknowledged.
    if (mark.number === 0) parts = [];
    parts.push(data);
    if (!mark.goesOn) decodeEach(Buffer.concat(parts.splice(0)), (value) => void entries.push(entry.parse(value)));
    previous = mark;
  }
  return entries;
}

function follows({ epoch, number }: Mark, previous: Mark): boolean {
  return epoch === previous.epoch ? number === previous.number + 1 : epoch > previous.epoch && number === 0;
}

async function fetchMessages(resources: Resources, worldId: string, first: number, last: number): Promise<JsMsg[]> {
  const options = { filter_subjects: journalSubject(resources, worldId), opt_start_seq: first };
  const consumer = await resources.client.consumers.get(resources.names.journal, options);
  const coming = await consumer.consume({ max_bytes: BYTES_IN_FLIGHT });
  const stall = setTimeout(() => coming.stop(), STALL_MILLISECONDS);
  const messages: JsMsg[] = [];
  try {
    for await (const message of coming) {
      stall.refresh();
      messages.push(message);
      if (message.seq >= last) return messages;
    }
    throw unavailable('the journal stopped coming');
  } finally {
    clearTimeout(stall);
    consumer.delete().catch(() => {});
  }
}
