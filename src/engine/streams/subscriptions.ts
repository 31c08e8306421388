import { randomInt } from 'node:crypto';
import { CallError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { type Caller, viewersShare } from '../dispatch/caller.js';
import { requireWithinLimit } from '../dispatch/wire.js';
import type { Reader } from './reader.js';

/** Ids that cannot be guessed lie between these: above those that count up, and as wide as `randomInt` draws. */
const SECRET_IDS = [2 ** 47, 2 ** 48] as const;

interface Closable {
  close(): void;
}

interface Entry<Subscription> {
  readonly subscription: Subscription;
  readonly world: string;
  readonly reader: Reader | undefined;
  /** A viewer over HTTP has no connection to be known by, so knowing the id is what makes it the owner. */
  readonly hasSecretId: boolean;
}

/** Every subscription by its id. They are not kept by world, since the last frame of one outlives its world. */
export class Subscriptions<Subscription extends Closable> {
  private readonly entries = new Map<number, Entry<Subscription>>();
  private readonly byReader = new Map<Reader, Set<Subscription>>();
  private lastId = 0;

  /** It is closed with the connection of its caller, if it has one. */
  open<Kind extends Subscription>(
    world: string,
    { reader, isReadOnly = false }: Caller,
    make: (id: number, onClose: () => void) => Kind,
  ): { id: number; subscription: Kind } {
    const { entries } = this;
    requireWithinLimit('subscriptions', entries.size + 1);
    if (isReadOnly && entries.size >= viewersShare(LIMITS.subscriptions))
      throw new CallError(
        'busy',
        `the read-only token's share of the limit subscriptions of ${LIMITS.subscriptions} is reached`,
      );
    const hasSecretId = isReadOnly && reader === undefined;
    const id = hasSecretId ? this.secretId() : ++this.lastId;
    const owned = reader && this.ownedBy(reader);
    const onClose = (): void => {
      entries.delete(id);
      owned?.delete(subscription);
    };
    const subscription = make(id, onClose);
    entries.set(id, { subscription, world, reader, hasSecretId });
    owned?.add(subscription);
    return { id, subscription };
  }

  /** A viewer gets only its own. */
  get(id: number, { reader, isReadOnly }: Caller): Subscription {
    const entry = this.entries.get(id);
    if (entry === undefined) {
      const hint = id > 0 && id <= this.lastId ? ' any more; it has ended or expired' : '';
      throw new CallError('unknownSubscription', `there is no subscription ${id}${hint}`);
    }
    const isOwn = entry.hasSecretId || (reader !== undefined && reader === entry.reader);
    if (isOwn || !isReadOnly) return entry.subscription;
    throw new CallError('unauthorized', `the token is read-only, and subscription ${id} is another caller's`);
  }

  worldOf(id: number): string | undefined {
    return this.entries.get(id)?.world;
  }

  closeAll(): void {
    for (const { subscription } of this.entries.values()) subscription.close();
  }

  private secretId(): number {
    const id = randomInt(...SECRET_IDS);
    return this.entries.has(id) ? this.secretId() : id;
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
