// What more cores gain: for one large zone, and for many small worlds.
import { once } from 'node:events';
import { createConnection } from 'node:net';
import { availableParallelism } from 'node:os';
import { type SpawnedServer, spawnServer, type TimedTick } from '../../src/client/index.js';
import { encode, REQUEST } from '../../src/protocol/codec.js';
import { table } from '../table.js';
import { moveOf, scatteredGroups } from './crowds/armies.js';
import { checkAccepted } from './crowds/crowd-contender.js';
import { figure, millisecondsUntil, race } from './measure.js';
import type { GridCase } from './paths/grid-cases.js';

const ROUNDS = 5;
const TICKS_A_ROUND = 40;
const PROJECTED_CORES = [4, 8, 16];
const [GUARDS, PLAYERS, CONNECTIONS, ZONE_LEAD_IN_TICKS] = [40_000, 300, 10, 200];
const [SMALL_WORLDS, AGENTS_A_WORLD] = [100, 200];

export async function benchZone(game: GridCase): Promise<string> {
  const cores = availableParallelism();
  const servers = await Promise.all([0, cores - 1].map((workers) => spawnServer({ workers, tcp: '127.0.0.1:0' })));
  const ticks: TimedTick[][] = [[], []];
  for (const server of servers) await openZone(server, game);
  const roundOf = (side: number) => async (): Promise<number> => {
    const server = servers[side];
    const { tick: ticksAfter } = await server.world.stats({ world: 'zone' });
    const time = await millisecondsUntil(() => server.world.step({ world: 'zone', ticks: TICKS_A_ROUND }));
    ticks[side].push(...((await server.world.stats({ world: 'zone', ticksAfter })).ticks ?? []));
    return time / TICKS_A_ROUND;
  };
  const { alone, shared } = await race({ alone: roundOf(0), shared: roundOf(1) }, ROUNDS);
  const hashes = await Promise.all(servers.map((server) => server.world.hash({ world: 'zone' })));
  await Promise.all(servers.map((server) => server.close()));
  if (hashes[0].hash !== hashes[1].hash) throw new Error('the zone went differently with workers');
  const [one, all] = ticks.map((each) => partsOf(each.slice(TICKS_A_ROUND)));
  const title = `${figure(GUARDS)} guards and ${PLAYERS} streams on ${game.name}`;
  return table([
    [title, 'ms a tick', 'serial', 'parallel', 'speed-up'],
    ['1 thread', ...[alone, one.serial, one.parallel, 1].map(figure)],
    [`${cores} threads`, ...[shared, all.serial, all.parallel, alone / shared].map(figure)],
    ...PROJECTED_CORES.filter((count) => count > cores).map((count) => {
      // Amdahl's law, with the serial time and the threads' efficiency as they were measured with workers.
      const parallel = (all.parallel * cores) / count;
      const time = all.serial + parallel;
      return [
        `${count} cores, projected`,
        ...[time, all.serial, parallel, (one.serial + one.parallel) / time].map(figure),
      ];
    }),
  ]);
}

export async function benchSmallWorlds(game: GridCase): Promise<string> {
  const cores = availableParallelism();
  const layouts = {
    '1 process, no worker': [0],
    '1 process, with workers': [cores - 1],
    [`${cores} processes, no workers`]: Array<number>(cores).fill(0),
  };
  const all: SpawnedServer[] = [];
  const contenders: Record<string, () => Promise<number>> = {};
  const groups = scatteredGroups(game, SMALL_WORLDS, AGENTS_A_WORLD);
  for (const [name, workerCounts] of Object.entries(layouts)) {
    const servers = await Promise.all(workerCounts.map((workers) => spawnServer({ workers })));
    all.push(...servers);
    for (const server of servers) await loadMap(server, game);
    const worlds = groups.map((group, index) => ({
      server: servers[index % servers.length],
      world: `w${index}`,
      group,
    }));
    for (const { server, world, group } of worlds) {
      await server.world.create({ world, map: 'map' });
      checkAccepted(await server.agents.spawn({ world, agents: group.agents }));
      checkAccepted(await server.orders.submit({ world, orders: [moveOf(group)] }));
    }
    const stepAll = async (): Promise<void> => {
      for (let tick = 0; tick < TICKS_A_ROUND; tick++)
        await Promise.all(worlds.map(({ server, world }) => server.world.step({ world })));
    };
    contenders[name] = async () => (await millisecondsUntil(stepAll)) / TICKS_A_ROUND;
  }
  const times = Object.entries(await race(contenders, ROUNDS));
  await Promise.all(all.map((server) => server.close()));
  return table([
    [`${SMALL_WORLDS} worlds of ${AGENTS_A_WORLD} marching agents`, 'ms for a tick of all', 'speed-up'],
    ...times.map(([name, time]) => [name, figure(time), figure(times[0][1] / time)]),
  ]);
}

async function loadMap(server: SpawnedServer, { source }: GridCase, more: { as?: 'mesh' } = {}): Promise<void> {
  const { width, height, costs } = source;
  await server.map.load({ name: 'map', grid: { width, height, costs }, ...more });
}

/** Guards with minds on a navmesh, and players who roam among them with a stream each. */
async function openZone(server: SpawnedServer, game: GridCase): Promise<void> {
  const world = 'zone';
  await loadMap(server, game, { as: 'mesh' });
  await server.world.create({ world, map: 'map', lod: { near: 16, far: 36, unobserved: 'far' } });
  await server.minds.define({ world, files: ['guard.yaml'] });
  const queries = Array.from({ length: PLAYERS + GUARDS }, () => ({}));
  const { points } = await server.points.random({ world, radius: 0.4, queries });
  const agents = points.map((at, id) => ({
    id,
    at: at as number[],
    ...(id < PLAYERS ? { team: 1, speed: 5 } : { team: 2, mind: 'guard' }),
  }));
  const players = agents.slice(0, PLAYERS).map(({ id }) => id);
  checkAccepted(await server.agents.spawn({ world, agents }));
  checkAccepted(await server.observers.set({ world, observers: players.map((id) => ({ id, agent: id })) }));
  checkAccepted(
    await server.orders.submit({ world, orders: [{ type: 'wander', agents: players, radius: 60, pause: [0, 0.5] }] }),
  );
  for (let first = 0; first < CONNECTIONS; first++) {
    // The frames are thrown away unread, since decoding them would take a core from the server.
    const socket = createConnection(server.addresses.tcp as { port: number }).on('error', () => {});
    for (const id of players.filter((each) => each % CONNECTIONS === first))
      socket.write(encode([REQUEST, id, 'subscribe', [{ world, observer: id, enter: 30, rate: 10 }]]));
    await once(socket.resume(), 'data');
  }
  await server.world.step({ world, ticks: ZONE_LEAD_IN_TICKS });
  const { subscriptions } = await server.world.stats({ world });
  if (subscriptions !== PLAYERS) throw new Error(`the zone has ${subscriptions} streams`);
}

function partsOf(ticks: readonly TimedTick[]): { serial: number; parallel: number } {
  const meanOf = (part: 'serialMs' | 'parallelMs'): number =>
    ticks.reduce((sum, tick) => sum + tick[part], 0) / ticks.length;
  return { serial: meanOf('serialMs'), parallel: meanOf('parallelMs') };
}
