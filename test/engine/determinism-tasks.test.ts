// The same calls give the same world with tasks, forces and minds too: at any worker count, whatever is read, and across a snapshot.
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { generateRows } from '../../maps/generators.js';
import { seededRandom } from '../../src/core/random.js';
import { startEngine } from '../support/engine.js';
import { range } from '../support/oracle.js';
import { named } from '../support/scenes.js';

const ROUNDS = 4;
const COUNT = 90;
/** Those below this id take orders, and the rest have minds, but for the last: the player's. */
const ORDERED = 60;
const AVATAR = COUNT - 1;
const MINDS = ['guard', 'critter', 'worker'];
const SCENES = {
  'a grid': { rows: generateRows('battlefield', 64, 3) },
  'a baked level': { file: 'keep.obj', radii: [0.4] },
};

async function populate(world, points) {
  const texts = readdirSync('config/minds').map((file) => readFileSync(`config/minds/${file}`, 'utf8'));
  await world.call('minds.define', { texts });
  const mindOf = (id) => (id >= ORDERED && id < AVATAR ? { mind: MINDS[id % 3] } : {});
  await world.spawn(
    ...range(COUNT).map((id) => ({ id, at: points[id], speed: 7, team: Number(id % 7 === 0), ...mindOf(id) })),
  );
  await world.batch('groups.set', { groups: [{ id: 1, agents: [60, 66, 69, 72], mind: 'squad' }] });
  const offers = range(12).map((id) => ({
    id,
    action: ['gather', 'deposit', 'rest'][id % 3],
    at: points[62 + 3 * (id % 9)],
    seconds: 0.3,
  }));
  await world.batch('offers.add', { offers });
  await world.batch('links.add', {
    links: [{ id: 1, from: points[1], to: points[2], kind: 'teleporter', twoWay: true }],
  });
}

async function command(world, round, earlier) {
  const random = seededRandom(round);
  const anyone = () => Math.floor(random() * COUNT);
  const { points } = await world.call('points.random', {
    seed: round,
    radius: 0.4,
    queries: range(COUNT).map(() => ({})),
  });
  const place = () => points[anyone()];
  const vector = (length) => points[0].map((_, axis, { length: axes }) => (axes === 3 && axis === 1 ? 0 : length));
  if (round === 0) await populate(world, points);
  const target = AVATAR - round;
  const orders = [
    { type: 'chase', target },
    { type: 'chase', target: 63, range: 3, bySight: true },
    { type: 'follow', target },
    { type: 'attackMove', to: place() },
    { type: 'patrol', points: [place(), place()], pause: 0.2 },
    { type: 'guard', at: place() },
    { type: 'flee', target },
    { type: 'wander', pause: [0, 0.5], timeout: 1 },
    { type: 'path', points: [place(), place()] },
    { type: 'steer', behaviours: [{ type: 'avoidWalls' }, { type: 'separation' }, { type: 'wander' }] },
  ];
  const sixOf = (index) => range(6).map((each) => 6 * ((index + round) % 10) + each);
  await world.order(...orders.map((order, index) => ({ ...order, agents: sixOf(index), queue: round % 2 === 1 })));
  await world.batch('observers.set', {
    observers: [
      { id: 1, at: place() },
      { id: 2, agent: AVATAR },
    ],
  });
  await world.call('blackboard.set', { boards: [{ group: 1, values: { rally: place() } }] });
  await world.call('minds.answer', {
    answers: earlier.filter(({ type }) => type === 'action').map(({ request }) => ({ request })),
  });
  await world.step(3);
  await world.call('noises.report', { noises: [{ at: place(), radius: 20 }] });
  await world.call('avatars.input', {
    inputs: [
      { agent: AVATAR, number: round + 1, direction: vector(1), seconds: 0.2 },
      // Orders reach this one too. Two inputs in four are late, and each fourth begins a new session.
      { agent: 1, session: round >> 2, number: [5, 3, 6, 6][round % 4], direction: vector(-1) },
    ],
  });
  const forces = [
    { type: 'teleport', to: place() },
    { type: 'knockBack', by: vector(-3), seconds: 0.5 },
    { type: 'root', seconds: 1 },
    { type: 'slow', factor: 0.5, seconds: 3 },
  ];
  await world.call('agents.force', { forces: forces.map((force) => ({ ...force, agent: anyone() })) });
  await world.add({ id: round, circle: { at: place(), radius: 2 } });
  return points;
}

async function finishRound(world) {
  return { events: await world.step(30), hash: await world.hash(), agents: await world.agents() };
}

async function play(world, played = [], between = async (_points) => {}) {
  const rounds = [...played];
  while (rounds.length < ROUNDS) {
    await between(await command(world, rounds.length, rounds.at(-1)?.events ?? []));
    rounds.push(await finishRound(world));
  }
  return rounds;
}

describe.each(Object.entries(SCENES))('a game with tasks and minds on %s', (_, source) => {
  const start = async (workers) =>
    (await startEngine({ workers, maps: 'maps' })).world(source, { lod: { near: 8, far: 20 } });
  let reference: Awaited<ReturnType<typeof play>>;
  const expected = async () => {
    reference ??= await play(await start(0));
    return reference;
  };

  it('has agents at every tier, fights, work and noises', async () => {
    const rounds = await expected();
    expect(new Set(rounds.flatMap(({ agents }) => agents.map(({ tier }) => tier))).size).toBe(3);
    expect(named(rounds.flatMap(({ events }) => events))).toEqual(
      expect.arrayContaining(['arrived', 'timeout', 'inRange', 'noticed', 'heard', 'action', 'offerUsed']),
    );
  });

  it('is the same on 2 workers, with checks and reads in between', async () => {
    const world = await start(2);
    const pry = async (points) => {
      const sites = points.slice(0, 3).map((at) => ({ circle: { at, radius: 5 }, points: points.slice(3, 7) }));
      await world.call('obstacles.check', { sites });
      await world.call('agents.explain', { ids: range(COUNT) });
      await world.call('blackboard.get', { boards: [{ group: 1 }, { agent: 62 }] });
      await Promise.all([world.call('agents.get', { detail: true }), world.hash()]);
    };
    expect(await play(world, [], pry)).toEqual(await expected());
  });

  it('goes on the same from a snapshot', async () => {
    const saved = await start(0);
    const snapshots = [];
    await play(saved, [], async () => {
      snapshots.push({ data: (await saved.call('world.snapshot')).data, hash: await saved.hash() });
    });
    const engine = await startEngine({ maps: 'maps' });
    await engine.call('map.load', { name: saved.name, ...source });
    const rounds = await expected();
    for (const round of [1, 3]) {
      const world = engine.attach(`restored${round}`);
      await world.call('world.restore', { data: snapshots[round].data });
      expect(await world.hash()).toBe(snapshots[round].hash);
      expect(await play(world, [...rounds.slice(0, round), await finishRound(world)])).toEqual(rounds);
    }
  });
});
