// Wandering. It goes by straight legs where it can, which need no search.

import { lengthOf } from '../../../core/geometry.js';
import { RayHit } from '../../../nav/terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import type { TaskOf } from '../../../protocol/tasks.js';
import { currentPosition } from '../../body/pose.js';
import { SlotRows } from '../../kernels/rows.js';
import { isCheapWalk } from '../../navigation/formations/approach.js';
import { NO_OUTCOME } from '../../state/task-table.js';
import { chanceFor, lengthOr, mapPointOf, ticksIn } from '../../state/units.js';
import type { OrdersContext } from '../system.js';
import { AT_END_OF_LEG, type MoveBatch, type TaskResult } from './batch.js';
import { isWalking, walkTo } from './legs.js';
import { joinSquad, middleMemberOf } from './squads.js';
import { PURPOSE, stopShort } from './straight-legs.js';
import { type FrozenTasks, kernelsOver, type TaskKernel, taskKernelSet } from './task-view.js';
import { isSquad } from './travel.js';

const DEFAULT_WANDER_RADIUS = 8;
const DEFAULT_PAUSE = [1, 4] as const;

// A row's numbers, after the centre.
const RADIUS = 3;
const GOAL = 4;
const WIDTH = 7;

const legs = new SlotRows(WIDTH);
const position = new Vector3();
const centre = new Vector3();
const goal = new Vector3();
const hit = new RayHit();

/** `index` counts its legs. */
export function wander(world: OrdersContext, slot: number, spec: TaskOf<'wander'>, batch: MoveBatch): TaskResult {
  const { legOutcome } = world.tasks.columns;
  if (isSquad(spec)) return joinSquad(world, slot, batch);
  if (isWalking(world, slot)) return AT_END_OF_LEG;
  if (legOutcome[slot] === NO_OUTCOME) {
    batch.wanderers.push(slot);
    return AT_END_OF_LEG;
  }
  legOutcome[slot] = NO_OUTCOME;
  return endOfPause(world, slot, spec);
}

/** A herd pauses once all of it has stopped, until the tick in `until`. */
export function wanderAsSquad(world: OrdersContext, members: number[], spec: TaskOf<'wander'>): void {
  const { legOutcome, until, index } = world.tasks.columns;
  if (members.some((slot) => isWalking(world, slot) || world.tick < until[slot])) return;
  const chooser = middleMemberOf(world, members);
  if (members.some((slot) => legOutcome[slot] !== NO_OUTCOME)) {
    for (const slot of members) legOutcome[slot] = NO_OUTCOME;
    const end = endOfPause(world, chooser, spec);
    for (const slot of members) until[slot] = end;
    return;
  }
  findHome(world, members[0], spec);
  chooseGoal(world, chooser, lengthOr(world, spec.radius, DEFAULT_WANDER_RADIUS));
  for (const slot of members) index[slot]++;
  walkTo(world, members, { ...spec, goal });
}

/** Leaves it in `centre`. */
function findHome(world: OrdersContext, slot: number, { home }: TaskOf<'wander'>): Vector3 {
  return home ? mapPointOf(world, home, centre) : centre.read(world.tasks.columns.anchor, slot * VECTOR_SIZE);
}

function endOfPause(world: OrdersContext, slot: number, spec: TaskOf<'wander'>): number {
  const pause = spec.pause ?? DEFAULT_PAUSE;
  const share = chanceFor(world, world.agents.columns.id[slot], PURPOSE.wander)();
  return world.tick + ticksIn(world, pause[0] + (pause[1] - pause[0]) * share);
}

export function moveWanderers(world: OrdersContext, { wanderers }: MoveBatch): void {
  const { index } = world.tasks.columns;
  legs.clear();
  for (const slot of wanderers) {
    const spec = world.tasks.specOf(slot) as TaskOf<'wander'>;
    const at = legs.add(slot) * WIDTH;
    findHome(world, slot, spec).write(legs.arrays.numbers, at);
    legs.arrays.numbers[at + RADIUS] = lengthOr(world, spec.radius, DEFAULT_WANDER_RADIUS);
  }
  kernelsOver(world, WANDERING, legs.arrays)(chooseGoals, legs.count);
  const { slots, outcomes, numbers } = legs.arrays;
  for (let row = 0; row < legs.count; row++) {
    index[slots[row]]++;
    walkTo(world, [slots[row]], goal.read(numbers, row * WIDTH + GOAL), outcomes[row] === 1);
  }
}

/** The outcome is 1 if the straight walk to the goal is clear and cheap. */
const chooseGoals: TaskKernel = ({ world, rows: { slots, outcomes, numbers } }, begin, end) => {
  for (let row = begin; row < end; row++) {
    centre.read(numbers, row * WIDTH);
    outcomes[row] = Number(chooseGoal(world, slots[row], numbers[row * WIDTH + RADIUS]));
    goal.write(numbers, row * WIDTH + GOAL);
  }
};

export const WANDERING = taskKernelSet('wandering', [chooseGoals]);

function chooseGoal(world: FrozenTasks, slot: number, radius: number): boolean {
  const { id, radius: radii, inVolume } = world.agents.columns;
  const terrain = world.terrainOf(slot);
  currentPosition(world, slot, position);
  const isOutside = lengthOf(position.x - centre.x, position.y - centre.y) > radius + radii[slot];
  // At first, a home that is near may still be behind a wall or on another storey.
  if (isOutside || (world.tasks.columns.index[slot] === 0 && !terrain.raycast(position, centre, 0, hit))) {
    goal.copy(centre);
    return false;
  }
  const random = chanceFor(world, id[slot], PURPOSE.wander);
  let [x, y] = [1, 1];
  while (x * x + y * y > 1) [x, y] = [2 * random() - 1, 2 * random() - 1];
  goal.set(centre.x + x * radius, centre.y + y * radius, (inVolume[slot] === 1 ? centre : position).height);
  const isClear = stopShort(world, slot, position, goal) || terrain.raycast(position, goal, radii[slot], hit);
  return isClear && isCheapWalk(terrain, position, goal);
}
