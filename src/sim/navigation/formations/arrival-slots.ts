// A crowd does not come to its goal in the order in which it set off. So its places are a pool, and each member claims
// one when it comes near: the far side first, so that nobody must get past those who have settled.
import { z } from 'zod';
import { bytesOf, savedArray, savedCount, savedVector } from '../../../core/saved.js';
import { Vector3 } from '../../../nav/vector.js';

/** A member claims when it is within this many of its radii of the places. */
export const APPROACH_RADII = 8;
/** A place is a position, and then its depth: how far it lies from where the crowd comes in. */
const PLACE_SIZE = 4;
const DEPTH = 3;
/** A member weighs this many of the deepest free places. */
const CHOICES = 160;
/** How much of its own walk to a place counts against the place's depth. More keeps left on the left, and leaves holes. */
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

/** The way from where a member may claim a place to the furthest of those that reach so far from their anchor. */
export function claimingStretch(reach: number, radius: number): number {
  return 2 * reach + APPROACH_RADII * radius;
}

/** Deepest first. */
export function packPlaces(places: readonly Vector3[], depths: readonly number[]): ArrivalPlan['places'] {
  const order = places.map((_, index) => index).sort((first, second) => depths[second] - depths[first]);
  const packed = new Float64Array(places.length * PLACE_SIZE);
  for (const [rank, index] of order.entries()) {
    places[index].write(packed, rank * PLACE_SIZE);
    packed[rank * PLACE_SIZE + DEPTH] = depths[index] + 0;
  }
  return packed;
}

const gathering = z.object({
  anchor: savedVector,
  reach: z.number(),
  /** Those that are free. */
  places: savedArray(Float64Array),
  /** How many have yet to claim. */
  members: savedCount,
  hasBegun: z.boolean(),
});

type SlotPool = z.output<typeof gathering>;

export const savedArrivalPools = z.object({
  version: z.literal(1),
  lastId: savedCount,
  open: z.array(z.tuple([savedCount, gathering])),
});

const candidate = new Vector3();

/** A world's gatherings that still have a member on the way, by id. */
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

  /** Takes the best free place for a member, which must then leave. */
  claim(id: number, position: Vector3, out: Vector3): Vector3 {
    const own = this.open.get(id) as SlotPool;
    if (!own.hasBegun) dropSparePlaces(own);
    const { places } = own;
    let [best, bestScore] = [0, -Infinity];
    for (let at = 0; at < Math.min(places.length, CHOICES * PLACE_SIZE); at += PLACE_SIZE) {
      const score = places[at + DEPTH] - WALK_WEIGHT * position.distanceTo(candidate.read(places, at));
      if (score <= bestScore) continue;
      best = at;
      bestScore = score;
    }
    out.read(places, best);
    own.places = places.copyWithin(PLACE_SIZE, 0, best).subarray(PLACE_SIZE);
    return out;
  }

  save(): z.input<typeof savedArrivalPools> {
    const open = [...this.open].map(([id, each]): [number, z.input<typeof gathering>] => [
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

/** A group that has lost members on the way gives up its outermost places. */
function dropSparePlaces(own: SlotPool): void {
  const { places, members } = own;
  own.hasBegun = true;
  if (members * PLACE_SIZE >= places.length) return;
  const anchor = new Vector3(...own.anchor);
  const kept = Array.from({ length: places.length / PLACE_SIZE }, (_, index) => ({
    at: index * PLACE_SIZE,
    distance: anchor.distanceTo(candidate.read(places, index * PLACE_SIZE)),
  }))
    .sort((first, second) => first.distance - second.distance)
    .slice(0, members)
    .sort((first, second) => first.at - second.at);
  own.places = Float64Array.from(kept.flatMap(({ at }) => [...places.subarray(at, at + PLACE_SIZE)]));
}
