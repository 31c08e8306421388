// Agents on links: off the ground, and deaf to orders until they are across.
import { z } from 'zod';
import { savedCount, savedVector } from '../../core/saved.js';
import { mayUse } from '../../nav/obstacles/dynamic-map.js';
import { endsOf, linkOfPassage } from '../../nav/obstacles/link.js';
import { DEFAULT_SNAP } from '../../nav/terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import { notePlacing, noteUpdate, noteWalk } from '../body/move.js';
import { orderInHand } from '../orders/orders.js';
import type { World } from '../world/world.js';
import { dropRoute, planAfresh, restartProgress } from './transitions.js';

export const savedCrossing = z.object({
  link: savedCount,
  order: savedCount,
  exit: savedVector,
  ticksLeft: savedCount,
  teleports: z.boolean(),
  enteredAt: savedCount,
});

export type Crossing = z.output<typeof savedCrossing>;

const position = new Vector3();
const entry = new Vector3();
const exit = new Vector3();

/** Sets an agent off over the link at which its route has ended. If that is of no use to it now, it plans again. */
export function enterLink(world: World, slot: number): void {
  const { agents, dynamicMap, settings } = world;
  const { columns } = agents;
  const passage = columns.nextPassage[slot] - 1;
  const link = dynamicMap.links.get(linkOfPassage(passage));
  const terrain = world.terrainOf(slot);
  const ends = link && mayUse(link, columns.layer[slot], columns.team[slot]) ? endsOf(link, passage) : undefined;
  const onGround = (end: readonly number[], out: Vector3): boolean => terrain.linkEnd(out.readTuple(end), out);
  agents.storedPosition(slot, position);
  if (
    !link ||
    !ends ||
    !onGround(ends[0], entry) ||
    !onGround(ends[1], exit) ||
    entry.distanceTo(position) > DEFAULT_SNAP
  ) {
    planAfresh(world, slot);
    return;
  }

  const teleports = link.kind === 'teleporter';
  const atOwnSpeed = teleports || columns.speed[slot] === 0 ? 0 : position.distanceTo(exit) / columns.speed[slot];
  const ticksLeft = Math.min(
    Math.max(1, Math.round((link.duration ?? atOwnSpeed) * settings.tickRate)),
    Number.MAX_SAFE_INTEGER,
  );
  dropRoute(world, slot);
  columns.requestPriority[slot] = 0;
  columns.isCrossing[slot] = 1;
  const order = orderInHand(world, slot);
  world.crossings.set(slot, {
    link: link.id,
    order,
    exit: exit.toTuple(),
    ticksLeft,
    teleports,
    enteredAt: world.tick,
  });
  world.events.raise('linkEntered', world.tick, order, columns.id[slot], link.id);
}

export function advanceCrossings(world: World): void {
  const { position: positions, velocity, radius, clearance } = world.agents.columns;
  for (const [slot, crossing] of world.crossings) {
    const at = slot * VECTOR_SIZE;
    // It begins in the tick after the one in which it came to the link.
    if (crossing.enteredAt === world.tick) continue;
    entry.read(positions, at);
    for (let axis = 0; axis < VECTOR_SIZE; axis++) {
      const step = crossing.teleports ? 0 : (crossing.exit[axis] - positions[at + axis]) / crossing.ticksLeft;
      positions[at + axis] += step;
      velocity[at + axis] = step * world.settings.tickRate;
    }
    noteWalk(world, slot, entry, position.read(positions, at));
    noteUpdate(world, slot);
    if (--crossing.ticksLeft > 0) continue;
    // A building may have gone up there meanwhile, or the agent may have grown.
    world.terrainOf(slot).escape(exit.readTuple(crossing.exit), radius[slot]);
    exit.write(positions, at);
    velocity.fill(0, at, at + VECTOR_SIZE);
    clearance[slot] = 0;
    leaveLink(world, slot);
    restartProgress(world, slot);
    planAfresh(world, slot);
    notePlacing(world, slot);
  }
}

/** Every agent that enters a link leaves it, also one that is removed or put elsewhere on the way. */
export function leaveLink({ agents, crossings, events, tick }: World, slot: number): void {
  if (agents.columns.isCrossing[slot] === 0) return;
  const { link, order } = crossings.get(slot) as Crossing;
  agents.columns.isCrossing[slot] = 0;
  crossings.delete(slot);
  events.raise('linkLeft', tick, order, agents.columns.id[slot], link);
}
