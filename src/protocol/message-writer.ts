// From whole messages to as few writes as their sizes make worthwhile.
import type { Writable } from 'node:stream';
import { encode } from './codec.js';
import { Encoded } from './encoded.js';

/** Fewer bytes than this, or pieces that are smaller on average, are quicker to copy together. */
const [MANY_BYTES, SMALL_PIECE_BYTES] = [256 * 1024, 2048];

type Output = Pick<Writable, 'write' | 'cork' | 'uncork'>;

/** Writes pieces as one batch. Large ones are not copied together, which would cost more than handing them over does. */
export function writePieces(
  output: Output,
  pieces: readonly Uint8Array[],
  done?: (error?: Error | null) => void,
): void {
  const size = pieces.reduce((sum, piece) => sum + piece.length, 0);
  if (pieces.length === 1 || size < MANY_BYTES || size < SMALL_PIECE_BYTES * pieces.length) {
    output.write(pieces.length === 1 ? pieces[0] : Buffer.concat(pieces, size), done);
    return;
  }
  output.cork();
  for (const [index, piece] of pieces.entries()) output.write(piece, index === pieces.length - 1 ? done : undefined);
  output.uncork();
}

/** Holds messages for one write, because a system call costs more than many small messages do. */
export class MessageWriter {
  readonly #output: Output;
  #messages: Uint8Array[] = [];
  #heldBytes = 0;

  constructor(output: Output) {
    this.#output = output;
  }

  get heldBytes(): number {
    return this.#heldBytes;
  }

  /** Returns its size. Its last item may be `Encoded`. If `screen` throws, the message is left out. */
  add(message: unknown[], screen?: (bytes: Buffer) => void): number {
    const last = message.at(-1);
    if (last instanceof Encoded) return this.#addPieces(encode(message.with(-1, null)).subarray(0, -1), last);
    const bytes = encode(message);
    screen?.(bytes);
    this.addEncoded(bytes);
    return bytes.length;
  }

  /** Takes whole messages, which must never be written to again. */
  addEncoded(bytes: Buffer): void {
    this.#messages.push(bytes);
    this.#heldBytes += bytes.length;
  }

  #addPieces(head: Buffer, { encodedPieces, length }: Encoded): number {
    const size = head.length + length;
    this.#messages.push(head);
    for (const piece of encodedPieces) this.#messages.push(piece);
    this.#heldBytes += size;
    return size;
  }

  flush(): void {
    if (this.#heldBytes === 0) return;
    const messages = this.#messages;
    this.#messages = [];
    this.#heldBytes = 0;
    writePieces(this.#output, messages);
  }
}
