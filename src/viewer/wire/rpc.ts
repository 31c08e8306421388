// MessagePack-RPC over one WebSocket.
import { Packr } from 'msgpackr';
import type { Method, Params, Result } from '../../protocol/calls.js';

/** A cable that is pulled closes no socket. The viewer asks something every second, so silence tells. */
const SILENT_AFTER_MS = 1500;
/** A server that is only busy keeps its connection, and the page its selection, for this much longer. */
const GIVE_UP_MS = 30_000;
const REQUEST = 0;

const packr = new Packr({
  useRecords: false,
  variableMapSize: true,
  encodeUndefinedAsNil: true,
  int64AsType: 'number',
});

type Reply = [kind: number, id: number, error: string | null, result: unknown];

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && codes.some((code) => error.message.startsWith(`${code}:`));
}

export class Rpc {
  /** Whether calls have gone unanswered for a while. */
  isSilent = false;
  onSilence: (() => void) | undefined;
  readonly #socket: WebSocket;
  readonly #ending = new AbortController();
  readonly #pending = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  #nextId = 1;
  #silence: number | undefined;

  static open(address: URL): Promise<Rpc> {
    return new Promise((resolve, reject) => {
      const socket = new WebSocket(address);
      socket.onopen = () => resolve(new Rpc(socket));
      socket.onclose = () => reject(lost());
    });
  }

  private constructor(socket: WebSocket) {
    this.#socket = socket;
    socket.binaryType = 'arraybuffer';
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => this.#receive(new Uint8Array(data));
    socket.onclose = () => this.close();
  }

  get ended(): AbortSignal {
    return this.#ending.signal;
  }

  call<Name extends Method>(method: Name, params: Params<Name>): Promise<Result<Name>> {
    if (this.ended.aborted) return Promise.reject(lost());
    if (this.#pending.size === 0) this.#awaitSound();
    const id = this.#nextId++;
    this.#socket.send(packr.pack([REQUEST, id, method, [params]]) as Uint8Array<ArrayBuffer>);
    return new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject }));
  }

  unsubscribe(subscription: number): void {
    // It is gone already if its world is.
    this.call('unsubscribe', { subscription }).catch(() => undefined);
  }

  close(): void {
    this.#ending.abort();
    this.#socket.close();
    clearTimeout(this.#silence);
    for (const { reject } of this.#pending.values()) reject(lost());
    this.#pending.clear();
  }

  /** The server may put several replies in one message, and never splits one. */
  #receive(bytes: Uint8Array): void {
    for (const [, id, error, result] of packr.unpackMultiple(bytes) as Reply[]) {
      const call = this.#pending.get(id);
      this.#pending.delete(id);
      if (error === null) call?.resolve(result);
      else call?.reject(new Error(error));
    }
    this.#awaitSound();
  }

  #awaitSound(): void {
    clearTimeout(this.#silence);
    this.isSilent = false;
    this.#silence = window.setTimeout(() => {
      if (this.#pending.size === 0) return;
      this.isSilent = true;
      this.onSilence?.();
      this.#silence = window.setTimeout(() => this.close(), GIVE_UP_MS);
    }, SILENT_AFTER_MS);
  }
}

function lost(): Error {
  return new Error('disconnected: there is no connection to the server');
}
