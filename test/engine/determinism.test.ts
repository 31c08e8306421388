// The same calls give the same world: at any worker count, whatever is cached, and across a snapshot.
// Every feature that changes a world belongs in `command`.
import { describe, expect, it } from 'vitest';
import { generateRows } from '../../maps/generators.js';
import { seededRandom } from '../../src/core/random.js';
import { readSnapshot } from '../../src/engine/snapshot.js';
import { move, startEngine } from '../support/engine.js';
import { range } from '../support/oracle.js';

const ROUNDS = 12;
const ARMY = 160;
/** Enough for every kind of goal and formation. */
const CACHE_ROUNDS = 5;
/** A round's obstacles stand for three more, so this sees those of the snapshot go. */
const ROUNDS_AFTER_RESTORE = 4;
const PLANNING_TICKS = 4;
/** Enough to go by a field unasked. */
const HOST = 48;
const FORMATIONS = ['line', 'column', 'box', 'wedge', 'keep'];
const OPTIONS = {
  routeBudget: 600,
  profiles: { tank: { radius: 0.9, turnRate: 5, acceleration: 9, slowedByCost: true } },
};

const SCENES = {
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

async function command(world, round) {
  const random = seededRandom(round);
  const anyone = () => Math.floor(random() * ARMY);
  const { points } = await world.call('points.random', {
    seed: round,
    radius: 0.9,
    queries: range(ARMY).map(() => ({})),
  });
  const place = () => points[anyone()];
  const builds = [{}, { profile: 'tank' }, { class: 'scout', radius: 0.2 }, { team: 1 }, { mass: 6 }, { solid: false }];
  const host = range(HOST).map((index) => ARMY + index);
  const squad = (first) => range(10).map((index) => first + index);
  const facing = points[0].map((_, axis) => (axis === 0 ? 1 - 2 * (round % 2) : 0));
  if (round === 0) {
    await world.spawn(
      ...points.map((at, id) => ({ id, at: id < 60 ? points[0] : at, speed: 8, ...builds[id % 6] })),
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

/** `between` has a turn before each of the ticks in which the round's orders are planned. */
async function finishRound(world, firstTick = 0, between = async (_tick) => {}) {
  const early = [];
  for (let tick = firstTick; tick < PLANNING_TICKS; tick++) {
    await between(tick);
    early.push(await world.step());
  }
  const events = await world.step(40 - PLANNING_TICKS);
  return { early, events, hash: await world.hash(), agents: await world.agents() };
}

async function play(world, first, between = async (_round, _tick) => {}, end = ROUNDS) {
  const rounds = [];
  for (let round = first; round < end; round++) {
    await command(world, round);
    rounds.push(await finishRound(world, 0, (tick) => between(round, tick)));
  }
  return rounds;
}

describe.each(Object.entries(SCENES))('a game on %s', (_, { source }) => {
  const start = async (workers) => (await startEngine({ workers, maps: 'maps' })).world(source, OPTIONS);
  let reference: Awaited<ReturnType<typeof play>>;
  const expected = async () => {
    reference ??= await play(await start(0), 0);
    return reference;
  };

  it('has a new hash every round, and orders that end in more than one way', async () => {
    const rounds = await expected();
    expect(new Set(rounds.map(({ hash }) => hash)).size).toBe(ROUNDS);
    const outcomes = rounds
      .flatMap(({ early, events }) => [...early.flat(), ...events])
      .map(({ type, outcome }) => outcome ?? type);
    expect(outcomes).toEqual(expect.arrayContaining(['arrived', 'cancelled', 'linkLeft']));
    expect(outcomes).not.toContain('stuck');
  });

  it.each([1, 3])('is the same on %i workers, with queries and reads in between', async (workers) => {
    const world = await start(workers);
    const pry = async (_round, tick) => {
      if (tick > 0) return;
      const agents = await world.agents();
      await Promise.all([
        world.paths(agents.map(({ at }) => ({ from: at, to: agents[0].at }))),
        world.hash(),
        world.call('events.read'),
      ]);
    };
    expect(await play(world, 0, pry)).toEqual(await expected());
  });

  it.runIf('rows' in source)('is the same with a cold, a warm and a tiny tile cache', async () => {
    const playOn = async (engine, name) => {
      const world = engine.attach(name);
      await world.call('world.create', { map: 'field', ...OPTIONS });
      expect(await play(world, 0, undefined, CACHE_ROUNDS)).toEqual((await expected()).slice(0, CACHE_ROUNDS));
      return (await world.stats()).flowTiles;
    };
    const [roomy, tiny] = [await startEngine(), await startEngine({ workers: 2, tileCacheMegabytes: 0.03 })];
    for (const engine of [roomy, tiny]) await engine.call('map.load', { name: 'field', ...source });
    const [cold, warm, squeezed] = [
      await playOn(roomy, 'cold'),
      await playOn(roomy, 'warm'),
      await playOn(tiny, 'tiny'),
    ];
    expect(cold.built).toBeGreaterThan(50);
    expect(cold.evicted).toBe(0);
    expect(warm.built).toBeLessThan(cold.built / 10);
    expect(squeezed.evicted).toBeGreaterThan(50);
  });

  it('goes on the same from snapshots taken with routes, corridors and fields in flight', async () => {
    const saved = await start(0);
    const snapshots = [];
    await play(saved, 0, async (round, tick) => {
      if (tick === 0) expect((await saved.stats()).routes.inFlight).toBeGreaterThan(0);
      if (![0, 6, 8].includes(round)) return;
      const { data } = await saved.call('world.snapshot');
      snapshots.push({ round, tick, data, hash: await saved.hash(), ...readSnapshot(data).sections.flows.planner });
    });
    const chosen = [snapshots[0], snapshots[PLANNING_TICKS + 1], snapshots.at(-2)];
    if ('rows' in source) {
      expect(chosen.some(({ corridors }) => corridors.length > 0)).toBe(true);
      expect(chosen.some(({ fields }) => fields.length > 0)).toBe(true);
    }
    const engine = await startEngine({ workers: 2, maps: 'maps' });
    await engine.call('map.load', { name: saved.name, ...source });
    for (const { round, tick, data, hash } of chosen) {
      const world = engine.attach(`restored${round}`);
      await world.call('world.restore', { data });
      expect(await world.hash()).toBe(hash);
      const end = round + ROUNDS_AFTER_RESTORE;
      const [first, ...rest] = (await expected()).slice(round, end);
      expect(await finishRound(world, tick)).toEqual({ ...first, early: first.early.slice(tick) });
      expect(await play(world, round + 1, undefined, end)).toEqual(rest);
    }
  });
});
