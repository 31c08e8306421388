// The behaviours that lead toward something, or away from it. One that returns an outcome ends the order.
import { lengthOf } from '../../../core/geometry.js';
import { Vector3 } from '../../../nav/vector.js';
import type { BehaviourOf } from '../../../protocol/steering.js';
import type { Outcome } from '../../../protocol/worlds.js';
import { Pose, poseOf } from '../../body/pose.js';
import { STEERING_SIZE } from '../../state/task-table.js';
import { chanceFor, lengthOr, mapPointOf } from '../../state/units.js';
import type { SteeredAgent } from './steered-agent.js';

type Sought = { readonly to?: number[]; readonly target?: number };

const DEFAULT_LOOKAHEAD_SECONDS = 1;
/** By default an agent slows over what it would cover in this long. */
const SLOWING_SECONDS = 0.75;
/** An agent plans to brake with this share of its force, since its velocity lags behind the one that it wants. */
const BRAKING_SHARE = 0.5;
/** An agent takes at least this many of its steps over what is left, so that a long one does not carry it past. */
const STEPS_TO_STOP = 2;
/** An agent has arrived within this share of its radius, or of half a unit if that is more. */
const ARRIVAL_SHARE = 0.25;
/** How far the point that a wanderer makes for drifts round its circle, in radii of that and roots of a second. */
const DEFAULT_JITTER = 2;
/** That circle lies this many of its radii ahead. */
const WANDER_DISTANCE = 3;
const PURPOSE_OF_CHANCE = 16;

const pose = new Pose();
const goal = new Vector3();

export function seek(agent: SteeredAgent, behaviour: BehaviourOf<'seek' | 'pursue'>): Outcome | undefined {
  if (
    !locate(
      agent,
      behaviour,
      goal,
      behaviour.type === 'pursue' ? (behaviour.lookAhead ?? DEFAULT_LOOKAHEAD_SECONDS) : 0,
    )
  )
    return 'targetLost';
  agent.want(goal.x - agent.at.x, goal.y - agent.at.y);
  return undefined;
}

export function flee(agent: SteeredAgent, behaviour: BehaviourOf<'flee' | 'evade'>): Outcome | undefined {
  const { world, at, forwardX, forwardY } = agent;
  if (!locate(agent, behaviour, goal, 0)) return 'targetLost';
  if (goal.distanceTo(at) > lengthOr(world, behaviour.within, Infinity)) return undefined;
  if (behaviour.type === 'evade') locate(agent, behaviour, goal, behaviour.lookAhead ?? DEFAULT_LOOKAHEAD_SECONDS);
  if (at.x === goal.x && at.y === goal.y) agent.want(forwardX, forwardY);
  else agent.want(at.x - goal.x, at.y - goal.y);
  return undefined;
}

export function arrive(agent: SteeredAgent, behaviour: BehaviourOf<'arrive'>): Outcome | undefined {
  if (!locate(agent, behaviour, goal, 0)) return 'targetLost';
  const { world, radius } = agent;
  const target = behaviour.target === undefined ? undefined : world.agents.slotOf(behaviour.target);
  const touching = target === undefined ? 0 : radius + world.agents.columns.radius[target];
  return slowToward(agent, goal, behaviour.slowing, touching) && target === undefined ? 'arrived' : undefined;
}

export function wander(agent: SteeredAgent, { jitter = DEFAULT_JITTER }: BehaviourOf<'wander'>): undefined {
  const { world, slot, memory, memoryAt, forwardX, forwardY } = agent;
  const random = chanceFor(world, world.agents.columns.id[slot], PURPOSE_OF_CHANCE + (memoryAt % STEERING_SIZE));
  const drift = jitter * Math.sqrt(agent.seconds);
  const ahead = memory[memoryAt] + drift * (2 * random() - 1);
  const aside = memory[memoryAt + 1] + drift * (2 * random() - 1);
  const length = lengthOf(ahead, aside) || 1;
  memory[memoryAt] = ahead / length + 0;
  memory[memoryAt + 1] = aside / length + 0;
  const [along, across] = [WANDER_DISTANCE + ahead / length, aside / length];
  agent.want(forwardX * along - forwardY * across, forwardY * along + forwardX * across);
  return undefined;
}

/** The share of its top speed at which it can still stop within a distance. */
export function paceToStop(agent: SteeredAgent, distance: number, slowing?: number): number {
  const { world, topSpeed, agility, seconds } = agent;
  const over = lengthOr(world, slowing, topSpeed * SLOWING_SECONDS);
  const fastest = Math.min(Math.sqrt(2 * BRAKING_SHARE * agility * distance), distance / (STEPS_TO_STOP * seconds));
  return topSpeed > 0 ? Math.min(1, distance / over, fastest / topSpeed) : 0;
}

/** Returns whether the agent is at the position, or `shortBy` from it. Under or over it, it only stands. */
export function slowToward(agent: SteeredAgent, vector: Vector3, slowing?: number, shortBy = 0): boolean {
  const { at, radius } = agent;
  const distance = Math.max(0, lengthOf(vector.x - at.x, vector.y - at.y) - shortBy);
  const isThere = distance <= ARRIVAL_SHARE * Math.max(radius, 0.5);
  agent.want(vector.x - at.x, vector.y - at.y, isThere ? 0 : paceToStop(agent, distance, slowing));
  return isThere && agent.isLevelWith(vector.height);
}

/** Leaves in `out` the point, or where the target will be when it could be reached, up to so many seconds on. */
function locate(
  { world, at, topSpeed }: SteeredAgent,
  { to, target }: Sought,
  out: Vector3,
  lookAhead: number,
): boolean {
  if (to) {
    mapPointOf(world, to, out);
    return true;
  }
  const slot = world.agents.slotOf(target as number);
  if (slot === undefined) return false;
  const { at: targetAt, velocity } = poseOf(world, slot, pose);
  const seconds = Math.min(lookAhead, targetAt.distanceTo(at) / (topSpeed || 1));
  out.set(targetAt.x + velocity.x * seconds, targetAt.y + velocity.y * seconds, targetAt.height);
  return true;
}
