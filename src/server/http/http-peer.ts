import type { Socket } from 'node:net';
import type { Caller } from '../../engine/dispatch/caller.js';
import type { EncodingName } from '../../protocol/encoded.js';
import type { Permit } from '../auth/admission.js';
import type { Access } from '../auth/tokens.js';
import type { Quota } from '../rpc/quota.js';

/**
 * One HTTP connection. Its replies must go out in order anyway, so its requests are taken one at a time, each when the
 * last reply has been written: a client that does not read holds one reply, and others get a turn between its calls.
 */
export class HttpPeer {
  readonly socket: Socket;
  readonly permit: Permit;
  /** A proxy may send both tokens, and both encodings, over one connection. */
  readonly callers: Record<Access, Record<EncodingName, Caller>> = {
    full: { json: { encoding: 'json' }, msgpack: { encoding: 'msgpack' } },
    readOnly: { json: { isReadOnly: true, encoding: 'json' }, msgpack: { isReadOnly: true, encoding: 'msgpack' } },
  };
  /** The silence is the server's, not the client's. */
  isAwaitingResult = false;
  /** It has become a WebSocket, and been let in. */
  isUpgraded = false;
  refusedRequests = 0;
  readonly #output: Quota;
  /** The first is being answered. */
  readonly #requests: (() => void)[] = [];
  #unsentBytes = 0;

  constructor(socket: Socket, permit: Permit, output: Quota) {
    this.socket = socket;
    this.permit = permit;
    this.#output = output;
    socket.on('close', () => {
      this.#requests.length = 0;
      this.#release();
    });
  }

  get unanswered(): number {
    return this.#requests.length;
  }

  enqueue(answer: () => void): void {
    if (this.#requests.push(answer) === 1) answer();
  }

  beginReply(bytes: number): void {
    if (this.socket.destroyed) return;
    this.#unsentBytes = bytes;
    this.#output.used += bytes;
  }

  endReply(): void {
    this.#release();
    this.#requests.shift();
    // A call whose reply could not be sent is not begun.
    if (this.#requests.length > 0) setImmediate(() => this.socket.writable && this.#requests[0]?.());
  }

  #release(): void {
    this.#output.release(this.#unsentBytes);
    this.#unsentBytes = 0;
  }
}
