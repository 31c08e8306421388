// The kernels that find each chaser's course: toward its target from afar, and at the last into range or, in melee, to a
// slot in a ring round it.

import { lengthOf } from '../../../core/geometry.js';
import { RayHit } from '../../../nav/terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { currentPosition, isWithinClearance, Pose, poseOf } from '../../body/pose.js';
import { groundSpeedOf } from '../../state/columns.js';
import { MANOEUVRE, NOBODY } from '../../state/task-table.js';
import { ticksIn } from '../../state/units.js';
import { costsFarMore, isCostly, slideToCheapPlace } from '../tasks/costly-ground.js';
import { isWalking } from '../tasks/legs.js';
import { COURSE, chooseCourse } from '../tasks/moving-goal.js';
import { type FrozenTasks, type TaskInput, type TaskKernel, taskKernelSet } from '../tasks/task-view.js';
import { nextUpdate, SECONDS_BETWEEN_UPDATES } from '../tasks/update-times.js';
import { Aim, takesSlot } from './aim.js';
import { isPressing, isWaiting, pressOn, reviewProgress } from './chase-progress.js';
import { closeIn, Decision, headForTarget, WAY } from './closing.js';
import { assignSurroundSlots, type SurroundSlot } from './surround-slots.js';

/** Chasers within this distance of the outermost ring head for slots. */
const APPROACH = 8;
/** Slots lie where the target will be after this long, or a chaser would brake behind it for ever. */
const SECONDS_OF_LEAD = 0.4;
/** A slot lies this share of the range from the target's edge, so that a push does not take its chaser out of range. */
const RANGE_SHARE = 0.6;
/** A chaser in range follows a target that draws away at this share of the chaser's speed. A slower one is only being jostled. */
const LEAVING_SHARE = 0.25;
/** Below this share of its speed, a chaser in a crowd is held up. */
const HELD_UP_SHARE = 0.5;

/** A pack's row has its target's slot, or NOBODY for an obstacle, and these numbers. Its members' rows are consecutive. */
export const PACK = { first: 0, size: 1, spread: 2, lead: 3, width: 6 } as const;
/** A chaser's numbers. The main thread gives the first three, and takes the role and the decision. Its outcome is its course. */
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
  isInFront: 11,
  goal: 12,
  manoeuvre: 15,
  way: 16,
  isAtTarget: 17,
  mayFlank: 18,
  width: 19,
} as const;
const ROLE = { waits: 0, stops: 1, travels: 2, surrounds: 3, closes: 4 } as const;

// V8 folds a module's own constants into its code, and not exported ones.
const { first: FIRST, size: SIZE, spread: SPREAD, lead: LEAD, width: PACK_WIDTH } = PACK;
const { pack: OF_PACK, range: RANGE, surrounds: SURROUNDS, role: HAS_ROLE, distance: DISTANCE, goal: GOAL } = CHASER;
const { offset: OFFSET, slotOffset: SLOT_OFFSET, isTargetLeaving: IS_LEAVING, isDone: IS_DONE, width: WIDTH } = CHASER;

const pose = new Pose();
const position = new Vector3();
const centre = new Vector3();
const aim = new Aim();
const decision = new Decision();
const { goal } = decision;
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
    decision.clear();
    outcomes[row] = courseOf(input, row);
    const own = row * WIDTH;
    goal.write(numbers, own + GOAL);
    numbers[own + CHASER.manoeuvre] = decision.manoeuvre;
    numbers[own + CHASER.way] = decision.way;
    numbers[own + CHASER.isAtTarget] = Number(decision.isAtTarget);
    numbers[own + CHASER.mayFlank] = Number(decision.mayFlank);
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
  const key = surrounds ? world.tasks.columns.target[slot] : id[target];
  const isWholePack = nextUpdate(world, key) - world.tick === ticksIn(world, SECONDS_BETWEEN_UPDATES);
  const size = groups.numbers[pack * PACK_WIDTH + SIZE];
  if (surrounds && !takesSlot(world, slot, range)) {
    centre.read(world.tasks.columns.lastSeenAt, slot * VECTOR_SIZE);
    const distance = currentPosition(world, slot, position).distanceTo(centre);
    // The point of an obstacle that it aims at moves as it goes round, and the obstacle does not.
    if (isWholePack) reviewProgress(world, slot, target === NOBODY ? centre.set(0, 0, 0) : centre, distance, size);
    return ROLE.closes;
  }
  const { at } = poseOf(world, target, pose);
  const distance = currentPosition(world, slot, position).distanceTo(at);
  const gap = distance - radius[slot] - radius[target];
  const isNear = gap <= range + spread + (surrounds ? APPROACH : -radius[slot]);
  // A slot in a ring is of no use round a target that outruns the chaser.
  const isOutrun = gap > range && drawsAway(world, slot, position, pose, 1);
  if (isWholePack && !isOutrun) reviewProgress(world, slot, at, distance, size);
  if (isOutrun || !isNear || !hasStraightWay(world, slot, position, at)) {
    if (isWalking(world, slot)) pressOn(world, slot);
    // It may strike over a fence.
    return surrounds && !isOutrun && world.tasks.isInRange(slot) ? ROLE.stops : ROLE.travels;
  }
  if (!surrounds) return ROLE.stops;
  if (!isWholePack)
    return !isWalking(world, slot) && gap > range + spread && isPressing(world, slot) ? ROLE.travels : ROLE.waits;
  numbers[own + DISTANCE] = distance;
  numbers[own + OFFSET] = position.x - at.x;
  numbers[own + OFFSET + 1] = position.y - at.y;
  numbers[own + IS_LEAVING] = Number(drawsAway(world, slot, position, pose, LEAVING_SHARE));
  return ROLE.surrounds;
}

function hasStraightWay(world: FrozenTasks, slot: number, from: Vector3, to: Vector3): boolean {
  return isWithinClearance(world, slot, from, to) || world.terrainOf(slot).raycast(from, to, 0, hit);
}

/** Whether the target draws away at more than this share of the chaser's speed. */
function drawsAway(
  { agents }: FrozenTasks,
  slot: number,
  from: Vector3,
  { at, velocity }: Pose,
  share: number,
): boolean {
  const awayX = at.x - from.x;
  const awayY = at.y - from.y;
  return velocity.x * awayX + velocity.y * awayY > share * agents.columns.speed[slot] * lengthOf(awayX, awayY);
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
    numbers[own + CHASER.isInFront] = Number(isInFront);
    numbers[own + SLOT_OFFSET] = offsetX;
    numbers[own + SLOT_OFFSET + 1] = offsetY;
    numbers[own + IS_DONE] = Number(isPlaced && (!isInFront || (isInRange && numbers[own + IS_LEAVING] === 0)));
  }
}

/** Whether no wall lies between a target, which is at `pose`, and a slot round it. */
function isOpen(world: FrozenTasks, target: number, { offsetX, offsetY }: SurroundSlot): boolean {
  const { at } = pose;
  const terrain = world.terrainOf(target);
  terrain.raycast(at, centre.set(at.x + offsetX, at.y + offsetY, at.height), world.agents.columns.radius[target], hit);
  return hit.fraction === 1;
}

/** Leaves the rest in `decision`. */
function courseOf(input: TaskInput, row: number): number {
  const {
    world,
    rows: { slots, numbers },
    groups,
  } = input;
  const slot = slots[row];
  const own = row * WIDTH;
  const role = numbers[own + HAS_ROLE];
  if (role === ROLE.stops) return COURSE.stop;
  if (role === ROLE.waits || isWaiting(world, slot)) {
    decision.manoeuvre = world.tasks.columns.manoeuvre[slot];
    return COURSE.keep;
  }
  if (role === ROLE.closes) return closeIn(world, aim.recall(world, slot), decision);
  if (role === ROLE.travels) {
    if (numbers[own + SURROUNDS] === 1) return headForTarget(world, aim.recall(world, slot), decision);
    decision.isAtTarget = true;
    return chooseCourse(world, slot, currentPosition(world, groups.slots[numbers[own + OF_PACK] | 0], goal));
  }
  decision.way = WAY.found;
  // In a battle, to shift in its ring would only take it out of range.
  const mayShift = !world.tasks.choosesTargets(slot) || (isWalking(world, slot) && numbers[own + IS_LEAVING] === 1);
  if (world.tasks.isInRange(slot) && !mayShift) return COURSE.stop;
  const course = isPressing(world, slot) ? courseToSlot(input, row) : COURSE.stop;
  if (world.tasks.isInRange(slot) || !isHeldUp(world, slot)) return course;
  // The rings know only this pack, and in a battle others stand in them. One that may change targets goes along the line.
  const hasSlot = numbers[own + CHASER.isInFront] === 1 && course !== COURSE.stop;
  decision.mayFlank = hasSlot || world.tasks.choosesTargets(slot);
  if (decision.mayFlank && !hasSlot) goal.read(world.tasks.columns.lastSeenAt, slot * VECTOR_SIZE);
  return course;
}

function isHeldUp(world: FrozenTasks, slot: number): boolean {
  const { isCrowded, speed } = world.agents.columns;
  if (!isWalking(world, slot) || world.tasks.columns.manoeuvre[slot] !== MANOEUVRE.none) return true;
  const pace = groundSpeedOf(world.agents.columns, slot);
  return isCrowded[slot] === 1 && pace < HELD_UP_SHARE * speed[slot];
}

/** One that is done moves only to get off costly ground. */
function courseToSlot({ world, rows: { slots, numbers }, groups }: TaskInput, row: number): number {
  const slot = slots[row];
  const own = row * WIDTH;
  const pack = numbers[own + OF_PACK] | 0;
  const radius = world.agents.columns.radius[slot];
  const terrain = world.terrainOf(slot);
  const isDone = numbers[own + IS_DONE] === 1;
  currentPosition(world, slot, position);
  if (isDone && !isCostly(terrain, position)) return COURSE.stop;
  // A lead on a target that comes nearer would send the chaser backward, and two that chase each other across the map.
  if (numbers[own + IS_LEAVING] === 1) centre.read(groups.numbers, pack * PACK_WIDTH + LEAD);
  else currentPosition(world, groups.slots[pack], centre);
  if (!terrain.nearest(centre, radius, radius + 1, undefined, goal.copy(centre)))
    return isDone ? COURSE.stop : COURSE.keep;
  ownSlot.offsetX = numbers[own + SLOT_OFFSET];
  ownSlot.offsetY = numbers[own + SLOT_OFFSET + 1];
  ownSlot.radius = radius;
  // All whose slots are turned would crowd at the edge of the costly ground.
  const isContent = slideToCheapPlace(terrain, position, goal, ownSlot) && world.tasks.isInRange(slot);
  return (isDone || isContent) && !costsFarMore(terrain, position, goal)
    ? COURSE.stop
    : chooseCourse(world, slot, goal);
}
