// Brings bodies into lanes, and says how those of two sets of lanes stand to each other.
import {
  BREAKS_OUT,
  IGNORED_LAYERS_SHIFT,
  IS_FLYER,
  IS_MOVER,
  IS_PASSIVE,
  LAYER_SHIFT,
  MILLISECONDS_BETWEEN_AVOIDANCES,
  STREAM_PERIODS,
} from '../layout';
import { areAllies, hasStances } from './allies';
import { arena, inputAt, LIST_BYTES, requestWakes, rowAt } from './arena';
import { both, hasBit, less } from './masks';
import { Body, Input, Lanes } from './records';
import { add, all, dot, lengths, multiply, subtract } from './vector-math';

/** One heads for a body if that lies within the angle of this cosine. */
const FACING_COSINE: f32 = 0.4;
/** Longer than word of progress takes to pass down a queue that moves. */
const SECONDS_TO_QUEUE: f32 = 0.5;
/** As a share of the distance at which they touch. Two who walk shoulder to shoulder stay about this far apart. */
const GRAZING_DISTANCE: f32 = 0.99;
export const SECONDS_BETWEEN_AVOIDANCES: f32 = <f32>MILLISECONDS_BETWEEN_AVOIDANCES / 1000;
export const SECONDS_IN_STREAM: f32 = <f32>(STREAM_PERIODS * MILLISECONDS_BETWEEN_AVOIDANCES) / 1000;

/** Turns the four fields from `offset` on, of four records, into four vectors. */
export function transpose(to: usize, first: usize, second: usize, third: usize, fourth: usize, offset: usize): void {
  const one = v128.load(first + offset);
  const two = v128.load(second + offset);
  const three = v128.load(third + offset);
  const four = v128.load(fourth + offset);
  const lowFront = v128.shuffle<f32>(one, two, 0, 4, 1, 5);
  const lowBack = v128.shuffle<f32>(three, four, 0, 4, 1, 5);
  const highFront = v128.shuffle<f32>(one, two, 2, 6, 3, 7);
  const highBack = v128.shuffle<f32>(three, four, 2, 6, 3, 7);
  v128.store(to + 4 * offset, v128.shuffle<f64>(lowFront, lowBack, 0, 2));
  v128.store(to + 4 * offset, v128.shuffle<f64>(lowFront, lowBack, 1, 3), 16);
  v128.store(to + 4 * offset, v128.shuffle<f64>(highFront, highBack, 0, 2), 32);
  v128.store(to + 4 * offset, v128.shuffle<f64>(highFront, highBack, 1, 3), 48);
}

/** Takes the rank at `at`, and three more that lie `stride` apart. */
function fill(lanes: Lanes, at: usize, stride: usize): void {
  const first = load<i32>(at);
  const second = load<i32>(at + stride);
  const third = load<i32>(at + 2 * stride);
  const fourth = load<i32>(at + 3 * stride);
  const to = changetype<usize>(lanes);
  const bodies = arena().bodies;
  const one = bodies + <usize>first * offsetof<Body>();
  const two = bodies + <usize>second * offsetof<Body>();
  const three = bodies + <usize>third * offsetof<Body>();
  const four = bodies + <usize>fourth * offsetof<Body>();
  transpose(to, one, two, three, four, offsetof<Body>('x'));
  transpose(to, one, two, three, four, offsetof<Body>('preferredX'));
  transpose(to, one, two, three, four, offsetof<Body>('state'));
  transpose(to, one, two, three, four, offsetof<Body>('floor'));
  lanes.ranks = i32x4(first, second, third, fourth);
}

/** Takes the four ranks at `at`, with the fields that only a body itself reads. */
export function loadOwn(own: Lanes, at: usize): void {
  fill(own, at, 4);
  transpose(
    changetype<usize>(own),
    changetype<usize>(inputAt(rowAt(load<i32>(at)))),
    changetype<usize>(inputAt(rowAt(load<i32>(at, 4)))),
    changetype<usize>(inputAt(rowAt(load<i32>(at, 8)))),
    changetype<usize>(inputAt(rowAt(load<i32>(at, 12)))),
    offsetof<Input>('driveX'),
  );
  const layer = i32x4.shl(i32x4.shr_u(own.state, LAYER_SHIFT), IGNORED_LAYERS_SHIFT);
  const ignored = i32x4.shl(i32x4.shr_u(own.state, IGNORED_LAYERS_SHIFT), LAYER_SHIFT);
  own.filter = v128.or(v128.or(layer, ignored), i32x4.splat(IS_FLYER));
}

/** Takes the entry at `at` of the first lane's list, and the same entry of the other three. */
export function loadOthers(own: Lanes, other: Lanes, at: usize): void {
  fill(other, at, LIST_BYTES);
  const apartX = subtract(other.x, own.x);
  const apartY = subtract(other.y, own.y);
  other.apartX = apartX;
  other.apartY = apartY;
  other.distance = lengths(apartX, apartY);
  other.touching = add(other.radius, own.radius);
}

/** The lanes whose neighbours a body overlaps, or at this velocity will within so long. */
export function closesIn(other: Lanes, velocityX: v128, velocityY: v128, seconds: f32): v128 {
  const closing = dot(
    other.apartX,
    other.apartY,
    subtract(velocityX, other.velocityX),
    subtract(velocityY, other.velocityY),
  );
  const closed = multiply(f32x4.pmax(closing, all(0)), all(seconds));
  return less(
    multiply(subtract(other.distance, multiply(other.touching, all(GRAZING_DISTANCE))), other.distance),
    closed,
  );
}

/** Of the lanes in `mask`, those whose bodies cruise take a step in the next tick. */
export function endCruises(lanes: Lanes, mask: v128): void {
  requestWakes(lanes, both(mask, hasBit(lanes.state, IS_MOVER | IS_PASSIVE)));
}

/** Of the lanes in `mask`, those whose bodies share a storey, and neither of which passes through the other's layer. */
export function meeting(mask: v128, own: Lanes, other: Lanes): v128 {
  if (!arena().hasFilters) return mask;
  const isOnStorey = both(less(other.floor, own.top), less(own.floor, other.top));
  const conflicts = both(v128.xor(other.state, both(own.state, i32x4.splat(IS_FLYER))), own.filter);
  return both(mask, both(isOnStorey, i32x4.eq(conflicts, i32x4.splat(0))));
}

/** The same for one pair. */
export function meets(body: Body, other: Body): bool {
  if (other.floor >= body.top || body.floor >= other.top || (body.state ^ other.state) & IS_FLYER) return false;
  const shift = IGNORED_LAYERS_SHIFT - LAYER_SHIFT;
  return (((body.state << shift) & other.state) | ((other.state << shift) & body.state)) >>> IGNORED_LAYERS_SHIFT === 0;
}

/** The lanes whose bodies are of one team or of which one breaks out, and those in `asked` whose teams are allies. */
export function friendly(own: Lanes, other: Lanes, asked: v128): v128 {
  const isTeammate = v128.or(i32x4.eq(own.team, other.team), hasBit(v128.or(own.state, other.state), BREAKS_OUT));
  if (!hasStances()) return isTeammate;
  let allied = 0;
  for (let left = i32x4.bitmask(v128.andnot(asked, isTeammate)); left !== 0; left &= left - 1)
    if (areAllies(own.teamIn(ctz(left)), other.teamIn(ctz(left)))) allied |= left & -left;
  return v128.or(isTeammate, i32x4.gt_s(both(i32x4.splat(allied), i32x4(1, 2, 4, 8)), i32x4.splat(0)));
}

/** The lanes whose bodies march in one group. */
export function fellows(own: Lanes, other: Lanes): v128 {
  const hasSameGoal = both(i32x4.eq(own.team, other.team), i32x4.eq(own.goalKey, other.goalKey));
  return both(hasSameGoal, less(all(0), f32x4.pmin(own.queuePlace, other.queuePlace)));
}

/** Of the lanes of fellows, those whose bodies are both held up. While a queue moves, right of way would only slow it. */
export function queueing(isFellow: v128, own: Lanes, other: Lanes): v128 {
  return both(isFellow, less(all(SECONDS_TO_QUEUE), f32x4.pmin(own.waited, other.waited)));
}

/** The lanes whose bodies head for what lies so far off. */
export function headsFor(lanes: Lanes, apartX: v128, apartY: v128, distance: v128): v128 {
  const least = multiply(multiply(lengths(lanes.preferredX, lanes.preferredY), distance), all(FACING_COSINE));
  return less(least, dot(lanes.preferredX, lanes.preferredY, apartX, apartY));
}
