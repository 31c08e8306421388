// MessagePack-RPC over one WebSocket.
import { Packr } from 'msgpackr';
import type { Method, Params, Result } from '../../protocol/calls.js';

/** A cable that is pulled closes no socket. The viewer asks something every second, so silence tells. */
const SILENCE_MS = 30_000;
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
    this.#silence = window.setTimeout(() => this.#pending.size > 0 && this.close(), SILENCE_MS);
  }
}

function lost(): Error {
  return new Error('disconnected: there is no connection to the server');
}
