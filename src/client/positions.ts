import {
  type BoardEnd,
  type BoardMemory,
  BoardReader,
  endBoard,
  endOfBoard,
  type PositionColumns,
} from '../protocol/position-board.js';

/** A world's agents, read from the memory that the engine writes them to. */
export class Positions {
  readonly #memory: BoardMemory;
  readonly #reader: BoardReader;
  readonly #isEngineGone: () => boolean;

  /** Made by `EmbeddedServer.positions`. */
  constructor(memory: BoardMemory, isEngineGone: () => boolean) {
    this.#memory = memory;
    this.#reader = new BoardReader(memory);
    this.#isEngineGone = isEngineGone;
  }

  /** Why no later tick will come, or null. The last one can still be read. */
  get ended(): BoardEnd | null {
    return endOfBoard(this.#memory.control) ?? (this.#isEngineGone() ? 'disconnected' : null);
  }

  /** The latest finished tick. It never waits, and what it returns stays as it is until the next `read`. */
  read(): PositionColumns {
    return this.#reader.read();
  }

  close(): void {
    endBoard(this.#memory.control, 'unsubscribed');
  }
}
