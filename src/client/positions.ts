import {
  endOfPositions,
  endPositions,
  type PositionColumns,
  type PositionMemory,
  type PositionsEnd,
  TripleBufferReader,
} from '../protocol/position-buffer.js';

/** A world's agents, read from the memory that the engine writes them to. */
export class Positions {
  readonly #memory: PositionMemory;
  readonly #reader: TripleBufferReader;
  readonly #isEngineGone: () => boolean;

  /** Made by `EmbeddedServer.positions`. */
  constructor(memory: PositionMemory, isEngineGone: () => boolean) {
    this.#memory = memory;
    this.#reader = new TripleBufferReader(memory);
    this.#isEngineGone = isEngineGone;
  }

  /** Why no later tick will come, or null. The last one can still be read. */
  get ended(): PositionsEnd | null {
    return endOfPositions(this.#memory.control) ?? (this.#isEngineGone() ? 'disconnected' : null);
  }

  /** The latest finished tick. It never waits, and what it returns stays as it is until the next `read`. */
  read(): PositionColumns {
    return this.#reader.read();
  }

  close(): void {
    endPositions(this.#memory.control, 'unsubscribed');
  }
}
