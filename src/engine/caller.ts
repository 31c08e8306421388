import type { Reader } from './streams/reader.js';

/** Who makes a call. There is one for each connection, so that the workers can be shared fairly between them. */
export interface Caller {
  /** Where its streams are pushed. HTTP has none. */
  readonly reader?: Reader;
  /** It has shown only the read-only token. */
  readonly isReadOnly?: boolean;
}

/** Where a call's own MessagePack-RPC message lies. The journal copies it, which is cheaper than encoding it again. */
export interface Sent {
  readonly bytes: Buffer;
  readonly start: number;
  readonly end: number;
}
