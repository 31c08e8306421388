// The same calls give the same world: at any worker count, whatever is cached, and across a snapshot.
// Every feature that changes a world belongs in `command`.
import { describe, expect, it } from 'vitest';
import { generateRows } from '../../maps/generators.js';
import { seededRandom } from '../../src/core/random.js';
import { move, startEngine } from '../support/engine.js';
import { range } from '../support/oracle.js';

const ROUNDS = 12;
const ARMY = 160;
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

async function command(world, round) {
  const random = seededRandom(round);
  const anyone = () => Math.floor(random() * ARMY);
  const { points } = await world.call('points.random', {
    seed: round,
    radius: 0.9,
    queries: range(ARMY).map(() => ({})),
  });
  const place = () => points[anyone()];
  const builds = [{}, { profile: 'tank' }, { class: 'scout', radius: 0.2 }, { team: 1 }];
  if (round === 0)
    await world.spawn(...points.map((at, id) => ({ id, at: id < 60 ? points[0] : at, speed: 8, ...builds[id % 4] })));

  const orders = [
    move(
      range(30).map((index) => 30 * (round % 2) + index),
      place(),
      { queue: round % 3 === 2 },
    ),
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

async function finishRound(world) {
  return { events: await world.step(40), hash: await world.hash(), agents: await world.agents() };
}

async function play(world, first, between = async (_round) => {}) {
  const rounds = [];
  for (let round = first; round < ROUNDS; round++) {
    await command(world, round);
    await between(round);
    rounds.push(await finishRound(world));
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
    const outcomes = rounds.flatMap(({ events }) => events.map(({ type, outcome }) => outcome ?? type));
    expect(outcomes).toEqual(expect.arrayContaining(['arrived', 'cancelled', 'linkLeft']));
    expect(outcomes).not.toContain('stuck');
  });

  it.each([1, 3])('is the same on %i workers, with queries and reads in between', async (workers) => {
    const world = await start(workers);
    const pry = async () => {
      const agents = await world.agents();
      await Promise.all([
        world.paths(agents.map(({ at }) => ({ from: at, to: agents[0].at }))),
        world.hash(),
        world.call('events.read'),
      ]);
    };
    expect(await play(world, 0, pry)).toEqual(await expected());
  });

  it('goes on the same from a snapshot taken with routes waiting and in flight', async () => {
    const saved = await start(0);
    const snapshots = [];
    await play(saved, 0, async () => {
      expect((await saved.stats()).routes.inFlight).toBeGreaterThan(0);
      snapshots.push({ data: (await saved.call('world.snapshot')).data, hash: await saved.hash() });
    });
    const engine = await startEngine({ workers: 2, maps: 'maps' });
    await engine.call('map.load', { name: saved.name, ...source });
    for (const round of [0, 5, 8]) {
      const world = engine.attach(`restored${round}`);
      await world.call('world.restore', { data: snapshots[round].data });
      expect(await world.hash()).toBe(snapshots[round].hash);
      expect([await finishRound(world), ...(await play(world, round + 1))]).toEqual((await expected()).slice(round));
    }
  });
});
