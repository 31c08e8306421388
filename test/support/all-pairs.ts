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
const lookaheadOf = ({ radius, step }) => clamp(step, bits.MIN_LOOKAHEAD * radius, bits.MAX_LOOKAHEAD * radius);
const areFellows = (body, other) =>
  body.team === other.team && body.goalKey === other.goalKey && body.queuePlace > 0 && other.queuePlace > 0;
/** How far the body is behind the other in their queue. */
const lagOf = (body, other) => (areFellows(body, other) ? body.queuePlace - other.queuePlace : 0);
const gapOf = (body, other) => size(minus(other.at, body.at)) - body.radius - other.radius;

/** For each body: its flags, its wait, its move and swerve, and whether it is asked to wake. Sleepers get only the last. */
export function stepAllPairs(bodies, stepSeconds) {
  const solid = bodies.filter(({ radius }) => radius > 0);
  const results = new Map(
    bodies.map((body) => [body, { flags: 0, isWakeRequested: false, move: [0, 0], contacts: [] }]),
  );
  for (const body of solid.filter((each) => !is(each, bits.IS_ASLEEP))) {
    const others = solid.filter((other) => other !== body && other.floor < body.top && body.floor < other.top);
    const seen = avoid(body, others);
    const contacts = contactsOf(body, others);
    const waits = moves(body) ? [] : contacts.map(({ other }) => (moves(other) ? 0 : other.waited));
    const isBesideSettled = contacts.some(({ other }) => is(other, bits.IS_SETTLED) && other.goalKey === body.goalKey);
    Object.assign(results.get(body), decide(body, seen, stepSeconds), {
      contacts,
      flags:
        seen.flags | (contacts.length > 0 ? bits.HAS_NEIGHBOURS : 0) | (isBesideSettled ? bits.IS_BESIDE_SETTLED : 0),
      waited: Math.min(seen.waited, ...waits),
    });
    for (const { other, wakes } of contacts) results.get(other).isWakeRequested ||= wakes;
  }
  let trials = new Map(solid.map((body) => [body, allowedMove(body, results.get(body).move)]));
  for (let pass = 0; pass < bits.CONTACT_PASSES; pass++)
    trials = new Map(solid.map((body) => [body, separate(body, results.get(body).contacts, trials)]));
  for (const [body, result] of results) if (result.contacts.length > 0) result.move = trials.get(body);
  return [...results.values()];
}

function avoid(body, others) {
  const speed = size(body.preferred);
  const seen = { dodge: [0, 0], crowdedLeft: 0, pace: speed, tightest: 1, waited: body.waited, flags: 0 };
  const forward = times(body.preferred, 1 / speed);
  for (const other of speed > 0 ? others : []) {
    const apart = minus(other.at, body.at);
    const [distance, ahead, touching] = [size(apart), dot(apart, forward), body.radius + other.radius];
    if (ahead <= 0 || distance >= touching + 2 * Math.min(lookaheadOf(body), lookaheadOf(other))) continue;
    const isRightAhead = distance < 1.5 * touching;
    const bars = body.waited >= 2 || other.radius > 0.75 * body.radius;
    const isSettledHere = is(other, bits.IS_SETTLED) && other.goalKey === body.goalKey && bars;
    seen.flags |= bits.HAS_NEIGHBOURS | (isRightAhead && isSettledHere ? bits.IS_BEHIND_SETTLED : 0);
    if (isRightAhead && moves(other)) seen.waited = Math.min(seen.waited, other.waited);
    const makesWay = other.team === body.team && other.inverseMass > 0 && !moves(other) && !isSettledHere;
    if ((is(body, bits.IS_PUSHING) && makesWay) || ahead >= touching + body.remaining) continue;
    if (lagOf(body, other) < 0) continue;
    const itLeads = lagOf(body, other) > 0;

    if (moves(other)) seen.crowdedLeft += cross(forward, apart) / distance;
    if (Math.abs(cross(forward, apart)) < 0.875 * touching) {
      seen.pace = Math.min(seen.pace, dot(other.velocity, forward) + (distance - 1.06 * touching) / 0.17);
      seen.tightest = Math.min(seen.tightest, itLeads ? 0 : distance / touching);
    }
    seen.dodge = plus(
      seen.dodge,
      dodgeOf(apart, minus(body.preferred, other.preferred), touching, moves(other) ? 0.875 : 0.5),
    );
    const closing = minus(body.preferred, other.preferred);
    const seconds = dot(apart, closing) / dot(closing, closing);
    const isOncoming = dot(other.preferred, forward) < -0.5 * size(other.preferred);
    const crosses =
      seconds > 0 && seconds < 1.5 && dot(other.preferred, apart) < -0.4 * size(other.preferred) * distance;
    const goesFirst = itLeads || dot(other.preferred, [1, 0.618]) / size(other.preferred) > dot(forward, [1, 0.618]);
    if (isOncoming) seen.flags |= bits.HAS_ONCOMING;
    if ((isOncoming || crosses) && isRightAhead) seen.flags |= goesFirst ? bits.MUST_GIVE_WAY : bits.HAS_RIGHT_OF_WAY;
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

function decide(body, seen, stepSeconds) {
  const { preferred, drive, velocity, maxVelocityChange } = body;
  const pressing = seen.waited % 4 < 2 ? 0.22 * Math.max(0, 1 - (1 - seen.tightest) / 0.15) : -0.2;
  const onward = Math.max(seen.pace / size(preferred) || 0, pressing);
  const veer = seen.flags & bits.HAS_ONCOMING ? 0.4 : 0.6 * (1 - onward) * clamp(seen.crowdedLeft, -2, 2);
  const steered = atMost(
    [times(preferred, onward), times(rightOf(preferred), veer), times(seen.dodge, 0.65)].reduce(plus),
    size(preferred),
  );
  const target = is(body, bits.TURNS_SLOWLY) ? atMost(drive, size(steered)) : steered;
  const blend = seen.flags === 0 ? 1 : stepSeconds / (stepSeconds + 0.2);
  const next = plus(velocity, atMost(times(minus(target, velocity), blend), maxVelocityChange));
  const fastest = Math.max(size(drive), size(velocity) - maxVelocityChange);
  return { move: times(atMost(next, fastest), stepSeconds), swerve: minus(steered, preferred) };
}

function yieldOf(body, to) {
  const pushPriorityOf = (each) => (moves(each) ? 2 : Number(is(each, bits.WAS_PUSHED)));
  if (body.team !== to.team && pushPriorityOf(body) < pushPriorityOf(to)) return 0;
  return moves(body) ? body.inverseMass : 2 * body.inverseMass;
}

function contactsOf(body, others) {
  return others
    .map((other) => ({ other, gap: gapOf(body, other) }))
    .sort((first, second) => first.gap - second.gap)
    .slice(0, 12)
    .filter(({ other, gap }) => gap < body.step + other.step)
    .map(({ other, gap }) => {
      const [own, its] = [yieldOf(body, other), yieldOf(other, body)];
      const lesserRadius = Math.min(body.radius, other.radius);
      const slack = moves(body) || moves(other) ? 0 : 0.05 * lesserRadius;
      const relief = moves(body) ? clamp((-gap / lesserRadius - 0.1) / 0.5, 0, 1) : 0;
      const reach = is(body, bits.IS_MOVER | bits.WAS_PUSHED) ? body.step : -slack;
      const wakes = !is(body, bits.SLEEP_TIMED_OUT) && !moves(other) && its > 0 && gap < reach;
      const bias = clamp(lagOf(body, other) / (body.radius + other.radius), -0.35, 0.35);
      const share = areFellows(body, other) && its > 0 ? 0.5 + bias : own / (own + its);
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
    isPushed ||= overlap > 0 && share > 0;
    if (overlap <= slack) continue;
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
