// Whether each chaser sees its target, and has it in range.

import { Vector3 } from '../../../nav/vector.js';
import { currentPosition } from '../../body/pose.js';
import { SlotRows } from '../../kernels/rows.js';
import { canSee } from '../../perception/sensing.js';
import type { OrdersContext } from '../system.js';
import { type FrozenTasks, kernelsOver, type TaskKernel, taskKernelSet } from './task-view.js';

/** A chaser is in range from this many of its radii beyond it, so that a range of 0 can be met. */
const ENTERING_RADII = 0.125;
/** A chaser stays in range until the gap is this many times the range, and so many radii more. */
const RANGE_STRETCH = 1.2;
const LEAVING_RADII = 0.25;

export const SIGHTING = { hidden: 1, known: 2, inRange: 3 } as const;

// A row's numbers.
const TARGET = 0;
const RANGE = 1;
const BY_SIGHT = 2;
const WIDTH = 3;

const position = new Vector3();
const targetAt = new Vector3();
const rows = new SlotRows(WIDTH);

const sightTargets: TaskKernel = ({ world, rows: { slots, outcomes, numbers } }, begin, end) => {
  for (let row = begin, at = begin * WIDTH; row < end; row++, at += WIDTH)
    outcomes[row] = sight(
      world,
      slots[row],
      numbers[at + TARGET] | 0,
      numbers[at + RANGE],
      numbers[at + BY_SIGHT] === 1,
    );
};

export const SIGHTINGS = taskKernelSet('sightings', [sightTargets]);

/** Those of one tick, which are found together before any task is updated. Slots must come in ascending order. */
export class Sightings {
  private next = 0;

  constructor() {
    rows.clear();
  }

  expect(slot: number, target: number, range: number, bySight: boolean): void {
    const at = rows.add(slot) * WIDTH;
    const { numbers } = rows.arrays;
    numbers[at + TARGET] = target;
    numbers[at + RANGE] = range;
    numbers[at + BY_SIGHT] = Number(bySight);
  }

  findAll(world: OrdersContext): void {
    kernelsOver(world, SIGHTINGS, rows)(sightTargets, rows.count);
  }

  /** One that was not expected, since the task has only now chosen its target, is found here. */
  of(world: FrozenTasks, slot: number, target: number, range: number, bySight: boolean): number {
    const { slots, outcomes, numbers } = rows.arrays;
    while (this.next < rows.count && slots[this.next] < slot) this.next++;
    const row = this.next;
    const isFound = row < rows.count && slots[row] === slot && numbers[row * WIDTH + TARGET] === target;
    return isFound ? outcomes[row] : sight(world, slot, target, range, bySight);
  }
}

function sight(world: FrozenTasks, slot: number, target: number, range: number, bySight: boolean): number {
  const { radius } = world.agents.columns;
  const distance = currentPosition(world, slot, position).distanceTo(currentPosition(world, target, targetAt));
  const maxGap = world.tasks.isInRange(slot)
    ? RANGE_STRETCH * range + LEAVING_RADII * radius[slot]
    : range + ENTERING_RADII * radius[slot];
  const isClose = distance - radius[slot] - radius[target] <= maxGap;
  // Nobody is in range through a wall.
  const isSeen = (isClose || bySight) && canSee(world, slot, position, targetAt, isClose);
  if (isClose && isSeen) return SIGHTING.inRange;
  return !bySight || isSeen ? SIGHTING.known : SIGHTING.hidden;
}
