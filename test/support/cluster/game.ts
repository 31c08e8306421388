// A game that keeps several worlds busy through one node, and then checks them against a server that nothing disturbed.
import { expect } from 'vitest';
import { move, startEngine } from '../engine.js';
import { openRows, range } from '../oracle.js';
import { eventually, surely } from './cluster.js';

const AGENTS_A_WORLD = 40;

export class Game {
  /** The calls that were answered. Each has a key, and was sent until it was. */
  private readonly answered = [];
  private keys = 0;
  private isOver = false;
  private playing: Promise<unknown>[] = [];

  constructor(
    private readonly node,
    readonly worlds: string[],
  ) {}

  async call(method, given) {
    const params = { ...given, requestKey: `call ${++this.keys}` };
    const result = await surely(this.node, method, params);
    this.answered.push({ method, params, result });
    return result;
  }

  async setUp() {
    await this.call('map.load', { name: 'yard', rows: openRows(60, 60) });
    for (const [index, world] of this.worlds.entries()) {
      const agents = range(AGENTS_A_WORLD).map((id) => ({ id: AGENTS_A_WORLD * index + id, at: [2 + id, 2 + index] }));
      await this.call('world.create', { world, map: 'yard', seed: index });
      await this.call('agents.spawn', { world, agents });
    }
    return this;
  }

  /** An order and some ticks. Done twice, either would change the hash. */
  async turn(world, number) {
    const agents = range(4).map((more) => (7 * number + more) % (AGENTS_A_WORLD * this.worlds.length));
    await this.call('orders.submit', {
      world,
      orders: agents.map((id) => move([id], [5 + (number % 50), 50 - (id % 40)])),
    });
    await this.call('world.step', { world, ticks: 2 });
  }

  /** Runs each of `rounds` over and over, side by side. They must touch different worlds. */
  play(rounds = this.worlds.map((world) => (number) => this.turn(world, number))) {
    this.playing = rounds.map(async (round) => {
      for (let number = 0; !this.isOver; number++) await round(number);
    });
  }

  /** Waits until every world has answered so many more calls. */
  async progress(calls = 20) {
    const from = this.answered.length;
    const countOf = (world) => this.answered.slice(from).filter(({ params }) => params.world === world).length;
    const isDone = eventually(() => expect(Math.min(...this.worlds.map(countOf))).toBeGreaterThanOrEqual(calls));
    await Promise.race([isDone, ...this.playing]);
  }

  async check(nodes = [this.node]) {
    this.isOver = true;
    await Promise.all(this.playing);
    const alone = await startEngine();
    for (const { method, params, result } of this.answered) expect(result).toEqual(await alone.call(method, params));
    const ids = [];
    for (const world of this.worlds) {
      const expected = await alone.call('world.hash', { world });
      for (const node of nodes) expect(await surely(node, 'world.hash', { world })).toEqual(expected);
      ids.push(...(await surely(this.node, 'agents.get', { world })).agents.map(({ id }) => id));
    }
    expect(ids.sort((first, second) => first - second)).toEqual(range(AGENTS_A_WORLD * this.worlds.length));
  }
}
