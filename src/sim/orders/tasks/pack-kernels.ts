// The kernels that find each chaser's course: toward its target from afar, and at the last to a slot in a ring round it.

import { lengthOf } from '../../../core/geometry.js';
import { layerForRays } from '../../../nav/nav-map.js';
import { RayHit } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import { currentPosition, isWithinClearance, Pose, poseOf } from '../../body/pose.js';
import { ticksIn } from '../../state/units.js';
import { isPressing, pressOn, reviewProgress } from './chase-progress.js';
import { costsFarMore, isCostly, slideToCheapPlace } from './costly-ground.js';
import { isWalking } from './legs.js';
import { COURSE, chooseCourse, nextUpdate, SECONDS_BETWEEN_UPDATES } from './moving-goal.js';
import { assignSurroundSlots, type SurroundSlot } from './surround-slots.js';
import { type FrozenTasks, type TaskInput, type TaskKernel, taskKernelSet } from './task-view.js';

/** Chasers within this distance of the outermost ring head for slots. */
const APPROACH = 8;
/** Slots lie where the target will be after this long, or a chaser would brake behind it for ever. */
const SECONDS_OF_LEAD = 0.4;
/** A slot lies this share of the range from the target's edge, so that a push does not take its chaser out of range. */
const RANGE_SHARE = 0.6;

/** A pack's row has its target's slot, and these numbers. Its members' rows are consecutive. */
export const PACK = { first: 0, size: 1, spread: 2, lead: 3, width: 6 } as const;
/** A chaser's numbers. The main thread gives the first three, and takes the role and the goal. Its outcome is its course. */
export const CHASER = {
  pack: 0,
  range: 1,
  surrounds: 2,
  role: 3,
  distance: 4,
  /** From the target: to the chaser, and to its slot. */
  offset: 5,
  slotOffset: 7,
  isTargetLeaving: 9,
  isDone: 10,
  goal: 11,
  width: 14,
} as const;
export const ROLE = { waits: 0, stops: 1, travels: 2, surrounds: 3 } as const;

// V8 folds a module's own constants into its code, and not exported ones.
const { first: FIRST, size: SIZE, spread: SPREAD, lead: LEAD, width: PACK_WIDTH } = PACK;
const { pack: OF_PACK, range: RANGE, surrounds: SURROUNDS, role: HAS_ROLE, distance: DISTANCE, goal: GOAL } = CHASER;
const { offset: OFFSET, slotOffset: SLOT_OFFSET, isTargetLeaving: IS_LEAVING, isDone: IS_DONE, width: WIDTH } = CHASER;

const pose = new Pose();
const position = new Vector3();
const centre = new Vector3();
const aim = new Vector3();
const hit = new RayHit();
const ownSlot = { offsetX: 0.5, offsetY: 0.5, radius: 0.5 };

/** For each chaser. */
export const findRoles: TaskKernel = (input, begin, end) => {
  for (let row = begin; row < end; row++) input.rows.numbers[row * WIDTH + HAS_ROLE] = roleOf(input, row);
};

/** For each pack. */
export const shareOutSlots: TaskKernel = (input, begin, end) => {
  for (let pack = begin; pack < end; pack++) surround(input, pack);
};

/** For each chaser. */
export const chooseCourses: TaskKernel = (input, begin, end) => {
  const { outcomes, numbers } = input.rows;
  for (let row = begin; row < end; row++) {
    outcomes[row] = courseOf(input, row);
    aim.write(numbers, row * WIDTH + GOAL);
  }
};

export const PACKS = taskKernelSet('packs', [findRoles, shareOutSlots, chooseCourses]);

function roleOf({ world, rows: { slots, numbers }, groups }: TaskInput, row: number): number {
  const { radius, id } = world.agents.columns;
  const slot = slots[row];
  const own = row * WIDTH;
  const pack = numbers[own + OF_PACK] | 0;
  const target = groups.slots[pack];
  const range = numbers[own + RANGE];
  const surrounds = numbers[own + SURROUNDS] === 1;
  const spread = groups.numbers[pack * PACK_WIDTH + SPREAD];
  // Between the pack's shared updates, only some of its chasers have joined.
  const isWholePack = nextUpdate(world, id[target]) - world.tick === ticksIn(world, SECONDS_BETWEEN_UPDATES);
  const { at, velocity } = poseOf(world, target, pose);
  const distance = currentPosition(world, slot, position).distanceTo(at);
  const gap = distance - radius[slot] - radius[target];
  const isNear = gap <= range + spread + (surrounds ? APPROACH : -radius[slot]);
  const isOutrun = gap > range && isLeftBehind(world, slot, position, pose);
  if (isWholePack && !isOutrun) reviewProgress(world, slot, at, distance, groups.numbers[pack * PACK_WIDTH + SIZE]);
  if (isOutrun || !isNear || !hasStraightWay(world, slot, position, at)) {
    if (isWalking(world, slot)) pressOn(world, slot);
    return ROLE.travels;
  }
  if (!surrounds) return ROLE.stops;
  if (!isWholePack)
    return !isWalking(world, slot) && gap > range + spread && isPressing(world, slot) ? ROLE.travels : ROLE.waits;
  numbers[own + DISTANCE] = distance;
  numbers[own + OFFSET] = position.x - at.x;
  numbers[own + OFFSET + 1] = position.y - at.y;
  numbers[own + IS_LEAVING] = Number(velocity.x * (position.x - at.x) + velocity.y * (position.y - at.y) < 0);
  return ROLE.surrounds;
}

function hasStraightWay(world: FrozenTasks, slot: number, from: Vector3, to: Vector3): boolean {
  const layer = world.agents.columns.layer[slot];
  // One that is in range has just cast this very ray.
  if (world.tasks.isInRange(slot) && layer === layerForRays(layer)) return true;
  return isWithinClearance(world, slot, from, to) || world.terrainOf(slot).raycast(from, to, 0, hit);
}

/** Whether the target draws away faster than the chaser can go. A slot in a ring is of no use then. */
function isLeftBehind({ agents }: FrozenTasks, slot: number, from: Vector3, { at, velocity }: Pose): boolean {
  const awayX = at.x - from.x;
  const awayY = at.y - from.y;
  return velocity.x * awayX + velocity.y * awayY > agents.columns.speed[slot] * lengthOf(awayX, awayY);
}

function surround({ world, rows: { slots, numbers }, groups }: TaskInput, pack: number): void {
  const { radius } = world.agents.columns;
  const target = groups.slots[pack];
  const first = groups.numbers[pack * PACK_WIDTH + FIRST] | 0;
  const nearby: (SurroundSlot & { readonly row: number })[] = [];
  for (let row = first; row < first + groups.numbers[pack * PACK_WIDTH + SIZE]; row++) {
    const own = row * WIDTH;
    if (numbers[own + HAS_ROLE] !== ROLE.surrounds) continue;
    nearby.push({
      row,
      radius: radius[slots[row]],
      ownRing: radius[target] + radius[slots[row]] + RANGE_SHARE * numbers[own + RANGE],
      distance: numbers[own + DISTANCE],
      offsetX: numbers[own + OFFSET],
      offsetY: numbers[own + OFFSET + 1],
      isInFront: false,
      isPlaced: false,
    });
  }
  if (nearby.length === 0) return;
  const { at, velocity } = poseOf(world, target, pose);
  world.terrainOf(target).slide(at, velocity.x * SECONDS_OF_LEAD, velocity.y * SECONDS_OF_LEAD, radius[target]);
  at.write(groups.numbers, pack * PACK_WIDTH + LEAD);
  assignSurroundSlots(nearby);
  const front = nearby.filter(({ isInFront }) => isInFront);
  const inRange = front.filter(({ row }) => world.tasks.isInRange(slots[row])).length;
  // With few in range it is not the pack that bars the way, and whoever does may go at any time. A wall will not.
  const isThin = 2 * inRange < front.length && 2 * inRange < front.filter((each) => isOpen(world, target, each)).length;
  for (const { row, offsetX, offsetY, isInFront, isPlaced } of nearby) {
    const own = row * WIDTH;
    const isInRange = world.tasks.isInRange(slots[row]);
    if (isThin && isInFront && !isInRange) pressOn(world, slots[row]);
    numbers[own + SLOT_OFFSET] = offsetX;
    numbers[own + SLOT_OFFSET + 1] = offsetY;
    numbers[own + IS_DONE] = Number(isPlaced && (!isInFront || (isInRange && numbers[own + IS_LEAVING] === 0)));
  }
}

/** Whether no wall lies between a target, which is at `pose`, and a slot round it. */
function isOpen(world: FrozenTasks, target: number, { offsetX, offsetY }: SurroundSlot): boolean {
  const { at } = pose;
  const terrain = world.terrainOf(target);
  terrain.raycast(at, aim.set(at.x + offsetX, at.y + offsetY, at.height), world.agents.columns.radius[target], hit);
  return hit.fraction === 1;
}

/** Leaves its goal in `aim`. */
function courseOf({ world, rows: { slots, numbers }, groups }: TaskInput, row: number): number {
  const slot = slots[row];
  const own = row * WIDTH;
  const pack = numbers[own + OF_PACK] | 0;
  const role = numbers[own + HAS_ROLE];
  if (role === ROLE.travels) return chooseCourse(world, slot, currentPosition(world, groups.slots[pack], aim));
  if (role === ROLE.waits) return COURSE.keep;
  if (role === ROLE.stops || !isPressing(world, slot)) return COURSE.stop;
  // A lead on a target that comes nearer would send the chaser backward, and two that chase each other across the map.
  if (numbers[own + IS_LEAVING] === 1) centre.read(groups.numbers, pack * PACK_WIDTH + LEAD);
  else currentPosition(world, groups.slots[pack], centre);
  ownSlot.offsetX = numbers[own + SLOT_OFFSET];
  ownSlot.offsetY = numbers[own + SLOT_OFFSET + 1];
  ownSlot.radius = world.agents.columns.radius[slot];
  return courseToSlot(world, slot, numbers[own + IS_DONE] === 1);
}

/** One that `isDone` moves only to get off costly ground. */
function courseToSlot(world: FrozenTasks, slot: number, isDone: boolean): number {
  const { radius } = ownSlot;
  const terrain = world.terrainOf(slot);
  currentPosition(world, slot, position);
  if (isDone && !isCostly(terrain, position)) return COURSE.stop;
  if (!terrain.nearest(centre, radius, radius + 1, undefined, aim)) return isDone ? COURSE.stop : COURSE.keep;
  // All whose slots are turned would crowd at the edge of the costly ground.
  const isContent = slideToCheapPlace(terrain, position, aim, ownSlot) && world.tasks.isInRange(slot);
  return (isDone || isContent) && !costsFarMore(terrain, position, aim) ? COURSE.stop : chooseCourse(world, slot, aim);
}
