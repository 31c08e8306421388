import { z } from 'zod';
import { savedCount, savedSpot } from '../../core/saved.js';
import { Spot } from '../../nav/spot.js';

const offer = z.object({
  id: savedCount,
  /** No other offer ever has it, though one may have the id again. */
  serial: savedCount,
  action: z.string(),
  at: savedSpot,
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

const place = new Spot();

/** The actions that points in a world offer. */
export class Offers {
  readonly byId = new Map<number, Offer>();
  private lastSerial = 0;
  private readonly byAction = new Map<string, Set<Offer>>();

  add(added: Omit<Offer, 'serial' | 'users'>): void {
    this.put({ ...added, serial: ++this.lastSerial, users: 0 });
  }

  delete(id: number): boolean {
    const old = this.byId.get(id);
    const fellows = old && this.byAction.get(old.action);
    if (old && fellows?.delete(old) && fellows.size === 0) this.byAction.delete(old.action);
    return this.byId.delete(id);
  }

  /** The nearest with room that `suits`. The older wins a tie. */
  nearest(action: string, from: Spot, within: number, suits: (offer: Offer) => boolean): Offer | undefined {
    let [best, least]: [Offer | undefined, number] = [undefined, within];
    for (const each of this.byAction.get(action) ?? []) {
      const distance = place.readTuple(each.at).distanceTo(from);
      if (distance >= least || each.users >= each.capacity || !suits(each)) continue;
      best = each;
      least = distance;
    }
    return best;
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
    this.byAction.set(added.action, (this.byAction.get(added.action) ?? new Set()).add(added));
  }
}
