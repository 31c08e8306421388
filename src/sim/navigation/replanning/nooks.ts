// A detour's search counts all the ground near a blocker as shut. So an agent that stands in a nook among blockers has its way
// out found here, between their true bodies.

import { lengthOf } from '../../../core/geometry.js';
import { Heap } from '../../../core/heap.js';
import { RayHit } from '../../../nav/terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { sharesStorey } from '../../state/collisions.js';
import type { NavigationContext } from '../system.js';
import { blocks } from './detours.js';

/** In the agent's radii: the step of the search, and how far it goes, which is across any hollow in a crowd. */
const STEP_RADII = 0.5;
const REACH_RADII = 20;
const SIDE = (2 * REACH_RADII) / STEP_RADII + 3;
/** Of the distance at which two touch. A gap that only just fits is hard to find by steering. */
const BERTH = 1.1;
/** Fewer do not engulf an agent. They have shut a door on it. */
const MIN_ENGULFING = 3;
const NEIGHBOURS = [-1, 0, 1].flatMap((x) => [-1, 0, 1].flatMap((y) => (x || y ? [[x, y]] : [])));

interface Blocker {
  readonly slot: number;
  readonly x: number;
  readonly y: number;
  /** How near the agent may come to it. */
  readonly berth: number;
}

const here = new Vector3();
const next = new Vector3();
const hit = new RayHit();
const open = new Heap();

/** Where the agent's detour can start: where it stands, or the mouth of its nook. */
export function findDetourStart(world: NavigationContext, slot: number): Vector3 {
  const blockers = blockersAround(world, slot);
  const { radius } = world.agents.columns;
  // The widest body's square, and the cell by which a blocker's may be rounded out.
  const clearance = 2 * Math.min(world.terrainOf(slot).widestRadius, radius[slot] + 0.5);
  const lackOfClearance = (at: Vector3): number =>
    blockers.reduce(
      (most, { slot: other, x, y }) =>
        Math.max(most, radius[other] + clearance - Math.max(Math.abs(at.x - x), Math.abs(at.y - y))),
      0,
    );
  return search(world, slot, blockers, lackOfClearance)?.at(-1) ?? new Vector3().copy(here);
}

/** The packed positions that lead the agent between blockers to the start of its detour. Empty if it is there, or has no way. */
export function wayToDetour(world: NavigationContext, slot: number, start: Vector3): number[] {
  const near = world.agents.columns.radius[slot];
  const way = search(world, slot, blockersAround(world, slot), (at) => at.distanceTo(start) - near) ?? [];
  return way.flatMap((at, index) => (index > 0 && index % 2 === 0 ? at.toTuple() : []));
}

/** Whether strangers have settled all round the agent, and left it no way out. */
export function isEngulfed(world: NavigationContext, slot: number): boolean {
  const { isSettled, holding, radius } = world.agents.columns;
  const blockers = blockersAround(world, slot);
  const settled = blockers.filter(({ slot: other }) => isSettled[other] === 1 && holding[other] === 0);
  const toRim = (at: Vector3): number => (REACH_RADII - 1) * radius[slot] - lengthOf(at.x - here.x, at.y - here.y);
  return settled.length >= MIN_ENGULFING && search(world, slot, blockers, toRim) === undefined;
}

/** Leaves the agent's position in `here`. */
function blockersAround(world: NavigationContext, slot: number): Blocker[] {
  const { columns, sleepers } = world.agents;
  const { position, radius, height } = columns;
  world.agents.storedPosition(slot, here);
  return [...sleepers.listAround(here.x, here.y, (REACH_RADII + 1) * radius[slot])].flatMap((other) => {
    next.read(position, other * VECTOR_SIZE);
    const above = next.height - here.height;
    if (!sharesStorey(height, slot, other, above) || !blocks(world, other, slot)) return [];
    const berth = Math.min(BERTH * (radius[slot] + radius[other]), lengthOf(next.x - here.x, next.y - here.y));
    return { slot: other, x: next.x, y: next.y, berth };
  });
}

/** Goes best first over a lattice, from `here` to a position at which nothing is `left`. */
function search(
  world: NavigationContext,
  slot: number,
  blockers: readonly Blocker[],
  left: (at: Vector3) => number,
): Vector3[] | undefined {
  const radius = world.agents.columns.radius[slot];
  const terrain = world.terrainOf(slot);
  const nodes = [{ column: 0, row: 0, at: new Vector3().copy(here), parent: -1 }];
  const seen = new Set([0]);
  open.clear();
  open.push(0, 0);
  while (open.size > 0) {
    const node = open.pop();
    const from = nodes[node];
    if (left(from.at) <= 0) {
      const way: Vector3[] = [];
      for (let back = node; back >= 0; back = nodes[back].parent) way.push(nodes[back].at);
      return way.reverse();
    }
    for (const [right, down] of NEIGHBOURS) {
      const [column, row] = [from.column + right, from.row + down];
      if (seen.has(row * SIDE + column) || lengthOf(column, row) * STEP_RADII > REACH_RADII) continue;
      seen.add(row * SIDE + column);
      next.set(here.x + column * STEP_RADII * radius, here.y + row * STEP_RADII * radius, from.at.height);
      if (blockers.some(({ x, y, berth }) => lengthOf(next.x - x, next.y - y) < berth)) continue;
      terrain.raycast(from.at, next, radius, hit);
      if (hit.fraction < 1) continue;
      open.push(nodes.push({ column, row, at: new Vector3().copy(hit.at), parent: node }) - 1, left(hit.at));
    }
  }
  return undefined;
}
