// What a cluster costs: orders through NATS beside the local socket, the pause of a migration, and the wait after a kill.
import { setTimeout as sleep } from 'node:timers/promises';
import { connect as connectToNats } from '@nats-io/transport-node';
import { type Client, connect } from '../../src/client/index.js';
import { table } from '../table.js';
import { insist } from './checks.js';
import { packr } from './messages.js';
import type { Options } from './options.js';
import type { Check } from './pipeline.js';
import { median, repliesPerSecond, Stopwatch } from './sample.js';
import type { Sandbox } from './sandbox.js';
import { closeWorld, loadScene, openWorld, type Rig } from './scenarios.js';
import { type Moves, WORLD } from './scene.js';
import { type Server, startNats, startServer } from './servers.js';

const BATCH_ORDERS = 100;
const BATCHES_IN_FLIGHT = 16;
const ROUNDS = { orders: 9, migrations: 5, kills: 3 };
/** At the default `--seconds`, a kill falls just before the next snapshot, when there is most to replay. */
const SPELLS_BEFORE_A_KILL = 1.8;
/** A thousand orders a second go on all through a migration or a kill. */
const STEADY = { orders: 10, milliseconds: 10 };

type Submit = (request: Moves) => Promise<unknown>;

interface Node {
  readonly name: string;
  readonly server: Server;
  readonly client: Client;
}

export async function measureCluster(alone: Rig, sandbox: Sandbox, { workers }: Options): Promise<string> {
  const url = await startNats(sandbox);
  let count = 0;
  const startNode = async (): Promise<Node> => {
    const name = `node${++count}`;
    const server = await startServer(sandbox, workers, ['--nats', url, '--node-name', name]);
    return { name, server, client: await connect({ socket: server.socket }) };
  };
  // The driver's own node never has the world, so its connection outlasts every kill.
  const [gateway, ...owners] = await Promise.all([startNode(), startNode(), startNode()]);
  const rig = { ...alone, client: gateway.client };
  await gateway.client.call('cluster.drain', { node: gateway.name });
  await loadScene(rig);
  let check = await openWorld(rig);
  const moveTo = ({ name }: Node): Promise<unknown> => rig.client.call('world.migrate', { world: WORLD, node: name });
  await moveTo(owners[0]);
  const orders = await compareOrders(alone, { url, gateway, owner: owners[0], check });

  // A world of its own, without the backlog of that flood.
  await closeWorld(rig);
  check = await openWorld(rig);
  await moveTo(owners[0]);
  const migrations: number[] = [];
  for (let round = 0; round < ROUNDS.migrations; round++)
    migrations.push(await longestSilence(rig, check, rig.seconds / 2, () => moveTo(owners.reverse()[0])));
  const kills: number[] = [];
  for (let round = 0; round < ROUNDS.kills; round++) {
    await moveTo(owners.reverse()[0]);
    kills.push(await longestSilence(rig, check, SPELLS_BEFORE_A_KILL * rig.seconds, () => owners[0].server.kill()));
    owners[0] = await startNode();
    owners.reverse();
  }
  await closeWorld(rig);

  const row = (name: string, seconds: number[], target: number): string[] => [
    name,
    ...[median(seconds), Math.max(...seconds), target].map((value) => value.toFixed(2)),
  ];
  const silences = table([
    ['Seconds with no order acknowledged', 'median', 'longest', 'target'],
    row(`${ROUNDS.migrations} migrations`, migrations, 1),
    row(`${ROUNDS.kills} kills of the owner`, kills, 10),
  ]);
  return `${orders}\n\n${silences}`;
}

async function compareOrders(
  alone: Rig,
  { url, gateway, owner, check }: { url: string; gateway: Node; owner: Node; check: Check },
): Promise<string> {
  const nats = await connectToNats({ servers: url, noAsyncTraces: true });
  const throughNats: Submit = async (request) => {
    const reply = await nats.request(`marchfield.world.${WORLD}.orders.submit`, packr.pack(request), {
      timeout: 30_000,
    });
    const { result, error } = packr.unpack(reply.data);
    insist(error === undefined, error);
    return result;
  };
  const way = (name: string, client: Client, own: Check, submit?: Submit) => ({
    name,
    client,
    check: own,
    submit: submit ?? ((request: Moves) => client.call('orders.submit', request)),
    rates: [] as number[],
  });
  const transports = [
    way('socket of a server alone, no journal', alone.client, await openWorld(alone)),
    way('NATS request', owner.client, check, throughNats),
    way("socket of the world's node", owner.client, check),
    way('socket of another node', gateway.client, check),
  ];
  for (const { client } of [alone, owner]) await client.call('world.pause', { world: WORLD });
  // They take turns, a world runs only in its own, and the first round only warms up.
  for (let round = 0; round <= ROUNDS.orders; round++) {
    for (const { client, submit, check: own, rates } of transports) {
      await client.call('world.resume', { world: WORLD });
      const rate = await ordersPerSecond(alone, submit, own);
      if (round > 0) rates.push(rate);
      await client.call('world.pause', { world: WORLD });
    }
  }
  await Promise.all([nats.close(), closeWorld(alone)]);
  const rows = transports.map(({ name, rates }) => [
    name,
    Math.round(median(rates)).toLocaleString('en-US'),
    median(rates.map((rate, round) => rate / transports[0].rates[round])).toFixed(2),
  ]);
  return (
    `${table([[`Batches of ${BATCH_ORDERS}, ${BATCHES_IN_FLIGHT} in flight`, 'orders/s', 'ratio'], ...rows])}\n\n` +
    `A ratio is the median over ${ROUNDS.orders} alternating rounds. The target for NATS is 0.33 or better.`
  );
}

async function ordersPerSecond({ scene, seconds }: Rig, submit: Submit, check: Check): Promise<number> {
  const requests = Array.from({ length: 16 * BATCHES_IN_FLIGHT }, () => scene.moves(BATCH_ORDERS, 1));
  const stopwatch = new Stopwatch(seconds / ROUNDS.orders);
  let sent = 0;
  const sendInTurn = async (): Promise<void> => {
    while (!stopwatch.timeIsUp) {
      const [request, sentAtMs] = [requests[sent++ % requests.length], performance.now()];
      check(request, await submit(request));
      stopwatch.record(performance.now() - sentAtMs);
    }
  };
  await Promise.all(Array.from({ length: BATCHES_IN_FLIGHT }, sendInTurn));
  return BATCH_ORDERS * repliesPerSecond(stopwatch.finish());
}

/** Sends orders steadily, disturbs the world after `seconds`, and gives the longest that one then waited. */
async function longestSilence(
  { client, scene }: Rig,
  check: Check,
  seconds: number,
  disturb: () => Promise<unknown>,
): Promise<number> {
  let [isDisturbed, isOver, longestMs] = [false, false, 0];
  const disturbance = sleep(1000 * seconds).then(async () => {
    isDisturbed = true;
    await disturb();
    isOver = true;
  });
  const sendSteadily = async (): Promise<void> => {
    for (let isLast = false; !isLast; await sleep(STEADY.milliseconds)) {
      isLast = isOver;
      const [request, sentAtMs] = [scene.moves(STEADY.orders, 1), performance.now()];
      check(request, await client.call('orders.submit', { ...request, requestKey: crypto.randomUUID() }));
      if (isDisturbed) longestMs = Math.max(longestMs, performance.now() - sentAtMs);
    }
  };
  await Promise.all([disturbance, sendSteadily()]);
  return longestMs / 1000;
}
