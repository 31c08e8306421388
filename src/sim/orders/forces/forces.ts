// What is done to an agent against its will. Its order waits meanwhile, and goes on afterward.

import { DEFAULT_SNAP } from '../../../nav/terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { catchUp } from '../../body/catch-up.js';
import { noteUpdate, noteWalk } from '../../body/move.js';
import { currentPosition } from '../../body/pose.js';
import { assignTier, markFight } from '../../lod/tiers.js';
import { dropRoute, planAfresh, restartProgress } from '../../navigation/transitions.js';
import { UPDATE_MODE } from '../../state/columns.js';
import { ticksIn } from '../../state/units.js';
import { relocate } from '../../world/lifecycle.js';
import type { World } from '../../world/world.js';
import type { Affliction } from './saved-forces.js';

type Slow = Affliction['slows'][number];

const from = new Vector3();
const to = new Vector3();

/** It lands on the ground nearest to the point that it could have walked to. False if that is not within a snap of it. */
export function teleport(world: World, slot: number, point: Vector3): boolean {
  const { radius, isCrossing } = world.agents.columns;
  const terrain = world.terrainOf(slot);
  if (isCrossing[slot] === 1) from.readTuple(world.crossings.get(slot)?.exit ?? []);
  else currentPosition(world, slot, from);
  if (!terrain.nearest(from, radius[slot], Infinity, undefined, from)) return false;
  if (!terrain.nearest(point, radius[slot], DEFAULT_SNAP, from, to)) return false;
  const affliction = world.afflictions.get(slot);
  if (affliction) affliction.knock = undefined;
  relocate(world, slot, to);
  assignTier(world, slot, false);
  return true;
}

/** It replaces an earlier one. An agent on a link is not moved by it. */
export function knockBack(world: World, slot: number, offsetX: number, offsetY: number, seconds: number): void {
  const ticks = ticksIn(world, seconds);
  markFight(world, slot);
  dropRoute(world, slot);
  afflictionOf(world, slot).knock = {
    stepX: offsetX / ticks + 0,
    stepY: offsetY / ticks + 0,
    until: world.tick + ticks,
  };
  setSlowing(world, slot);
}

/** The strongest holds. A share of 0 roots the agent, and a time of 0 lifts all of that kind. */
export function slow(world: World, slot: number, share: number, seconds: number): void {
  const affliction = afflictionOf(world, slot);
  const added = { share, until: world.tick + ticksIn(world, seconds) };
  const isSameKind = (other: Slow): boolean => (other.share === 0) === (share === 0);
  // A root outdoes no slow, since either may be lifted alone.
  const isOutdone = (other: Slow): boolean => isSameKind(other) && (seconds === 0 || outdoes(added, other));
  affliction.slows = affliction.slows.filter((other) => !isOutdone(other));
  if (seconds > 0 && !affliction.slows.some((other) => isSameKind(other) && outdoes(other, added)))
    affliction.slows.push(added);
  setSlowing(world, slot);
}

/** Before the agents move. */
export function reviewAfflictions(world: World): void {
  const { afflictions, tick } = world;
  const { slowing, velocity } = world.agents.columns;
  for (const [slot, affliction] of afflictions) {
    if (affliction.slows.some(({ until }) => until < tick))
      affliction.slows = affliction.slows.filter(({ until }) => until >= tick);
    if (affliction.knock) velocity.fill(0, slot * VECTOR_SIZE, (slot + 1) * VECTOR_SIZE);
    if (affliction.knock && affliction.knock.until < tick) {
      affliction.knock = undefined;
      planAfresh(world, slot);
    }
    setSlowing(world, slot);
    // Being held is no fault of the way.
    if (slowing[slot] === 1) restartProgress(world, slot);
    if (affliction.knock === undefined && affliction.slows.length === 0) afflictions.delete(slot);
  }
}

/** After the agents have moved. */
export function applyKnocks(world: World): void {
  const { agents, afflictions, settings } = world;
  const { position, velocity, radius, clearance, isCrossing, updateMode } = agents.columns;
  for (const [slot, { knock }] of afflictions) {
    if (knock === undefined || isCrossing[slot] === 1) continue;
    catchUp(world, slot);
    agents.wake(slot);
    agents.setSettled(slot, false);
    world.terrainOf(slot).slide(to.copy(agents.storedPosition(slot, from)), knock.stepX, knock.stepY, radius[slot]);
    to.write(position, slot * VECTOR_SIZE);
    clearance[slot] = 0;
    noteWalk(world, slot, from, to);
    noteUpdate(world, slot);
    const { tickRate } = settings;
    // Any other would be read as having gone on at that velocity.
    if (updateMode[slot] === UPDATE_MODE.full)
      velocity.set(
        [(to.x - from.x) * tickRate, (to.y - from.y) * tickRate, (to.height - from.height) * tickRate],
        slot * VECTOR_SIZE,
      );
  }
}

function outdoes(first: Slow, second: Slow): boolean {
  return first.share <= second.share && first.until >= second.until;
}

function afflictionOf({ afflictions }: World, slot: number): Affliction {
  const affliction = afflictions.get(slot) ?? { slows: [] };
  afflictions.set(slot, affliction);
  return affliction;
}

function setSlowing(world: World, slot: number): void {
  const { agents } = world;
  const { slowing, velocity } = agents.columns;
  const { knock, slows } = world.afflictions.get(slot) as Affliction;
  const share = knock ? 0 : slows.reduce((least, each) => Math.min(least, each.share), 1);
  if (slowing[slot] === Math.fround(1 - share)) return;
  catchUp(world, slot);
  agents.wake(slot);
  slowing[slot] = 1 - share;
  if (share === 0) velocity.fill(0, slot * VECTOR_SIZE, (slot + 1) * VECTOR_SIZE);
}
