// Agents on links: off the ground, and deaf to orders until they are across.
import { clamp, lengthOf } from '../../core/geometry.js';
import { mayUse } from '../../nav/obstacles/filters.js';
import { endsOf, linkOfPassage } from '../../nav/obstacles/link.js';
import { DEFAULT_SNAP } from '../../nav/terrain.js';
import { Vector3 } from '../../nav/vector.js';
import { setVelocity } from '../body/motion.js';
import { moveOntoLink, moveTo, teleport } from '../body/move.js';
import { displace, fallIfUnsupported } from '../body/off-mesh.js';
import { currentOrderOf } from '../state/order-book.js';
import type { Crossing } from '../state/sim-state.js';
import type { NavigationContext } from './system.js';
import { takeUpWeights } from './terrain-weights.js';
import { dropPlans, replan } from './transitions.js';

/** In map units. More than rounding leaves of the way across. */
const OVER_EXIT = 1e-3;

const position = new Vector3();
const entry = new Vector3();
const exit = new Vector3();

/** Sets an agent off over the link at which its route has ended. If that is of no use to it now, it plans again. */
export function enterLink(world: NavigationContext, slot: number): void {
  const { agents, dynamicMap, settings } = world;
  const { columns } = agents;
  const passage = columns.nextPassage[slot] - 1;
  const terrain = world.terrainOf(slot);
  const link = dynamicMap.links.get(linkOfPassage(passage)) ?? terrain.ownLinks?.get(linkOfPassage(passage));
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
    replan(world, slot);
    return;
  }

  const teleports = link.kind === 'teleporter';
  const top = link.lift && Math.max(position.height, exit.height) + link.lift;
  const length =
    top === undefined ? position.distanceTo(exit) : legsOver(position.toTuple(), exit.toTuple(), top).length;
  const atOwnSpeed = teleports || columns.speed[slot] === 0 ? 0 : length / columns.speed[slot];
  const ticksLeft = Math.min(
    Math.max(1, Math.round((link.duration ?? atOwnSpeed) * settings.tickRate)),
    Number.MAX_SAFE_INTEGER,
  );
  dropPlans(world, slot);
  const order = currentOrderOf(world, slot);
  const crossing = { link: link.id, order, exit: exit.toTuple(), ticksLeft, teleports, enteredAt: world.tick };
  moveOntoLink(world, slot, top === undefined ? crossing : { ...crossing, top });
}

export function advanceCrossings(world: NavigationContext): void {
  const { agents, settings } = world;
  for (const [slot, crossing] of world.crossings) {
    // It begins in the tick after the one in which it came to the link.
    if (crossing.enteredAt === world.tick) continue;
    const from = agents.storedPosition(slot, position).toTuple();
    const [x, y, height] = stepOf(crossing, from);
    moveTo(world, slot, position.set(from[0] + x, from[1] + y, from[2] + height));
    setVelocity(world, slot, x * settings.tickRate, y * settings.tickRate, height * settings.tickRate);
    if (--crossing.ticksLeft > 0) continue;
    // A building may have gone up there meanwhile, the ground may have gone, or the agent may have grown.
    teleport(world, slot, position.readTuple(crossing.exit));
    world.terrainOf(slot).escape(exit.copy(position), agents.columns.radius[slot]);
    if (exit.distanceTo(position) > 0 && !fallIfUnsupported(world, slot)) displace(world, slot, exit);
    replan(world, slot);
  }
}

function stepOf({ exit, ticksLeft, teleports, top }: Crossing, from: readonly number[]): number[] {
  if (top === undefined) return from.map((value, axis) => (teleports ? 0 : (exit[axis] - value) / ticksLeft));
  const { up, across, length } = legsOver(from, exit, top);
  const stride = length / ticksLeft;
  const share = across === 0 ? 0 : clamp((stride - up) / across, 0, 1);
  return [
    (exit[0] - from[0]) * share,
    (exit[1] - from[1]) * share,
    Math.min(up, stride) - Math.max(0, stride - up - across),
  ];
}

/** What is left of a way that goes up to `top`, across and down. Over the exit, only the way down is. */
function legsOver(
  from: readonly number[],
  to: readonly number[],
  top: number,
): { up: number; across: number; length: number } {
  const apart = lengthOf(to[0] - from[0], to[1] - from[1]);
  const [up, across] = apart > OVER_EXIT ? [top - from[2], apart] : [0, 0];
  return { up, across, length: up + across + (from[2] + up - to[2]) };
}

/** The agent's move goes on from there. */
export function teleportAndReplan(world: NavigationContext, slot: number, to: Vector3): void {
  teleport(world, slot, to);
  takeUpWeights(world, slot);
  replan(world, slot);
}
