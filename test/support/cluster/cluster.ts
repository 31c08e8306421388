// A real nats-server and real nodes on loopback. Everything made here is cleaned up when its test ends.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { jetstreamManager } from '@nats-io/jetstream';
import { connect as connectToNats } from '@nats-io/transport-node';
import { describe, expect, onTestFinished, vi } from 'vitest';
import { findNats } from '../../../load/drive/servers.js';
import { connect } from '../../../src/client/index.js';
import { Marchfield, temporaryFolder } from '../process.js';

const PROGRAM = findNats();

export function describeCluster(title, body) {
  if (PROGRAM === undefined && process.env.REQUIRE_PROGRAMS) throw new Error('nats-server is not installed');
  if (PROGRAM === undefined) process.stderr.write(`Skipped, since nats-server is not installed: ${title}\n`);
  describe.skipIf(PROGRAM === undefined)(title, { timeout: 180_000 }, body);
}

export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 50 });

export class Nats {
  port = -1;
  readonly folder = temporaryFolder();
  private child;

  constructor(private readonly config = '') {}

  /** A JetStream cluster needs its routes before it starts, so their ports are found first. */
  static async startThree() {
    const probes = [0, 1, 2].map(() => createServer().listen(0, '127.0.0.1'));
    const ports = await Promise.all(probes.map((probe) => once(probe, 'listening').then(() => probe.address().port)));
    await Promise.all(probes.map((probe) => once(probe.close(), 'close')));
    const routes = ports.map((port) => `"nats://127.0.0.1:${port}"`).join();
    const config = (port, index) =>
      `server_name: n${index}\ncluster { name: three, listen: "127.0.0.1:${port}", routes: [${routes}] }`;
    const servers = await Promise.all(ports.map((port, index) => new Nats(config(port, index)).start()));
    const connection = await servers[0].connect();
    await eventually(async () => {
      const { streams } = await jetstreamManager(connection, { timeout: 1000 });
      await streams.add({ name: 'probe', num_replicas: 3 });
    });
    return servers;
  }

  static async leaderOf(servers, stream) {
    const { streams } = await jetstreamManager(await servers[0].connect());
    return servers[Number((await streams.info(stream)).cluster.leader.slice(1))];
  }

  get url() {
    return `nats://127.0.0.1:${this.port}`;
  }

  /** Again, it has the same port and the same store. */
  async start() {
    const file = join(this.folder, 'nats.conf');
    writeFileSync(file, `jetstream { store_dir: ${JSON.stringify(this.folder)} }\n${this.config}`);
    const child = spawn(PROGRAM, ['-c', file, '-a', '127.0.0.1', '-p', String(this.port)]);
    this.child = child;
    onTestFinished(() => this.stop());
    let log = '';
    await new Promise((resolve, reject) => {
      child.stderr.on('data', (text) => {
        log += text;
        if (log.includes('Server is ready')) resolve();
      });
      child.on('close', () => reject(new Error(`nats-server ended:\n${log}`)));
    });
    this.port = Number(/client connections on [\d.]+:(\d+)/.exec(log)[1]);
    return this;
  }

  async stop(signal = 'SIGKILL') {
    if (this.child.kill(signal)) await once(this.child, 'close');
  }

  async connect(options = {}) {
    const persistence = { maxReconnectAttempts: -1, reconnectTimeWait: 100 };
    const connection = await connectToNats({ servers: this.url, ...persistence, ...options });
    onTestFinished(() => connection.close());
    return connection;
  }
}

/** The flags that give a node these settings. */
export function configured(settings) {
  const file = join(temporaryFolder(), 'config.json');
  writeFileSync(file, JSON.stringify(settings));
  return ['--config', file];
}

export function launchNode(url, name, flags = [], environment = {}) {
  const listeners = ['--tcp', '0', '--http', '0', '--workers', '0'];
  return new Marchfield(['serve', ...listeners, '--nats', url, '--node-name', name, ...flags], environment);
}

/** What a node that must not start prints. */
export async function refusalOf(url, flags = [], environment = {}) {
  const node = launchNode(url, 'refused', flags, environment);
  expect(await Promise.race([node.exited, node.ready().catch(() => node.exited)])).toBe(1);
  return node.stderr;
}

export async function startNode(url, name, flags = [], environment = {}) {
  const process = launchNode(url, name, flags, environment);
  const addresses = await process.ready();
  const client = await connect(addresses.tcp);
  onTestFinished(() => client.destroy());
  return {
    name,
    process,
    addresses,
    client,
    call: (method, params?) => client.call(method, params),
    signal: (signal) => process.child.kill(signal),
    get: (path) => fetch(`http://127.0.0.1:${addresses.http.port}${path}`),
  };
}

/** A test that harms no node has a long lease, so that a slow machine does not. */
export async function startCluster({ leaseSeconds = 30, names = ['a', 'b', 'c'], flags = [], nats = new Nats() } = {}) {
  if (nats.port < 0) await nats.start();
  const add = (name, more = []) => startNode(nats.url, name, ['--lease-seconds', `${leaseSeconds}`, ...flags, ...more]);
  const nodes = await Promise.all(names.map((name) => add(name)));
  const named = (id) => nodes.find(({ name }) => id.startsWith(`${name}-`));
  return {
    nats,
    nodes,
    add,
    async ownerOf(world, through = nodes[0]) {
      const { worlds } = await surely(through, 'cluster.status');
      return named(worlds.find((each) => each.world === world).node);
    },
  };
}

/** As a game does it: a read, or a change with a key, is sent again until it is answered. */
export async function surely(node, method, params?) {
  for (;;) {
    try {
      return await node.call(method, params);
    } catch (error) {
      if (error.code !== 'unavailable') throw error;
      await sleep(50);
    }
  }
}
