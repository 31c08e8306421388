// Bodies coming, changing and going.

import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import { collisionBitsOf } from '../state/collisions.js';
import { currentSpeedOf, RIDING, writeIfChanged } from '../state/columns.js';
import type { SimState } from '../state/sim-state.js';
import type { Traits } from '../state/traits.js';
import { carryRiders, reseat } from './carry.js';
import { bodyColumns } from './columns.js';
import { setHeading, turnToward } from './motion.js';
import { setSettled, unlist, wake } from './sleep.js';
import { passTriggers, refile } from './tracking.js';

export interface BodyChange {
  readonly traits: Traits;
  readonly team?: number;
  /** A unit vector. */
  readonly heading?: readonly [number, number];
}

/** The crowd works in single precision, which cannot hold the squares of sizes and speeds beyond these. */
const CROWD_RANGE = { min: 1e-6, max: 1e9 };

const position = new Vector3();

/** Returns its slot. It is nowhere until it is teleported. */
export function addBody(world: SimState, id: number): number {
  const slot = world.agents.allocate();
  const columns = bodyColumns(world);
  world.agents.slotsById.add(id, slot);
  columns.id[slot] = id;
  columns.alive[slot] = 1;
  return slot;
}

export function changeBody(world: SimState, slot: number, layer: number, { traits, team, heading }: BodyChange): void {
  const columns = bodyColumns(world);
  wake(world, slot);
  writeTraits(world, slot, traits, layer);
  if (team !== undefined && team !== columns.team[slot]) {
    columns.team[slot] = team;
    world.spatialHash.remove(slot);
  }
  if (heading === undefined) return;
  setHeading(world, slot, heading);
  turnToward(world, slot, undefined);
}

/** For a body that has changed and not moved. It may now be in other triggers, or be filed under another team. */
export function retrack(world: SimState, slot: number): void {
  if (world.agents.columns.riding[slot] !== RIDING.no) {
    reseat(world, slot);
    return;
  }
  passTriggers(world, slot, world.agents.storedPosition(slot, position), position);
  refile(world, slot);
  carryRiders(world, slot, true);
}

export function removeBody(world: SimState, slot: number): void {
  const { agents } = world;
  world.triggers.leaveAll(world, slot);
  world.spatialHash.remove(slot);
  agents.slotsById.delete(agents.columns.id[slot]);
  setSettled(world, slot, false);
  unlist(world, slot);
  agents.free(slot);
}

export function writeTraits(world: SimState, slot: number, traits: Traits, layer: number): void {
  const columns = bodyColumns(world);
  columns.radius[slot] = traits.radius + 0;
  columns.speed[slot] = traits.speed + 0;
  columns.height[slot] = traits.height;
  columns.isGhost[slot] = Number(!traits.solid);
  columns.slowedByCost[slot] = Number(traits.slowedByCost);
  columns.layer[slot] = layer;
  columns.inVolume[slot] = Number(world.dynamicMap.staticMap.isVolume(layer));
  // One by one, since a loop over their names takes several times as long.
  writeIfChanged(columns.acceleration, slot, traits.acceleration);
  writeIfChanged(columns.turnRate, slot, traits.turnRate);
  writeIfChanged(columns.turnRadius, slot, traits.turnRadius);
  writeIfChanged(columns.reverseSpeed, slot, traits.reverseSpeed);
  writeIfChanged(columns.jumpHeight, slot, traits.jumpHeight);
  writeIfChanged(columns.swimSpeed, slot, traits.swimSpeed);
  writeIfChanged(columns.mass, slot, traits.mass);
  writeIfChanged(columns.sight, slot, traits.sight);
  writeIfChanged(columns.fieldOfView, slot, traits.fieldOfView);
  writeIfChanged(columns.hearing, slot, traits.hearing);
  writeIfChanged(columns.memory, slot, traits.memory);
  writeIfChanged(columns.visibleWithin, slot, traits.visibleWithin);
  writeIfChanged(columns.range, slot, traits.range);
  writeIfChanged(columns.minRange, slot, traits.minRange);
  if (columns.kind[slot] !== traits.kind) columns.kind[slot] = traits.kind;
  if (columns.targetPriority[slot] !== traits.targetPriority) columns.targetPriority[slot] = traits.targetPriority;
  if (columns.sparedDomains[slot] !== traits.sparedDomains) columns.sparedDomains[slot] = traits.sparedDomains;
  if (columns.sparedKinds[slot] !== traits.sparedKinds) columns.sparedKinds[slot] = traits.sparedKinds;
  if (columns.preferredKinds[slot] !== traits.preferredKinds) columns.preferredKinds[slot] = traits.preferredKinds;
  const isInRange = traits.radius >= CROWD_RANGE.min && Math.max(traits.radius, traits.speed) <= CROWD_RANGE.max;
  const { flies } = world.dynamicMap.staticMap.classes[traits.classIndex];
  columns.collisionBits[slot] = collisionBitsOf(traits.collisionLayer, traits.ignoredLayers, flies);
  if (traits.turnRadius > 0) columns.isFacing[slot] = 0;
  columns.hasBody[slot] = Number(isInRange && traits.solid && columns.riding[slot] === RIDING.no);

  // A lower speed holds at once. Left to the brakes, the agent would be over its limit for many ticks.
  const { velocity } = columns;
  const at = slot * VECTOR_SIZE;
  const pace = currentSpeedOf(columns, slot);
  if (pace <= traits.speed) return;
  for (let axis = at; axis < at + VECTOR_SIZE; axis++) velocity[axis] = (velocity[axis] * traits.speed) / pace + 0;
}
