import { grown } from '../../core/arrays.js';
import { SPOT_SIZE, Spot } from '../../nav/spot.js';
import { driftOf, placeOf } from '../../sim/lod/pose.js';
import type { World } from '../../sim/world/world.js';
import { type Scratch, SIGHT } from './scratch.js';

/** In the map's own space, seen from above. */
export interface Radii {
  readonly enter: number;
  readonly leave: number;
}

/** As fine as the census is. Smaller groups would only repeat each other's searches. */
const LEAST_GROUP_SIDE = 8;
/** Keys are small integers, which a `Map` is fast with. Groups that share one are merged, which only costs time. */
const KEY_BITS = 15;
const KEY_MASK = (1 << KEY_BITS) - 1;
const NONE = -1;

const spot = new Spot();

/** Points that see equally far. Those that stand together share one search, or an army would search itself over and over. */
export class Eyes {
  private count = 0;
  private x = new Float64Array(1);
  private y = new Float64Array(1);
  /** The next of each one's group. */
  private next = new Int32Array(1);

  add({ x, y }: Spot): void {
    if (this.count === this.x.length) [this.x, this.y, this.next] = [grown(this.x), grown(this.y), grown(this.next)];
    this.x[this.count] = x;
    this.y[this.count] = y;
    this.next[this.count++] = NONE;
  }

  /** Notes whom they see, and forgets the points. */
  look(world: World, radii: Radii, scratch: Scratch): void {
    if (this.count === 1) this.lookFromGroup(0, world, radii, scratch);
    else for (const first of this.group(radii)) this.lookFromGroup(first, world, radii, scratch);
    this.count = 0;
  }

  private group({ enter }: Radii): Iterable<number> {
    const { x, y, next } = this;
    const side = Math.max(enter, LEAST_GROUP_SIDE);
    const firsts = new Map<number, number>();
    for (let eye = 0; eye < this.count; eye++) {
      const key = ((Math.floor(y[eye] / side) & KEY_MASK) << KEY_BITS) | (Math.floor(x[eye] / side) & KEY_MASK);
      next[eye] = firsts.get(key) ?? NONE;
      firsts.set(key, eye);
    }
    return firsts.values();
  }

  private lookFromGroup(first: number, world: World, { enter, leave }: Radii, scratch: Scratch): void {
    const { x, y, next } = this;
    let west = x[first];
    let east = west;
    let north = y[first];
    let south = north;
    for (let eye = next[first]; eye !== NONE; eye = next[eye]) {
      west = Math.min(west, x[eye]);
      east = Math.max(east, x[eye]);
      north = Math.min(north, y[eye]);
      south = Math.max(south, y[eye]);
    }
    const count = world.census.search(west - leave, north - leave, east + leave, south + leave);
    const { found } = world.census;
    const { position } = world.agents.columns;
    const { sight } = scratch;
    for (let index = 0; index < count; index++) {
      const slot = found[index];
      if (sight[slot] === SIGHT.enters) continue;
      // The present place of a mid or far agent is dear, and most are too far off for it to matter.
      const drift = driftOf(world, slot);
      let agentX = position[slot * SPOT_SIZE];
      let agentY = position[slot * SPOT_SIZE + 1];
      const outsideX = Math.max(west - agentX, 0, agentX - east);
      const outsideY = Math.max(north - agentY, 0, agentY - south);
      if (outsideX * outsideX + outsideY * outsideY > (leave + drift) * (leave + drift)) continue;
      if (drift > 0) ({ x: agentX, y: agentY } = placeOf(world, slot, spot));
      let leastSquare = Infinity;
      for (let eye = first; eye !== NONE && leastSquare > enter * enter; eye = next[eye]) {
        const towardX = x[eye] - agentX;
        const towardY = y[eye] - agentY;
        leastSquare = Math.min(leastSquare, towardX * towardX + towardY * towardY);
      }
      if (leastSquare <= leave * leave) scratch.see(slot, leastSquare <= enter * enter ? SIGHT.enters : SIGHT.stays);
    }
  }
}
