// The order that blends behaviours. They spend one budget of force in the order given, so the first are heard first.
import { lengthOf } from '../../core/geometry.js';
import type { Behaviour, BehaviourOf } from '../../protocol/steering.js';
import type { TaskOf } from '../../protocol/tasks.js';
import { GAIT } from '../agents/columns.js';
import { accelerationOf } from '../agents/traits.js';
import { changeGait, stridingGaitOf } from '../lod/gaits.js';
import { Pose, poseOf } from '../lod/pose.js';
import type { Outcome } from '../orders/events.js';
import type { Task } from '../tasks/task-book.js';
import type { Verdict } from '../tasks/verdict.js';
import { lengthOr } from '../world/units.js';
import type { World } from '../world/world.js';
import { avoidObstacles, avoidWalls } from './avoiding.js';
import { flock } from './flocking.js';
import { arrive, flee, followPath, seek, wander } from './seeking.js';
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
  separation: flock,
  cohesion: flock,
  alignment: flock,
  avoidObstacles,
  avoidWalls,
};

/** The task's numbers: the velocity that it means to have, and then two for each behaviour. */
const FIRST_MEMORY = 2;
/** With no force at all it slows to rest over about this long. */
const COASTING_SECONDS = 0.5;
/** Below this share of its speed it means to stand, so that it comes fully to rest. */
const LEAST_SHARE = 0.01;

const vehicle = new Vehicle();
const pose = new Pose();

export function steer(world: World, slot: number, task: Task<TaskOf<'steer'>>): Verdict {
  const { columns } = world.agents;
  const { behaviours, maxForce } = task.spec;
  const ticks = columns.gait[slot] === GAIT.steering ? 1 : world.settings.lod.midPeriod;
  board(world, slot, task, ticks);
  let [left, forceX, forceY] = [lengthOr(world, maxForce, accelerationOf(columns, slot)), 0, 0];
  for (const [index, behaviour] of behaviours.entries()) {
    vehicle.memoryAt = FIRST_MEMORY + 2 * index;
    vehicle.push(0, 0);
    const outcome = (RULES[behaviour.type] as Rule)(vehicle, behaviour);
    if (outcome) return outcome;
    const asked = lengthOf(vehicle.forceX, vehicle.forceY);
    const granted = Math.min(asked * (behaviour.weight ?? 1), left);
    if (granted === 0) continue;
    forceX += (vehicle.forceX * granted) / asked;
    forceY += (vehicle.forceY * granted) / asked;
    left -= granted;
  }
  drive(world, slot, forceX, forceY);
  return world.tick + ticks;
}

function board(world: World, slot: number, task: Task<TaskOf<'steer'>>, ticks: number): void {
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

function drive(world: World, slot: number, forceX: number, forceY: number): void {
  const { agents } = world;
  const { memory, seconds, topSpeed } = vehicle;
  const isCoasting = forceX === 0 && forceY === 0;
  const kept = isCoasting ? COASTING_SECONDS / (COASTING_SECONDS + seconds) : 1;
  // A longer step than the behaviours' own time would overshoot what they want.
  const over = Math.min(seconds, RESPONSE_SECONDS);
  const [velocityX, velocityY] = [vehicle.velocityX * kept + forceX * over, vehicle.velocityY * kept + forceY * over];
  const pace = lengthOf(velocityX, velocityY);
  const isSlowing = pace < lengthOf(vehicle.velocityX, vehicle.velocityY);
  const scale = pace === 0 || (isSlowing && pace < LEAST_SHARE * topSpeed) ? 0 : Math.min(1, topSpeed / pace);
  memory[0] = velocityX * scale + 0;
  memory[1] = velocityY * scale + 0;
  agents.columns.drive[2 * slot] = memory[0];
  agents.columns.drive[2 * slot + 1] = memory[1];
  agents.columns.isDriven[slot] = scale > 0 ? 1 : 0;
  agents.columns.marchSpeed[slot] = 0;
  if (scale === 0) return;
  agents.wake(slot);
  agents.setSettled(slot, false);
  if (agents.columns.gait[slot] === GAIT.jumping) changeGait(world, slot, stridingGaitOf(world, slot));
}
