import type { ErrorCode } from '../protocol/codec.js';

/** The server's codes, and the client's own. */
export type ClientErrorCode = ErrorCode | 'disconnected' | 'startFailed' | 'missedEvents';

/** A call that failed. Its message is `"code: what was wrong"`, as on the wire. */
export class MarchfieldError extends Error {
  readonly code: ClientErrorCode;
  readonly detail: string;

  constructor(code: ClientErrorCode, detail: string, options?: ErrorOptions) {
    super(`${code}: ${detail}`, options);
    this.name = 'MarchfieldError';
    this.code = code;
    this.detail = detail;
  }

  /** Reads the error of a reply, or of one item of a batch. */
  static parse(text: string): MarchfieldError {
    const [, code = 'internal', detail = text] = /^(\w+): (.*)$/s.exec(text) ?? [];
    return new MarchfieldError(code as ErrorCode, detail);
  }
}
