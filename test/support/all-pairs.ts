// The crowd kernel's rules, one pair at a time and with no grid. A body is an object with the fields of its row.
import * as bits from '../../src/sim/kernels/crowd/layout.js';

const plus = (a, b) => [a[0] + b[0], a[1] + b[1]];
const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];
const times = ([x, y], factor) => [x * factor, y * factor];
const dot = (a, b) => a[0] * b[0] + a[1] * b[1];
const cross = (a, b) => a[0] * b[1] - a[1] * b[0];
const size = (vector) => Math.sqrt(dot(vector, vector));
const rightOf = ([x, y]) => [y, -x];
const atMost = (vector, limit) => (size(vector) > limit ? times(vector, limit / size(vector)) : vector);
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

const is = (body, bit) => (body.state & bit) !== 0;
const moves = (body) => is(body, bits.IS_MOVER);
const cruises = (body) => moves(body) && is(body, bits.IS_PASSIVE);
const lookaheadOf = ({ radius, step }) => clamp(step, bits.MIN_LOOKAHEAD * radius, bits.MAX_LOOKAHEAD * radius);
const stepOf = (body) => Math.min(body.step, lookaheadOf(body));
const layerBitOf = ({ state }) => (state >> bits.LAYER_SHIFT) & 0xff;
const ignores = (body, other) => ((body.state >>> bits.IGNORED_LAYERS_SHIFT) & layerBitOf(other)) !== 0;
const meet = (body, other) =>
  other.floor < body.top &&
  body.floor < other.top &&
  is(body, bits.IS_FLYER) === is(other, bits.IS_FLYER) &&
  !ignores(body, other) &&
  !ignores(other, body);
const sees = (body, other) =>
  gapOf(body, other) < 2 * Math.min(lookaheadOf(body), Math.max(lookaheadOf(other), 0.24 * size(body.preferred)));
const areFriends = (body, other) =>
  body.team === other.team ||
  body.allies.includes(other.team) ||
  is(body, bits.BREAKS_OUT) ||
  is(other, bits.BREAKS_OUT);
/** Whether an idle body ends a mover's way. */
const bars = (idler, mover) =>
  is(idler, bits.IS_SETTLED) &&
  idler.goalKey === mover.goalKey &&
  (mover.waited >= 2 || idler.radius > 0.75 * mover.radius);
const yieldsTo = (idler, mover) =>
  !moves(idler) &&
  idler.inverseMass > 0 &&
  !is(idler, bits.STANDS_FIRM) &&
  areFriends(idler, mover) &&
  !bars(idler, mover);
const areFellows = (body, other) =>
  body.team === other.team && body.goalKey === other.goalKey && body.queuePlace > 0 && other.queuePlace > 0;
/** How far the body is behind the other in their queue. */
const lagOf = (body, other) =>
  areFellows(body, other) && Math.min(body.waited, other.waited) > 0.5 ? body.queuePlace - other.queuePlace : 0;
function headsFor(body, other) {
  const apart = minus(other.at, body.at);
  return dot(body.preferred, apart) > 0.4 * size(body.preferred) * size(apart);
}
const hasRightOfWay = (body, other) => lagOf(body, other) < 0 && headsFor(body, other);
const gapOf = (body, other) => size(minus(other.at, body.at)) - body.radius - other.radius;

/**
 * For each body: its flags, its wait, its steering and move, and whether it is steady or asked to wake. Passive ones get only the last.
 * A steering is how much of its preferred velocity it goes ahead, and how much to the right.
 */
export function stepAllPairs(bodies, stepSeconds) {
  const solid = bodies.filter(({ radius }) => radius > 0);
  const results = new Map(
    bodies.map((body) => [
      body,
      { flags: 0, isSteady: false, isInStream: false, isWakeRequested: false, contacts: [] },
    ]),
  );
  for (const body of solid.filter((each) => !is(each, bits.IS_PASSIVE))) {
    const others = solid.filter((other) => other !== body && meet(body, other));
    const seen = lookAhead(
      body,
      others.filter((other) => sees(body, other)),
      stepSeconds,
    );
    const contacts = contactsOf(body, others);
    const waitedOn = contacts
      .map(({ other }) => other)
      .filter((other) => !moves(body) || (moves(other) && isRightAhead(body, other)));
    const waits = waitedOn.map((other) => (moves(other) && !moves(body) ? 0 : other.waited));
    const isBesideSettled = contacts.some(({ other }) => is(other, bits.IS_SETTLED) && other.goalKey === body.goalKey);
    const { move, isSteady } = decide(body, seen, stepSeconds);
    const closedOn = contacts
      .map(({ other }) => other)
      .filter(
        (other) => body.walls.length + other.walls.length > 0 || closesIn(body, times(move, 1 / stepSeconds), other),
      );
    Object.assign(results.get(body), {
      contacts,
      isInStream: Boolean(seen.hasEscort) && !seen.converges && seen.spread < 0.25 * size(body.preferred),
      isSteady: isSteady && closedOn.length === 0,
      steering: seen.steering,
      move,
      flags:
        seen.flags | (contacts.length > 0 ? bits.HAS_CONTACTS : 0) | (isBesideSettled ? bits.IS_BESIDE_SETTLED : 0),
      waited: Math.min(seen.waited, ...waits),
    });
    for (const { other, wakes } of contacts) results.get(other).isWakeRequested ||= wakes;
    for (const other of [...seen.woken, ...closedOn.filter(cruises)]) results.get(other).isWakeRequested = true;
  }
  const firstMoveOf = (body) =>
    is(body, bits.IS_PASSIVE) ? times(body.velocity, stepSeconds) : allowedMove(body, results.get(body).move);
  let trials = new Map(solid.map((body) => [body, firstMoveOf(body)]));
  for (let pass = 0; pass < bits.CONTACT_PASSES; pass++)
    trials = new Map(solid.map((body) => [body, separate(body, results.get(body).contacts, trials)]));
  for (const body of solid) results.get(body).move = trials.get(body);
  return [...results.values()];
}

function isRightAhead(body, other) {
  const apart = minus(other.at, body.at);
  return dot(apart, body.preferred) > 0 && size(apart) < 1.5 * (body.radius + other.radius);
}

function closesIn(body, velocity, other, seconds = 0.16) {
  const apart = minus(other.at, body.at);
  return (
    gapOf(body, other) + 0.01 * (body.radius + other.radius) <
    (seconds * Math.max(0, dot(apart, minus(velocity, other.velocity)))) / size(apart)
  );
}

function lookAhead(body, others, stepSeconds) {
  if (is(body, bits.KEEPS_STEERING)) return { ...body.last, waited: body.waited, woken: [] };
  if (!moves(body)) return { ...makeWay(body, others, stepSeconds), waited: body.waited, woken: [] };
  const seen = avoid(body, others);
  return { ...seen, steering: steer(body, seen, stepSeconds) };
}

/** How far ahead of the mover the other is, and how far to its left. Nothing if it is behind, or beyond the mover's goal. */
function onWayOf(mover, other) {
  const [apart, forward] = [minus(other.at, mover.at), times(mover.preferred, 1 / size(mover.preferred))];
  const ahead = dot(apart, forward);
  if (ahead > 0 && ahead < mover.radius + other.radius + mover.remaining) return [ahead, cross(forward, apart)];
}

function makeWay(body, others, stepSeconds) {
  let move = [0, 0];
  for (const mover of others.filter((other) => moves(other) && yieldsTo(body, other) && onWayOf(other, body))) {
    const [[ahead, toLeft], touching, speed] = [
      onWayOf(mover, body),
      body.radius + mover.radius,
      size(mover.preferred),
    ];
    const lacking = Math.max(0, 1.05 * touching - Math.abs(toLeft));
    const steps = Math.max(1, (ahead - touching) / speed / 2 / stepSeconds);
    move = plus(move, times(rightOf(mover.preferred), (-Math.sign(toLeft) * lacking) / steps / speed));
  }
  if (size(move) === 0) return { flags: 0, steering: [1, 0] };
  return { flags: bits.MAKES_WAY, steering: rounded(times(move, 1 / (0.7 * body.step))) };
}

function avoid(body, others) {
  const speed = size(body.preferred);
  const seen = {
    dodge: [0, 0],
    crowdedLeft: 0,
    pace: speed,
    tightest: 1,
    waited: body.waited,
    flags: 0,
    isClear: true,
    hasEscort: false,
    converges: false,
    isAmongFellows: body.queuePlace > 0,
    spread: 0,
    woken: [] as unknown[],
  };
  const forward = times(body.preferred, 1 / speed);
  for (const other of others) {
    const apart = minus(other.at, body.at);
    const [distance, toLeft, touching] = [size(apart), cross(forward, apart), body.radius + other.radius];
    if (dot(apart, forward) <= 0) continue;
    const isClose = isRightAhead(body, other);
    if (closesIn(body, body.velocity, other)) seen.isClear = false;
    if (closesIn(body, body.velocity, other, 0.48)) seen.converges = true;
    if (Math.abs(toLeft) < touching) seen.hasEscort = true;
    seen.spread = Math.max(seen.spread, size(minus(other.velocity, body.velocity)));
    seen.flags |= bits.SEES_OTHERS | (isClose && bars(other, body) ? bits.IS_BEHIND_SETTLED : 0);
    if (isClose && moves(other)) seen.waited = Math.min(seen.waited, other.waited);
    if (!onWayOf(body, other)) continue;

    const [makesWay, itLeads] = [yieldsTo(other, body), lagOf(body, other) > 0];
    if (makesWay && Math.abs(toLeft) < 1.05 * touching) seen.woken.push(other);
    const isFellow = areFellows(body, other);
    if (!makesWay && !(isFellow && body.queuePlace < other.queuePlace) && Math.abs(toLeft) < 0.875 * touching) {
      seen.isAmongFellows &&= isFellow;
      const isTrusted = is(other, bits.IS_SETTING_OFF) && !is(other, bits.TURNS_SLOWLY);
      const itsPace = dot(isTrusted ? other.preferred : other.velocity, forward);
      seen.pace = Math.min(seen.pace, itsPace + (distance - 1.06 * touching) / 0.17);
      seen.tightest = Math.min(seen.tightest, hasRightOfWay(other, body) ? 0 : distance / touching);
    }
    if (lagOf(body, other) < 0 || (makesWay && is(body, bits.IS_PUSHING))) continue;

    if (moves(other)) seen.crowdedLeft += toLeft / distance;
    if (isFellow && dot(other.preferred, forward) > 0.5 * speed) continue;
    const closing = minus(body.preferred, other.preferred);
    seen.dodge = plus(seen.dodge, dodgeOf(apart, closing, touching, moves(other) ? 0.875 : makesWay ? 0 : 0.5));
    const seconds = dot(apart, closing) / dot(closing, closing);
    const isOncoming = dot(other.preferred, forward) < -0.5 * size(other.preferred);
    const crosses = seconds > 0 && seconds < 1.5 && headsFor(other, body);
    const goesFirst = itLeads || dot(other.preferred, [1, 0.618]) / size(other.preferred) > dot(forward, [1, 0.618]);
    if (isOncoming) seen.flags |= bits.HAS_ONCOMING;
    if (isOncoming && cruises(other)) seen.woken.push(other);
    if ((isOncoming || crosses) && isClose) seen.flags |= goesFirst ? bits.MUST_GIVE_WAY : bits.HAS_RIGHT_OF_WAY;
  }
  return seen;
}

function dodgeOf(apart, closing, touching, clear) {
  const seconds = dot(apart, closing) / dot(closing, closing);
  const missOnLeft = cross(closing, apart) / size(closing);
  const lacking = 1.31 * touching - Math.abs(missOnLeft);
  if (!(seconds > 0 && seconds < 1.5 && lacking > 0)) return [0, 0];
  const side = missOnLeft < -clear * touching ? -1 : 1;
  return times(rightOf(closing), (side * lacking) / (seconds + 0.25) / size(closing));
}

function rounded(steering) {
  return atMost(steering, 1).map((share) => Math.round(share * bits.WHOLE_SHARE) / bits.WHOLE_SHARE);
}

function steer({ preferred, velocity, radius }, seen, stepSeconds) {
  const speed = size(preferred);
  const going = Math.max(0, Math.min(dot(velocity, preferred) / speed / speed, seen.pace / speed + 0.15));
  const [kept, crush] = seen.isAmongFellows ? [Math.min(1, 0.22 + going), 0.06] : [0.22, 0.15];
  const pressing = seen.waited % 4 < 2 ? kept * Math.max(0, 1 - (1 - seen.tightest) / crush) : -0.2;
  const onward = Math.max(seen.pace / speed, pressing);
  const veer = seen.flags & bits.HAS_ONCOMING ? 0.4 : 0.6 * (1 - onward) * clamp(seen.crowdedLeft, -2, 2);
  const dodge = [dot(seen.dodge, preferred), dot(seen.dodge, rightOf(preferred))];
  const [ahead, right] = plus([onward, veer], times(dodge, 0.65 / speed / speed));
  const widest = radius / speed / stepSeconds;
  return rounded([ahead, clamp(right, -widest, widest)]);
}

function decide(body, { flags, steering, isClear = false }, stepSeconds) {
  if (flags & bits.MAKES_WAY) return { move: times(steering, 0.7 * body.step), isSteady: false };
  const { preferred, drive, velocity, maxVelocityChange } = body;
  const [ahead, right] = steering;
  const steered = plus(times(preferred, ahead), times(rightOf(preferred), right));
  const alongHeading = ahead < 0 ? times(drive, ahead) : atMost(drive, size(steered));
  const target = is(body, bits.TURNS_SLOWLY) ? alongHeading : steered;
  const blendOver = (seconds) => (flags === 0 || is(body, bits.IS_SETTING_OFF) ? 1 : seconds / (seconds + 0.2));
  const isSlight = size(minus(steered, velocity)) * blendOver(0.16) < Math.min(0.1 * size(drive), maxVelocityChange);
  const isSteady = isClear && isSlight && dot(velocity, drive) > 0.5 * dot(drive, drive);
  const blend = blendOver(isSteady ? 0.16 : stepSeconds);
  const next = plus(velocity, atMost(times(minus(target, velocity), blend), maxVelocityChange));
  const fastest = Math.max(size(drive), size(velocity) - maxVelocityChange);
  return { move: times(atMost(next, fastest), stepSeconds), isSteady };
}

function yieldOf(body, to) {
  const pushPriorityOf = (each) => (moves(each) ? 2 : Number(is(each, bits.WAS_PUSHED)));
  if (!areFriends(body, to) && pushPriorityOf(body) < pushPriorityOf(to)) return 0;
  const isImmovable = (each) => is(each, bits.IS_PLANTED) || each.inverseMass === 0;
  const mustPart = isImmovable(to) && gapOf(body, to) < -0.25 * Math.min(body.radius, to.radius);
  if (is(body, bits.IS_PLANTED) && !mustPart) return 0;
  return moves(body) ? body.inverseMass : 2 * body.inverseMass;
}

function contactsOf(body, others) {
  return others
    .map((other) => ({ other, gap: gapOf(body, other) }))
    .filter(({ other, gap }) => gap < stepOf(body) + stepOf(other))
    .sort((first, second) => first.gap - second.gap)
    .slice(0, 12)
    .map(({ other, gap }) => {
      const [own, its] = [yieldOf(body, other), yieldOf(other, body)];
      const lesserRadius = Math.min(body.radius, other.radius);
      const slack = moves(body) || moves(other) ? 0 : 0.05 * lesserRadius;
      const relief = moves(body) ? clamp((-gap / lesserRadius - 0.1) / 0.5, 0, 1) : 0;
      const reach = is(body, bits.IS_MOVER | bits.WAS_PUSHED) ? body.step : -slack;
      const wakes = !is(body, bits.SLEEP_TIMED_OUT) && !moves(other) && its > 0 && gap < reach;
      const inQueue = hasRightOfWay(body, other) ? 0.15 : hasRightOfWay(other, body) ? 0.85 : 0.5;
      const share = areFellows(body, other) && its > 0 ? inQueue : own / (own + its);
      return { other, slack, wakes, share: own > 0 ? Math.max(share, relief) : 0 };
    });
}

function separate(body, contacts, trials) {
  // Far from the origin, single precision is coarse enough to decide who touches.
  const endOf = (each) => plus(each.at, trials.get(each)).map(Math.fround);
  let [push, isPushed] = [[0, 0], false];
  for (const { other, share, slack } of contacts) {
    const away = minus(endOf(body), endOf(other));
    const overlap = body.radius + other.radius - size(away);
    if (overlap <= slack || share === 0) continue;
    isPushed = true;
    const apart = times(away, ((overlap + 2 * slack) * share) / size(away));
    push = plus(push, plus(apart, times(rightOf(apart), slack > 0 ? -0.1 : 0)));
  }
  return isPushed ? allowedMove(body, plus(trials.get(body), times(push, 0.9))) : trials.get(body);
}

function allowedMove({ step, walls }, wanted) {
  return walls.reduce(
    (move, { normal, gap }) => plus(move, times(normal, Math.max(0, -gap - dot(move, normal)))),
    atMost(wanted, step),
  );
}
