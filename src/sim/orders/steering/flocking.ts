// The behaviours that react to neighbours. An agent separates from everyone, and coheres and aligns with its own team.

import { lengthOf } from '../../../core/geometry.js';
import { scatter, Vector3 } from '../../../nav/vector.js';
import type { BehaviourOf } from '../../../protocol/steering.js';
import { currentPosition, Pose, poseOf } from '../../body/pose.js';
import { lengthOr } from '../../state/units.js';
import type { SteeredAgent } from './steered-agent.js';

/** By default, in the agent's own radii, or those of the usual body if it is smaller. */
const DEFAULT_RADII = { separation: 5, cohesion: 15, alignment: 10 } as const;
const MIN_RADIUS = 0.4;

/** Only the nearest so many count, or a pile would cost the square of its size. */
const MAX_NEIGHBOURS = { separation: 32, teammates: 128 } as const;

const pose = new Pose();
const position = new Vector3();
const mean = new Vector3();
const ownWay = new Vector3();

export function separation(agent: SteeredAgent, behaviour: BehaviourOf<'separation'>): undefined {
  const { world, slot, at } = agent;
  const reach = reachOf(agent, behaviour);
  let [awayX, awayY] = [0, 0];
  const neighbours = agent.flock.find(reach, MAX_NEIGHBOURS.separation);
  // Two on one position go opposite ways. Those of a pile all react to the same few, so each needs a way of its own.
  const isPile = neighbours.length === MAX_NEIGHBOURS.separation;
  if (isPile) scatter(slot, ownWay);
  for (const other of neighbours) {
    const { x, y } = currentPosition(world, other, position);
    const distance = lengthOf(at.x - x, at.y - y);
    const strength = 1 - distance / reach;
    if (distance === 0 && !isPile) ownWay.set(Math.sign(slot - other), 0, 0);
    awayX += strength * (distance > 0 ? (at.x - x) / distance : ownWay.x);
    awayY += strength * (distance > 0 ? (at.y - y) / distance : ownWay.y);
  }
  agent.push(awayX, awayY);
  return undefined;
}

export function cohesion(agent: SteeredAgent, behaviour: BehaviourOf<'cohesion'>): undefined {
  const reach = reachOf(agent, behaviour);
  if (averageTeammates(agent, reach, 'at', mean))
    agent.push((mean.x - agent.at.x) / reach, (mean.y - agent.at.y) / reach);
  return undefined;
}

export function alignment(agent: SteeredAgent, behaviour: BehaviourOf<'alignment'>): undefined {
  if (averageTeammates(agent, reachOf(agent, behaviour), 'velocity', mean))
    agent.want(mean.x, mean.y, Math.min(1, lengthOf(mean.x, mean.y) / (agent.topSpeed || 1)));
  return undefined;
}

function reachOf(agent: SteeredAgent, { type, radius }: BehaviourOf<keyof typeof DEFAULT_RADII>): number {
  return lengthOr(agent.world, radius, DEFAULT_RADII[type] * Math.max(agent.radius, MIN_RADIUS));
}

/** Leaves in `out` the mean over the neighbours in the agent's own team. False if there are none. */
function averageTeammates(agent: SteeredAgent, reach: number, part: 'at' | 'velocity', out: Vector3): boolean {
  const { world, slot } = agent;
  const { team } = world.agents.columns;
  let [sumX, sumY, count] = [0, 0, 0];
  for (const other of agent.flock.find(reach, MAX_NEIGHBOURS.teammates, team[slot])) {
    const { x, y } = part === 'at' ? currentPosition(world, other, position) : poseOf(world, other, pose).velocity;
    sumX += x;
    sumY += y;
    count++;
  }
  if (count > 0) out.set(sumX / count, sumY / count, 0);
  return count > 0;
}
