// Claims on a 3D map. A claim says nothing of time or of jumps, so it stands if any honest client could have made it.
import { lengthOf } from '../../../core/geometry.js';
import type { Floor } from '../../../nav/sight/character-controller.js';
import type { Vector3 } from '../../../nav/vector.js';
import { meshUnder } from '../../body/off-mesh.js';
import { MAX_STRIDES, OffMeshMove } from '../../body/off-mesh-move.js';
import { type InputTolerance, toleranceOf } from '../../state/settings.js';
import type { Avatar } from '../forces/effects.js';
import type { OrdersContext } from '../system.js';
import { budgetOf, jumpHeightOf, shortOfBudget, swimmingCostOf } from './budget.js';
import type { InputOutcome, Reason } from './input.js';
import { claimByPath, claimOnTerrain } from './on-terrain.js';

/** Of its radius, how far a claim must keep from walls. A client's capsule is rounded, and has a skin. */
const RADIUS_SHARE = 0.75;
/** Claims that arrive together were made about the client's period apart. Its estimate wavers, and gets this margin. */
const PERIOD_MARGIN = 1.5;
/** The longest that a client may have. It is assumed until its claims have shown its own. */
const FIRST_PERIOD_SECONDS = 0.2;
/** How much of the estimate each claim replaces. */
const PERIOD_WEIGHT = 0.1;
/** A client may jump this long after it has left a ledge, as many games let it. */
const COYOTE_SECONDS = 0.1;
/** Any longer, and a client has more likely stood still than kept quiet. */
const MAX_SECONDS_BETWEEN = 1;
/** Of a stride. With less gain than this it has met a wall head on. */
const MIN_GAIN = 1e-3;
/** Of the tolerance for heights. A lower arc gets over nothing more than the straight line does. */
const MIN_SAG = 0.1;
const ROUNDING = 1e-6;

export function claimOnLevel(world: OrdersContext, slot: number, claim: Vector3): InputOutcome {
  const walked = world.offMesh.has(slot) ? undefined : claimOnTerrain(world, slot, claim);
  if (walked && walked.reason === undefined) {
    const footing = claim.height - walked.at.height;
    // The navmesh rounds off steps. A claim below it gains nothing, since the avatar is kept on it.
    const lowest = -Math.max(world.agents.columns.height[slot] / 2, toleranceOf(world).height);
    if (footing >= lowest && footing <= toleranceOf(world).height) return { ...walked, footing };
    return new ClaimCheck(world, slot, claim).after(walked);
  }
  const check = new ClaimCheck(world, slot, claim);
  const straight = check.follow(0);
  if (straight.reason === undefined) return straight;
  // Between two claims of a jump, the arc is higher than the straight line.
  const arched =
    straight.reason === 'wall' &&
    check.sag > MIN_SAG * toleranceOf(world).height &&
    new ClaimCheck(world, slot, claim).follow(check.sag);
  if (arched && arched.reason === undefined) return arched;
  const roundCorner = walked?.reason === 'wall' ? claimByPath(world, slot, claim) : undefined;
  if (roundCorner) return roundCorner;
  const overMesh = straight.reason === 'wall' && !walked ? new ClaimCheck(world, slot, claim).overMesh() : undefined;
  if (overMesh && overMesh.reason === undefined) return overMesh;
  return walked && straight.move?.state.mode === 'walking' ? { ...walked, reason: straight.reason } : straight;
}

/** The estimate of the seconds between a client's claims, once another has come. */
export function nextClaimPeriod(
  { tick, settings }: OrdersContext,
  { claimedAt, claimPeriod = FIRST_PERIOD_SECONDS }: Avatar,
): number {
  const seconds = Math.min((tick - claimedAt) / settings.tickRate, MAX_SECONDS_BETWEEN);
  return claimPeriod + PERIOD_WEIGHT * (seconds - claimPeriod);
}

/** Takes a copy of the avatar toward a claim, as far as geometry, gravity and its budget let it. */
class ClaimCheck {
  /** How far an arc between the two positions could rise above both. */
  readonly sag: number;
  private readonly world: OrdersContext;
  private readonly slot: number;
  private readonly claim: Vector3;
  private readonly move: OffMeshMove;
  private readonly tolerance: InputTolerance;
  private readonly jumpHeight: number;
  private readonly startHeight: number;
  private readonly wasStanding: boolean;
  /** The most time that can have passed since the previous claim. */
  private readonly seconds: number;
  /** How far above a floor the two claims may be in all, if the avatar touched it between them. */
  private readonly bounce: number;
  /** The lowest that it can have fallen by now. */
  private readonly lowest: number;
  /** The height of the floor that it touched in the last stride. */
  private base = -Infinity;
  private effort = 0;
  /** The previous claim was past the top of a jump, and it has not landed since. */
  private isComingDown: boolean;
  /** Set where the navmesh has shown that the way is open. Only ceilings above this height then stop the avatar. */
  private meshHeight: number | undefined;

  constructor(world: OrdersContext, slot: number, claim: Vector3) {
    const { speed, jumpHeight } = world.agents.columns;
    const { claimedAt, claimPeriod = FIRST_PERIOD_SECONDS, footing = 0 } = world.avatars.get(slot) as Avatar;
    const move = new OffMeshMove(world, slot, { swims: true, isDaring: jumpHeight[slot] > 0 });
    const { at, state, gravity } = move;
    this.world = world;
    this.slot = slot;
    this.claim = claim;
    this.move = move;
    this.tolerance = toleranceOf(world);
    this.jumpHeight = jumpHeightOf(world, slot);
    this.startHeight = at.height;

    const running = lengthOf(claim.x - at.x, claim.y - at.y) / speed[slot] || 0;
    this.seconds = Math.min(Math.max(running, (world.tick - claimedAt) / world.settings.tickRate), MAX_SECONDS_BETWEEN);
    this.sag = this.jumpHeight > 0 ? (gravity * this.seconds * this.seconds) / 8 : 0;
    state.isClaimed = true;
    this.isComingDown = state.mode === 'falling' && at.height < state.peak - this.tolerance.distance;
    // One that goes on downward has only passed a rim.
    const mayStand = state.mode !== 'swimming' && world.offMesh.has(slot);
    const stays = state.mode === 'walking' || claim.height >= at.height - this.tolerance.height / 2;
    const rim = mayStand && stays ? move.claimedRim(this.tolerance.height) : undefined;
    if (rim && (state.mode === 'walking' || claim.height <= at.height + ROUNDING || this.isComingDown))
      this.land(rim, at.height);
    const isFalling = state.mode === 'falling';
    this.wasStanding = !isFalling;
    const takeOffSpeed = Math.sqrt(2 * gravity * this.jumpHeight);
    this.bounce = takeOffSpeed * Math.max(this.seconds, PERIOD_MARGIN * claimPeriod);
    const secondsFallen = (isFalling ? state.secondsPassed : 0) + this.seconds + 2 * this.tolerance.seconds;
    this.lowest = (isFalling ? state.peak : at.height) - move.dropIn(secondsFallen) - move.controller.climb;

    if (!world.offMesh.has(slot)) this.base = at.height + Math.max(0, footing);
    else if (state.mode === 'walking') this.base = rim?.height ?? move.floorAt(at, move.controller.climb).height;
    if (state.mode === 'walking') this.pushOff(claim.height > at.height ? this.takeOffFrom(this.base) : this.base);
  }

  /** For a claim above or below ground that the avatar could walk to. */
  after({ at, effort }: InputOutcome): InputOutcome {
    const { move, claim } = this;
    move.at.copy(at);
    this.effort = effort;
    this.base = Math.max(this.base, at.height);
    this.pushOff(Math.max(this.takeOffFrom(at.height), move.state.apex - this.jumpHeight));
    this.stride(0, 0, claim.height);
    return this.judge();
  }

  /**
   * A navmesh's edge may cut closer to a wall than a body fits, and an avatar may jump wherever it may walk. Undefined
   * unless the navmesh leads there, within the headroom that it has been baked for.
   */
  overMesh(): InputOutcome | undefined {
    const { world, slot, claim } = this;
    const { at, controller } = this.move;
    const start = meshUnder(world, slot, at, controller.height - controller.stride);
    const end = start && claimOnTerrain(world, slot, claim, start);
    if (!end || end.reason || claim.height - end.at.height > controller.height - controller.stride) return undefined;
    // The navmesh leads up a step, but a claim that stays lower would go into it.
    if (claim.height < controller.floorUnder(end.at, controller.climb).height - this.tolerance.height) return undefined;
    this.meshHeight = Math.max(start.height, end.at.height);
    return this.follow(0);
  }

  /** It travels `lift` above the higher end, or with none along the straight line. */
  follow(lift: number): InputOutcome {
    const { world, slot, claim } = this;
    const { at, state, controller } = this.move;
    const budget = budgetOf(world, slot);
    let [isLast, isSpent] = [false, false];
    for (let count = 0; count < MAX_STRIDES && !isLast && !isSpent; count++) {
      const [x, y, rise] = [claim.x - at.x, claim.y - at.y, claim.height - at.height];
      const left = lengthOf(x, y);
      // To sink is free, since one that has dived in is still going fast.
      const swims = state.mode === 'swimming' && controller.waterAt(claim) > claim.height;
      const [length, cost] = swims ? [lengthOf(left, Math.max(0, rise)), swimmingCostOf(world, slot)] : [left, 1];
      const affordable = (budget - this.effort) / cost;
      const share = length > 0 ? Math.min(length, controller.stride, affordable) / length : 1;
      isSpent = affordable < Math.min(length, controller.stride) - ROUNDING;
      const onTheWay = lift > 0 ? Math.max(this.startHeight, claim.height) + lift : at.height + rise * share;
      this.stride(x * share, y * share, share === 1 ? claim.height : onTheWay);
      const gain = left - lengthOf(claim.x - at.x, claim.y - at.y);
      this.effort += (swims ? length * share : lengthOf(at.x - claim.x + x, at.y - claim.y + y)) * cost;
      isLast = (share === 1 && left - gain <= ROUNDING) || (left > ROUNDING && gain < MIN_GAIN * left * share);
    }
    return this.judge(isSpent);
  }

  /** The highest that it can be by now. */
  private get highest(): number {
    const { move } = this;
    return move.state.apex - move.dropIn(Math.max(0, move.secondsPastApex));
  }

  /** Up first and down last, which gets over the most. */
  private stride(offsetX: number, offsetY: number, wanted: number): void {
    const { move, tolerance } = this;
    const { at, state, controller } = move;
    state.secondsMoved += lengthOf(offsetX, offsetY) / this.world.agents.columns.speed[this.slot] || 0;
    const { highest } = this;
    const height = Math.max(wanted > highest + tolerance.height ? highest : wanted, Math.min(this.lowest, at.height));
    const { meshHeight } = this;
    if (meshHeight !== undefined) at.set(at.x + offsetX, at.y + offsetY, Math.min(at.height, meshHeight));
    if (height > at.height) controller.rise(at, height);
    const step = Math.max(controller.stride, this.base + controller.climb - at.height);
    const floor = meshHeight === undefined ? move.stride(offsetX, offsetY, step, RADIUS_SHARE) : move.floorAt(at, step);
    at.height = Math.max(floor.height, Math.min(at.height, height));
    state.peak = Math.max(state.peak, at.height);
    this.findSupport(floor);
  }

  /** Between the two claims. */
  private mayHaveTouched(floor: Floor): boolean {
    const { tolerance } = this;
    const over = (height: number): number => Math.max(0, height - floor.height - tolerance.height);
    const isHovering = !this.wasStanding && Math.abs(this.claim.height - this.startHeight) <= tolerance.distance;
    const isLowEnough = over(this.claim.height) <= this.jumpHeight;
    return !isHovering && isLowEnough && over(this.startHeight) + over(this.claim.height) <= this.bounce;
  }

  private findSupport(below: Floor): void {
    const { move, tolerance, claim, startHeight } = this;
    const { at, state } = move;
    const { height } = at;
    const surface = move.deepWaterOver(below, tolerance.height);
    this.base = -Infinity;
    if (!Number.isNaN(surface)) {
      move.touchDown('swimming');
      this.pushOff(surface);
      this.base = height;
      return;
    }
    const isOver = height - below.height > tolerance.height || below.kind === 'steep';
    const floor = (isOver && state.mode === 'walking' && move.claimedRim(tolerance.height)) || below;
    const isOnFloor = height - floor.height <= tolerance.height;
    if (isOnFloor && floor.kind !== 'steep') {
      this.land(floor, height);
      this.base = floor.height;
      this.pushOff(floor.height);
      return;
    }
    // A client may slide down a steep slope at any pace, but can get no higher on it.
    if (isOnFloor) state.secondsMoved = state.secondsPassed = 0;
    const lowestTouched = Math.min(startHeight, claim.height) - tolerance.height - this.bounce;
    const touched = move.claimedRim(height - Math.max(lowestTouched, below.height + tolerance.height)) ?? below;
    if (touched.kind !== 'steep' && this.mayHaveTouched(touched)) {
      // One that may have bounced has surely done so only once it is seen to rise again.
      if (this.isComingDown && claim.height > startHeight) this.land(touched, height);
      this.base = touched.height;
      if (touched.height + this.jumpHeight >= this.highest) this.pushOff(touched.height);
    }
    state.mode = 'falling';
  }

  private land(floor: Floor, height: number): void {
    const { move } = this;
    move.at.height = floor.height;
    move.touchDown('walking');
    move.at.height = height;
    this.isComingDown = false;
  }

  /** On stairs, a jump may have begun from the edge of the step above. */
  private takeOffFrom(floor: number): number {
    const { at, controller } = this.move;
    const top = Math.min(floor + controller.climb, this.claim.height);
    return this.jumpHeight > 0 ? Math.max(floor, controller.rimUnder(at, top, floor + ROUNDING, 1).height) : floor;
  }

  /** From here on it may jump. */
  private pushOff(base: number): void {
    const { jumpHeight, tolerance } = this;
    const { at, state, gravity } = this.move;
    state.apex = Math.max(base + jumpHeight, at.height - tolerance.height);
    state.secondsToApex = Math.sqrt((2 * jumpHeight) / gravity) + COYOTE_SECONDS;
    state.secondsMoved = state.secondsPassed = 0;
    state.peak = Math.max(state.peak, at.height);
  }

  private judge(isSpent = false): InputOutcome {
    const { move, claim, effort } = this;
    const reason = this.reasonAgainst(isSpent);
    return { at: move.at, effort, move, reason, footing: reason ? undefined : claim.height - move.at.height };
  }

  private reasonAgainst(isSpent: boolean): Reason | undefined {
    const { move, claim, tolerance } = this;
    const { at } = move;
    const isThere = lengthOf(claim.x - at.x, claim.y - at.y) <= tolerance.distance;
    const above = claim.height - at.height;
    const isTooHigh = claim.height > this.highest + tolerance.height;
    if (isThere && !isTooHigh && Math.abs(above) <= tolerance.height) return undefined;
    if (isSpent) return shortOfBudget(this.world, this.slot);
    if (isTooHigh) return move.secondsPastApex > 0 ? 'gravity' : 'jumpHeight';
    return isThere && claim.height < this.lowest && at.height <= this.lowest ? 'gravity' : 'wall';
  }
}
