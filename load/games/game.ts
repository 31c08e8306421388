import type { Client, ServerOptions, StreamFrame, WorldEvent } from '../../src/client/index.js';
import { seededRandom } from '../../src/core/random.js';
import { insist } from '../drive/checks.js';

export const TICK_RATE = 20;

/** What a game is given to play with. */
export interface GameContext {
  readonly client: Client;
  /** The server's maps folder. */
  readonly folder: string;
  readonly agents: number;
  /** The map's side. */
  readonly size: number;
  /** Of the MMO's players' streams. */
  readonly format: 'compact' | 'packed';
  /** Counts things for the report. */
  count(what: string, howMany?: number): void;
}

export interface Match {
  /** The one that is measured. */
  readonly world: string;
  /** Called after each of its ticks, whether or not the call before has finished. */
  play(tick: number, events: readonly WorldEvent[]): Promise<unknown>;
  /** Gets the frames of the streams that it has opened. */
  see(frame: StreamFrame): void;
}

export interface Game {
  readonly title: string;
  readonly targets: { medianMs: number; routeTicks: number; stuckShare: number; megabytes: number };
  settings(folder: string): ServerOptions;
  /** Leaves its world paused. */
  setUp(context: GameContext): Promise<Match>;
}

/** The same seed gives the same choices, though what they are chosen from depends on timing. */
export class Dice {
  readonly next: () => number;

  constructor(seed: number) {
    this.next = seededRandom(seed);
  }

  below(end: number): number {
    return Math.floor(this.next() * end);
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  /** For `points.random`. */
  seed(): number {
    return this.below(2 ** 31);
  }
}

/** A game asks for nothing that should be refused, except of agents that have died while the call was on its way. */
export function accepted({ errors }: { errors: { error: string }[] }, ...harmless: string[]): void {
  const refused = errors.find(({ error }) => !harmless.some((code) => error.startsWith(code)));
  insist(refused === undefined, `an item was refused: ${refused?.error}`);
}

export function found<Item>(items: (Item | null)[]): Item[] {
  insist(!items.includes(null), 'an item has no result');
  return items as Item[];
}

export function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}
