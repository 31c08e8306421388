import type { Method, Params } from '../protocol/calls.js';
import { formatHostPort } from '../server/address.js';
import type { AccessSettings, DemoSettings } from '../server/config/config.js';
import { NEUTRAL_TEAM } from '../server/demo/armies.js';
import type { Addresses } from '../server/listeners.js';

/** What a person who has just run `npm start` needs: where to connect, and what to try. */
export function demoBanner(demo: DemoSettings, { http, tcp, socket }: Addresses, access: AccessSettings = {}): string {
  const site = http && `${access.tlsCert ? 'https' : 'http'}://${formatHostPort(http)}`;
  const header = access.token || access.readToken ? ' -H "Authorization: Bearer $MARCHFIELD_TOKEN"' : '';
  const agents = Object.values(demo.agents).reduce((sum, count) => sum + count, 0);
  const lines = [
    '',
    `marchfield is running, with ${agents} agents on the march in the world ${JSON.stringify(demo.world)}.`,
    '',
    ...(site ? [`  Viewer   ${site}/  (open it in a browser)`] : []),
    ...(site ? [`  HTTP     ${site}/rpc/METHOD  (POST JSON or MessagePack)`] : []),
    ...(tcp ? [`  TCP      ${formatHostPort(tcp)}  (MessagePack-RPC)`] : []),
    ...(socket ? [`  Socket   ${socket}  (MessagePack-RPC)`] : []),
    ...(site ? suggestions(demo, site).map((line) => (line.startsWith('  curl') ? line + header : line)) : []),
    '',
    'Ctrl-C stops the server.',
  ];
  return `${lines.join('\n')}\n`;
}

function suggestions({ world, bases, firstId, agents }: DemoSettings, site: string): string[] {
  const [from, to] = bases;
  const id = firstId > 1 ? 1 : Object.values(agents).reduce((sum, count) => sum + count, firstId);
  return [
    '',
    'In another terminal, add an agent of your own and send it across the map:',
    '',
    curl(site, 'agents.spawn', { world, agents: [{ id, at: from, speed: 20, team: NEUTRAL_TEAM }] }),
    curl(site, 'orders.submit', { world, orders: [{ type: 'move', agents: [id], to }] }),
    '',
    'Then watch it go, and see how the world is doing:',
    '',
    curl(site, 'agents.get', { world, ids: [id] }),
    curl(site, 'world.stats', { world }),
  ];
}

function curl<Name extends Method>(site: string, method: Name, params: Params<Name>): string {
  const url = `${site}/rpc/${method}`;
  return `  curl ${shellWord(url)} -H content-type:application/json -d ${shellWord(JSON.stringify(params))}`;
}

function shellWord(text: string): string {
  return /^[\w.:/-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
