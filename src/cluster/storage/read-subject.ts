import type { JsMsg } from '@nats-io/jetstream';
import { MEBIBYTE } from '../../core/limits.js';
import type { Resources } from './resources.js';

const BYTES_IN_FLIGHT = 8 * MEBIBYTE;
const STALL_MILLISECONDS = 10_000;

export interface ReadOptions {
  readonly stream: string;
  readonly subject: string;
  readonly firstSequence: number;
  isLast(message: JsMsg, count: number): boolean;
}

/** The stored messages of one subject, in order. It resolves with nothing if they stop coming before the last. */
export function readSubject({ nats, client }: Resources, options: ReadOptions): Promise<JsMsg[] | undefined> {
  const { stream, subject, firstSequence, isLast } = options;
  return nats.guard(async () => {
    const consumer = await client.consumers.get(stream, { filter_subjects: subject, opt_start_seq: firstSequence });
    const coming = await consumer.consume({ max_bytes: BYTES_IN_FLIGHT });
    const stall = setTimeout(() => coming.stop(), STALL_MILLISECONDS);
    const messages: JsMsg[] = [];
    try {
      for await (const message of coming) {
        stall.refresh();
        if (isLast(message, messages.push(message))) return messages;
      }
      return undefined;
    } finally {
      clearTimeout(stall);
      consumer.delete().catch(() => {});
    }
  });
}
