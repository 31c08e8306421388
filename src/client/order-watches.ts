import type { Method } from '../protocol/calls.js';
import type { Order } from '../protocol/orders.js';
import { type GivenOrder, OrderWatch } from './order-watch.js';
import type { ClientParts } from './receiver.js';

/** The calls that cancel orders between two ticks. */
const CANCELLING: readonly Method[] = ['orders.submit', 'agents.remove', 'agents.transfer', 'avatars.input'];
/** After these, the name may stand for another world. */
const RENAMING: readonly Method[] = ['world.create', 'world.restore', 'world.destroy'];

/** A watch for each world in which a client waits for orders to end. */
export class OrderWatches {
  readonly #parts: ClientParts;
  readonly #byWorld = new Map<string, OrderWatch>();

  constructor(parts: ClientParts) {
    this.#parts = parts;
  }

  give(world: string, order: Order): Promise<GivenOrder> {
    return (this.#byWorld.get(world) ?? this.#watch(world)).give(order);
  }

  /** Told of every call that the client makes. */
  noteCall(method: Method, params: unknown): void {
    if (this.#byWorld.size === 0) return;
    const world = (params as { world: string } | undefined)?.world as string;
    if (CANCELLING.includes(method)) this.#byWorld.get(world)?.askForFrame();
    else if (RENAMING.includes(method)) this.#byWorld.delete(world);
  }

  #watch(world: string): OrderWatch {
    const watch: OrderWatch = new OrderWatch(this.#parts, world, () => {
      if (this.#byWorld.get(world) === watch) this.#byWorld.delete(world);
    });
    this.#byWorld.set(world, watch);
    return watch;
  }
}
