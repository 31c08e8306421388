// A result that was encoded in pieces as it was made, and that a transport sends as it is.

export type EncodingName = 'msgpack' | 'json';

export class Encoded {
  /** One after another, they are one value. Nobody writes to them again. */
  readonly encodedPieces: readonly Uint8Array[];

  constructor(pieces: readonly Uint8Array[]) {
    this.encodedPieces = pieces;
  }

  get length(): number {
    return this.encodedPieces.reduce((sum, piece) => sum + piece.length, 0);
  }

  /** One that another node has sent comes as a plain map. */
  static revive(result: unknown): unknown {
    const pieces = (result as Partial<Encoded> | null)?.encodedPieces;
    return pieces === undefined ? result : new Encoded(pieces);
  }
}
