import { execFile, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it, vi } from 'vitest';
import { type Client, connect } from '../../src/client/index.js';
import type { HostPort } from '../../src/server/address.js';
import { Marchfield, ROOT, temporaryFolder } from '../support/process.js';

const world = 'demo';
const HAS_CURL = spawnSync('curl', ['--version']).status === 0;
/** The demo acts on a timer of its own and raises no event when it has, so it is polled. */
const PATIENCE = { timeout: 20_000, interval: 25 };

async function startDemo(config = 'config/default'): Promise<{ server: Marchfield; client: Client }> {
  const server = new Marchfield(['serve', '--config', config, '--tcp', '0', '--http', '0', '--workers', '1']);
  return { server, client: await connect((await server.ready()).tcp as HostPort) };
}

/** Runs the world's time forward faster than its clock would, and leaves it paused. */
async function skipAhead(client: Client, ticks: number): Promise<void> {
  await client.call('world.pause', { world });
  await client.call('world.step', { world, ticks });
}

/** The demo deals at most one blow for each fighter in a poll, so a fight takes many short steps. */
async function stepUntil(client: Client, ticks: number, isOver: () => Promise<boolean>): Promise<void> {
  const step = async () => {
    await skipAhead(client, ticks);
    expect(await isOver()).toBe(true);
  };
  await vi.waitFor(step, { ...PATIENCE, interval: 250 });
}

async function agentStates(client: Client): Promise<(string | undefined)[]> {
  return (await client.call('agents.get', { world, detail: true })).agents.map(({ state }) => state);
}

describe('the default config', () => {
  it('runs a world whose armies fight, and whose dead come back as a wave, until a user destroys it', async () => {
    const { server, client } = await startDemo();
    expect((await client.call('world.list')).worlds).toMatchObject([{ world, clock: 'realtime', agents: 600 }]);
    const living = async () => (await client.call('agents.get', { world, detail: true })).agents;
    await skipAhead(client, 200);
    await stepUntil(client, 10, async () => {
      const agents = await living();
      return [0, 1, 2, 3].every((team) => agents.filter((agent) => agent.team === team).length < 150);
    });
    const survivors = new Set((await living()).map(({ id }) => id));
    await skipAhead(client, 500);
    await vi.waitFor(async () => {
      const wave = (await living()).filter(({ id }) => !survivors.has(id));
      expect(wave.filter(({ order }) => order !== null)).toHaveLength(600 - survivors.size);
    }, PATIENCE);

    await client.call('world.destroy', { world });
    await server.printed(/the demo has ended/);
    server.child.kill('SIGTERM');
    expect(await server.exited).toBe(0);
  });

  it.runIf(HAS_CURL)('prints commands that bring an agent to its goal', async () => {
    const { server, client } = await startDemo();
    const [banner] = await server.printed(/^marchfield is running.*Ctrl-C/ms);
    expect(banner).toMatch(/Viewer +http:\/\/127.0.0.1:\d+\/ /);
    const replies: unknown[] = [];
    for (const command of banner.match(/curl .*/g) ?? []) {
      const { stdout } = await promisify(execFile)('sh', ['-c', command], { env: { ...process.env, no_proxy: '*' } });
      replies.push(JSON.parse(stdout));
    }
    expect(replies).toMatchObject([{ errors: [] }, { errors: [] }, { agents: [{ id: 1 }] }, { agents: 601 }]);
    await skipAhead(client, 600);
    const { events } = await client.call('events.read', { world });
    expect(events.filter(({ agent }) => agent === 1)).toMatchObject([{ outcome: 'arrived' }]);
  });
});

describe('a demo of your own', () => {
  function configWith(changes: object): string {
    const config = JSON.parse(readFileSync(join(ROOT, 'config/default.json'), 'utf8'));
    const file = join(temporaryFolder(), 'demo.json');
    writeFileSync(file, JSON.stringify({ ...config, maps: join(ROOT, 'maps'), demo: { ...config.demo, ...changes } }));
    return file;
  }

  it('sends each agent to a point of its own, again and again, if it has no camps', async () => {
    const { client } = await startDemo(configWith({ camps: undefined, agents: { infantry: 10, tank: 2 } }));
    await skipAhead(client, 3000);
    const { events } = await client.call('events.read', { world });
    expect(new Set(events.map(({ order }) => order)).size).toBeGreaterThanOrEqual(12);
    await vi.waitFor(async () => expect(await agentStates(client)).not.toContain('idle'), PATIENCE);
  });

  it('leaves a wanderer where a user has sent it', async () => {
    const { client } = await startDemo(configWith({ camps: undefined, agents: { infantry: 2 } }));
    await client.call('orders.submit', { world, orders: [{ type: 'move', agents: [1000], to: [10.5, 10.5] }] });
    await skipAhead(client, 3000);
    await vi.waitFor(async () => expect((await agentStates(client))[1]).not.toBe('idle'), PATIENCE);
    expect((await agentStates(client))[0]).toBe('idle');
  });

  it('has a soldier that a user has stopped fight back where it stands', async () => {
    const camps = [
      [50.5, 13.5],
      [70.5, 13.5],
    ];
    const { client } = await startDemo(configWith({ camps, agents: { archer: 2 } }));
    await client.call('orders.submit', { world, orders: [{ type: 'stop', agents: [1000] }] });
    const hasShot = async () =>
      (await client.call('events.read', { world })).events.some(
        ({ type, agent }) => type === 'inRange' && agent === 1000,
      );
    await stepUntil(client, 10, hasShot);
    expect((await agentStates(client))[0]).toBe('holding');
  });

  it('names the camp that has no ground', async () => {
    const config = configWith({
      camps: [
        [10.5, 10.5],
        [900, 900],
      ],
    });
    const server = new Marchfield(['serve', '--config', config, '--tcp', '0', '--workers', '0']);
    expect(await server.exited).toBe(1);
    expect(server.stderr).toContain('camps[1] has no ground');
  });
});
