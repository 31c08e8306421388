// Agents that a player moves. An input is carried out at once and by walls alone, so that a client can predict it.

import { lengthOf } from '../../../core/geometry.js';
import { Vector3 } from '../../../nav/vector.js';
import { catchUp } from '../../body/catch-up.js';
import { isOnGround } from '../../body/covered.js';
import { restartProgress, setHeading, setVelocity, stopCoasting } from '../../body/motion.js';
import { moveTo } from '../../body/move.js';
import { unsettle } from '../../body/sleep.js';
import { halt } from '../../navigation/transitions.js';
import { ticksIn } from '../../state/units.js';
import { orderColumns } from '../columns.js';
import { cancelOrders } from '../orders.js';
import type { OrdersContext } from '../system.js';
import type { Avatar } from './effects.js';

/** Inputs that the network has held up arrive together, so an avatar may get this far ahead of the clock. */
const SECONDS_AHEAD = 0.5;
/** A claim that is missed by less than this stands. A client's rounding must not count as cheating. */
const CLAIM_TOLERANCE = 1e-3;
/** The straight way to an honest claim may clip a corner that the client went round. Each slide misses it by less. */
const MAX_SLIDES = 4;
/** An avatar that is slowed by cost samples the terrain this often, so that no input takes it over a swamp for nothing. */
const STEP_OVER_COSTS = 0.25;
/** Bounds the work of one input, whatever the speed. */
const MAX_STEPS = 256;

/** Inputs are in order of session, and within one in order of number. */
interface Numbered {
  readonly session: number;
  readonly number: number;
}

interface Push extends Numbered {
  readonly directionX: number;
  readonly directionY: number;
  readonly seconds: number;
}

interface Claim extends Numbered {
  readonly claim: Vector3;
}

export type Input = Push | Claim;

/** `late` is an input that does not come after the latest. It is ignored. */
export type InputStatus = 'accepted' | 'corrected' | 'late';

/** Where one input finds the avatar, and where it has taken it so far. */
interface Step {
  readonly from: Vector3;
  readonly to: Vector3;
}

const inputStep: Step = { from: new Vector3(), to: new Vector3() };
const before = new Vector3();

export function takeInput(world: OrdersContext, slot: number, input: Input): InputStatus {
  const { agents, avatars } = world;
  const known = avatars.get(slot);
  if (known && !comesAfter(input, known)) return 'late';
  const avatar = known && !known.isReleased ? known : makeAvatar(world, slot);
  avatar.number = input.number;
  if (input.session > 0) avatar.session = input.session;
  if (!isOnGround(world, slot)) return 'corrected';
  catchUp(world, slot);
  const { from, to } = inputStep;
  to.copy(agents.storedPosition(slot, from));
  const isAccepted =
    'claim' in input ? goToClaim(world, slot, avatar, input, inputStep) : goOn(world, slot, avatar, input, inputStep);
  if (to.x !== from.x || to.y !== from.y) takeStep(world, slot, from, to);
  return isAccepted ? 'accepted' : 'corrected';
}

/** Runs after the status effects, since a rooted or slowed avatar earns less distance. An avatar with no input stands. */
export function restAvatars(world: OrdersContext): void {
  const { agents, avatars, tick, settings } = world;
  for (const [slot, avatar] of avatars) {
    if (avatar.isReleased) continue;
    avatar.lead = Math.max(0, avatar.lead - paceOf(world, slot) / settings.tickRate);
    if (avatar.movesUntil === tick - 1) orderColumns(world).inputVelocity.fill(0, 2 * slot, 2 * slot + 2);
  }
  for (const [slot, lead] of world.leads) {
    // A tick in which an order moves it is spent already.
    if (agents.columns.order[slot] !== 0 || agents.columns.isDriven[slot] === 1) continue;
    const left = lead - paceOf(world, slot) / settings.tickRate;
    if (left > 0) world.leads.set(slot, left);
    else world.leads.delete(slot);
  }
}

function comesAfter(input: Numbered, { session = 0, number }: Avatar): boolean {
  return input.session === session ? input.number > number : input.session > session;
}

function makeAvatar(world: OrdersContext, slot: number): Avatar {
  const avatar = { number: 0, lead: world.leads.get(slot) ?? 0, movesUntil: 0, claimedAt: 0, claimTicks: 0 };
  world.leads.delete(slot);
  cancelOrders(world, slot);
  halt(world, slot, true);
  stopCoasting(world, slot);
  catchUp(world, slot);
  // An agent with reduced updates would be extrapolated along its old velocity.
  if (isOnGround(world, slot)) setVelocity(world, slot, 0, 0, 0);
  world.avatars.set(slot, avatar);
  return avatar;
}

function paceOf({ agents: { columns } }: OrdersContext, slot: number): number {
  return columns.speed[slot] * (1 - columns.slowing[slot]);
}

/** Returns whether it went all the way. */
function goOn(
  world: OrdersContext,
  slot: number,
  avatar: Avatar,
  { directionX, directionY, seconds }: Push,
  { from, to }: Step,
): boolean {
  const length = lengthOf(directionX, directionY);
  const effort = paceOf(world, slot) * seconds * Math.min(length, 1);
  const shortfall = length > 0 ? walk(world, slot, avatar, to, directionX / length, directionY / length, effort) : 0;
  showVelocity(world, slot, avatar, to.x - from.x, to.y - from.y, seconds);
  return shortfall <= CLAIM_TOLERANCE && (length === 0 || paceOf(world, slot) > 0);
}

/** Returns whether it got there. */
function goToClaim(world: OrdersContext, slot: number, avatar: Avatar, { claim }: Claim, step: Step): boolean {
  const { to } = step;
  let left = lengthOf(claim.x - to.x, claim.y - to.y);
  for (let slide = 0; slide < MAX_SLIDES && left > 0; slide++) {
    const leftBefore = left;
    walk(world, slot, avatar, to, (claim.x - to.x) / left, (claim.y - to.y) / left, Infinity, left);
    left = lengthOf(claim.x - to.x, claim.y - to.y);
    if (left <= CLAIM_TOLERANCE || left > leftBefore - CLAIM_TOLERANCE) break;
  }
  showClaimedVelocity(world, slot, avatar, step);
  // A jump is up to the client, but another storey is refused.
  return left <= CLAIM_TOLERANCE && Math.abs(claim.height - to.height) < world.agents.columns.height[slot];
}

/**
 * Slides `to` along a unit vector until `effort` or `distance` is spent, or its lead is all that it may be. Effort is
 * distance times the cost that slows it. Returns by how much walls and the lead made it fall short.
 */
function walk(
  world: OrdersContext,
  slot: number,
  avatar: Avatar,
  to: Vector3,
  alongX: number,
  alongY: number,
  effort: number,
  distance = Infinity,
): number {
  const { speed, slowing, slowedByCost, radius } = world.agents.columns;
  const terrain = world.terrainOf(slot);
  const greatestLead = slowing[slot] === 1 ? 0 : speed[slot] * (SECONDS_AHEAD + 1 / world.settings.tickRate);
  let effortLeft = Math.min(effort, Math.max(0, greatestLead - avatar.lead));
  let [distanceLeft, shortfall] = [distance, effort - effortLeft];
  for (let count = 0; count < MAX_STEPS && effortLeft > 0 && distanceLeft > 0; count++) {
    const isSlowed = slowedByCost[slot] === 1;
    const cost = isSlowed ? terrain.costAt(to) : 1;
    const longest = isSlowed ? Math.max(STEP_OVER_COSTS, greatestLead / MAX_STEPS) : Infinity;
    const step = Math.min(effortLeft / cost, distanceLeft, longest);
    before.copy(to);
    terrain.slide(to, alongX * step, alongY * step, radius[slot]);
    shortfall += lengthOf(before.x + alongX * step - to.x, before.y + alongY * step - to.y);
    avatar.lead += lengthOf(to.x - before.x, to.y - before.y) * cost;
    effortLeft = step === effortLeft / cost ? 0 : effortLeft - step * cost;
    distanceLeft -= step;
  }
  return shortfall;
}

/** A claim says nothing of time, so those of one tick are taken together, over the ticks since the one before them. */
function showClaimedVelocity(world: OrdersContext, slot: number, avatar: Avatar, { from, to }: Step): void {
  const { inputVelocity } = world.agents.columns;
  const ticks = world.tick - avatar.claimedAt;
  const isFurther = ticks === 0 && avatar.claimTicks > 0;
  if (!isFurther) avatar.claimTicks = ticks > 0 && ticks <= ticksIn(world, SECONDS_AHEAD) ? ticks : 1;
  avatar.claimedAt = world.tick;
  const seconds = avatar.claimTicks / world.settings.tickRate;
  const earlier = isFurther ? seconds : 0;
  const offsetX = to.x - from.x + inputVelocity[2 * slot] * earlier;
  const offsetY = to.y - from.y + inputVelocity[2 * slot + 1] * earlier;
  showVelocity(world, slot, avatar, offsetX, offsetY, seconds);
}

/** The velocity that others see. It is never above the avatar's pace, and lasts a tick longer than the move took. */
function showVelocity(world: OrdersContext, slot: number, avatar: Avatar, x: number, y: number, seconds: number): void {
  const length = lengthOf(x, y);
  const scale = length > 0 ? Math.min(1 / seconds, paceOf(world, slot) / length) : 0;
  orderColumns(world).inputVelocity.set([x * scale + 0, y * scale + 0], 2 * slot);
  avatar.movesUntil = world.tick + Math.ceil(seconds * world.settings.tickRate) + 1;
}

function takeStep(world: OrdersContext, slot: number, start: Vector3, end: Vector3): void {
  const length = lengthOf(end.x - start.x, end.y - start.y);
  if (length > 0) setHeading(world, slot, [(end.x - start.x) / length + 0, (end.y - start.y) / length + 0]);
  unsettle(world, slot);
  restartProgress(world, slot);
  moveTo(world, slot, end);
}
