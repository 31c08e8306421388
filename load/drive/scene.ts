import { generateRows } from '../../maps/generators.js';
import type { Params, Point } from '../../src/client/index.js';
import { seededRandom } from '../../src/core/random.js';

export const MAP = 'battlefield';
export const WORLD = 'load';
/** Fixed, so that every run sends the same requests. */
const SEED = 1;

export interface MoveOrder {
  type: 'move';
  agents: number[];
  to: Point;
}

export interface Moves {
  world: string;
  orders: MoveOrder[];
}

/** A battlefield with an army on it, and a source of varied requests that must all succeed there. */
export class Scene {
  readonly rows: string[];
  readonly agentCount: number;
  readonly #random = seededRandom(SEED);

  constructor(size: number, agentCount: number) {
    this.rows = generateRows('battlefield', size, SEED);
    this.agentCount = agentCount;
  }

  army(): Params<'agents.spawn'> {
    return { world: WORLD, agents: Array.from({ length: this.agentCount }, (_, id) => ({ id, at: this.#place() })) };
  }

  /** An order for every agent, each to a goal of its own. */
  advance(): Moves {
    return { world: WORLD, orders: Array.from({ length: this.agentCount }, (_, id) => this.#move([id])) };
  }

  /** Orders for squads of 1 to `largestSquad` agents, to anywhere on the map. */
  moves(count: number, largestSquad: number): Moves {
    return { world: WORLD, orders: Array.from({ length: count }, () => this.#move(this.#squad(largestSquad))) };
  }

  journeys(count: number): Params<'paths.find'> & Required<Pick<Params<'paths.find'>, 'queries'>> {
    return { world: WORLD, queries: Array.from({ length: count }, () => ({ from: this.#place(), to: this.#place() })) };
  }

  #move(agents: number[]): MoveOrder {
    return { type: 'move', agents, to: this.#place() };
  }

  #squad(largest: number): number[] {
    const length = 1 + this.#below(Math.min(largest, this.agentCount));
    const first = this.#below(this.agentCount - length + 1);
    return Array.from({ length }, (_, index) => first + index);
  }

  /** The centre of a cell of ground. A generated map is one island, so any two of these are joined. */
  #place(): Point {
    for (;;) {
      const [x, y] = [this.#below(this.rows.length), this.#below(this.rows.length)];
      if (this.rows[y][x] === '.') return [x + 0.5, y + 0.5];
    }
  }

  #below(end: number): number {
    return Math.floor(this.#random() * end);
  }
}
