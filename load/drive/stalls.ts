// How long the largest calls keep the server from everything else, as a health check sees it.
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { createConnection } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect, type Method, type Params } from '../../src/client/index.js';
import { LIMITS } from '../../src/core/limits.js';
import { MessageReader, NO_LIMITS } from '../../src/protocol/framing.js';
import { jsonOf } from '../../src/protocol/json.js';
import { table } from '../table.js';
import { insist } from './checks.js';
import { packr, REQUEST } from './messages.js';
import type { Options } from './options.js';
import type { Sandbox } from './sandbox.js';
import { loadScene, type Rig } from './scenarios.js';
import { MAP, WORLD } from './scene.js';
import { type Server, startNats, startServer } from './servers.js';

/** A reply that begins so is an array of four: the type, the id 0, and no error. */
const SUCCESS = Buffer.from([0x94, 1, 0, 0xc0]);
const UPLOAD_BYTES = 4 * 1024 * 1024;
const NODES = ['gateway', 'first', 'second'];
const MILLISECONDS_BETWEEN_CHECKS = 2;

/** Encodes a call, and returns what sends it. The reply is not decoded, or the driver's own pause would count. */
type Sender = (server: Server, method: Method, params: object) => () => Promise<void>;

export async function measureStalls(
  alone: Rig,
  sandbox: Sandbox,
  { way = 'socket', workers }: Options,
): Promise<string> {
  const servers = way === 'cluster' ? await startNodes(sandbox, workers) : [alone.server];
  const client = await connect({ socket: servers[0].socket });
  const { scene } = alone;
  const world = WORLD;
  const { agents } = scene.army();
  const ids = agents.map(({ id }) => id);
  const rows = [['Call', 'items', 'takes ms', 'longest health check ms']];
  async function time<Name extends Method>(method: Name, items: number, params: Params<Name>): Promise<void> {
    const times = await timeCall(servers, (way === 'json' ? asJson : onSocket)(servers[0], method, params));
    rows.push([method, ...[items, ...times].map((value) => Math.round(value).toLocaleString('en-US'))]);
  }
  async function restore(from: string, to: string): Promise<void> {
    const { data } = await client.call('world.snapshot', { world: from });
    if (way !== 'json') return time('world.restore', length, { world: to, data });
    // One text is parsed in one go, so JSON sends a large snapshot in parts.
    for (let offset = 0; offset < data.length; offset += UPLOAD_BYTES)
      await client.call('world.upload', { world: to, offset, data: data.subarray(offset, offset + UPLOAD_BYTES) });
    return time('world.restore', length, { world: to });
  }
  if (way === 'cluster') {
    await client.call('cluster.drain', { node: NODES[0] });
    await loadScene({ ...alone, client });
  }
  const { length } = agents;
  const obstacles = agents.slice(0, LIMITS.obstacles / 10).map(({ id, at }) => ({ id, circle: { at, radius: 0.3 } }));
  await client.call('world.create', { world, map: MAP });
  await time('agents.spawn', length, { world, agents });
  await time('agents.get', length, { world });
  await time('agents.get', length, { world, detail: true });
  await time('agents.find', length, { world, queries: ids.map((agent) => ({ agent, nearest: 4 })) });
  await time('paths.find', length, scene.journeys(length));
  await time('rays.cast', length, scene.journeys(length));
  await time('orders.submit', length, scene.advance());
  await time('agents.set', length, { world, agents: ids.map((id) => ({ id, speed: 4 })) });
  await time('agents.explain', length, { world, ids });
  await time('world.hash', length, { world });
  await time('world.snapshot', length, { world });
  await restore(world, 'copy');
  await time('agents.remove', length, { world: 'copy', ids });
  await time('agents.transfer', length, { world, toWorld: 'copy', agents });
  await time('avatars.input', length, {
    world: 'copy',
    inputs: ids.map((agent) => ({ agent, number: 1, direction: [1, 0] })),
  });
  await time('world.step', length, { world, ticks: 0 });
  await time('obstacles.add', obstacles.length, { world, obstacles });
  await restore('copy', 'avatars');
  await client.close();
  return table(rows);
}

/** The first takes the calls and has no world. Each of the others gets one, so that a transfer is between nodes. */
async function startNodes(sandbox: Sandbox, workers: number | undefined): Promise<Server[]> {
  const url = await startNats(sandbox);
  return Promise.all(NODES.map((name) => startServer(sandbox, workers, ['--nats', url, '--node-name', name])));
}

const onSocket: Sender = (server, method, params) => {
  const message = packr.pack([REQUEST, 0, method, [params]]);
  return async () => {
    const socket = createConnection(server.socket);
    const reader = new MessageReader(NO_LIMITS);
    socket.write(message);
    let reply: Buffer | undefined;
    for await (const chunk of socket) {
      reader.push(chunk);
      reply = reader.next();
      if (reply) break;
    }
    insist(
      reply?.subarray(0, SUCCESS.length).equals(SUCCESS) === true,
      `${method} failed: ${reply?.toString('utf8', 4, 200)}`,
    );
  };
};

const asJson: Sender = ({ url }, method, params) => {
  const body = Buffer.from(jsonOf(params));
  return async () => {
    const options = { method: 'POST', headers: { 'content-type': 'application/json' }, agent: false };
    const [response] = (await once(request(`${url}/rpc/${method}`, options).end(body), 'response')) as [
      IncomingMessage,
    ];
    if (response.statusCode !== 200) throw new Error(`${method} failed: ${await text(response)}`);
    await once(response.resume(), 'end');
  };
};

/** Gives how long the call takes, and the longest that any of the servers meanwhile takes over a health check. */
async function timeCall(servers: readonly Server[], send: () => Promise<void>): Promise<number[]> {
  let [takes, longest] = [0, 0];
  const sentAt = performance.now();
  const poll = async ({ url }: Server): Promise<void> => {
    for (; takes === 0; await sleep(MILLISECONDS_BETWEEN_CHECKS)) {
      const askedAt = performance.now();
      await (await fetch(`${url}/healthz`)).text();
      longest = Math.max(longest, performance.now() - askedAt);
    }
  };
  const answered = send().finally(() => {
    takes = performance.now() - sentAt;
  });
  await Promise.all([answered, ...servers.map(poll)]);
  return [takes, longest];
}
