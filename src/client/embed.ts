import { Duplex } from 'node:stream';
import { Worker } from 'node:worker_threads';
import { proxy } from 'comlink';
import type { EmbeddedTasks, LocalAddresses } from '../protocol/local-server.js';
import { type Inlet, RemoteThread, writingTo } from '../protocol/remote-thread.js';
import { MarchfieldError } from './errors.js';
import { LocalClient, launchOf, type ServerOptions, startFailure } from './local.js';
import { Positions } from './positions.js';

const THREAD_FILE = new URL('../../workers/embedded.js', import.meta.url);

export type EmbedOptions = Omit<ServerOptions, 'socket' | 'socketOptional'>;

/** Runs the engine on a thread of this process, with its workers under it, and resolves when it takes calls. */
export function embed(options: EmbedOptions = {}): Promise<EmbeddedServer> {
  return EmbeddedServer.start(options);
}

export class EmbeddedServer extends LocalClient {
  readonly #thread: RemoteThread<EmbeddedTasks>;

  private constructor(stream: Duplex, addresses: LocalAddresses, thread: RemoteThread<EmbeddedTasks>) {
    super(stream, addresses);
    this.#thread = thread;
  }

  static async start(options: EmbedOptions): Promise<EmbeddedServer> {
    const { settings, node } = launchOf(options);
    const thread = new RemoteThread<EmbeddedTasks>(new Worker(THREAD_FILE, node), "the engine's thread");
    const stream = streamTo(thread);
    const toGame: Inlet = async (bytes) => void stream.push(Buffer.from(bytes));
    try {
      // Were it comlink that failed to clone them, the proxy's port would stay open and keep the process alive.
      const cloned = structuredClone(settings);
      return new EmbeddedServer(stream, await thread.run((tasks) => tasks.start(cloned, proxy(toGame))), thread);
    } catch (error) {
      await thread.worker.terminate();
      throw startFailure(error);
    }
  }

  /** Has the world's agents written into shared memory after every tick, until the result is closed. */
  async positions({ world }: { world: string }): Promise<Positions> {
    const thread = this.#thread;
    // Puts it after the calls already made on that world, and has the name checked as any call's is.
    await this.call('world.stats', { world });
    try {
      return new Positions(await thread.run((tasks) => tasks.watch(world)), () => thread.death !== undefined);
    } catch (cause) {
      const { message } = cause as Error;
      throw thread.death ? new MarchfieldError('disconnected', message, { cause }) : MarchfieldError.parse(message);
    }
  }
}

/** It closes only when the thread is gone. */
function streamTo(thread: RemoteThread<EmbeddedTasks>): Duplex {
  // A call fails only with the thread, and its exit tells why.
  const tell = (call: Parameters<typeof thread.run<void>>[0]): Promise<void> => thread.run(call).catch(() => {});
  const stream = new Duplex({
    read() {},
    writev: writingTo((bytes) => tell((tasks) => tasks.write(bytes))),
    final: (done) => void tell((tasks) => tasks.end()).then(() => done()),
    destroy: (error, done) => void thread.worker.terminate().then(() => done(error)),
  });
  // During the start there is no client to hear of it.
  stream.on('error', () => {});
  thread.worker.once('exit', (status) => (status === 0 ? stream.push(null) : stream.destroy(thread.death)));
  return stream;
}
