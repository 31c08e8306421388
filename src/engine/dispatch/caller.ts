import type { EncodingName } from '../../protocol/encoded.js';
import type { Reader } from '../streams/reader.js';

/** Who makes a call. There is one for each connection, so that the workers can be shared fairly between them. */
export interface Caller {
  /** Where its streams are pushed. HTTP has none. */
  readonly reader?: Reader;
  /** It has shown only the read-only token. */
  readonly isReadOnly?: boolean;
  /** That of its replies, if it can send a result that is `Encoded` already. */
  readonly encoding?: EncodingName;
}

/** The caller of what the server does on its own account. */
export const THE_SERVER: Caller = {};

/** How much of a shared limit viewers may fill. The last quarter is kept for those who run the game. */
export function viewersShare(limit: number): number {
  return Math.ceil(0.75 * limit);
}

/** Where a call's own MessagePack-RPC message lies. The journal copies it, which is cheaper than encoding it again. */
export interface RawMessage {
  readonly bytes: Buffer;
  readonly start: number;
  readonly end: number;
}
