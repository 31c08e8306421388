// The order that blends behaviours. They spend one budget of force in the order given, so the first have priority.

import { lengthOf } from '../../../core/geometry.js';
import type { Behaviour, BehaviourOf } from '../../../protocol/steering.js';
import type { TaskOf } from '../../../protocol/tasks.js';
import type { Outcome } from '../../../protocol/worlds.js';
import { Pose, poseOf } from '../../body/pose.js';
import { UPDATE_MODE } from '../../state/columns.js';
import type { FrozenWorld } from '../../state/frozen-world.js';
import { steeringSizeFor } from '../../state/task-table.js';
import { accelerationOf } from '../../state/traits.js';
import { lengthOr } from '../../state/units.js';
import { avoidObstacles, avoidWalls } from './avoiding.js';
import { alignment, cohesion, separation } from './flocking.js';
import { followPath } from './path-following.js';
import { arrive, flee, seek, wander } from './seeking.js';
import { RESPONSE_SECONDS, type SteeredAgent } from './steered-agent.js';

type BehaviourUpdate<Given extends Behaviour = Behaviour> = (
  agent: SteeredAgent,
  behaviour: Given,
) => Outcome | undefined;

const BEHAVIOURS: { [Type in Behaviour['type']]: BehaviourUpdate<BehaviourOf<Type>> } = {
  seek,
  pursue: seek,
  flee,
  evade: flee,
  arrive,
  wander,
  path: followPath,
  separation,
  cohesion,
  alignment,
  avoidObstacles,
  avoidWalls,
};

/** While no behaviour sets a speed, the agent slows to rest over about this long. */
const COASTING_SECONDS = 0.5;
/** Below this share of its speed the agent stops, so that it comes fully to rest. */
const MIN_SHARE = 0.01;

const pose = new Pose();

/** Changes only the agent's memory, which starts with the desired velocity. Returns the outcome if the order has ended. */
export function steer(agent: SteeredAgent, slot: number, spec: TaskOf<'steer'>): Outcome | undefined {
  const { world } = agent;
  const { columns } = world.agents;
  const budget = lengthOr(world, spec.maxForce, accelerationOf(columns, slot));
  loadAgent(agent, slot, spec, ticksToNextStep(world, slot));
  agent.agility = Math.min(budget, accelerationOf(columns, slot));
  return blend(agent, budget, spec.behaviours);
}

/** An agent with reduced updates steers in the ticks in which it is moved, or it would act on a stale position. */
export function ticksToNextStep({ agents, settings, tick }: FrozenWorld, slot: number): number {
  const updateMode = agents.columns.updateMode[slot];
  const { midPeriod } = settings.lod;
  if (updateMode === UPDATE_MODE.full) return 1;
  return updateMode === UPDATE_MODE.onRails
    ? midPeriod
    : midPeriod - ((tick + midPeriod - (updateMode - UPDATE_MODE.reduced)) % midPeriod);
}

/** A behaviour that gets none of the budget still runs, since it keeps its memory and may end the order. */
function blend(agent: SteeredAgent, budget: number, behaviours: readonly Behaviour[]): Outcome | undefined {
  let left = budget;
  let forceX = 0;
  let forceY = 0;
  // The sum, over the behaviours, of the share of its request that each was granted.
  let share = 0;
  let setsPace = false;
  for (let index = 0; index < behaviours.length; index++) {
    const behaviour = behaviours[index];
    agent.memoryAt = agent.start + steeringSizeFor(index);
    agent.push(0, 0);
    const outcome = (BEHAVIOURS[behaviour.type] as BehaviourUpdate)(agent, behaviour);
    if (outcome) return outcome;
    const weight = behaviour.weight ?? 1;
    const asked = lengthOf(agent.forceX, agent.forceY);
    setsPace ||= agent.setsPace && weight > 0;
    if (asked === 0) continue;
    const granted = Math.min(asked * weight, left);
    forceX += (agent.forceX * granted) / asked;
    forceY += (agent.forceY * granted) / asked;
    share += granted / asked;
    left -= granted;
  }
  applyForce(agent, forceX, forceY, share, setsPace);
  return undefined;
}

function loadAgent(agent: SteeredAgent, slot: number, spec: TaskOf<'steer'>, ticks: number): void {
  const { world, memory, start } = agent;
  const { radius, speed } = world.agents.columns;
  const { at, headingX, headingY } = poseOf(world, slot, pose);
  const velocityX = memory[start];
  const velocityY = memory[start + 1];
  const pace = lengthOf(velocityX, velocityY);
  agent.slot = slot;
  agent.at.copy(at);
  agent.velocityX = velocityX;
  agent.velocityY = velocityY;
  agent.forwardX = pace > 0 ? velocityX / pace : headingX;
  agent.forwardY = pace > 0 ? velocityY / pace : headingY;
  agent.radius = radius[slot];
  agent.topSpeed = Math.min(speed[slot], lengthOr(world, spec.speed, Infinity));
  agent.seconds = ticks / world.settings.tickRate;
}

function applyForce(agent: SteeredAgent, forceX: number, forceY: number, share: number, setsPace: boolean): void {
  const { memory, start, seconds, topSpeed } = agent;
  const kept = setsPace ? 1 : COASTING_SECONDS / (COASTING_SECONDS + seconds);
  // Any longer, and a long step or a heavy weight would carry the velocity past what the behaviours want.
  const over = Math.min(seconds, RESPONSE_SECONDS / share);
  const [velocityX, velocityY] = [agent.velocityX * kept + forceX * over, agent.velocityY * kept + forceY * over];
  const pace = lengthOf(velocityX, velocityY);
  const isSlowing = pace < lengthOf(agent.velocityX, agent.velocityY);
  const scale = pace === 0 || (isSlowing && pace < MIN_SHARE * topSpeed) ? 0 : Math.min(1, topSpeed / pace);
  memory[start] = velocityX * scale + 0;
  memory[start + 1] = velocityY * scale + 0;
}
