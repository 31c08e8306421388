// What a change to the obstacles does to the agents: it moves those under one, and renews the routes that it affects.
import { z } from 'zod';
import { type Box, segmentTouchesBox } from '../../core/geometry.js';
import { savedCount } from '../../core/saved.js';
import { classOfLayer } from '../../nav/nav-map.js';
import { SPOT_SIZE, Spot } from '../../nav/spot.js';
import { PLACE, ROUTE } from '../agents/columns.js';
import { relocate } from '../agents/lifecycle.js';
import type { World } from '../world/world.js';
import { regroup, requestRoute } from './requests.js';

const edit = z.object({
  mapVersion: savedCount,
  added: z.boolean(),
  classes: savedCount,
  box: z.object({ minX: z.number(), minY: z.number(), maxX: z.number(), maxY: z.number() }),
});

export type Edit = z.output<typeof edit>;

export const savedEdits = z.object({ seenVersion: savedCount, recent: z.array(edit) });

/** An obstacle blocks whole cells, so it reaches up to one beyond its outline. */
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
export function needsNewRoute({ agents }: World, slot: number, edits: readonly Edit[]): boolean {
  const { columns, routes } = agents;
  const margin = columns.radius[slot] + OVERREACH;
  for (const { added, classes, box } of edits) {
    if ((classes & (1 << classOfLayer(columns.layer[slot]))) === 0) continue;
    if (!added) {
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

function moveCoveredAgents(world: World, box: Box): void {
  const { agents, ground } = world;
  const { alive, radius, layer, isBuried } = agents.columns;
  for (let slot = 0; slot < agents.slotCount; slot++) {
    const { x, y } = agents.positionOf(slot, position);
    const mayBeCovered = isBuried[slot] === 1 || segmentTouchesBox(x, y, x, y, box, radius[slot] + OVERREACH);
    if (alive[slot] === 0 || !mayBeCovered) continue;
    const escaped = ground.terrain(layer[slot]).escape(freed.copy(position), radius[slot]);
    isBuried[slot] = Number(!escaped);
    if (escaped && freed.distanceTo(position) > HAIR) relocate(world, slot, freed);
  }
}

function renewRoutes(world: World, edits: readonly Edit[]): void {
  const { routeState, placeState } = world.agents.columns;
  const anyRemoved = edits.some(({ added }) => !added);
  const mayGetNearer: number[] = [];
  for (const slot of world.agents.awake) {
    if (routeState[slot] === ROUTE.interim || !needsNewRoute(world, slot, edits)) continue;
    if (anyRemoved && placeState[slot] === PLACE.short) mayGetNearer.push(slot);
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
