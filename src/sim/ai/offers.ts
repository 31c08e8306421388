import { z } from 'zod';
import { addToSet, deleteFromSet } from '../../core/lists.js';
import { savedCount, savedVector } from '../../core/saved.js';
import { Vector3 } from '../../nav/vector.js';
import { OfferSearch, OfferTree } from './offer-tree.js';

const offer = z.object({
  id: savedCount,
  /** Unique, whereas an id may be used again. */
  serial: savedCount,
  action: z.string(),
  at: savedVector,
  /** Measured from an agent's edge. */
  reach: z.number(),
  capacity: savedCount,
  users: savedCount,
  /** How long one use takes. If absent, the game is asked to perform the action. */
  seconds: z.number().optional(),
  teams: z.array(savedCount).optional(),
});

/** In the map's own space. */
export type Offer = z.output<typeof offer>;

export const savedOffers = z.object({ lastSerial: savedCount, list: z.array(offer) });

/** Building a tree costs about as much as this many linear scans, so offers that keep changing get no tree. */
const SCANS_PER_TREE = 64;

const offerPosition = new Vector3();

/** Smart objects: points in a world that offer an action. */
export class Offers {
  readonly byId = new Map<number, Offer>();
  private lastSerial = 0;
  private readonly byAction = new Map<string, Set<Offer>>();
  /** By action: the count of linear scans since its offers last changed, or the tree that replaced them. */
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

  /** The nearest offer that has spare capacity and that `accepts` allows. The older offer wins a tie. */
  nearest(action: string, from: Vector3, within: number, accepts: (offer: Offer) => boolean): Offer | undefined {
    const offers = this.byAction.get(action);
    if (offers === undefined) return undefined;
    const search = new OfferSearch(from, within, accepts);
    const tree = this.trees.get(action) ?? 0;
    if (typeof tree === 'number') {
      for (const each of offers) search.consider(each, offerPosition.readTuple(each.at));
      this.trees.set(action, tree < SCANS_PER_TREE ? tree + 1 : new OfferTree(offers));
    } else {
      tree.search(search);
    }
    return search.best;
  }

  /** Ends one agent's reservation. */
  release(offer: Offer): void {
    const tree = this.trees.get(offer.action);
    if (offer.users-- >= offer.capacity && typeof tree === 'object') tree.invalidateFullNodes();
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
