// Agents that a player moves. An input is carried out at once, and no other agent stands in its way.

import { lengthOf } from '../../../core/geometry.js';
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import type { InputResult } from '../../../protocol/actions.js';
import { catchUp } from '../../body/catch-up.js';
import { isOnGround } from '../../body/covered.js';
import { restartProgress, setHeading, setVelocity, stopCoasting } from '../../body/motion.js';
import { moveTo, teleport } from '../../body/move.js';
import { applyMove, canFall, meshUnder } from '../../body/off-mesh.js';
import { unsettle, wake } from '../../body/sleep.js';
import { halt } from '../../navigation/transitions.js';
import { RIDING } from '../../state/columns.js';
import { currentOrderOf } from '../../state/order-book.js';
import { toleranceOf } from '../../state/settings.js';
import { ticksIn } from '../../state/units.js';
import { orderColumns, setInputVelocity } from '../columns.js';
import type { Avatar } from '../forces/effects.js';
import { cancelOrders } from '../orders.js';
import type { OrdersContext } from '../system.js';
import { slowedSpeedOf } from './budget.js';
import { claimOnLevel, nextClaimPeriod } from './claims.js';
import { pushOnLevel } from './directions.js';
import type { Input, InputOutcome, Reason } from './input.js';
import { claimOnTerrain, pushOnTerrain } from './on-terrain.js';

/** Every input comes after it. */
export const NO_INPUT = -1;

/** `late` is an input that does not come after the latest. It is ignored. */
export type InputStatus = Pick<InputResult, 'status' | 'reason'>;

/** A frame at 240 a second. */
const MIN_SHOWN_SECONDS = 1 / 240;

const from = new Vector3();
const offset = new Vector3();

export function takeInput(world: OrdersContext, slot: number, input: Input): InputStatus {
  const known = world.avatars.get(slot);
  if (known && !comesAfter(input, known)) return { status: 'late' };
  const isOverridden = world.overrides.get(slot)?.includes(currentOrderOf(world, slot)) === true;
  const avatar = isOverridden ? (known ?? releasedAvatar(world, slot)) : makeAvatar(world, slot);
  avatar.number = input.number;
  if (input.session > 0) avatar.session = input.session;
  const reason = isOverridden ? 'order' : (whatHolds(world, slot) ?? carryOut(world, slot, avatar, input));
  return reason ? { status: 'corrected', reason } : { status: 'accepted' };
}

/** Runs after the status effects, since a rooted or slowed avatar earns less distance. An avatar with no input stands. */
export function restAvatars(world: OrdersContext): void {
  const { agents, avatars, tick, settings } = world;
  for (const [slot, avatar] of avatars) {
    if (avatar.isReleased) continue;
    avatar.lead = Math.max(0, avatar.lead - slowedSpeedOf(world, slot) / settings.tickRate);
    if (avatar.movesUntil !== tick - 1) continue;
    setInputVelocity(world, slot, 0, 0);
    if (world.offMesh.has(slot)) setVelocity(world, slot, 0, 0, 0);
  }
  for (const [slot, lead] of world.leads) {
    // A tick in which an order moves it is spent already.
    if (agents.columns.order[slot] !== 0 || agents.columns.isDriven[slot] === 1) continue;
    const left = lead - slowedSpeedOf(world, slot) / settings.tickRate;
    if (left > 0) world.leads.set(slot, left);
    else world.leads.delete(slot);
  }
}

/** While one of these agents carries out that order, its inputs change nothing. */
export function overrideInputs(world: OrdersContext, order: number, slots: readonly number[]): void {
  for (const slot of slots) {
    const open = [currentOrderOf(world, slot), ...world.orders.queueOf(slot).map(({ id }) => id)];
    world.overrides.set(slot, [...(world.overrides.get(slot) ?? []).filter((id) => open.includes(id)), order]);
  }
}

/** For a player who has come from another world. Others see it go on until its inputs follow it here. */
export function resumeAvatar(world: OrdersContext, slot: number, velocity: Vector3): void {
  const seconds = 1 / world.settings.tickRate;
  offset.set(velocity.x * seconds, velocity.y * seconds, velocity.height * seconds);
  showVelocity(world, slot, makeAvatar(world, slot), offset, seconds);
}

function comesAfter(input: Input, { session = 0, number }: Avatar): boolean {
  return input.session === session ? input.number > number : input.session > session;
}

function newAvatar(lead: number): Avatar {
  return { number: NO_INPUT, lead, movesUntil: 0, claimedAt: 0, claimTicks: 0 };
}

function releasedAvatar({ avatars }: OrdersContext, slot: number): Avatar {
  const avatar = { ...newAvatar(0), isReleased: true as const };
  avatars.set(slot, avatar);
  return avatar;
}

function makeAvatar(world: OrdersContext, slot: number): Avatar {
  const known = world.avatars.get(slot);
  if (known && !known.isReleased) return known;
  const avatar = newAvatar(world.leads.get(slot) ?? 0);
  world.leads.delete(slot);
  cancelOrders(world, slot);
  halt(world, slot, true);
  stopCoasting(world, slot);
  catchUp(world, slot);
  // An agent with reduced updates would be extrapolated along its old velocity.
  if (isOnGround(world, slot)) setVelocity(world, slot, 0, 0, 0);
  world.avatars.set(slot, avatar);
  orderColumns(world).isAvatar[slot] = 1;
  return avatar;
}

/** What, if anything, moves the avatar in place of its inputs. */
function whatHolds({ agents, crossings, offMesh, statusEffects }: OrdersContext, slot: number): Reason | undefined {
  if (agents.columns.riding[slot] !== RIDING.no) return 'riding';
  if (crossings.has(slot)) return 'link';
  const state = offMesh.get(slot);
  return state && (statusEffects.get(slot)?.knock || state.driftX !== 0 || state.driftY !== 0) ? 'force' : undefined;
}

function carryOut(world: OrdersContext, slot: number, avatar: Avatar, input: Input): Reason | undefined {
  catchUp(world, slot);
  world.agents.storedPosition(slot, from);
  const outcome = outcomeOf(world, slot, input);
  const { at } = outcome;
  const risingBefore = world.agents.columns.velocity[slot * VECTOR_SIZE + 2];
  avatar.lead += outcome.effort;
  applyOutcome(world, slot, avatar, outcome);
  offset.set(at.x - from.x, at.y - from.y, at.height - from.height);
  const length = lengthOf(offset.x, offset.y);
  if (input.facing) face(world, slot, input.facing);
  else if (length > 0) setHeading(world, slot, [offset.x / length + 0, offset.y / length + 0]);
  if ('claim' in input) showClaimedVelocity(world, slot, avatar, risingBefore);
  else showVelocity(world, slot, avatar, offset, input.seconds);
  return outcome.reason;
}

function outcomeOf(world: OrdersContext, slot: number, input: Input): InputOutcome {
  if (canFall(world, slot))
    return 'claim' in input ? claimOnLevel(world, slot, input.claim) : pushOnLevel(world, slot, input);
  return 'claim' in input ? claimOnTerrain(world, slot, input.claim) : pushOnTerrain(world, slot, input);
}

function applyOutcome(
  world: OrdersContext,
  slot: number,
  avatar: Avatar,
  { at, move, footing = 0 }: InputOutcome,
): void {
  const ground = move?.state.mode === 'walking' ? meshUnder(world, slot, at) : undefined;
  const above = footing + (ground ? at.height - ground.height : 0);
  if (above > 0) avatar.footing = above;
  else if (avatar.footing !== undefined) delete avatar.footing;
  if (move) applyMove(world, slot, move);
  if (ground) teleport(world, slot, ground);
  if (move || at.distanceTo(from) === 0) return;
  unsettle(world, slot);
  restartProgress(world, slot);
  moveTo(world, slot, at);
}

/** One that turns on the spot must wake, or no stream would look at it. */
function face(world: OrdersContext, slot: number, facing: readonly number[]): void {
  const { heading } = world.agents.columns;
  if (heading[2 * slot] !== facing[0] || heading[2 * slot + 1] !== facing[1]) wake(world, slot);
  setHeading(world, slot, facing);
}

/** A claim says nothing of time, so those of one tick are taken together, over the ticks since the one before them. */
function showClaimedVelocity(world: OrdersContext, slot: number, avatar: Avatar, risingBefore: number): void {
  const { inputVelocity } = world.agents.columns;
  const ticks = world.tick - avatar.claimedAt;
  const isFurther = ticks === 0 && avatar.claimTicks > 0;
  if (!isFurther) avatar.claimTicks = ticks > 0 && ticks <= ticksIn(world, toleranceOf(world).seconds) ? ticks : 1;
  if (canFall(world, slot)) avatar.claimPeriod = nextClaimPeriod(world, avatar);
  avatar.claimedAt = world.tick;
  const seconds = avatar.claimTicks / world.settings.tickRate;
  const earlier = isFurther ? seconds : 0;
  offset.x += inputVelocity[2 * slot] * earlier;
  offset.y += inputVelocity[2 * slot + 1] * earlier;
  offset.height += risingBefore * earlier;
  showVelocity(world, slot, avatar, offset, seconds);
}

/** The velocity that others see. From above it is never more than the avatar's pace. It lasts a tick longer than the move took. */
function showVelocity(
  world: OrdersContext,
  slot: number,
  avatar: Avatar,
  { x, y, height }: Vector3,
  seconds: number,
): void {
  const length = lengthOf(x, y);
  const scale = length > 0 ? Math.min(1 / seconds, slowedSpeedOf(world, slot) / length) : 0;
  setInputVelocity(world, slot, x * scale, y * scale);
  // The shortest input would otherwise show the snap to a floor as an endless speed.
  if (world.offMesh.has(slot)) setVelocity(world, slot, 0, 0, height / Math.max(seconds, MIN_SHOWN_SECONDS) + 0);
  avatar.movesUntil = world.tick + Math.ceil(seconds * world.settings.tickRate) + 1;
}
