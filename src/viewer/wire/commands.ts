// The changes that a user can make to the watched world.
import type { Method, Params } from '../../protocol/calls.js';
import type { BatchResult, Point } from '../../protocol/fields.js';
import type { ObserverInfo } from '../../protocol/observers.js';
import type { FORMATIONS } from '../../protocol/tasks.js';
import type { WorldStats } from '../../protocol/worlds.js';
import { heightsToBlock, isShownWith } from '../model/floors.js';
import type { Box, Position3 } from '../model/plane.js';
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
/** Each round draws as many points as there are agents, and keeps those on the shown ground. */
const MAX_SPAWN_ROUNDS = 32;

export interface OrderChoice {
  type: 'move' | 'attackMove';
  formation: (typeof FORMATIONS)[number] | undefined;
  queue: boolean;
}

export class Commands {
  readonly #rpc: Rpc;
  readonly #scene: Scene;
  #clockChanges: Promise<unknown> = Promise.resolve();

  constructor(rpc: Rpc, scene: Scene) {
    this.#rpc = rpc;
    this.#scene = scene;
  }

  async order({ type, formation, queue }: OrderChoice, to: Position3): Promise<void> {
    const ids = this.#scene.crowd.selectedIds();
    if (ids.length === 0) throw new Error('Select agents first: click one, or drag a box round them.');
    for (let first = 0; first < ids.length; first += MAX_IN_ORDER) {
      const agents = ids.slice(first, first + MAX_IN_ORDER);
      // Agents of different speeds hold their ranks only at the pace of the slowest.
      const order = { type, agents, to: this.#point(to), queue, ...(formation && { formation, march: true }) };
      await this.#batch('orders.submit', { orders: [order] });
    }
  }

  async spawn(around: Position3, count: number, team: number): Promise<void> {
    const { crowd, ground, usedIds } = this.#scene;
    const ids = freeIds(count, (id) => crowd.indexOf(id) >= 0 || usedIds.has(id));
    for (const id of ids) usedIds.add(id);
    const body = { class: ground.movementClass, radius: SPAWN_RADIUS_CELLS * ground.plane.unit, team };
    const points = await this.#scatter(around, count, body, ids[0]);
    if (points.length === 0) throw new Error('There is no ground there to spawn on.');
    await this.#batch('agents.spawn', { agents: points.map((at, index) => ({ id: ids[index], at, ...body })) });
    if (points.length < count) throw new Error(`There was ground for only ${points.length} of them.`);
  }

  async addObstacle(box: Box): Promise<void> {
    const { obstacles, usedIds } = this.#scene;
    const taken = new Set(obstacles.map(({ id }) => id));
    const [id] = freeIds(1, (each) => taken.has(each) || usedIds.has(each));
    usedIds.add(id);
    const [bottom, top] = heightsToBlock(this.#scene, box);
    const least = this.#point({ x: box.left, y: box.top, height: bottom });
    const most = this.#point({ x: box.right, y: box.bottom, height: top });
    await this.#batch('obstacles.add', { obstacles: [{ id, box: [least, most] }] });
  }

  addObserver(at: Position3): Promise<void> {
    const { observers, usedIds } = this.#scene;
    const [id] = freeIds(1, (each) => observers.some((observer) => observer.id === each) || usedIds.has(each));
    usedIds.add(id);
    return this.moveObserver(id, at);
  }

  moveObserver(id: number, to: Position3): Promise<void> {
    return this.#batch('observers.set', { observers: [{ id, at: this.#point(to) }] });
  }

  /** Puts an observer back where it was, or on the agent that it followed. */
  restoreObserver({ id, at, agent }: ObserverInfo): Promise<void> {
    return this.#batch('observers.set', { observers: [agent === null ? { id, at } : { id, agent }] });
  }

  remove(kind: 'agents' | 'obstacles' | 'observers', id: number): Promise<void> {
    return this.#batch(`${kind}.remove`, { ids: [id] });
  }

  togglePause(): Promise<void> {
    const { world } = this.#scene;
    return this.#changeClock(async ({ paused }) => {
      await this.#rpc.call(paused ? 'world.resume' : 'world.pause', { world });
    });
  }

  step(): Promise<void> {
    const { world } = this.#scene;
    return this.#changeClock(async ({ clock, paused }) => {
      if (clock === 'realtime' && !paused) await this.#rpc.call('world.pause', { world });
      await this.#rpc.call('world.step', { world, collect: false });
    });
  }

  /** One at a time, and each by what the server says then: the scene's own stats are up to a poll old. */
  #changeClock(change: (stats: WorldStats) => Promise<void>): Promise<void> {
    const { world } = this.#scene;
    const changed = this.#clockChanges.then(async () => change(await this.#rpc.call('world.stats', { world })));
    this.#clockChanges = changed.catch(() => undefined);
    return changed;
  }

  /** The server draws from all the ground that can be reached, which takes in the storeys above and below. */
  async #scatter(around: Position3, count: number, body: { radius: number }, seed: number): Promise<Point[]> {
    const scene = this.#scene;
    const { plane } = scene.ground;
    const query = { around: this.#point(around), within: SPAWN_SPREAD_CELLS * Math.sqrt(count) * plane.unit };
    const search = { world: scene.world, ...body, queries: Array(count).fill(query), snap: SNAP_CELLS * plane.unit };
    const kept: Point[] = [];
    for (let round = 0; round < MAX_SPAWN_ROUNDS && kept.length < count; round++) {
      const { points } = await this.#rpc.call('points.random', { ...search, seed: seed * MAX_SPAWN_ROUNDS + round });
      if (points.every((point) => point === null)) break;
      for (const point of points) if (point && isShownWith(scene, around, plane.project(point))) kept.push(point);
    }
    return kept.slice(0, count);
  }

  #point(position: Position3): number[] {
    return this.#scene.ground.plane.pointOf(position);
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
