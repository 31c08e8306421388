import { grown } from '../../core/arrays.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import { queries, type WorldView } from '../../sim/world/index.js';
import { type Scratch, SIGHT } from './scratch.js';

/** In the map's own space, seen from above. */
export interface Radii {
  readonly enter: number;
  readonly leave: number;
}

/** As fine as the spatial hash is. Smaller groups would only repeat each other's searches. */
const MIN_GROUP_SIDE = 8;
/** Keys are small integers, which a `Map` is fast with. Groups that share one are merged, which only costs time. */
const KEY_BITS = 15;
const KEY_MASK = (1 << KEY_BITS) - 1;
const NONE = -1;

const vector = new Vector3();

/** The circles of one radius around some centres. Centres that lie together share one search, or an army would search itself over and over. */
export class AreaOfInterest {
  /** A team that is in view anyway. */
  private readonly ownTeam: number | undefined;
  private count = 0;
  private x = new Float64Array(1);
  private y = new Float64Array(1);
  /** For each centre, the next in its group. */
  private next = new Int32Array(1);

  constructor(ownTeam?: number) {
    this.ownTeam = ownTeam;
  }

  add({ x, y }: Vector3): void {
    if (this.count === this.x.length) [this.x, this.y, this.next] = [grown(this.x), grown(this.y), grown(this.next)];
    this.x[this.count] = x;
    this.y[this.count] = y;
    this.next[this.count++] = NONE;
  }

  /** Marks the agents within it, and forgets the centres. */
  query(world: WorldView, radii: Radii, scratch: Scratch): void {
    if (this.count === 1) this.queryGroup(0, world, radii, scratch);
    else for (const first of this.group(radii)) this.queryGroup(first, world, radii, scratch);
    this.count = 0;
  }

  private group({ enter }: Radii): Iterable<number> {
    const { x, y, next } = this;
    const side = Math.max(enter, MIN_GROUP_SIDE);
    const firsts = new Map<number, number>();
    for (let centre = 0; centre < this.count; centre++) {
      const key = ((Math.floor(y[centre] / side) & KEY_MASK) << KEY_BITS) | (Math.floor(x[centre] / side) & KEY_MASK);
      next[centre] = firsts.get(key) ?? NONE;
      firsts.set(key, centre);
    }
    return firsts.values();
  }

  private queryGroup(first: number, world: WorldView, { enter, leave }: Radii, scratch: Scratch): void {
    const { x, y, next } = this;
    let west = x[first];
    let east = west;
    let north = y[first];
    let south = north;
    for (let centre = next[first]; centre !== NONE; centre = next[centre]) {
      west = Math.min(west, x[centre]);
      east = Math.max(east, x[centre]);
      north = Math.min(north, y[centre]);
      south = Math.max(south, y[centre]);
    }
    const count = world.spatialHash.search(west - leave, north - leave, east + leave, south + leave, this.ownTeam);
    const { found, maxDrift } = world.spatialHash;
    const { position } = world.agents.columns;
    const { sight } = scratch;
    const squaredSure = Math.max(0, enter - maxDrift) * Math.max(0, enter - maxDrift);
    const squaredMax = (leave + maxDrift) * (leave + maxDrift);
    for (let index = 0; index < count; index++) {
      const slot = found[index];
      if (sight[slot] === SIGHT.enters) continue;
      vector.read(position, slot * VECTOR_SIZE);
      const outsideX = Math.max(west - vector.x, 0, vector.x - east);
      const outsideY = Math.max(north - vector.y, 0, vector.y - south);
      if (outsideX * outsideX + outsideY * outsideY > squaredMax) continue;
      // The current position of a mid or far agent is expensive, and matters only near the edge.
      let squared = this.squaredDistance(first, vector, squaredSure);
      if (squared >= squaredSure && maxDrift > 0)
        squared = this.squaredDistance(first, queries.currentPosition(world, slot, vector), enter * enter);
      if (squared <= leave * leave) scratch.see(slot, squared <= enter * enter ? SIGHT.enters : SIGHT.stays);
    }
  }

  /** To the nearest of a group, or to any that is nearer than `enough`. */
  private squaredDistance(first: number, to: Vector3, enough: number): number {
    const { x, y, next } = this;
    let least = Infinity;
    for (let centre = first; centre !== NONE && least >= enough; centre = next[centre]) {
      const towardX = x[centre] - to.x;
      const towardY = y[centre] - to.y;
      least = Math.min(least, towardX * towardX + towardY * towardY);
    }
    return least;
  }
}
