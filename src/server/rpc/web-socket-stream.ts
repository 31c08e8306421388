import { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';

const NORMAL_CLOSURE = 1000;

/** The bytes of a WebSocket's messages as one stream. Unlike the one that `ws` has, it ends however the peer goes. */
export class WebSocketStream extends Duplex {
  readonly #socket: WebSocket;

  constructor(socket: WebSocket) {
    super({ autoDestroy: false });
    this.#socket = socket;
    socket.on('message', (bytes: Buffer) => this.push(bytes) || socket.pause());
    // The calls that came before the close are still carried out.
    socket.on('close', () => this.push(null));
  }

  override _read(): void {
    this.#socket.resume();
  }

  /** The pieces of one reply come together, and stay in one message. */
  override _writev(chunks: { chunk: Buffer }[], done: () => void): void {
    const bytes = chunks.length === 1 ? chunks[0].chunk : Buffer.concat(chunks.map(({ chunk }) => chunk));
    // A failure closes the socket, and is heard of in that way.
    this.#socket.send(bytes, () => done());
  }

  override _final(done: () => void): void {
    this.#socket.close(NORMAL_CLOSURE);
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#socket.terminate();
    done(error);
  }
}
