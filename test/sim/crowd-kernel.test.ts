import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { mainResources } from '../../src/engine/jobs/thread-resources.js';
import * as layout from '../../src/sim/kernels/crowd/layout.js';
import { stanceTableOf } from '../../src/sim/kernels/crowd/stances.js';
import { Hostility } from '../../src/sim/state/hostility.js';
import { stepAllPairs } from '../support/all-pairs.js';
import { distance, range } from '../support/oracle.js';

const STEP_SECONDS = 0.05;
const { IS_MOVER, IS_PUSHING, TURNS_SLOWLY, IS_SETTLED, IS_PASSIVE, WAS_PUSHED, SLEEP_TIMED_OUT } = layout;
const { IS_SETTING_OFF, KEEPS_STEERING, IS_FLYER, LAYER_SHIFT, IGNORED_LAYERS_SHIFT, WHOLE_SHARE } = layout;
const MOVERS = [
  0,
  0,
  0,
  IS_PASSIVE,
  IS_SETTING_OFF,
  KEEPS_STEERING,
  IS_PUSHING,
  layout.BREAKS_OUT,
  TURNS_SLOWLY,
  TURNS_SLOWLY | IS_SETTING_OFF,
].map((state) => state | IS_MOVER);
const IDLERS = [
  0,
  IS_SETTLED,
  layout.STANDS_FIRM,
  layout.STANDS_FIRM | layout.IS_PLANTED,
  WAS_PUSHED,
  SLEEP_TIMED_OUT,
  IS_PASSIVE,
  IS_PASSIVE | IS_SETTLED,
];

const inLayer = (layer, ignored = 0) => (1 << (LAYER_SHIFT + layer)) | (ignored << IGNORED_LAYERS_SHIFT);

/** Team 2 is friendly to team 1 too, but that is not returned. */
const ALLIES = { 0: [2], 1: [], 2: [0, 4e9], 4e9: [2] };
const hostility = new Hostility();
hostility.set(0, { lists: 'friendly', teams: [2] });
hostility.set(2, { lists: 'hostile', teams: [] });
hostility.set(4e9, { lists: 'hostile', teams: [1] });

function randomBody(random, [west, north], side, kinds = {}) {
  const {
    radii = [0.4],
    steps = [0.21],
    floors = [0],
    layers = [inLayer(0)],
    teams = [0, 0, 1],
  }: Record<string, number[]> = kinds;
  const pick = (items) => items[Math.floor(random() * items.length)];
  const vector = (length) => {
    const angle = 2 * Math.PI * random();
    return [length * Math.cos(angle), length * Math.sin(angle)].map(Math.fround);
  };
  const [state, radius, floor] = [pick([...MOVERS, ...IDLERS]), Math.fround(pick(radii)), pick(floors)];
  const step = (state & (IS_PASSIVE | IS_MOVER)) === IS_PASSIVE ? 0 : pick(steps);
  const speed = state & IS_MOVER ? step / STEP_SECONDS / 1.4 : 0;
  const [preferred, team] = [vector(speed), pick(teams)];
  return {
    at: [west + side * random(), north + side * random()].map(Math.fround),
    radius,
    step,
    state: state | pick(layers),
    preferred,
    drive: state & TURNS_SLOWLY ? vector(speed * random()) : preferred,
    velocity: pick([vector(speed * random()), preferred.map((part) => Math.fround(0.95 * part))]),
    maxVelocityChange: pick([0.1, 0.6, 5]),
    team,
    allies: ALLIES[team],
    last: {
      flags: layout.SEES_OTHERS,
      steering: pick([
        [1, 0],
        [0.5, -0.25],
        [-0.125, 0.75],
      ]),
    },
    goalKey: pick([7, -9]),
    waited: Math.fround(6 * random()),
    floor,
    top: floor + pick([2, 2, 5]),
    inverseMass: pick([0, 0.02, 1, 1, 1, 4]),
    remaining: pick([0.3, 50, 50]),
    queuePlace: state & IS_MOVER ? pick([0, 20, 20.125, 20.25, 22]) : 0,
    walls: range(step > 0 ? pick([0, 0, 0, 1, 2, 4]) : 0).map(() => ({ normal: vector(1), gap: step * random() })),
  };
}

function writeRow({ bodies, bodyWords, walls }, row, body) {
  const at = row * layout.BODY_WORDS;
  bodies.set(body.at, at + layout.BODY_X);
  bodies.set(body.preferred, at + layout.BODY_PREFERRED_X);
  bodies.set(body.velocity, at + layout.BODY_VELOCITY_X);
  bodies.set(body.drive, at + layout.BODY_DRIVE_X);
  bodies[at + layout.BODY_RADIUS] = body.radius;
  bodies[at + layout.BODY_STEP] = body.step;
  bodies[at + layout.BODY_WAITED] = body.waited;
  bodies[at + layout.BODY_FLOOR] = body.floor;
  bodies[at + layout.BODY_TOP] = body.top;
  bodies[at + layout.BODY_INVERSE_MASS] = body.inverseMass;
  bodies[at + layout.BODY_MAX_VELOCITY_CHANGE] = body.maxVelocityChange;
  bodies[at + layout.BODY_REMAINING] = body.remaining;
  bodies[at + layout.BODY_QUEUE_PLACE] = body.queuePlace;
  bodyWords[at + layout.BODY_STATE] = body.state | (body.walls.length << layout.WALL_COUNT_SHIFT);
  const [ahead, right] = body.last.steering.map((share) => share * WHOLE_SHARE);
  const last =
    body.last.flags |
    layout.HAS_CONTACTS |
    ((WHOLE_SHARE - ahead) << layout.HOLD_SHIFT) |
    (right << layout.RIGHT_SHIFT);
  bodyWords[at + layout.BODY_STEERING] = body.state & IS_MOVER ? last : 0;
  bodyWords[at + layout.BODY_TEAM] = body.team;
  bodyWords[at + layout.BODY_GOAL_KEY] = body.goalKey;
  walls.set(
    body.walls.flatMap(({ normal, gap }) => [...normal, gap]),
    row * layout.WALLS_WORDS,
  );
}

function readRow({ results, resultWords, wakeRequests }, row, body) {
  const at = row * layout.RESULT_WORDS;
  const word = body.state & IS_PASSIVE ? 0 : resultWords[at + layout.RESULT_FLAGS];
  const flags = word & layout.FLAGS_MASK;
  const rest = {
    move: [results[at + layout.RESULT_MOVE_X], results[at + layout.RESULT_MOVE_Y]],
    steering: [
      1 - ((word >> layout.HOLD_SHIFT) & layout.HOLD_MASK) / WHOLE_SHARE,
      (word >> layout.RIGHT_SHIFT) / WHOLE_SHARE,
    ],
    waited: results[at + layout.RESULT_WAITED],
  };
  const [isSteady, isInStream] = [layout.IS_STEADY, layout.IS_IN_STREAM].map((bit) => (word & bit) !== 0);
  return { flags, isSteady, isInStream, isWakeRequested: wakeRequests[row] === 1, ...(flags === 0 ? {} : rest) };
}

/** `rangesOf` cuts each kernel's batches up, as the threads of a tick would. */
function stepKernel(bodies, rangesOf = (count) => [[0, count]]) {
  const kernel = mainResources().resources.crowd;
  kernel.reserve(bodies.length, stanceTableOf(hostility));
  const { code, rows } = kernel;
  for (const [row, body] of bodies.entries()) writeRow(rows, row, body);
  const ranges = rangesOf(code.sortIntoCells(bodies.length, STEP_SECONDS, true));
  for (const [begin, end] of ranges) code.arrange(begin, end);
  for (const [workerIndex, [begin, end]] of ranges.entries()) code.steer(workerIndex, begin, end);
  for (const pass of range(layout.CONTACT_PASSES)) for (const [begin, end] of ranges) code.separate(pass, begin, end);
  return bodies.map((body, row) => readRow(rows, row, body));
}

const scatter = (random, count, corner, side, kinds?) =>
  range(count).map(() => randomBody(random, corner, side, kinds));

const SCENES = {
  'one size': (random) => scatter(random, 301, [10, 10], 22),
  'mixed sizes and speeds, and ghosts': (random) =>
    scatter(random, 302, [-15, -15], 38, { radii: [0, 0.2, 0.4, 0.4, 0.55, 0.9, 1.4], steps: [0.05, 0.21, 0.4] }),
  'a stream, in which some are steady': (random) =>
    scatter(random, 400, [0, 0], 26).map((body) => {
      if (!(body.state & IS_MOVER)) return { ...body, radius: 0 };
      const velocity = [2.5 + 0.5 * random(), 0.8 * random() - 0.4].map(Math.fround);
      return { ...body, preferred: [3, 0], drive: [3, 0], velocity, walls: [] };
    }),
  'three storeys and a ramp': (random) => scatter(random, 303, [0, 0], 16, { floors: [0, 1.5, 4, 8] }),
  'collision layers and flyers': (random) =>
    scatter(random, 303, [0, 0], 14, {
      layers: [
        inLayer(0),
        inLayer(1, 2),
        inLayer(7, 1),
        inLayer(2, 128),
        inLayer(0) | IS_FLYER,
        inLayer(1, 1) | IS_FLYER,
      ],
    }),
  allies: (random) => scatter(random, 300, [0, 0], 20, { teams: [0, 1, 2, 4e9] }),
  'fast bodies, which have a longer lookahead': (random) => scatter(random, 200, [0, 0], 30, { steps: [1.2] }),
  'more contacts than a body keeps': (random) => scatter(random, 150, [0, 0], 5.5),
  'a giant': (random) => [
    ...scatter(random, 300, [0, 0], 30, { radii: [0.2, 0.4] }),
    {
      ...randomBody(random, [14, 14], 2, { radii: [9] }),
      state: IS_MOVER | inLayer(0),
      step: 0.21,
      preferred: [3, 0],
      drive: [3, 0],
    },
  ],
  'far-flung clusters, whose cells repeat': (random) =>
    range(20).flatMap(() => scatter(random, 15, [4000 * random() - 2000, 4000 * random() - 2000], 5)),
  'one long row': (random) => range(150).flatMap((index) => scatter(random, 2, [1.5 * index, 0], 1.5)),
};

describe.each(Object.keys(SCENES))('%s', (name) => {
  it.each([1, 2])('the kernel agrees with all pairs, from seed %i', (seed) => {
    const bodies = SCENES[name](seededRandom(seed));
    const expected = stepAllPairs(bodies, STEP_SECONDS);
    const faults = stepKernel(bodies)
      .map((found, row) => ({ row, found, wanted: { ...expected[row], contacts: expected[row].contacts.length } }))
      .filter(({ found, wanted }) => {
        if (['flags', 'isSteady', 'isInStream', 'isWakeRequested'].some((key) => found[key] !== wanted[key]))
          return true;
        if (found.flags === 0) return false;
        const error = Math.max(distance(found.move, wanted.move), distance(found.steering, wanted.steering) / 2);
        return !(error < 1e-3 && found.waited === wanted.waited);
      });
    expect(faults.slice(0, 2)).toEqual([]);
    expect(expected.filter(({ contacts }) => contacts.length > 0).length).toBeGreaterThan(bodies.length / 4);
  });

  it('gives the same bits in ranges of any size and order, some of them run twice', () => {
    const bodies = SCENES[name](seededRandom(4));
    const inPieces = (count) => [...range(count).reverse(), 1].map((batch) => [batch, batch + 1]);
    expect(stepKernel(bodies, inPieces)).toEqual(stepKernel(bodies));
  });
});

it('finds some of a stream steady, and some of those in the stream', () => {
  const steady = stepKernel(SCENES['a stream, in which some are steady'](seededRandom(1))).filter(
    ({ isSteady }) => isSteady,
  );
  expect(new Set(steady.map(({ isInStream }) => isInStream))).toEqual(new Set([true, false]));
});

const idler = () => ({
  ...randomBody(seededRandom(1), [5, 5], 0),
  ...{
    state: 0,
    step: 0.21,
    preferred: [0, 0],
    drive: [0, 0],
    velocity: [0, 0],
    inverseMass: 1,
    queuePlace: 0,
    walls: [],
  },
});

it('separates two coincident bodies in opposite directions', () => {
  const [first, second] = stepKernel([idler(), idler()]);
  expect(Math.hypot(...first.move)).toBeCloseTo(0.21);
  expect(distance(first.move, second.move)).toBeCloseTo(0.42);
});

it('moves each of thousands at one position, and none further than its step', () => {
  const steps = stepKernel(range(3000).map(idler)).map(({ move }) => Math.hypot(...move));
  expect(steps.filter((step) => !(step > 0 && step < 0.2101))).toEqual([]);
});
