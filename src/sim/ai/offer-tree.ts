import { Vector3 } from '../../nav/vector.js';
import { distanceToBounds, KdNode } from '../perception/kd-tree.js';
import type { Offer } from './offers.js';

/** The state of a search for the nearest offer. The older offer wins a tie. */
export class OfferSearch {
  best: Offer | undefined;
  readonly from: Vector3;
  private bestDistance: number;
  private readonly accepts: (offer: Offer) => boolean;

  constructor(from: Vector3, within: number, accepts: (offer: Offer) => boolean) {
    this.from = from;
    this.bestDistance = within;
    this.accepts = accepts;
  }

  wouldAccept(distance: number, serial: number): boolean {
    return distance < this.bestDistance || (distance === this.bestDistance && serial < (this.best?.serial ?? 0));
  }

  consider(offer: Offer, at: Vector3): void {
    if (offer.users >= offer.capacity) return;
    const distance = at.distanceTo(this.from);
    if (!this.wouldAccept(distance, offer.serial) || !this.accepts(offer)) return;
    this.best = offer;
    this.bestDistance = distance;
  }
}

/** A k-d tree over the offers of one action. It is a cache, and is not saved. */
export class OfferTree {
  private readonly offers: Offer[];
  private readonly root: KdNode;
  /** The nodes under which a search has found every offer to be full. */
  private readonly fullNodes = new Set<KdNode>();

  constructor(offers: Iterable<Offer>) {
    this.offers = [...offers];
    this.root = new KdNode(
      this.offers.map(({ serial, at }, index) => ({
        slot: index,
        id: serial,
        team: 0,
        radius: 0,
        at: new Vector3(...at),
      })),
    );
  }

  invalidateFullNodes(): void {
    if (this.fullNodes.size > 0) this.fullNodes.clear();
  }

  search(search: OfferSearch, node = this.root): void {
    const { offers, fullNodes } = this;
    if (fullNodes.has(node) || !search.wouldAccept(distanceToBounds(search.from, node), node.minId)) return;
    const { children, bodies } = node;
    if (children === undefined) {
      for (const { slot, at } of bodies) search.consider(offers[slot], at);
      if (bodies.every(({ slot }) => offers[slot].users >= offers[slot].capacity)) fullNodes.add(node);
      return;
    }
    const first = Number(distanceToBounds(search.from, children[1]) < distanceToBounds(search.from, children[0]));
    this.search(search, children[first]);
    this.search(search, children[1 - first]);
    if (fullNodes.has(children[0]) && fullNodes.has(children[1])) fullNodes.add(node);
  }
}
