import { z } from 'zod';
import { addToSet, deleteFromSet } from '../../core/lists.js';
import { savedCount, savedVector } from '../../core/saved.js';
import { Vector3 } from '../../nav/vector.js';
import { OfferSearch, OfferTree } from './offer-tree.js';

const offer = z.object({
  id: savedCount,
  /** No other offer ever has it, though one may have the id again. */
  serial: savedCount,
  action: z.string(),
  at: savedVector,
  /** From an agent's edge. */
  reach: z.number(),
  capacity: savedCount,
  users: savedCount,
  /** How long it takes. Without it, the game is asked. */
  seconds: z.number().optional(),
  teams: z.array(savedCount).optional(),
});

/** In the map's own space. */
export type Offer = z.output<typeof offer>;

export const savedOffers = z.object({ lastSerial: savedCount, list: z.array(offer) });

/** A tree costs about as much as this many searches without one, so offers that keep changing get none. */
const SEARCHES_PER_TREE = 64;

const place = new Vector3();

/** The actions that points in a world offer. */
export class Offers {
  readonly byId = new Map<number, Offer>();
  private lastSerial = 0;
  private readonly byAction = new Map<string, Set<Offer>>();
  /** By action: the searches since its offers last changed, or the tree that those have earned. */
  private readonly trees = new Map<string, number | OfferTree>();

  add(added: Omit<Offer, 'serial' | 'users'>): void {
    this.put({ ...added, serial: ++this.lastSerial, users: 0 });
  }

  delete(id: number): boolean {
    const old = this.byId.get(id);
    if (old === undefined) return false;
    deleteFromSet(this.byAction, old.action, old);
    this.trees.delete(old.action);
    return this.byId.delete(id);
  }

  /** The nearest with room that `suits`. The older wins a tie. */
  nearest(action: string, from: Vector3, within: number, suits: (offer: Offer) => boolean): Offer | undefined {
    const offers = this.byAction.get(action);
    if (offers === undefined) return undefined;
    const search = new OfferSearch(from, within, suits);
    const tree = this.trees.get(action) ?? 0;
    if (typeof tree === 'number') {
      for (const each of offers) search.consider(each, place.readTuple(each.at));
      this.trees.set(action, tree < SEARCHES_PER_TREE ? tree + 1 : new OfferTree(offers));
    } else {
      tree.search(search);
    }
    return search.best;
  }

  /** One of its users has done with it. */
  release(offer: Offer): void {
    const tree = this.trees.get(offer.action);
    if (offer.users-- >= offer.capacity && typeof tree === 'object') tree.noteVacancy();
  }

  save(): z.input<typeof savedOffers> {
    return { lastSerial: this.lastSerial, list: [...this.byId.values()] };
  }

  restore({ lastSerial, list }: z.output<typeof savedOffers>): void {
    this.lastSerial = lastSerial;
    for (const each of list) this.put(each);
  }

  private put(added: Offer): void {
    this.byId.set(added.id, added);
    addToSet(this.byAction, added.action, added);
    this.trees.delete(added.action);
  }
}
