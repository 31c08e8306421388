// What a change to the obstacles does to the agents: it moves those under one, and renews the routes that it affects.
import { z } from 'zod';
import { type Box, segmentTouchesBox } from '../../core/geometry.js';
import { savedCount } from '../../core/saved.js';
import { isForLayer } from '../../nav/ground.js';
import { sizeClassOfLayer } from '../../nav/nav-map.js';
import { SPOT_SIZE, Spot } from '../../nav/spot.js';
import { PLACE, ROUTE } from '../agents/columns.js';
import { relocate } from '../agents/lifecycle.js';
import type { World } from '../world/world.js';
import { regroup, requestRoute } from './requests.js';

const edit = z.object({
  mapVersion: savedCount,
  /** Whether it closes ground or makes it dearer, as opposed to opening a way. */
  closes: z.boolean(),
  classes: savedCount,
  box: z.object({ minX: z.number(), minY: z.number(), maxX: z.number(), maxY: z.number() }),
});

export type Edit = z.output<typeof edit>;

export const savedEdits = z.object({ seenVersion: savedCount, recent: z.array(edit) });

/** An obstacle blocks whole cells, or has its grown corners cut straight, so it reaches a little beyond its outline. */
const OVERREACH = 1;
/** A relocation shorter than this is rounding. */
const HAIR = 1e-9;

/** The edits that no tick has seen, or that a route in flight knows nothing of. */
export class EditLog {
  seenVersion = 0;
  recent: Edit[] = [];

  since(mapVersion: number): Edit[] {
    return this.recent.filter((each) => each.mapVersion > mapVersion);
  }
}

const position = new Spot();
const freed = new Spot();

export function reactToEdits(world: World): void {
  const { edits, ground, planner } = world;
  if (edits.recent.length === 0) return;
  const unseen = edits.since(edits.seenVersion);
  edits.seenVersion = ground.version;
  edits.recent = edits.since(planner.batches[0]?.header.mapVersion ?? ground.version);
  if (unseen.length === 0) return;
  moveCoveredAgents(world, enclose(unseen));
  renewRoutes(world, unseen);
}

/** Whether a new obstacle lies on the agent's route, or one has gone while its route falls short. */
export function needsNewRoute(world: World, slot: number, edits: readonly Edit[]): boolean {
  const { columns, routes } = world.agents;
  const margin = reachOf(world, slot);
  for (const each of edits) {
    const { closes, box } = each;
    if (!isForLayer(each, columns.layer[slot])) continue;
    if (!closes) {
      if (columns.routeState[slot] === ROUTE.short) return true;
      continue;
    }
    let x = columns.position[slot * SPOT_SIZE];
    let y = columns.position[slot * SPOT_SIZE + 1];
    for (let at = routes.next[slot]; at < routes.end[slot]; at += SPOT_SIZE) {
      if (segmentTouchesBox(x, y, routes.points[at], routes.points[at + 1], box, margin)) return true;
      x = routes.points[at];
      y = routes.points[at + 1];
    }
  }
  return false;
}

/** How far from an obstacle an agent may be affected. Obstacles are grown by the size class, where there is one. */
function reachOf({ agents, ground }: World, slot: number): number {
  const largest = ground.map.radii[sizeClassOfLayer(agents.columns.layer[slot])];
  return (largest < Infinity ? largest * Math.SQRT2 : 0) + OVERREACH;
}

function moveCoveredAgents(world: World, box: Box): void {
  const { agents } = world;
  const { alive, radius, isBuried, isCrossing } = agents.columns;
  for (let slot = 0; slot < agents.slotCount; slot++) {
    const { x, y } = agents.positionOf(slot, position);
    const mayBeCovered = isBuried[slot] === 1 || segmentTouchesBox(x, y, x, y, box, reachOf(world, slot));
    if (alive[slot] === 0 || isCrossing[slot] === 1 || !mayBeCovered) continue;
    const escaped = world.terrainOf(slot).escape(freed.copy(position), radius[slot]);
    isBuried[slot] = Number(!escaped);
    if (escaped && freed.distanceTo(position) > HAIR) relocate(world, slot, freed);
  }
}

function renewRoutes(world: World, edits: readonly Edit[]): void {
  const { routeState, placeState } = world.agents.columns;
  const anyOpened = edits.some(({ closes }) => !closes);
  const mayGetNearer: number[] = [];
  for (const slot of world.agents.awake) {
    if (routeState[slot] === ROUTE.interim || !needsNewRoute(world, slot, edits)) continue;
    if (anyOpened && placeState[slot] === PLACE.short) mayGetNearer.push(slot);
    else requestRoute(world, slot);
  }
  regroup(world, mayGetNearer);
}

function enclose(edits: readonly Edit[]): Box {
  return edits.reduce(
    (all, { box }) => ({
      minX: Math.min(all.minX, box.minX),
      minY: Math.min(all.minY, box.minY),
      maxX: Math.max(all.maxX, box.maxX),
      maxY: Math.max(all.maxY, box.maxY),
    }),
    edits[0].box,
  );
}
