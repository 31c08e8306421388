import { Vector3 } from '../../nav/vector.js';
import { distanceToBounds, TreeNode } from '../perception/kd-tree.js';
import type { Offer } from './offers.js';

/** The state of a search for the nearest offer. The older wins a tie. */
export class OfferSearch {
  best: Offer | undefined;
  readonly from: Vector3;
  private least: number;
  private readonly suits: (offer: Offer) => boolean;

  constructor(from: Vector3, within: number, suits: (offer: Offer) => boolean) {
    this.from = from;
    this.least = within;
    this.suits = suits;
  }

  wouldTake(distance: number, serial: number): boolean {
    return distance < this.least || (distance === this.least && serial < (this.best?.serial ?? 0));
  }

  consider(offer: Offer, at: Vector3): void {
    if (offer.users >= offer.capacity) return;
    const distance = at.distanceTo(this.from);
    if (!this.wouldTake(distance, offer.serial) || !this.suits(offer)) return;
    this.best = offer;
    this.least = distance;
  }
}

/** A k-d tree over the offers of one action. It is no part of the simulated state. */
export class OfferTree {
  private readonly offers: Offer[];
  private readonly root: TreeNode;
  /** Those under which a search has found every offer to be full. */
  private readonly fullNodes = new Set<TreeNode>();

  constructor(offers: Iterable<Offer>) {
    this.offers = [...offers];
    this.root = new TreeNode(
      this.offers.map(({ serial, at }, index) => ({
        slot: index,
        id: serial,
        team: 0,
        radius: 0,
        at: new Vector3(...at),
      })),
    );
  }

  noteVacancy(): void {
    if (this.fullNodes.size > 0) this.fullNodes.clear();
  }

  search(search: OfferSearch, node = this.root): void {
    const { offers, fullNodes } = this;
    if (fullNodes.has(node) || !search.wouldTake(distanceToBounds(search.from, node), node.minId)) return;
    const { halves, bodies } = node;
    if (halves === undefined) {
      for (const { slot, at } of bodies) search.consider(offers[slot], at);
      if (bodies.every(({ slot }) => offers[slot].users >= offers[slot].capacity)) fullNodes.add(node);
      return;
    }
    const first = Number(distanceToBounds(search.from, halves[1]) < distanceToBounds(search.from, halves[0]));
    this.search(search, halves[first]);
    this.search(search, halves[1 - first]);
    if (fullNodes.has(halves[0]) && fullNodes.has(halves[1])) fullNodes.add(node);
  }
}
