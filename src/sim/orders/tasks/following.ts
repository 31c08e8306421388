// Followers, and the guards of a ward. Close behind a leader that moves they match its pace, and in a formation each
// keeps to its own place. From afar, and round a leader that stands, they are a pack as chasers are.

import { lengthInSpace } from '../../../core/geometry.js';
import { addToList } from '../../../core/lists.js';
import { directionOf } from '../../../nav/map-transform.js';
import { RayHit } from '../../../nav/terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { VolumeTerrain } from '../../../nav/volume/volume-terrain.js';
import type { TaskOf, TaskSpec, TravelKeys } from '../../../protocol/tasks.js';
import { currentPosition, Pose, poseOf } from '../../body/pose.js';
import { pitchFor } from '../../navigation/formations/blob.js';
import { formationOffsets } from '../../navigation/formations/formation-shapes.js';
import { DESTINATION } from '../../state/columns.js';
import { isFormed } from '../../state/task-table.js';
import { lengthOr, ticksIn } from '../../state/units.js';
import { rangeOf } from '../fights/aim.js';
import { findPackGoal, spreadOf } from '../fights/pursuit.js';
import { MAX_SHORTCUT } from '../moves.js';
import type { OrdersContext } from '../system.js';
import type { Chaser, MoveBatch, TaskResult } from './batch.js';
import { distanceToGoal, isWalking, isWorthRetrying, paceLeg, stopWalking, walkTo } from './legs.js';
import { headFor, TOLERATED_SHARE } from './moving-goal.js';
import { CLOSING_DISTANCE, takeFacing } from './travel.js';
import { nextUpdate, SECONDS_BETWEEN_UPDATES } from './update-times.js';

const DEFAULT_RANGE = 2;
/** A follower makes up a lag over so many updates. With fewer it would swing about its place. */
const UPDATES_TO_CLOSE_UP = 3;
/** It heads for where it is to be so many updates on, or it would brake before each. */
const UPDATES_OF_LEAD = 3;
/** Between these shares of its range, it goes at just the leader's pace. */
const GAP_SHARES = { min: 0.75, max: 0.9 } as const;
/** Below this share of the follower's own speed, a leader counts as standing, and a pace is not worth walking at. */
const MIN_PACE_SHARE = 0.02;
/** A pack of one spreads over less than this, and a pack of two over more. */
const LONE_SPREAD_RADII = 1.5;
/** Between the places of a formation, as in a move's. */
const SPACING_RADII = 3;

const leader = new Pose();
const position = new Vector3();
const place = new Vector3();
const lead = new Vector3();
const hit = new RayHit();

export function follow(world: OrdersContext, slot: number, spec: TaskOf<'follow'>, batch: MoveBatch): TaskResult {
  const leaderSlot = world.agents.slotOf(spec.target);
  return leaderSlot === undefined ? 'targetLost' : joinEscort(world, slot, leaderSlot, spec.range, batch);
}

/** Returns the tick of the follower's next update. */
export function joinEscort(
  world: OrdersContext,
  slot: number,
  leaderSlot: number,
  range: number | undefined,
  batch: MoveBatch,
): number {
  const { tasks, tick } = world;
  const next = nextUpdate(world, world.agents.columns.id[leaderSlot]);
  if (!isWalking(world, slot)) takeFacing(world, slot);
  // The places of a formation are shared out only when all its members update.
  const isWhole = tasks.columns.dueAt[slot] === 0 || next - tick === ticksIn(world, SECONDS_BETWEEN_UPDATES);
  const follower = {
    slot,
    serial: tasks.serialOf(slot),
    range: lengthOr(world, range, DEFAULT_RANGE),
    surrounds: false,
  };
  if (isWhole || !keepsRank(world, slot)) addToList(batch.escorts, leaderSlot, follower);
  return next;
}

/** Must come before the packs move, since it adds to them. */
export function moveEscorts(world: OrdersContext, batch: MoveBatch): void {
  const { destinationState } = world.agents.columns;
  for (const [leaderSlot, followers] of batch.escorts) {
    poseOf(world, leaderSlot, leader);
    const spread = spreadOf(world, followers);
    const formations = new Map<number, Chaser[]>();
    const rest: Chaser[] = [];
    for (const follower of followers) {
      if (keepsRank(world, follower.slot)) addToList(formations, follower.serial, follower);
      else if (!keepPace(world, leaderSlot, follower, spread)) rest.push(follower);
    }
    for (const members of formations.values()) {
      const offsets = placesBehind(world, leaderSlot, members);
      for (const [index, member] of members.entries())
        if (!keepPlace(world, member.slot, offsets[index])) rest.push(member);
    }
    for (const follower of rest) {
      // Only a leg of its own has had its pace matched.
      if (isWalking(world, follower.slot) && destinationState[follower.slot] === DESTINATION.goal)
        paceLeg(world, follower.slot);
      batch.joinPack(leaderSlot, follower);
    }
  }
}

/** Takes out of each pack the formations that are still far from its target, and sends each there as one group. */
export function marchFormedPacks(world: OrdersContext, { packs }: MoveBatch): void {
  const { tasks } = world;
  if (tasks.formedCount === 0) return;
  // One that has left its squad to fight is in a pack too.
  const isInRanks = (slot: number): boolean =>
    keepsRank(world, slot) && (tasks.specOf(slot)?.type === 'chase' || tasks.targetOf(slot) === undefined);
  for (const [target, pack] of packs) {
    const formations = new Map<number, number[]>();
    for (const { slot, serial } of pack)
      if (tasks.serialOf(slot) === serial && isInRanks(slot)) addToList(formations, serial, slot);
    if (formations.size === 0) continue;
    findPackGoal(world, target, pack[0].slot, place);
    for (const [serial, members] of formations) if (!marchTo(world, members, place)) formations.delete(serial);
    packs.set(
      target,
      pack.filter(({ serial }) => !formations.has(serial)),
    );
  }
}

/** Returns false if any of them is near enough to close in. */
function marchTo(world: OrdersContext, members: number[], goal: Vector3): boolean {
  const { tasks } = world;
  const distanceOf = (slot: number): number => currentPosition(world, slot, position).distanceTo(goal);
  const distance = members.reduce((least, slot) => Math.min(least, distanceOf(slot)), Infinity);
  const isChase = tasks.specOf(members[0])?.type === 'chase';
  if (members.some((slot) => distanceOf(slot) < CLOSING_DISTANCE + (isChase ? rangeOf(world, slot) : 0))) return false;
  const hasLeg = (slot: number): boolean =>
    (isWalking(world, slot) || (tasks.legOutcomeOf(slot) !== undefined && !isWorthRetrying(world, slot))) &&
    distanceToGoal(world, slot, goal) <= TOLERATED_SHARE * distance;
  if (!members.every(hasLeg)) walkTo(world, members, { ...tasks.specOf(members[0]), goal });
  return true;
}

function keepsRank({ tasks }: OrdersContext, slot: number): boolean {
  return isFormed(tasks.specOf(slot) as TaskSpec);
}

/** Returns false unless the follower is close behind a leader that draws away. */
function keepPace(world: OrdersContext, leaderSlot: number, { slot, range }: Chaser, spread: number): boolean {
  const { radius, speed } = world.agents.columns;
  const { at, velocity } = leader;
  const distance = currentPosition(world, slot, position).distanceTo(at);
  const climb = climbOfLeader(world, slot);
  const leaving =
    (velocity.x * (at.x - position.x) + velocity.y * (at.y - position.y) + climb * (at.height - position.height)) /
    distance;
  if (!(leaving > MIN_PACE_SHARE * speed[slot])) return false;
  const gap = distance - radius[slot] - radius[leaderSlot];
  const maxGap = GAP_SHARES.max * range + 2 * (spread - radius[slot]);
  const lag = gap > maxGap ? gap - maxGap : Math.min(0, gap - GAP_SHARES.min * range);
  const pace = leaving + lag / secondsOf(world, UPDATES_TO_CLOSE_UP);
  if (lag > 0 && pace > speed[slot]) return false;
  if (pace <= MIN_PACE_SHARE * speed[slot]) {
    stopWalking(world, slot);
    return true;
  }
  // Several that all headed for the leader would squeeze each other, so those who are near enough go alongside.
  const isAlongside = spread > LONE_SPREAD_RADII * radius[slot] && lag <= 0;
  if (!isAlongside) return goWithLeader(world, slot, place.copy(at), pace);
  if (!world.terrainOf(slot).raycast(position, at, 0, hit)) return false;
  return goWithLeader(
    world,
    slot,
    place.copy(position),
    (pace / leaving) * lengthInSpace(velocity.x, velocity.y, climb),
  );
}

/** Only a follower in a volume can match it. */
function climbOfLeader({ agents }: OrdersContext, follower: number): number {
  return agents.columns.inVolume[follower] * leader.velocity.height;
}

/** Each member's offset from the leader. The front rank is the followers' range behind it. */
function placesBehind(world: OrdersContext, leaderSlot: number, members: readonly Chaser[]): Vector3[] {
  const { radius } = world.agents.columns;
  const { formation = 'box', spacing, facing } = world.tasks.specOf(members[0].slot) as TravelKeys;
  const { transform } = world.dynamicMap.staticMap;
  const [x, y] = facing ? directionOf(transform, facing, () => 'facing') : [leader.headingX, leader.headingY];
  const widest = members.reduce((most, { slot }) => Math.max(most, radius[slot]), 0);
  // A shape that was kept from each update to the next would drift.
  const starts = members.map(({ slot }) =>
    formation === 'keep'
      ? new Vector3().read(world.tasks.columns.anchor, slot * VECTOR_SIZE)
      : currentPosition(world, slot, new Vector3()),
  );
  const pitches = members.map(({ slot }) =>
    pitchFor(radius[slot], lengthOr(world, spacing, SPACING_RADII * radius[slot])),
  );
  const offsets = formationOffsets(formation, starts, pitches, x, y);
  const front = offsets.reduce((most, offset) => Math.max(most, offset.x * x + offset.y * y), 0);
  const behind = front + widest + members[0].range + radius[leaderSlot];
  return offsets.map((offset) => offset.set(offset.x - behind * x, offset.y - behind * y, 0));
}

/** Returns false if the follower has no straight way to its place. Walls press a place in toward the leader. */
function keepPlace(world: OrdersContext, slot: number, offset: Vector3): boolean {
  const { radius, speed, inVolume } = world.agents.columns;
  const { at, velocity } = leader;
  const terrain = world.terrainOf(slot);
  if (!terrain.nearest(at, radius[slot], radius[slot] + 1, undefined, place)) return false;
  terrain.slide(place, offset.x, offset.y, radius[slot]);
  currentPosition(world, slot, position);
  const seconds = secondsOf(world, UPDATES_TO_CLOSE_UP);
  const climb = climbOfLeader(world, slot);
  const rise = inVolume[slot] * (place.height - position.height);
  const pace = lengthInSpace(
    velocity.x + (place.x - position.x) / seconds,
    velocity.y + (place.y - position.y) / seconds,
    climb + rise / seconds,
  );
  const isStanding = lengthInSpace(velocity.x, velocity.y, climb) <= MIN_PACE_SHARE * speed[slot];
  return goWithLeader(world, slot, place, isStanding ? Infinity : Math.max(pace, MIN_PACE_SHARE * speed[slot]));
}

/** Heads for where a point that moves with the leader will be, and leaves that in `point`. False if the way is not clear. */
function goWithLeader(world: OrdersContext, slot: number, point: Vector3, pace: number): boolean {
  const terrain = world.terrainOf(slot);
  const radius = world.agents.columns.radius[slot];
  currentPosition(world, slot, position);
  if (position.distanceTo(point) > MAX_SHORTCUT || !terrain.raycast(position, point, 0, hit)) return false;
  if (!terrain.nearest(hit.at, radius, radius + 1, undefined, point)) return false;
  const seconds = secondsOf(world, UPDATES_OF_LEAD);
  lead.set(leader.velocity.x * seconds, leader.velocity.y * seconds, leader.velocity.height * seconds);
  if (terrain instanceof VolumeTerrain) terrain.glide(point, lead, radius);
  else terrain.slide(point, lead.x, lead.y, radius);
  headFor(world, slot, point);
  if (isWalking(world, slot)) paceLeg(world, slot, pace);
  return true;
}

function secondsOf(world: OrdersContext, updates: number): number {
  return (updates * ticksIn(world, SECONDS_BETWEEN_UPDATES)) / world.settings.tickRate;
}
