// Who may do what through NATS.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { headers as newHeaders } from '@nats-io/transport-node';
import { expect, it } from 'vitest';
import { findNats } from '../../load/drive/servers.js';
import { encode } from '../../src/protocol/codec.js';
import { pageFolder } from '../docs/page-folder.js';
import { describeCluster, eventually, launchNode, Nats, refusalOf, startNode } from '../support/cluster/cluster.js';
import { openRows } from '../support/oracle.js';
import { blocksOf } from '../support/pages.js';
import { runCommand } from '../support/process.js';

const [FIRST_CLUSTER, RIGHTS] = blocksOf('operations/cluster.md');
const TOKEN = { MARCHFIELD_TOKEN: 'sesame' };
/** The server listens on loopback, and tells its clients what one that listens on every address does. */
const EVERY_ADDRESS = 'client_advertise: "0.0.0.0:4222"';
const urlOf = ({ port }, user) => `nats://${user}:secret@127.0.0.1:${port}`;

describeCluster('a NATS that asks for no credentials', () => {
  it.each([
    ['a token', TOKEN, []],
    ['a read-only token', { MARCHFIELD_READ_TOKEN: 'sesame' }, []],
    ['a token and --allow-unauthenticated', TOKEN, ['--allow-unauthenticated']],
  ])('is refused by a node with %s', async (_, environment, flags) => {
    const { url } = await new Nats().start();
    expect(await refusalOf(url, flags, environment)).toMatch(/no credentials, and they would not need this node's/);
  });

  it('is refused even if it asks the node for some', async () => {
    const users = 'authorization { users: [{ user: node, password: secret }, { user: guest, password: other }] }';
    const lax = await new Nats(`${users}\nno_auth_user: guest`).start();
    expect(await refusalOf(urlOf(lax, 'node'), [], TOKEN)).toMatch(/no credentials/);
    const strict = await new Nats(`${users}\n${EVERY_ADDRESS}`).start();
    await launchNode(urlOf(strict, 'node'), 'a', [], TOKEN).ready();
  });

  it('is refused if other machines can reach it, unless that is allowed', async () => {
    const { url } = await new Nats(EVERY_ADDRESS).start();
    expect(await refusalOf(url)).toMatch(/other machines can reach it.*--allow-unauthenticated/);
    const { process } = await startNode(url, 'a', ['--allow-unauthenticated']);
    expect(process.stderr).toContain('whoever reaches NATS has control');
  });
});

describeCluster('the commands in the manual', () => {
  it('start a cluster of two nodes', async () => {
    const probe = createServer().listen(0, '127.0.0.1');
    await once(probe, 'listening');
    const { port } = probe.address();
    await once(probe.close(), 'close');
    const script = FIRST_CLUSTER.code.replace('nats-server', findNats()).replaceAll('4222', port);
    await (await pageFolder()).serve(`${script.replace('7483', '0')}wait`);
    await eventually(async () => {
      const { stdout } = await runCommand(['cluster', '--nats', `nats://127.0.0.1:${port}`, '--json']);
      expect(
        JSON.parse(stdout)
          .nodes.map(({ node }) => node.split('-')[0])
          .sort(),
      ).toEqual(['east', 'west']);
    });
  });
});

/** Two nodes and a world, on a NATS with the very rights that the manual gives. */
async function begin() {
  const nats = await new Nats(`NODE_PASSWORD: secret\nGAME_PASSWORD: secret\n${RIGHTS.code}`).start();
  const nodes = await Promise.all(['a', 'b'].map((name) => startNode(urlOf(nats, 'node'), name)));
  const [game, insider] = await Promise.all(['game', 'node'].map((user) => nats.connect({ user, pass: 'secret' })));
  const ask = async (subject, params = {}) =>
    (await game.request(`marchfield.${subject}`, JSON.stringify(params), { timeout: 30_000 })).json();
  await ask('call.map.load', { name: 'yard', rows: openRows(8, 8) });
  await ask('world.zone.world.create', { map: 'yard' });
  return { nats, nodes, game, insider, ask };
}

function overhear(connection, subject) {
  const heard = [];
  connection.subscribe(subject, { callback: (error, message) => heard.push(error ?? message) });
  return heard;
}

describeCluster('the rights in the manual', () => {
  it('let nodes work and a game play, and show it only its own replies and frames', async () => {
    const { nats, nodes, game, ask } = await begin();
    const [replies, frames] = ['_INBOX.>', 'marchfield.frames.all'].map((subject) => overhear(game, subject));
    await ask('world.zone.subscribe', { subject: 'all' });
    await ask('world.zone.agents.spawn', { agents: [{ id: 1, at: [2, 2] }] });
    await ask('call.world.migrate', { world: 'zone' });
    expect((await ask('world.zone.world.step')).result.tick).toBe(1);
    await eventually(() => expect(frames.length).toBeGreaterThan(0));
    expect(replies.map((message) => Object.keys(message.json()))).toEqual(Array(4).fill(['result']));
    expect((await runCommand(['cluster', '--nats', urlOf(nats, 'game')])).stdout).toMatch(/"zone" +served/);
    expect((await ask('call.world.destroy', { world: 'zone' })).result).toEqual({});
    for (const { process } of nodes) expect(process.stderr).not.toMatch(/Permissions/);
  });

  it('keep a game out of the journal, the records, the objects and the peers', async () => {
    const { game } = await begin();
    const subjects = [
      'marchfield.journal.any',
      'marchfield.peer.any',
      'marchfield.inbox.any.1',
      '$KV.marchfield-records.world.zone',
      '$KV.marchfield-keys.any',
      '$O.marchfield-objects.C.any',
      '$JS.API.STREAM.INFO.marchfield-journal',
    ];
    for (const subject of subjects) {
      await expect(game.request(subject, '', { timeout: 30_000 })).rejects.toThrow(/Permissions Violation for Publish/);
      const heard = overhear(game, subject);
      await eventually(() => expect(String(heard[0])).toMatch(/Permissions Violation for Subscription/));
    }
  });

  it('cannot be got round by a reply subject, which must be an inbox', async () => {
    const { nodes, game, insider, ask } = await begin();
    const { node } = (await nodes[0].call('cluster.status')).worlds[0];
    const targets = ['journal.any', 'peer.any', 'inbox.any.1', 'frames.any'].map((end) => `marchfield.${end}`);
    const heard = targets.map((subject) => overhear(insider, subject));
    await insider.flush();
    const torn = newHeaders();
    torn.set('Marchfield-Part', '2/2');
    for (const reply of [...targets, '$KV.marchfield-records.world.zone']) {
      for (const subject of ['world.zone.world.step', 'call.hello', `node.${node}.no.such.call`])
        for (const headers of [undefined, torn]) game.publish(`marchfield.${subject}`, '{}', { reply, headers });
    }
    insider.publish(`marchfield.peer.${node}`, encode(['worlds', null]), { reply: targets[0] });
    await insider.flush();
    expect((await ask('world.zone.world.step')).result.tick).toBe(1);
    for (const each of nodes) expect((await each.call('cluster.status')).worlds).toMatchObject([{ state: 'served' }]);
    await insider.flush();
    expect(heard.flat()).toEqual([]);
    expect(nodes.map(({ process }) => process.stderr).join()).toContain('does not begin with _INBOX');
  });
});
