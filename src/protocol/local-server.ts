// What a game and a server of its own say to each other, apart from calls.
import type { PositionMemory } from './position-buffer.js';
import type { Inlet } from './remote-thread.js';

/** Where the server really listens, besides the game's own connection. */
export interface LocalAddresses {
  socket?: string;
  tcp?: { host: string; port: number };
  http?: { host: string; port: number };
}

/** What a child says, once. */
export type StartReport = { addresses: LocalAddresses } | { error: string };

/** What the engine's thread exposes. */
export interface EmbeddedTasks {
  start(settings: object, toGame: Inlet): Promise<LocalAddresses>;
  write: Inlet;
  /** The thread ends once it has answered the calls before. */
  end(): void;
  watch(world: string): Promise<PositionMemory>;
}
