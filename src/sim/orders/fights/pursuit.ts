// Moves each pack toward its target, on the courses that the kernels find. Those who need a search go as one group.

import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { currentPosition } from '../../body/pose.js';
import { SlotRows } from '../../kernels/rows.js';
import { FIRST_OBSTACLE_TARGET, MANOEUVRE, NOBODY } from '../../state/task-table.js';
import { setFooting } from '../columns.js';
import type { OrdersContext } from '../system.js';
import type { Chaser, MoveBatch } from '../tasks/batch.js';
import { isWalking, walkTo } from '../tasks/legs.js';
import { COURSE, takeCourse } from '../tasks/moving-goal.js';
import { kernelsOver } from '../tasks/task-view.js';
import { targetSlotOf } from './aim.js';
import { lastSeenOf, reportNoWay } from './chasing.js';
import { WAY } from './closing.js';
import { face } from './facing.js';
import { runFightKernel } from './fight-view.js';
import { FLANKER, FLANKING } from './flanking.js';
import { CHASER, chooseCourses, findRoles, PACK, PACKS, shareOutSlots } from './pack-kernels.js';

/** The share of its area that a pack's bodies cover. */
const PACKING = 0.6;
/** Where so many of a pack need a search, those on a field go with them, so that one new field serves all. */
const MIN_SHARE_FOR_ALL = 0.25;

const packs = new SlotRows(PACK.width);
const chasers = new SlotRows(CHASER.width);
const flankers = new SlotRows(FLANKER.width);
const goal = new Vector3();

export function movePacks(world: OrdersContext, batch: MoveBatch): void {
  packs.clear();
  chasers.clear();
  // A chaser whose task has ended since it joined may have begun its next one already.
  const isStillOn = ({ slot, serial }: Chaser): boolean => world.tasks.serialOf(slot) === serial;
  for (const [target, joined] of batch.packs) addPack(world, target, joined.filter(isStillOn));
  const run = kernelsOver(world, PACKS, chasers.arrays, packs.arrays);
  run(findRoles, chasers.count);
  run(shareOutSlots, packs.count);
  run(chooseCourses, chasers.count);
  flank(world);
  let pack = 0;
  for (const target of batch.packs.keys()) takeCourses(world, batch, pack++, target);
  stepUp(world);
}

/** Where a pack's target is. For an obstacle that is the point that one member aims at. */
export function findPackGoal(world: OrdersContext, target: number, member: number, out: Vector3): Vector3 {
  return target < FIRST_OBSTACLE_TARGET ? currentPosition(world, target, out) : out.copy(lastSeenOf(world, member));
}

/** The radius of the ground that a pack takes up. */
export function spreadOf({ agents: { columns } }: OrdersContext, pack: readonly Chaser[]): number {
  return Math.sqrt(pack.reduce((sum, { slot }) => sum + columns.radius[slot] * columns.radius[slot], 0) / PACKING);
}

function addPack(world: OrdersContext, target: number, members: readonly Chaser[]): void {
  const pack = packs.add(target < FIRST_OBSTACLE_TARGET ? target : NOBODY);
  packs.arrays.numbers[pack * PACK.width + PACK.first] = chasers.count;
  packs.arrays.numbers[pack * PACK.width + PACK.size] = members.length;
  packs.arrays.numbers[pack * PACK.width + PACK.spread] = spreadOf(world, members);
  for (const { slot, range, surrounds } of members) {
    const own = chasers.add(slot) * CHASER.width;
    const { numbers } = chasers.arrays;
    numbers[own + CHASER.pack] = pack;
    numbers[own + CHASER.range] = range;
    numbers[own + CHASER.surrounds] = Number(surrounds);
  }
}

/** Changes the courses of those whose way is barred. */
function flank(world: OrdersContext): void {
  const { slots, outcomes, numbers } = chasers.arrays;
  const rows: number[] = [];
  flankers.clear();
  for (let row = 0; row < chasers.count; row++) {
    if (numbers[row * CHASER.width + CHASER.mayFlank] === 0) continue;
    const own = flankers.add(slots[row]) * FLANKER.width;
    goal.read(numbers, row * CHASER.width + CHASER.goal).write(flankers.arrays.numbers, own + FLANKER.wanted);
    rows.push(row);
  }
  // Agents have stopped and set off since its trees were built.
  world.neighbours.clear();
  runFightKernel(world, FLANKING, flankers.arrays, flankers.count);
  const flanked = flankers.arrays;
  for (const [index, row] of rows.entries()) {
    outcomes[row] = flanked.outcomes[index];
    goal.read(flanked.numbers, index * FLANKER.width + FLANKER.goal).write(numbers, row * CHASER.width + CHASER.goal);
    const side = flanked.numbers[index * FLANKER.width + FLANKER.manoeuvre];
    if (side !== MANOEUVRE.none) numbers[row * CHASER.width + CHASER.manoeuvre] = side;
  }
}

/** Sets off the friends who make way for a chaser behind them. */
function stepUp(world: OrdersContext): void {
  const { numbers } = flankers.arrays;
  for (let own = 0; own < flankers.count * FLANKER.width; own += FLANKER.width) {
    const stepper = numbers[own + FLANKER.stepper] | 0;
    if (stepper === NOBODY || world.agents.columns.isPlanted[stepper] === 0) continue;
    // Two lines that both stepped at once would come too near.
    const target = targetSlotOf(world, stepper);
    if (
      target !== undefined &&
      world.tasks.serialOf(target) !== 0 &&
      world.tasks.columns.manoeuvre[target] === MANOEUVRE.stepsUp
    )
      continue;
    walkTo(world, [stepper], goal.read(numbers, own + FLANKER.step), true);
    world.tasks.columns.manoeuvre[stepper] = MANOEUVRE.stepsUp;
  }
}

function takeCourses(world: OrdersContext, batch: MoveBatch, pack: number, target: number): void {
  const { slots, outcomes, numbers } = chasers.arrays;
  const first = packs.arrays.numbers[pack * PACK.width + PACK.first] | 0;
  const end = first + (packs.arrays.numbers[pack * PACK.width + PACK.size] | 0);
  const searching: number[] = [];
  const onField: number[] = [];
  for (let row = first; row < end; row++) {
    const slot = slots[row];
    const own = row * CHASER.width;
    const isAtTarget = numbers[own + CHASER.isAtTarget] === 1;
    if (outcomes[row] === COURSE.keep) {
      if (isAtTarget && world.agents.columns.flow[slot] !== 0) onField.push(slot);
    } else if (isAtTarget && outcomes[row] === COURSE.search) {
      searching.push(slot);
    } else {
      takeCourse(world, slot, outcomes[row], goal.read(numbers, own + CHASER.goal));
    }
    if (numbers[own + CHASER.surrounds] === 1) takeStand(world, slot, own);
  }
  if (searching.length === 0) return;
  findPackGoal(world, target, searching[0], goal);
  for (const slot of searching.length >= MIN_SHARE_FOR_ALL * onField.length ? searching.concat(onField) : searching) {
    goal.write(world.tasks.columns.plannedFor, slot * VECTOR_SIZE);
    batch.joinGroupMove(-1 - target, slot, goal);
  }
}

/** The rest of a fighter's decision. `own` is where its numbers begin. */
function takeStand(world: OrdersContext, slot: number, own: number): void {
  const { numbers } = chasers.arrays;
  const { manoeuvre, isTargetUnreachable } = world.tasks.columns;
  const stands = !isWalking(world, slot);
  const isFirm = numbers[own + CHASER.isAtTarget] === 0;
  manoeuvre[slot] = numbers[own + CHASER.manoeuvre];
  if (numbers[own + CHASER.way] === WAY.found) isTargetUnreachable[slot] = 0;
  if (numbers[own + CHASER.way] === WAY.none) reportNoWay(world, slot);
  setFooting(world, slot, stands && world.tasks.isInRange(slot) ? 'planted' : isFirm ? 'firm' : 'loose');
  if (stands) face(world, slot, lastSeenOf(world, slot));
}
