import type { Client, WorldStats } from '../../src/client/index.js';
import { checkEcho, checkPaths, insist, OrderChecker, wrongReply } from './checks.js';
import { driveHttp } from './http.js';
import { type Check, drivePipelined, REQUESTS_IN_FLIGHT, Script } from './pipeline.js';
import { type Sample, Stopwatch } from './sample.js';
import { MAP, type Scene, WORLD } from './scene.js';
import type { Server } from './servers.js';

/** About what a backend passes on from its players in one frame. */
const ORDERS_PER_REQUEST = 4;
const LARGEST_SQUAD = 12;
const ORDER_CONNECTIONS = 16;
/** Enough searches that they, and not HTTP, are what is measured. */
const PATHS_PER_REQUEST = 32;
const PATH_CONNECTIONS = 4;
/** Odd, so that the median is one of them. */
const ROUNDS = 5;
/** Thousands of calls and a score of ticks: enough for the hot functions to be compiled. */
const LONGEST_WARM_UP_SECONDS = 1;

export interface Rig {
  client: Client;
  server: Server;
  echoSocket: string;
  scene: Scene;
  seconds: number;
}

export interface Measurement {
  name: string;
  /** How many orders or paths a request holds. */
  items: number;
  inFlight: number;
  rounds: Sample[];
  /** Absent for the echo, which has no world. */
  world?: WorldStats;
}

export interface Measurements {
  httpOrders: Measurement;
  httpPaths: Measurement;
  roundTrips: Measurement;
  pipelined: Measurement;
  pipelinedWhilePaused: Measurement;
  echo: Measurement;
}

/** Its file must be in the server's maps folder. */
export async function loadScene({ client }: Rig): Promise<void> {
  await client.call('map.load', { name: MAP, file: `${MAP}.map` });
}

/** Runs everything twice: first briefly, so that the compiler is warm on both sides, then for the record. */
export async function runScenarios(rig: Rig): Promise<Measurements> {
  await runEach({ ...rig, seconds: Math.min(rig.seconds / 2, LONGEST_WARM_UP_SECONDS) });
  return runEach(rig);
}

async function runEach(rig: Rig): Promise<Measurements> {
  return {
    httpOrders: await ordersOverHttp(rig),
    httpPaths: await pathsOverHttp(rig),
    roundTrips: await ordersOneAtATime(rig),
    ...(await pipelinedBesideEcho(rig)),
  };
}

async function ordersOverHttp(rig: Rig): Promise<Measurement> {
  const check = await openWorld(rig);
  const nextRequest = () => rig.scene.moves(ORDERS_PER_REQUEST, LARGEST_SQUAD);
  const connections = ORDER_CONNECTIONS;
  const load = { url: rig.server.url, method: 'orders.submit', connections, nextRequest, check } as const;
  const rounds = [await driveHttp(load, rig.seconds)];
  const world = await closeWorld(rig);
  return { name: 'HTTP, squad orders', items: ORDERS_PER_REQUEST, inFlight: connections, rounds, world };
}

async function pathsOverHttp(rig: Rig): Promise<Measurement> {
  await openWorld(rig);
  const nextRequest = () => rig.scene.journeys(PATHS_PER_REQUEST);
  const check = checkPaths.bind(undefined, rig.scene.rows);
  const connections = PATH_CONNECTIONS;
  const load = { url: rig.server.url, method: 'paths.find', connections, nextRequest, check } as const;
  const rounds = [await driveHttp(load, rig.seconds)];
  const world = await closeWorld(rig);
  return { name: 'HTTP, path batches', items: PATHS_PER_REQUEST, inFlight: connections, rounds, world };
}

async function ordersOneAtATime(rig: Rig): Promise<Measurement> {
  const rounds = [await ordersInTurn(rig, await openWorld(rig), rig.seconds)];
  return { name: 'Socket, one order at a time', items: 1, inFlight: 1, rounds, world: await closeWorld(rig) };
}

export async function ordersInTurn(rig: Rig, check: Check, seconds: number): Promise<Sample> {
  const stopwatch = new Stopwatch(seconds);
  while (!stopwatch.timeIsUp) {
    const request = rig.scene.moves(1, 1);
    const sentAtMs = performance.now();
    const result = await rig.client.call('orders.submit', request);
    stopwatch.record(performance.now() - sentAtMs);
    try {
      check(request, result);
    } catch (cause) {
      throw wrongReply(cause, result);
    }
  }
  return stopwatch.finish();
}

/** They take turns, so that a change in the machine's load falls on both. */
async function pipelinedBesideEcho(
  rig: Rig,
): Promise<Pick<Measurements, 'pipelined' | 'pipelinedWhilePaused' | 'echo'>> {
  const script = new Script(() => rig.scene.moves(1, 1));
  const check = await openWorld(rig);
  const [ours, oursPaused, echoes]: Sample[][] = [[], [], []];
  for (let round = 0; round < ROUNDS; round++) {
    ours.push(await drivePipelined(rig.server.socket, script, check, rig.seconds / ROUNDS));
    // A running world would take processor time from the echo, and so flatter the ratio.
    await rig.client.call('world.pause', { world: WORLD });
    oursPaused.push(await drivePipelined(rig.server.socket, script, check, rig.seconds / ROUNDS));
    echoes.push(await drivePipelined(rig.echoSocket, script, checkEcho, rig.seconds / ROUNDS));
    await rig.client.call('world.resume', { world: WORLD });
  }
  const world = await closeWorld(rig);
  const shape = { items: 1, inFlight: REQUESTS_IN_FLIGHT };
  return {
    pipelined: { name: 'Socket, pipelined orders', ...shape, rounds: ours, world },
    pipelinedWhilePaused: { name: 'The same, world paused', ...shape, rounds: oursPaused },
    echo: { name: 'Bare echo, the same bytes', ...shape, rounds: echoes },
  };
}

/**
 * Makes a realtime world with the whole army under orders, and returns the check for further orders in it.
 * Each scenario has its own, so that the tick figures are its alone.
 */
export async function openWorld({ client, scene }: Rig): Promise<Check> {
  await client.call('world.create', { world: WORLD, map: MAP, clock: 'realtime' });
  const { errors } = await client.call('agents.spawn', scene.army());
  insist(errors.length === 0, `an agent was refused: ${errors[0]?.error}`);
  const checker = new OrderChecker();
  const advance = scene.advance();
  checker.check(advance, await client.call('orders.submit', advance));
  return (request, result) => checker.check(request, result);
}

export async function closeWorld({ client, scene }: Rig): Promise<WorldStats> {
  const stats = await client.call('world.stats', { world: WORLD });
  insist(stats.agents === scene.agentCount, `the world has ${stats.agents} agents, not ${scene.agentCount}`);
  await client.call('world.destroy', { world: WORLD });
  return stats;
}
