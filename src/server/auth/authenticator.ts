import type { Duplex } from 'node:stream';
import { isMap } from '../../core/canonical.js';
import { CallError } from '../../core/errors.js';
import { encode } from '../../protocol/codec.js';
import { MessageReader } from '../../protocol/framing.js';
import { LINGER_MS } from '../rpc/connection.js';
import { decodeValue, HEAD_BYTES, type Incoming, idInHead, readMessage, reply } from '../rpc/message.js';
import { type CallContext, toCallError } from '../service.js';
import type { Permit } from './admission.js';
import type { Access, Tokens } from './tokens.js';

/** Enough that a client which forgot its token is told so for a whole burst of calls. */
const REFUSED_CALLS = 256;
const HINT = 'send hello {token} first';

/** Takes over the socket, and the bytes read from it that have not been answered. */
type OnAuthenticated = (access: Access, received: Buffer) => void;

/** Reads a connection that is not admitted yet, one small message at a time. Nothing here reaches the service. */
export class Authenticator {
  readonly #socket: Duplex;
  readonly #permit: Permit;
  readonly #context: CallContext;
  readonly #tokens: Tokens | undefined;
  readonly #onAuthenticated: OnAuthenticated;
  readonly #reader: MessageReader;
  #refusedCalls = 0;
  #wrongTokens = 0;

  /** With no `tokens`, it only waits for a free connection. */
  constructor(
    socket: Duplex,
    permit: Permit,
    context: CallContext,
    tokens: Tokens | undefined,
    onAuthenticated: OnAuthenticated,
  ) {
    this.#socket = socket;
    this.#permit = permit;
    this.#context = context;
    this.#tokens = tokens;
    this.#onAuthenticated = onAuthenticated;
    this.#reader = new MessageReader({ ...context.limits, messageBytes: context.limits.waitingBytes });
    socket.on('data', this.#receive).on('end', this.#end);
    socket.on('error', () => socket.destroy());
  }

  readonly #receive = (chunk: Buffer): void => {
    this.#reader.push(chunk);
    let message: Buffer | undefined;
    try {
      for (message = this.#reader.next(); message !== undefined; message = this.#reader.next()) {
        if (!this.#take(message)) return;
        message = undefined;
      }
    } catch (cause) {
      const error = toCallError(cause, this.#context.log);
      if (error.code === 'tooLarge') this.#refuseLarge();
      else this.#refuse(idInHead(message ?? this.#reader.abandon(HEAD_BYTES)), error);
      this.#end();
    }
  };

  /** Returns whether to read on. */
  #take(message: Buffer): boolean {
    const call = readMessage(decodeValue(message) as unknown[], message, 0, message.length);
    const token = tokenIn(call);
    const access = this.#tokens ? this.#tokens.accessFor(token) : 'full';
    if (access !== undefined) {
      this.#permit.admit(access);
      this.#detach();
      this.#onAuthenticated(access, Buffer.concat([message, this.#reader.abandon(Infinity)]));
      return false;
    }
    this.#context.counters.refusals.token++;
    const error = new CallError('unauthorized', token === undefined ? HINT : 'the token is wrong');
    if (token !== undefined) this.#wrongTokens++;
    if (++this.#refusedCalls >= REFUSED_CALLS || this.#wrongTokens >= this.#context.limits.tokenTries) throw error;
    this.#refuse(call.id, error);
    return true;
  }

  /** The reply names the missing token or the limit on connections, which matter more than the message's size. */
  #refuseLarge(): void {
    const { counters, limits } = this.#context;
    counters.refusals[this.#tokens ? 'token' : 'connections']++;
    const error = this.#tokens
      ? new CallError('unauthorized', `${HINT}; until then the limit waitingBytes of ${limits.waitingBytes} holds`)
      : new CallError('busy', `the limit connections of ${limits.connections} is reached`);
    this.#refuse(idInHead(this.#reader.abandon(HEAD_BYTES)), error);
  }

  #refuse(id: number | undefined, error: CallError): void {
    if (id !== undefined) this.#socket.write(encode(reply(id, error, null)));
  }

  readonly #end = (): void => {
    this.#detach();
    this.#socket.end();
    setTimeout(() => this.#socket.destroy(), LINGER_MS).unref();
  };

  #detach(): void {
    this.#socket.off('data', this.#receive).off('end', this.#end);
  }
}

function tokenIn({ method, args }: Incoming): unknown {
  return method === 'hello' && Array.isArray(args) && isMap(args[0]) ? (args[0].token ?? undefined) : undefined;
}
