// Tells a map's open ground from its pockets, such as the floor inside a rock or the top of it.
import { cosine } from '../../core/geometry.js';
import { addToList } from '../../core/lists.js';
import { seededRandom } from '../../core/random.js';
import { SAME_STOREY, type Terrain } from '../terrain.js';
import { Spot } from '../vector.js';

/** An island is a pocket if it has under this share of the largest one's ground, and nowhere reaches this far. */
const POCKET_SHARE = 0.25;
const POCKET_REACH = 32;
const SAMPLES = 256;
/** Ground that crosses the circle of that reach comes within half a step of one of so many points on it. */
const RING_POINTS = 16;
const RING_STEP = (2 * Math.PI * POCKET_REACH) / RING_POINTS;

const probe = new Spot();
const found = new Spot();

export class Pockets {
  readonly terrain: Terrain;
  /** The islands that have much of the ground, each with a spot on it. */
  private readonly large = new Map<number, Spot>();
  private readonly verdicts = new Map<number, boolean>();

  constructor(terrain: Terrain) {
    this.terrain = terrain;
    const random = seededRandom();
    const samples = new Map<number, Spot[]>();
    for (let count = 0; count < SAMPLES; count++) {
      const spot = new Spot();
      if (!terrain.randomSpot(random, terrain.widestRadius, undefined, Infinity, spot)) break;
      addToList(samples, terrain.islandAt(spot), spot);
    }
    const most = Math.max(...Array.from(samples.values(), ({ length }) => length));
    for (const [island, spots] of samples) if (spots.length >= POCKET_SHARE * most) this.large.set(island, spots[0]);
  }

  /** For a spot on the ground. */
  holds(spot: Spot): boolean {
    const island = this.terrain.islandAt(spot);
    if (this.large.has(island)) return false;
    if (!this.verdicts.has(island)) this.verdicts.set(island, !this.reachesFar(spot));
    return this.verdicts.get(island) as boolean;
  }

  isRoofed({ x, y, height }: Spot): boolean {
    const { terrain } = this;
    probe.set(x, y, height + POCKET_REACH);
    return terrain.groundBelow(probe, terrain.widestRadius, POCKET_REACH - SAME_STOREY, found);
  }

  /** Finds the ground nearest to `point` that is in no pocket. It changes `out` only if there is some. */
  nearestOutside(point: Spot, radius: number, out: Spot): void {
    const { terrain } = this;
    const neighbours = this.ringAround(point, undefined).filter((spot) => !this.holds(spot));
    const islands = new Map([...this.large, ...neighbours.map((spot) => [terrain.islandAt(spot), spot] as const)]);
    let reach = Infinity;
    for (const spot of [...islands.values()].reverse()) {
      if (!terrain.nearest(point, radius, reach, spot, found) || found.distanceTo(point) >= reach) continue;
      reach = found.distanceTo(point);
      out.copy(found);
    }
  }

  private reachesFar(spot: Spot): boolean {
    return this.ringAround(spot, spot).length > 0;
  }

  private ringAround(centre: Spot, reachableFrom: Spot | undefined): Spot[] {
    const spots: Spot[] = [];
    for (let index = 0; index < RING_POINTS; index++) {
      const turn = (2 * Math.PI * index) / RING_POINTS - Math.PI;
      const [across, along] = [
        cosine(Math.abs(turn)),
        Math.sign(turn) * cosine(Math.abs(Math.abs(turn) - Math.PI / 2)),
      ];
      probe.set(centre.x + POCKET_REACH * across, centre.y + POCKET_REACH * along, centre.height);
      if (this.terrain.nearest(probe, this.terrain.widestRadius, RING_STEP / 2, reachableFrom, found))
        spots.push(new Spot().copy(found));
    }
    return spots;
  }
}
