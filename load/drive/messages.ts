// msgpackr and nothing of the server's, so that neither the yardstick nor the driver slows down when the server does.
import { Packr } from 'msgpackr';

export const REQUEST = 0;
export const REPLY = 1;

export const packr = new Packr({ useRecords: false, variableMapSize: true, int64AsType: 'number' });

/** What msgpackr adds to an error from `unpackMultiple`. */
interface UnpackError {
  incomplete?: boolean;
  lastPosition: number;
  values?: unknown[];
}

/** Turns the chunks of a stream into its messages. */
export class MessageDecoder {
  #begun: Buffer | undefined;

  /** The messages that end in this chunk. */
  take(chunk: Buffer): unknown[] {
    const bytes = this.#begun === undefined ? chunk : Buffer.concat([this.#begun, chunk]);
    this.#begun = undefined;
    try {
      return packr.unpackMultiple(bytes);
    } catch (error) {
      const { incomplete, lastPosition, values = [] } = error as UnpackError;
      if (!incomplete) throw error;
      this.#begun = bytes.subarray(lastPosition);
      return values;
    }
  }
}
