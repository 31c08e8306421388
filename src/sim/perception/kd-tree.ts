// A lazily built k-d tree over current positions, for searches in a dense crowd.

import { type Box, clamp } from '../../core/geometry.js';
import { Vector3 } from '../../nav/vector.js';
import { SHARED_BIT } from '../state/team-bits.js';

const LEAF_BODIES = 16;

const nearest = new Vector3();

export interface Body {
  readonly slot: number;
  readonly id: number;
  readonly team: number;
  readonly radius: number;
  readonly at: Vector3;
  /** Only agents have these. */
  readonly domain?: number;
  readonly kind?: number;
  readonly priority?: number;
  readonly visibility?: number;
  readonly stands?: boolean;
}

/** The bounding box of some bodies' centres, the bits of their domains and kinds, and the most of their other traits. */
export interface Bounds extends Box {
  readonly minHeight: number;
  readonly maxHeight: number;
  readonly maxRadius: number;
  readonly domains: number;
  readonly kinds: number;
  readonly maxPriority: number;
  readonly maxVisibility: number;
  readonly hasStanding: boolean;
}

export class KdNode implements Bounds {
  minX = Infinity;
  minY = Infinity;
  maxX = -Infinity;
  maxY = -Infinity;
  minHeight = Infinity;
  maxHeight = -Infinity;
  maxRadius = 0;
  domains = 0;
  kinds = 0;
  maxPriority = 0;
  maxVisibility = -Infinity;
  hasStanding = false;
  minId = Infinity;
  minSlot = Infinity;
  teamMask = 0;
  /** Set if all the bodies are of one team. */
  readonly soleTeam: number | undefined;
  readonly bodies: Body[];
  private readonly bits: Map<number, number>;
  private split: [KdNode, KdNode] | undefined;

  /** Keeps and reorders `bodies`. `bits` gives each team of the whole tree its bit in the masks. */
  constructor(bodies: Body[], bits = new Map<number, number>()) {
    this.bodies = bodies;
    this.bits = bits;
    for (const {
      slot,
      id,
      team,
      radius,
      at,
      domain = 0,
      kind = 0,
      priority = 0,
      visibility = Infinity,
      stands,
    } of bodies) {
      this.minX = Math.min(this.minX, at.x);
      this.minY = Math.min(this.minY, at.y);
      this.maxX = Math.max(this.maxX, at.x);
      this.maxY = Math.max(this.maxY, at.y);
      this.minHeight = Math.min(this.minHeight, at.height);
      this.maxHeight = Math.max(this.maxHeight, at.height);
      this.maxRadius = Math.max(this.maxRadius, radius);
      this.hasStanding ||= stands === true;
      this.domains |= domain;
      this.kinds |= 1 << kind;
      this.maxPriority = Math.max(this.maxPriority, priority);
      this.maxVisibility = Math.max(this.maxVisibility, visibility);
      this.minId = Math.min(this.minId, id);
      this.minSlot = Math.min(this.minSlot, slot);
      if (bits.size < SHARED_BIT && !bits.has(team)) bits.set(team, bits.size);
      this.teamMask |= 1 << (bits.get(team) ?? SHARED_BIT);
    }
    this.soleTeam = bodies.every(({ team }) => team === bodies[0].team) ? bodies[0]?.team : undefined;
  }

  /** A node is split when a search first enters it. A leaf has no children. */
  get children(): [KdNode, KdNode] | undefined {
    if (this.split === undefined && this.bodies.length > LEAF_BODIES) this.split = this.divide();
    return this.split;
  }

  /** The mask has the bits of all accepted teams, and may have more. */
  maskOf(accepts: (team: number) => boolean): number {
    let mask = 1 << SHARED_BIT;
    for (const [team, bit] of this.bits) if (accepts(team)) mask |= 1 << bit;
    return mask;
  }

  private divide(): [KdNode, KdNode] {
    const { bodies, bits } = this;
    const [wide, deep, tall] = [this.maxX - this.minX, this.maxY - this.minY, this.maxHeight - this.minHeight];
    const longest = Math.max(wide, deep, tall);
    if (wide === longest) bodies.sort((first, second) => first.at.x - second.at.x || first.id - second.id);
    else if (deep === longest) bodies.sort((first, second) => first.at.y - second.at.y);
    else bodies.sort((first, second) => first.at.height - second.at.height);
    const middle = bodies.length >> 1;
    return [new KdNode(bodies.slice(0, middle), bits), new KdNode(bodies.slice(middle), bits)];
  }
}

/** Rounds as the distance to a body does, so it never exceeds the distance to any body within the bounds. */
export function distanceToBounds(from: Vector3, { minX, minY, maxX, maxY, minHeight, maxHeight }: Bounds): number {
  nearest.set(clamp(from.x, minX, maxX), clamp(from.y, minY, maxY), clamp(from.height, minHeight, maxHeight));
  return nearest.distanceTo(from);
}

/** The maximum, over the box's points, of the dot product of (x, y) with the offset from `from`. */
export function maxAlong(box: Box, from: Vector3, x: number, y: number): number {
  return ((x > 0 ? box.maxX : box.minX) - from.x) * x + ((y > 0 ? box.maxY : box.minY) - from.y) * y;
}
