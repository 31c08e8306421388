import type { Method, Params } from '../protocol/calls.js';
import { formatHostPort, type HostPort } from '../server/address.js';
import type { DemoSettings } from '../server/config.js';
import type { Addresses } from '../server/listeners.js';

/** What a person who has just run `npm start` needs: where to connect, and what to try. */
export function demoBanner(demo: DemoSettings, { http, tcp, socket }: Addresses): string {
  const agents = Object.values(demo.agents).reduce((sum, count) => sum + count, 0);
  const lines = [
    '',
    `marchfield is running, with ${agents} agents on the march in the world ${JSON.stringify(demo.world)}.`,
    '',
    ...(http ? [`  HTTP     http://${formatHostPort(http)}/rpc/METHOD  (POST JSON or MessagePack)`] : []),
    ...(tcp ? [`  TCP      ${formatHostPort(tcp)}  (MessagePack-RPC)`] : []),
    ...(socket ? [`  Socket   ${socket}  (MessagePack-RPC)`] : []),
    ...(http ? suggestions(demo, http) : []),
    '',
    'Ctrl-C stops the server.',
  ];
  return `${lines.join('\n')}\n`;
}

function suggestions({ world, bases, firstId, agents }: DemoSettings, http: HostPort): string[] {
  const [from, to] = bases;
  const id = firstId > 1 ? 1 : Object.values(agents).reduce((sum, count) => sum + count, firstId);
  return [
    '',
    'In another terminal, add an agent of your own and send it across the map:',
    '',
    curl(http, 'agents.spawn', { world, agents: [{ id, at: from, speed: 20 }] }),
    curl(http, 'orders.submit', { world, orders: [{ type: 'move', agents: [id], to }] }),
    '',
    'Then watch it go, and see how the world is doing:',
    '',
    curl(http, 'agents.get', { world, ids: [id] }),
    curl(http, 'world.stats', { world }),
  ];
}

function curl<Name extends Method>(http: HostPort, method: Name, params: Params<Name>): string {
  const url = `http://${formatHostPort(http)}/rpc/${method}`;
  return `  curl ${shellWord(url)} -H content-type:application/json -d ${shellWord(JSON.stringify(params))}`;
}

function shellWord(text: string): string {
  return /^[\w.:/-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
