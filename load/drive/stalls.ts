// How long the largest calls keep the server from everything else, as a health check sees it.
import { once } from 'node:events';
import { createConnection } from 'node:net';
import type { Method, Params } from '../../src/client/index.js';
import { LIMITS } from '../../src/core/limits.js';
import { MessageReader, NO_LIMITS } from '../../src/protocol/framing.js';
import { table } from '../table.js';
import { insist } from './checks.js';
import { packr, REQUEST } from './messages.js';
import type { Rig } from './scenarios.js';
import { MAP, WORLD } from './scene.js';

/** A reply that begins so is an array of four: the type, the id 0, and no error. */
const SUCCESS = Buffer.from([0x94, 1, 0, 0xc0]);
const MILLISECONDS_BETWEEN_CHECKS = 2;

export async function measureStalls({ client, server, scene }: Rig): Promise<string> {
  const world = WORLD;
  const { agents } = scene.army();
  const ids = agents.map(({ id }) => id);
  const rows = [['Call', 'items', 'takes ms', 'longest health check ms']];
  async function time<Name extends Method>(method: Name, items: number, params: Params<Name>): Promise<void> {
    const times = await timeCall(server, packr.pack([REQUEST, 0, method, [params]]), method);
    rows.push([method, ...[items, ...times].map((value) => Math.round(value).toLocaleString('en-US'))]);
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
  await time('world.restore', length, { world: 'copy', data: (await client.call('world.snapshot', { world })).data });
  await time('agents.remove', length, { world: 'copy', ids });
  await time('agents.transfer', length, { world, toWorld: 'copy', agents });
  await time('avatars.input', length, {
    world: 'copy',
    inputs: ids.map((agent) => ({ agent, number: 1, direction: [1, 0] })),
  });
  await time('world.step', length, { world, ticks: 0 });
  await time('obstacles.add', obstacles.length, { world, obstacles });
  return table(rows);
}

/** The reply is not decoded, or the driver's own pause would count. */
async function timeCall({ socket: path, url }: Rig['server'], request: Buffer, method: string): Promise<number[]> {
  const socket = createConnection(path);
  const reader = new MessageReader(NO_LIMITS);
  await once(socket, 'connect');
  const sentAt = performance.now();
  let reply: Buffer | undefined;
  let takes = 0;
  socket.on('data', (chunk: Buffer) => {
    reader.push(chunk);
    reply = reader.next();
    takes = performance.now() - sentAt;
  });
  socket.write(request);
  let longest = 0;
  while (reply === undefined) {
    const askedAt = performance.now();
    await (await fetch(`${url}/healthz`)).text();
    longest = Math.max(longest, performance.now() - askedAt);
    await new Promise((resolve) => setTimeout(resolve, MILLISECONDS_BETWEEN_CHECKS));
  }
  socket.destroy();
  insist(reply.subarray(0, SUCCESS.length).equals(SUCCESS), `${method} failed: ${reply.toString('utf8', 4, 200)}`);
  return [takes, longest];
}
