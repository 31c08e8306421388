// Moves of every style, among obstacles, doors and links that come and go.
import { generateRows } from '../../../maps/generators.js';
import { seededRandom } from '../../../src/core/random.js';
import { move } from '../engine.js';
import { range } from '../oracle.js';

export const ROUNDS = 12;
const ARMY = 160;
/** Enough to go by a field unasked. */
const HOST = 48;
const CAR = { turnRadius: 0.6, reverseSpeed: 4 };
const FORMATIONS = ['line', 'column', 'box', 'wedge', 'keep'];
export const OPTIONS = {
  routeBudget: 600,
  profiles: { tank: { radius: 0.9, turnRate: 5, acceleration: 9, slowedByCost: true } },
};
export const SCENES = {
  'a grid': { source: { rows: generateRows('battlefield', 96, 3), classes: { scout: { costs: { swamp: 4 } } } } },
  'a baked level of three storeys': {
    source: {
      file: 'keep.obj',
      radii: [0.4, 0.9],
      areas: { mud: { type: 'swamp', cost: 2 } },
      classes: { scout: { costs: { swamp: 4 } } },
    },
  },
};

function goalOfHost(round, at) {
  const goals = [{ to: at }, { area: { circle: { at, radius: 5 } } }, { obstacle: 2 * round - 2 }];
  return goals[(round / 2) % goals.length];
}

export async function command(world, round) {
  const random = seededRandom(round);
  const anyone = () => Math.floor(random() * ARMY);
  const { points } = await world.call('points.random', {
    seed: round,
    radius: 0.9,
    queries: range(ARMY).map(() => ({})),
  });
  const place = () => points[anyone()];
  const builds = [
    {},
    { profile: 'tank' },
    { class: 'scout', radius: 0.2 },
    { team: 1 },
    { mass: 6, collisionLayer: 1, ignoredLayers: [1] },
    { solid: false },
  ];
  const host = range(HOST).map((index) => ARMY + index);
  const squad = (first) => range(10).map((index) => first + index);
  const facing = points[0].map((_, axis) => (axis === 0 ? 1 - 2 * (round % 2) : 0));
  if (round === 0) {
    await world.spawn(
      ...points.map((at, id) => ({
        id,
        at: id < 60 ? points[0] : at,
        speed: 8,
        ...builds[id % 6],
        ...(id % 24 === 0 ? CAR : {}),
      })),
      ...host.map((id) => ({ id, at: points[1], speed: 7 + (id % 3), ...builds[id % 6] })),
    );
  }

  const orders = [
    move(
      range(30).map((index) => 30 * (round % 2) + index),
      place(),
      { queue: round % 3 === 2 },
    ),
    move(squad(60), place(), { routing: 'flow', keepTogether: round % 2 === 0, march: true, priority: 'high' }),
    move(squad(70), place(), {
      formation: FORMATIONS[round % 5],
      spacing: 2,
      facing,
      routing: round % 2 ? 'flow' : 'auto',
    }),
    // Every other round, so that a field also lives through a round's edits.
    ...(round % 2 ? [] : [{ type: 'move', agents: host, priority: 'high', ...goalOfHost(round, place()) }]),
    ...range(40).map(() =>
      move([anyone()], place(), { queue: random() < 0.3, priority: ['high', 'normal', 'low'][anyone() % 3] }),
    ),
    { type: round % 2 ? 'stop' : 'hold', agents: [anyone(), anyone()] },
  ];
  await world.order(...orders);
  await world.step();
  const corner = place();
  await world.add(
    { id: 2 * round, box: [corner.map((value) => value - 1), corner.map((value) => value + 2)] },
    { id: 2 * round + 1, circle: { at: place(), radius: 3 }, cost: round % 2 ? 5 : 255 },
  );
  if (round >= 3) await world.clear(2 * round - 6, 2 * round - 5);
  if (round >= 1) await world.batch('doors.set', { doors: [{ id: 2 * round - 2, open: round % 2 ? [1] : true }] });
  const kinds = ['jump', 'ladder', 'teleporter'];
  const links = kinds.map((kind, index) => ({
    id: 3 * round + index,
    kind,
    from: place(),
    to: place(),
    cost: 2,
    duration: 1.5,
  }));
  await world.batch('links.add', { links: [links[0], { ...links[1], twoWay: true }, { ...links[2], teams: [1] }] });
  if (round >= 2) await world.batch('links.remove', { ids: [3 * round - 5] });
  const reborn = anyone();
  await world.batch('agents.remove', { ids: [reborn] });
  await world.spawn({
    id: reborn,
    at: (await world.call('points.nearest', { points: [place()], radius: 0.4 })).points[0],
  });
  await world.call('agents.set', { agents: [{ id: anyone(), at: place(), speed: 11 }] });
}
