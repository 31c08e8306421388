import { CallError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import type { HostedWorld } from '../hosted-world.js';
import type { Reader } from './reader.js';
import type { StreamOptions } from './stream.js';
import type { Opening, Subscription } from './subscription.js';

/** Every subscription by its id. They are not kept by world, since the last frame of one outlives its world. */
export class Subscriptions {
  private readonly entries = new Map<number, { readonly subscription: Subscription; readonly world: string }>();
  private readonly byReader = new Map<Reader, Set<Subscription>>();
  private lastId = 0;

  /** It is closed with the connection of `reader`, if it has one. */
  open<Kind extends Subscription>(
    { name: world, publisher }: HostedWorld,
    options: StreamOptions,
    reader: Reader | undefined,
    make: (opening: Opening) => Kind,
  ): { id: number; subscription: Kind } {
    const { entries } = this;
    if (entries.size >= LIMITS.subscriptions)
      throw new CallError('tooLarge', `the limit subscriptions of ${LIMITS.subscriptions} is reached`);
    const id = ++this.lastId;
    const fellows = reader && this.ownedBy(reader);
    const onClose = (): void => {
      entries.delete(id);
      fellows?.delete(subscription);
    };
    const subscription = make({ id, publisher, options, onClose });
    entries.set(id, { subscription, world });
    fellows?.add(subscription);
    return { id, subscription };
  }

  get(id: number): Subscription {
    const entry = this.entries.get(id);
    if (entry !== undefined) return entry.subscription;
    const hint = id > 0 && id <= this.lastId ? ' any more; it has ended or expired' : '';
    throw new CallError('unknownSubscription', `there is no subscription ${id}${hint}`);
  }

  worldOf(id: number): string | undefined {
    return this.entries.get(id)?.world;
  }

  closeAll(): void {
    for (const { subscription } of this.entries.values()) subscription.close();
  }

  private ownedBy(reader: Reader): Set<Subscription> {
    const known = this.byReader.get(reader);
    if (known !== undefined) return known;
    const owned = new Set<Subscription>();
    this.byReader.set(reader, owned);
    void reader.closed.then(() => {
      this.byReader.delete(reader);
      for (const subscription of owned) subscription.close();
    });
    return owned;
  }
}
