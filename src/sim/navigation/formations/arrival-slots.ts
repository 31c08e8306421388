// A crowd does not come to its goal in the order in which it set off. So its destinations are a pool of arrival slots, and each member claims
// one when it comes near: the far side first, so that nobody must get past those who have settled.
import { z } from 'zod';
import { bytesOf, savedArray, savedCount, savedVector } from '../../../core/saved.js';
import { Vector3 } from '../../../nav/vector.js';

/** A member claims when it is within this many of its radii of the destinations. */
export const APPROACH_RADII = 8;
/** An arrival slot is a position, and then its depth: how far it lies from where the crowd comes in. */
const SLOT_SIZE = 4;
const DEPTH = 3;
/** A member weighs this many of the deepest free slots. */
const CHOICES = 160;
/** How much of its own walk to a slot counts against the slot's depth. More keeps left on the left, and leaves holes. */
const WALK_WEIGHT = 0.5;

const arrivalPlan = z.object({
  anchor: savedVector,
  reach: z.number(),
  places: savedArray(Float64Array),
  /** By their index in the job. */
  members: savedArray(Int32Array),
});

export type ArrivalPlan = z.output<typeof arrivalPlan>;
export const savedArrivalPlans = z.array(arrivalPlan);

export function saveArrivalPlan(plan: ArrivalPlan): z.input<typeof arrivalPlan> {
  return { ...plan, places: bytesOf(plan.places), members: bytesOf(plan.members) };
}

/** The way from where a member may claim a slot to the furthest of those that reach so far from their anchor. */
export function claimingStretch(reach: number, radius: number): number {
  return 2 * reach + APPROACH_RADII * radius;
}

/** Deepest first. */
export function packSlots(places: readonly Vector3[], depths: readonly number[]): ArrivalPlan['places'] {
  const order = places.map((_, index) => index).sort((first, second) => depths[second] - depths[first]);
  const packed = new Float64Array(places.length * SLOT_SIZE);
  for (const [rank, index] of order.entries()) {
    places[index].write(packed, rank * SLOT_SIZE);
    packed[rank * SLOT_SIZE + DEPTH] = depths[index] + 0;
  }
  return packed;
}

const savedPool = z.object({
  anchor: savedVector,
  reach: z.number(),
  /** Those that are free. */
  places: savedArray(Float64Array),
  /** How many have yet to claim. */
  members: savedCount,
  hasBegun: z.boolean(),
});

type SlotPool = z.output<typeof savedPool>;

export const savedArrivalPools = z.object({
  version: z.literal(1),
  lastId: savedCount,
  open: z.array(z.tuple([savedCount, savedPool])),
});

const candidate = new Vector3();

/** A world's pools of arrival slots that still have a member on the way, by id. */
export class ArrivalPools {
  private open = new Map<number, SlotPool>();
  private lastId = 0;

  add({ anchor, reach, places }: ArrivalPlan, members: number): number {
    this.open.set(++this.lastId, { anchor, reach, places: places.slice(), members, hasBegun: false });
    return this.lastId;
  }

  /** By id, how many have yet to claim. */
  get members(): Map<number, number> {
    return new Map(Array.from(this.open, ([id, { members }]) => [id, members]));
  }

  leave(id: number): void {
    const left = id !== 0 && this.open.get(id);
    if (left && --left.members === 0) this.open.delete(id);
  }

  isNear(id: number, position: Vector3, radius: number): boolean {
    const { anchor, reach } = this.open.get(id) as SlotPool;
    return position.distanceTo(candidate.readTuple(anchor)) <= reach + APPROACH_RADII * radius;
  }

  distanceToDeepest(id: number, position: Vector3): number {
    return position.distanceTo(candidate.read((this.open.get(id) as SlotPool).places, 0));
  }

  /** Takes the best free slot for a member, which must then leave. */
  claim(id: number, position: Vector3, out: Vector3): Vector3 {
    const own = this.open.get(id) as SlotPool;
    if (!own.hasBegun) dropSpareDestinations(own);
    const { places } = own;
    let [best, bestScore] = [0, -Infinity];
    for (let at = 0; at < Math.min(places.length, CHOICES * SLOT_SIZE); at += SLOT_SIZE) {
      const score = places[at + DEPTH] - WALK_WEIGHT * position.distanceTo(candidate.read(places, at));
      if (score <= bestScore) continue;
      best = at;
      bestScore = score;
    }
    out.read(places, best);
    own.places = places.copyWithin(SLOT_SIZE, 0, best).subarray(SLOT_SIZE);
    return out;
  }

  save(): z.input<typeof savedArrivalPools> {
    const open = [...this.open].map(([id, each]): [number, z.input<typeof savedPool>] => [
      id,
      { ...each, places: bytesOf(each.places) },
    ]);
    return { version: 1, lastId: this.lastId, open };
  }

  restore({ lastId, open }: z.output<typeof savedArrivalPools>): void {
    this.lastId = lastId;
    this.open = new Map(open);
  }
}

/** A group that has lost members on the way gives up its outermost slots. */
function dropSpareDestinations(own: SlotPool): void {
  const { places, members } = own;
  own.hasBegun = true;
  if (members * SLOT_SIZE >= places.length) return;
  const anchor = new Vector3(...own.anchor);
  const kept = Array.from({ length: places.length / SLOT_SIZE }, (_, index) => ({
    at: index * SLOT_SIZE,
    distance: anchor.distanceTo(candidate.read(places, index * SLOT_SIZE)),
  }))
    .sort((first, second) => first.distance - second.distance)
    .slice(0, members)
    .sort((first, second) => first.at - second.at);
  own.places = Float64Array.from(kept.flatMap(({ at }) => [...places.subarray(at, at + SLOT_SIZE)]));
}
