// The changes that a user can make to the watched world.
import type { Method, Params } from '../../protocol/calls.js';
import type { BatchResult } from '../../protocol/fields.js';
import type { Box, Place } from '../model/plane.js';
import type { Scene } from '../model/scene.js';
import type { Rpc } from './rpc.js';

/** Ids are the game's own, and games count from the bottom. */
const FIRST_OWN_ID = 1_000_000_000;
/** The server's limit on a batch. */
const MAX_IN_ORDER = 200_000;
/** Times the root of their count: a disc in which bodies of the default size fit. */
const SPAWN_SPREAD_CELLS = 0.7;
const SPAWN_RADIUS_CELLS = 0.4;
const SNAP_CELLS = 2;
/** From under the floor to over a body's head. */
const OBSTACLE_HEIGHTS = { below: 0.5, above: 2 };

export class Commands {
  readonly #rpc: Rpc;
  readonly #scene: Scene;

  constructor(rpc: Rpc, scene: Scene) {
    this.#rpc = rpc;
    this.#scene = scene;
  }

  async move(to: Place): Promise<void> {
    const ids = this.#scene.crowd.selectedIds();
    if (ids.length === 0) throw new Error('Select agents first: click one, or drag a box round them.');
    for (let first = 0; first < ids.length; first += MAX_IN_ORDER) {
      const agents = ids.slice(first, first + MAX_IN_ORDER);
      await this.#batch('orders.submit', { orders: [{ type: 'move', agents, to: this.#point(to) }] });
    }
  }

  async spawn(around: Place, count: number, team: number): Promise<void> {
    const { world, crowd, ground } = this.#scene;
    const { unit } = ground.plane;
    const ids = freeIds(count, (id) => crowd.indexOf(id) >= 0 || this.#scene.usedIds.has(id));
    for (const id of ids) this.#scene.usedIds.add(id);
    const query = { around: this.#point(around), within: SPAWN_SPREAD_CELLS * Math.sqrt(count) * unit };
    const body = { class: ground.movementClass, radius: SPAWN_RADIUS_CELLS * unit, team };
    const search = { world, ...body, queries: ids.map(() => query), snap: SNAP_CELLS * unit, seed: ids[0] };
    const { points } = await this.#rpc.call('points.random', search);
    const agents = points.flatMap((at, index) => (at ? [{ id: ids[index], at, ...body }] : []));
    if (agents.length === 0) throw new Error('There is no ground there to spawn on.');
    await this.#batch('agents.spawn', { agents });
  }

  async addObstacle({ left, top, right, bottom }: Box, floor: number): Promise<void> {
    const { obstacles, usedIds } = this.#scene;
    const taken = new Set(obstacles.map(({ id }) => id));
    const [id] = freeIds(1, (each) => taken.has(each) || usedIds.has(each));
    usedIds.add(id);
    const least = this.#point({ x: left, y: top, height: floor - OBSTACLE_HEIGHTS.below });
    const most = this.#point({ x: right, y: bottom, height: floor + OBSTACLE_HEIGHTS.above });
    await this.#batch('obstacles.add', { obstacles: [{ id, box: [least, most] }] });
  }

  addObserver(at: Place): Promise<void> {
    const { observers, usedIds } = this.#scene;
    const [id] = freeIds(1, (each) => observers.some((observer) => observer.id === each) || usedIds.has(each));
    usedIds.add(id);
    return this.moveObserver(id, at);
  }

  moveObserver(id: number, to: Place): Promise<void> {
    return this.#batch('observers.set', { observers: [{ id, at: this.#point(to) }] });
  }

  remove(kind: 'agents' | 'obstacles' | 'observers', id: number): Promise<void> {
    return this.#batch(`${kind}.remove`, { ids: [id] });
  }

  async togglePause(): Promise<void> {
    const { world, stats } = this.#scene;
    if (stats.clock === 'manual') return;
    await this.#rpc.call(stats.paused ? 'world.resume' : 'world.pause', { world });
  }

  async step(): Promise<void> {
    const { world, stats } = this.#scene;
    if (stats.clock === 'realtime' && !stats.paused) await this.#rpc.call('world.pause', { world });
    await this.#rpc.call('world.step', { world, collect: false });
  }

  #point(place: Place): number[] {
    return this.#scene.ground.plane.pointOf(place);
  }

  async #batch<Name extends Method>(method: Name, params: Omit<Params<Name>, 'world'>): Promise<void> {
    const inWorld = { world: this.#scene.world, ...params } as unknown as Params<Name>;
    const { errors } = (await this.#rpc.call(method, inWorld)) as BatchResult;
    if (errors.length > 0) throw new Error(errors[0].error + (errors[1] ? ` (and ${errors.length - 1} more)` : ''));
  }
}

function freeIds(count: number, isTaken: (id: number) => boolean): number[] {
  const ids: number[] = [];
  for (let id = FIRST_OWN_ID; ids.length < count; id++) if (!isTaken(id)) ids.push(id);
  return ids;
}
