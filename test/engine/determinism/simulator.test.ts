// Plays random calls of every kind twice: calmly, and through dying workers, crashes, restarts and restores.
// MARCHFIELD_SOAK=N plays many longer games, from seed N on. A game is named by its seed.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { pino } from 'pino';
import { expect, it } from 'vitest';
import { generateRows } from '../../../maps/generators.js';
import { seededRandom } from '../../../src/core/random.js';
import { replay } from '../../../src/engine/persistence/replay.js';
import { engineSettings } from '../../../src/engine/settings.js';
import { CALLS } from '../../../src/protocol/calls.js';
import { decode, encode } from '../../../src/protocol/codec.js';
import { arbitraryCall } from '../../support/arbitrary-calls.js';
import { JOBS, startFaultyEngine } from '../../support/faults.js';
import { range } from '../../support/oracle.js';
import { temporaryFolder } from '../../support/process.js';
import { storedEngine } from '../../support/stored.js';

const soak = process.env.MARCHFIELD_SOAK;
const SEEDS = soak ? range(12).map((index) => (Number(soak) || 1) + index) : [1, 2];
const ROUNDS = soak ? 30 : 8;
const CALLS_A_ROUND = 16;
/** Long enough for an agent under a new obstacle to be moved out. */
const TICKS_A_ROUND = 25;
const SIDE = 48;
const WORLDS = ['main', 'twin'];
const ARMY = 60;
/** Enough to have the workers share a tick. */
const HOST = 2600;

/** Those whose results tell of this process and not of the world, or that would end the game. */
const LEFT_OUT =
  /^(hello|map\.|world\.(create|upload|restore|destroy|stats|snapshot|list)|subscribe|unsubscribe|frames\.)/;
const METHODS = Object.keys(CALLS).filter((method) => !LEFT_OUT.test(method));
const STAGE = {
  world: 'main',
  dimensions: 2,
  side: SIDE,
  words: {
    world: ['twin'],
    toWorld: ['twin', 'twin', 'main'],
    mind: ['guard', 'critter', 'squad'],
    minds: ['guard', 'critter'],
    files: ['worker.yaml', 'guard.yaml'],
    class: ['ground', 'air'],
    classes: ['ground', 'air'],
  },
};

/** The calls, in rounds. The schemas' own generator reaches every corner, and the armies keep the workers busy. */
function gameOf(seed) {
  const random = seededRandom(seed);
  const rows = generateRows('battlefield', SIDE, seed);
  const open = rows.flatMap((row, y) => [...row].flatMap((cell, x) => (cell === '.' ? [[x + 0.5, y + 0.5]] : [])));
  const place = () => open[Math.floor(random() * open.length)];
  const count = ARMY + (seed % 4 === 0 ? HOST : 0);
  const agents = range(count).map((id) => ({
    id,
    at: place(),
    ...(id < ARMY ? { team: id % 2, ...(id >= 50 && { mind: id % 3 ? 'critter' : 'guard' }) } : { radius: 0.1 }),
  }));
  const setUp = [
    ['map.load', { name: 'map', rows, ...(seed % 2 === 0 && { as: 'mesh' }) }],
    ...WORLDS.map((world) => ['world.create', { world, map: 'map', seed, lod: { near: 10, far: 25 } }]),
    ['minds.define', { world: 'main', files: ['guard.yaml', 'critter.yaml', 'squad.yaml'] }],
    ['agents.spawn', { world: 'main', agents }],
  ];
  const anyCall = fc.oneof(...METHODS.map((method) => arbitraryCall(method, STAGE)));
  const rounds = range(ROUNDS).map((round) => [
    [
      'orders.submit',
      {
        world: 'main',
        orders: [
          { type: 'move', agents: range(count).slice(8), to: place(), routing: round % 2 ? 'flow' : 'auto' },
        ].slice(0, Number(round % 3 !== 2)),
      },
    ],
    ['orders.submit', { world: 'main', orders: range(8).map((id) => ({ type: 'move', agents: [id], to: place() })) }],
    ['obstacles.add', { world: 'main', obstacles: [{ id: 100 + round, circle: { at: place(), radius: 1.5 } }] }],
    ['agents.transfer', { world: 'main', toWorld: 'twin', agents: [{ id: 59 - round, at: place() }] }],
    ['world.step', { world: 'main', ticks: 1 }],
    ...fc
      .sample(anyCall, { seed: 1000 * seed + round, numRuns: CALLS_A_ROUND, unbiased: true })
      .map(({ method, params }) => [method, params]),
    ...WORLDS.map((world) => ['world.step', { world, ticks: TICKS_A_ROUND }]),
  ]);
  return [setUp, ...rounds];
}

/** Which agent has yet to end which order. */
class OrderLedger {
  open = new Set();
  ended = 0;

  note(method, { world, orders }, result, present) {
    for (const [index, id] of method === 'orders.submit' ? (result.ids ?? []).entries() : []) {
      const { type, agents, target } = orders[index];
      if (id === null || type === 'stop' || type === 'hold') continue;
      for (const agent of agents) if (present.has(agent) && agent !== target) this.open.add(`${world} ${id} ${agent}`);
    }
    for (const { type, order, agent } of method === 'world.step' ? (result.events ?? []) : []) {
      if (type !== 'done') continue;
      expect(this.open.delete(`${world} ${order} ${agent}`), `order ${order} of agent ${agent} ends once`).toBe(true);
      this.ended++;
    }
  }
}

const agentsOf = async (server, world) => (await server.call('agents.get', { world, detail: true })).agents;

/** One that obstacles have left no ground at all has nowhere to be moved to. A rider's seat may overhang a wall. */
async function expectNobodyInWalls(server, world) {
  for (const agent of (await agentsOf(server, world)).slice(0, 2 * ARMY)) {
    if (agent.state === 'crossing' || agent.state === 'riding') continue;
    const body = { world, class: agent.class, team: agent.team };
    const nearest = async (radius) =>
      (await server.call('points.nearest', { ...body, radius, points: [agent.at] })).points[0];
    if ((await nearest(agent.radius)) === null) continue;
    const [x, y] = await nearest(0);
    expect(Math.hypot(x - agent.at[0], y - agent.at[1]), `agent ${agent.id} at ${agent.at}`).toBeLessThan(1e-3);
  }
}

/** Through the codec, as from the wire. A refusal is a result like any other. */
function make(server, method, params) {
  return server.call(method, decode(encode(params))).then(
    (result) => decode(encode(result)),
    ({ message }) => ({ message }),
  );
}

async function playCalmly(game) {
  const server = await storedEngine({ data: undefined });
  const [results, hashes, orders] = [[], [], new OrderLedger()];
  const play = async (method, params) => {
    const isOrder = method === 'orders.submit' && WORLDS.includes(params?.world);
    // A rider refuses orders.
    const onFoot = isOrder ? (await agentsOf(server, params.world)).filter(({ state }) => state !== 'riding') : [];
    const present = new Set(onFoot.map(({ id }) => id));
    const result = await make(server, method, params);
    if (result.message === undefined) orders.note(method, params, result, present);
    return result;
  };
  for (const round of game) {
    for (const [method, params] of round) results.push(await play(method, params));
    for (const world of WORLDS) await expectNobodyInWalls(server, world);
    hashes.push(await Promise.all(WORLDS.map(server.hash)));
  }
  for (const world of WORLDS) {
    await play('agents.remove', { world, ids: (await agentsOf(server, world)).map(({ id }) => id) });
    await play('world.step', { world, ticks: 0 });
  }
  expect([...orders.open]).toEqual([]);
  expect(orders.ended).toBeGreaterThan(ARMY);
  expect(server.logged).toEqual([]);
  return { results, hashes };
}

/** A server to which things happen. */
class Storm {
  record = temporaryFolder();
  happened = new Set();
  server;

  async start(data) {
    const settings = { data, record: this.record, hashTicks: 10, workers: 2, workerHangSeconds: 5 };
    this.server = await startFaultyEngine(settings, storedEngine);
  }

  async stop() {
    await this.server.engine.stop();
    expect([...this.server.logged, ...this.server.errors.filter(({ job }) => job)]).toEqual([]);
  }

  /** Each by how often it comes, between two calls. */
  mishaps = {
    kill: [0.03, (random) => void this.server.faults.kill(Math.floor(2 * random()))],
    // One at a time, since three in a row would fail a job for good.
    fault: [
      0.1,
      (random) => {
        this.server.faults.disarm();
        this.server.faults.arm(random() < 0.7 ? 'throws' : 'exits', [...JOBS, 'chunk'][Math.floor(6 * random())]);
      },
    ],
    snapshot: [0.06, () => void this.server.snapshotInTurn()],
    restore: [
      0.02,
      async () => {
        const { data } = await this.server.call('world.snapshot', { world: 'main' });
        await this.server.call('world.destroy', { world: 'main' });
        await this.server.call('world.restore', { world: 'main', data });
      },
    ],
    restart: [
      0.005,
      async () => {
        await this.stop();
        await this.start(this.server.data);
      },
    ],
  };

  async strike(random) {
    for (const [name, [chance, happen]] of Object.entries(this.mishaps)) {
      if (random() >= chance) continue;
      this.happened.add(name);
      await happen(random);
    }
  }

  async crash() {
    await this.server.quiet();
    const remains = this.server.remains();
    await this.stop();
    await this.start(remains);
  }
}

it.each(SEEDS)('the game of seed %i ends the same through every mishap', { timeout: 900_000 }, async (seed) => {
  const game = gameOf(seed);
  const calm = await playCalmly(game);
  const random = seededRandom(seed, 1);
  const storm = new Storm();
  await storm.start(temporaryFolder());
  let index = 0;
  for (const [number, round] of game.entries()) {
    const crashAt = number % 3 === 2 ? Math.floor(random() * round.length) : -1;
    for (const [place, [method, given]] of round.entries()) {
      const expected = calm.results[index++];
      const isKeyed = CALLS[method].changes && expected.message === undefined && (place === crashAt || random() < 0.3);
      const params = isKeyed ? { ...given, requestKey: `call ${index}` } : given;
      if (number > 0) await storm.strike(random);
      expect(await make(storm.server, method, params), `call ${index}, ${method}`).toEqual(expected);
      if (place !== crashAt) continue;
      await storm.crash();
      if (isKeyed) expect(await make(storm.server, method, params), `call ${index} again`).toEqual(expected);
    }
    expect(await Promise.all(WORLDS.map(storm.server.hash)), `round ${number}`).toEqual(calm.hashes[number]);
  }
  await storm.stop();
  expect(storm.happened.size).toBeGreaterThanOrEqual(3);
  for (const file of readdirSync(storm.record)) {
    const report = await replay(
      join(storm.record, file),
      engineSettings.parse({ workers: 0 }),
      pino({ level: 'silent' }),
      () => {},
    );
    expect(report, file).toMatchObject({ difference: undefined, isTorn: false });
    expect(report.matches).toBeGreaterThan(0);
  }
});
