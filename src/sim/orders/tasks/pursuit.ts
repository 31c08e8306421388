// Moves each pack toward its target, on the courses that the kernels find. Those who need a search go as one group.

import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { currentPosition } from '../../body/pose.js';
import { SlotRows } from '../../kernels/rows.js';
import { setStandsFirm } from '../columns.js';
import type { OrdersContext } from '../system.js';
import type { Chaser, MoveBatch } from './batch.js';
import { COURSE, takeCourse } from './moving-goal.js';
import { CHASER, chooseCourses, findRoles, PACK, PACKS, ROLE, shareOutSlots } from './pack-kernels.js';
import { kernelsOver } from './task-view.js';

/** The share of its area that a pack's bodies cover. */
const PACKING = 0.6;
/** Where so many of a pack need a search, those on a field go with them, so that one new field serves all. */
const MIN_SHARE_FOR_ALL = 0.25;

const packs = new SlotRows(PACK.width);
const chasers = new SlotRows(CHASER.width);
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
  for (let pack = 0; pack < packs.count; pack++) takeCourses(world, batch, pack);
}

/** The radius of the ground that a pack takes up. */
export function spreadOf({ agents: { columns } }: OrdersContext, pack: readonly Chaser[]): number {
  return Math.sqrt(pack.reduce((sum, { slot }) => sum + columns.radius[slot] * columns.radius[slot], 0) / PACKING);
}

function addPack(world: OrdersContext, target: number, members: readonly Chaser[]): void {
  const pack = packs.add(target);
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

function takeCourses(world: OrdersContext, batch: MoveBatch, pack: number): void {
  const { slots, outcomes, numbers } = chasers.arrays;
  const first = packs.arrays.numbers[pack * PACK.width + PACK.first] | 0;
  const end = first + (packs.arrays.numbers[pack * PACK.width + PACK.size] | 0);
  const searching: number[] = [];
  const onField: number[] = [];
  for (let row = first; row < end; row++) {
    const slot = slots[row];
    const role = numbers[row * CHASER.width + CHASER.role];
    const travels = role === ROLE.travels;
    if (outcomes[row] === COURSE.keep) {
      if (travels && world.agents.columns.flow[slot] !== 0) onField.push(slot);
    } else if (travels && outcomes[row] === COURSE.search) {
      searching.push(slot);
    } else {
      takeCourse(world, slot, outcomes[row], goal.read(numbers, row * CHASER.width + CHASER.goal));
    }
    setStandsFirm(world, slot, role === ROLE.surrounds || role === ROLE.waits);
  }
  if (searching.length === 0) return;
  const target = packs.arrays.slots[pack];
  currentPosition(world, target, goal);
  for (const slot of searching.length >= MIN_SHARE_FOR_ALL * onField.length ? searching.concat(onField) : searching) {
    goal.write(world.tasks.columns.plannedFor, slot * VECTOR_SIZE);
    batch.joinGroupMove(-1 - target, slot, goal);
  }
}
