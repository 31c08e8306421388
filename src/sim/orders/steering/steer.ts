// The order that blends behaviours. They spend one budget of force in the order given, so the first are heard first.

import { lengthOf } from '../../../core/geometry.js';
import type { Behaviour, BehaviourOf } from '../../../protocol/steering.js';
import type { TaskOf } from '../../../protocol/tasks.js';
import type { Outcome } from '../../../protocol/worlds.js';
import { Pose, poseOf } from '../../body/pose.js';
import { drive } from '../../navigation/transitions.js';
import { UPDATE_MODE } from '../../state/columns.js';
import type { Task } from '../../state/task-table.js';
import { accelerationOf } from '../../state/traits.js';
import { lengthOr } from '../../state/units.js';
import type { OrdersContext } from '../system.js';
import type { TaskResult } from '../tasks/legs.js';
import { avoidObstacles, avoidWalls } from './avoiding.js';
import { alignment, cohesion, separation } from './flocking.js';
import { followPath } from './path-following.js';
import { arrive, flee, seek, wander } from './seeking.js';
import { RESPONSE_SECONDS, Vehicle } from './vehicle.js';

type Rule<Given extends Behaviour = Behaviour> = (vehicle: Vehicle, behaviour: Given) => Outcome | undefined;

const RULES: { [Type in Behaviour['type']]: Rule<BehaviourOf<Type>> } = {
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

/** The task's numbers: the velocity that it means to have, and then two for each behaviour. */
const FIRST_MEMORY = 2;
const MEMORY_SIZE = 2;
/** While no behaviour sets a speed, it slows to rest over about this long. */
const COASTING_SECONDS = 0.5;
/** Below this share of its speed it means to stand, so that it comes fully to rest. */
const MIN_SHARE = 0.01;

const vehicle = new Vehicle();
const pose = new Pose();

/** What the behaviours were granted. `share` adds up how much of its request each one got. */
const blend = { forceX: 0.5, forceY: 0.5, share: 0.5, setsPace: false };

export function steer(world: OrdersContext, slot: number, task: Task<TaskOf<'steer'>>): TaskResult {
  const { columns } = world.agents;
  const ticks = ticksToNextStep(world, slot);
  const budget = lengthOr(world, task.spec.maxForce, accelerationOf(columns, slot));
  board(world, slot, task, ticks);
  vehicle.agility = Math.min(budget, accelerationOf(columns, slot));
  const outcome = spend(budget, task.spec.behaviours);
  if (outcome) return outcome;
  applyBlend(world, slot);
  return world.tick + ticks;
}

/** One that strides steers in the ticks in which it chooses a stride, or it would act on where it was before. */
function ticksToNextStep({ agents, settings, tick }: OrdersContext, slot: number): number {
  const updateMode = agents.columns.updateMode[slot];
  const { midPeriod } = settings.lod;
  if (updateMode === UPDATE_MODE.full) return 1;
  return updateMode === UPDATE_MODE.onRails
    ? midPeriod
    : midPeriod - ((tick + midPeriod - (updateMode - UPDATE_MODE.reduced)) % midPeriod);
}

/** Fills in `blend`. Those that get nothing are still asked, since they keep their memory and may end the order. */
function spend(budget: number, behaviours: readonly Behaviour[]): Outcome | undefined {
  let left = budget;
  blend.forceX = 0;
  blend.forceY = 0;
  blend.share = 0;
  blend.setsPace = false;
  for (let index = 0; index < behaviours.length; index++) {
    const behaviour = behaviours[index];
    vehicle.memoryAt = FIRST_MEMORY + index * MEMORY_SIZE;
    vehicle.push(0, 0);
    const outcome = (RULES[behaviour.type] as Rule)(vehicle, behaviour);
    if (outcome) return outcome;
    const weight = behaviour.weight ?? 1;
    const asked = lengthOf(vehicle.forceX, vehicle.forceY);
    blend.setsPace ||= vehicle.setsPace && weight > 0;
    if (asked === 0) continue;
    const granted = Math.min(asked * weight, left);
    blend.forceX += (vehicle.forceX * granted) / asked;
    blend.forceY += (vehicle.forceY * granted) / asked;
    blend.share += granted / asked;
    left -= granted;
  }
  return undefined;
}

function board(world: OrdersContext, slot: number, task: Task<TaskOf<'steer'>>, ticks: number): void {
  const { radius, speed } = world.agents.columns;
  const { at, velocity, headingX, headingY } = poseOf(world, slot, pose);
  task.steering ??= [velocity.x, velocity.y, ...task.spec.behaviours.flatMap(() => [0, 0])];
  const [velocityX, velocityY] = task.steering;
  const pace = lengthOf(velocityX, velocityY);
  vehicle.world = world;
  vehicle.slot = slot;
  vehicle.memory = task.steering;
  vehicle.at.copy(at);
  vehicle.velocityX = velocityX;
  vehicle.velocityY = velocityY;
  vehicle.forwardX = pace > 0 ? velocityX / pace : headingX;
  vehicle.forwardY = pace > 0 ? velocityY / pace : headingY;
  vehicle.radius = radius[slot];
  vehicle.topSpeed = Math.min(speed[slot], lengthOr(world, task.spec.speed, Infinity));
  vehicle.seconds = ticks / world.settings.tickRate;
}

function applyBlend(world: OrdersContext, slot: number): void {
  const { memory, seconds, topSpeed } = vehicle;
  const { forceX, forceY, share, setsPace } = blend;
  const kept = setsPace ? 1 : COASTING_SECONDS / (COASTING_SECONDS + seconds);
  // Any longer, and a long step or a heavy weight would carry the velocity past what the behaviours want.
  const over = Math.min(seconds, RESPONSE_SECONDS / share);
  const [velocityX, velocityY] = [vehicle.velocityX * kept + forceX * over, vehicle.velocityY * kept + forceY * over];
  const pace = lengthOf(velocityX, velocityY);
  const isSlowing = pace < lengthOf(vehicle.velocityX, vehicle.velocityY);
  const scale = pace === 0 || (isSlowing && pace < MIN_SHARE * topSpeed) ? 0 : Math.min(1, topSpeed / pace);
  memory[0] = velocityX * scale + 0;
  memory[1] = velocityY * scale + 0;
  drive(world, slot, memory[0], memory[1], scale > 0);
}
