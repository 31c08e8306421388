// The world that a call is timed in.
import type { Client, Method, Params, Point, Result } from '../../../src/client/index.js';
import { centreOf } from '../engine-rig.js';
import { type GridCase, randomOpenCells } from '../paths/grid-cases.js';

export const [MAP, WORLD] = ['map', 'world'];
/** A baked floor, for the calls that need a level. */
export const LEVEL = 'level';
export const LEVEL_SIDE = 128;

export type InWorld<Name extends Method> = Omit<Params<Name>, 'world'> & { world?: string };

/** A world on the grid, with an agent at each of the points. */
export class Stage {
  readonly client: Client;
  readonly grid: GridCase['source'];
  /** The centres of random open cells. */
  readonly points: readonly Point[];
  /** Grows by one with each call that is timed. */
  round = 0;

  constructor(client: Client, { source }: GridCase, agents: number) {
    this.client = client;
    this.grid = source;
    this.points = randomOpenCells(source, agents, 1).map(centreOf);
  }

  async loadMaps(): Promise<void> {
    const { width, height, costs } = this.grid;
    const floor = `v 0 0 0\nv 0 0 ${LEVEL_SIDE}\nv ${LEVEL_SIDE} 0 ${LEVEL_SIDE}\nv ${LEVEL_SIDE} 0 0\nf 1 2 3 4\n`;
    await this.client.call('map.load', { name: MAP, grid: { width, height, costs } });
    await this.client.call('map.load', { name: LEVEL, data: Buffer.from(floor), format: 'obj' });
  }

  /** Removes what the case before has left, and makes the world anew. */
  async reset(): Promise<void> {
    for (const { world } of (await this.client.call('world.list')).worlds) await this.call('world.destroy', { world });
    await this.call('world.create', { map: MAP });
    await this.spawn(this.points.length);
    this.round = 0;
  }

  call<Name extends Method>(method: Name, params: InWorld<Name>): Promise<Result<Name>> {
    return this.client.call(method, ...([{ world: WORLD, ...params }] as never));
  }

  /** For a step that an earlier round may have made needless. */
  async ifNeeded<Name extends Method>(method: Name, params: InWorld<Name>): Promise<void> {
    await this.call(method, params).catch(() => {});
  }

  async spawn(count: number): Promise<void> {
    await this.call('agents.spawn', { agents: this.items(count, (id, at) => ({ id, at })) });
  }

  ids(count: number): number[] {
    return this.items(count, (id) => id);
  }

  items<Item>(count: number, make: (index: number, at: Point) => Item): Item[] {
    return this.points.slice(0, count).map((at, index) => make(index, at));
  }

  /** Some other agent's point, anywhere on the map. */
  farFrom(index: number): Point {
    return this.points[(index + (this.points.length >> 1)) % this.points.length];
  }
}
