// Finds ground for a body where it touches no other.

import { lengthOf } from '../../core/geometry.js';
import { MAX_BODY_RADIUS } from '../../core/limits.js';
import { Vector3 } from '../../nav/vector.js';
import { collidesWith, sharesStorey } from '../state/collisions.js';
import type { SimState } from '../state/sim-state.js';
import { currentPosition } from './pose.js';

/** Between the positions that are tried, in radii. A little over 2, so that those put down together do not push. */
const PITCH_RADII = 2.1;
/** A tiny body takes longer steps, or it would never get out from under a large one. */
const MIN_PITCH = 0.4;
/** Bounds the work. It is several times what the most riders round the widest body need. */
const MAX_TRIED = 8192;
const FIRST_RANGE = 8;
/** The cosines and sines of the six steps of a hexagonal lattice, from straight back round to straight ahead. */
const STEPS = [-1, -0.5, 0.5, 1].flatMap((cosine) => {
  const sine = Math.sqrt(1 - cosine * cosine);
  return sine === 0 ? [[cosine, 0]] : [sine, -sine].map((each) => [cosine, each]);
});

/** Another body, with the distance between centres at which the two touch. */
export interface Neighbour {
  readonly slot: number;
  readonly at: Vector3;
  readonly contact: number;
}

/** The bodies that the agent could touch within `range` of `centre`, in no order. */
export function bodiesAround(world: SimState, slot: number, centre: Vector3, range: number): Neighbour[] {
  const { spatialHash, agents } = world;
  const { radius } = agents.columns;
  const side = range + radius[slot] + MAX_BODY_RADIUS;
  const count = spatialHash.search(centre.x - side, centre.y - side, centre.x + side, centre.y + side);
  const bodies: Neighbour[] = [];
  for (const other of spatialHash.found.subarray(0, count)) {
    if (other === slot || !collidesWith(agents.columns, slot, other)) continue;
    const body = {
      slot: other,
      at: currentPosition(world, other, new Vector3()),
      contact: radius[slot] + radius[other],
    };
    if (lengthOf(body.at.x - centre.x, body.at.y - centre.y) <= range + body.contact) bodies.push(body);
  }
  return bodies;
}

/** Whether the agent would overlap that body if it stood at a position. */
export function overlaps({ agents }: SimState, slot: number, at: Vector3, body: Neighbour): boolean {
  if (Math.abs(body.at.x - at.x) >= body.contact || Math.abs(body.at.y - at.y) >= body.contact) return false;
  const { height } = agents.columns;
  const above = body.at.height - at.height;
  const isLevel = sharesStorey(height, slot, body.slot, above);
  return isLevel && lengthOf(body.at.x - at.x, body.at.y - at.y) < body.contact;
}

/**
 * The first free position of a flood from `start`, which is on the ground. The flood goes by steps that the agent could
 * walk, so it follows a passage and crosses no wall. It tries behind the agent first.
 */
export function findFreeGround(world: SimState, slot: number, start: Vector3): Vector3 | undefined {
  const { radius, heading } = world.agents.columns;
  const terrain = world.terrainOf(slot);
  const pitch = Math.max(PITCH_RADII * radius[slot], MIN_PITCH);
  const [headingX, headingY] = [pitch * heading[2 * slot], pitch * heading[2 * slot + 1]];
  const keyOf = ({ x, y }: Vector3): number =>
    Math.round((2 * (x - start.x)) / pitch) * 8 * MAX_TRIED + Math.round((2 * (y - start.y)) / pitch);
  const flood = [new Vector3().copy(start)];
  const reached = new Set([keyOf(start)]);
  let range = FIRST_RANGE;
  let bodies = bodiesAround(world, slot, start, range);
  for (let index = 0; index < Math.min(flood.length, MAX_TRIED); index++) {
    const at = flood[index];
    if (at.distanceTo(start) > range) {
      range = 2 * at.distanceTo(start);
      bodies = bodiesAround(world, slot, start, range);
    }
    if (!bodies.some((body) => overlaps(world, slot, at, body))) return at;
    for (const [cosine, sine] of STEPS) {
      const next = new Vector3().copy(at);
      terrain.slide(next, headingX * cosine - headingY * sine, headingY * cosine + headingX * sine, radius[slot]);
      const key = keyOf(next);
      if (reached.has(key)) continue;
      flood.push(next);
      reached.add(key);
    }
  }
  return undefined;
}
