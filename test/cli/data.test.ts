// The data folder, recordings and metrics, through the command.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { connect } from '../../src/client/index.js';
import { fileOf, RecordReader } from '../../src/engine/persistence/records.js';
import { move } from '../support/engine.js';
import { openRows, range } from '../support/oracle.js';
import { Marchfield, ROOT, temporaryFolder } from '../support/process.js';

const world = 'zone';
const FIXTURES = join(ROOT, 'test/engine/fixtures');

async function serve(flags, wrapper?) {
  const process = new Marchfield(['serve', '--tcp', '0', '--http', '0', '--workers', '0', ...flags], {}, wrapper);
  const { tcp, http } = await process.ready();
  const client = await connect(tcp);
  onTestFinished(() => client.destroy());
  const end = (signal) => process.child.kill(signal) && process.exited;
  return { process, client, end, url: `http://127.0.0.1:${http.port}` };
}

async function populate(client, options = {}) {
  await client.call('map.load', { name: 'yard', rows: openRows(60, 60) });
  await client.call('world.create', { world, map: 'yard', ...options });
  await client.call('agents.spawn', { world, agents: range(20).map((id) => ({ id, at: [2, 2 + id] })) });
}

async function run(...args) {
  const process = new Marchfield(args);
  return { output: await text(process.child.stdout), status: await process.exited, errors: process.stderr };
}

describe('serve --data', () => {
  it.each(['second', 'always'])('undoes no frame, event or reply after a kill, with --sync %s', async (sync) => {
    const flags = ['--data', temporaryFolder(), '--sync', sync];
    const first = await serve(flags);
    await populate(first.client, { clock: 'realtime', tickRate: 200 });
    const [seen, acknowledged] = [[], []];
    const stream = await first.client.subscribe({ world }, ({ events }) => seen.push(...events));
    const order = (id) => ({ world, orders: [move([id % 20], [50, 2 + (id % 50)])], requestKey: `order ${id}` });
    const lanes = range(8).map(async (lane) => {
      for (let id = lane; ; id += 8) {
        acknowledged.push([id, await first.client.call('orders.submit', order(id))]);
        if (seen.length > 200) void first.end('SIGKILL');
      }
    });
    await Promise.allSettled([...lanes, first.process.exited]);

    const { client } = await serve(flags);
    const { tick, events } = await client.call('events.read', { world, limit: seen.length });
    expect(tick).toBeGreaterThanOrEqual(stream.tick);
    expect(events).toEqual(seen);
    const repeats = acknowledged.map(async ([id]) => [id, await client.call('orders.submit', order(id))]);
    expect(await Promise.all(repeats)).toEqual(acknowledged);
  });

  it('keeps a second server out, answers calls in flight at SIGTERM, and ends with a snapshot', async () => {
    const data = temporaryFolder();
    const first = await serve(['--data', data]);
    await populate(first.client);
    expect(await run('serve', '--tcp', '0', '--data', data)).toMatchObject({
      status: 1,
      errors: `error: the data folder ${data} is in use by another server\n`,
    });
    await first.client.call('orders.submit', { world, orders: [{ type: 'wander', agents: range(20) }] });
    const stepping = first.client.call('world.step', { world, ticks: 3000 });
    await first.client.call('hello');
    expect([await first.end('SIGTERM'), (await stepping).tick]).toEqual([0, 3000]);
    expect(readdirSync(join(data, 'worlds/2-zone'))).toContain('2.snapshot');
    expect((await (await serve(['--data', data])).client.call('world.stats', { world })).tick).toBe(3000);
  });

  it.skipIf(process.platform === 'win32')(
    'refuses changes when its files can grow no more, and goes on reading',
    async () => {
      const flags = ['--data', temporaryFolder()];
      const cramped = await serve(flags, ['sh', '-c', 'ulimit -f 128 && exec "$@"', 'sh']);
      await populate(cramped.client);
      const spawns = range(3000).map((id) =>
        cramped.client.call('agents.spawn', { world, agents: [{ id: 20 + id, at: [9, 9] }] }),
      );
      const outcomes = await Promise.allSettled(spawns);
      const agents = 20 + outcomes.filter(({ status }) => status === 'fulfilled').length;
      expect(outcomes.at(-1).reason.message).toMatch(/^busy: the disk is full/);
      expect((await cramped.client.call('agents.get', { world })).agents).toHaveLength(agents);
      await cramped.end('SIGKILL');
      expect((await (await serve(flags)).client.call('agents.get', { world })).agents).toHaveLength(agents);
    },
  );

  it("runs the config's calls and its demo once", async () => {
    const flags = ['--data', temporaryFolder(), '--config', 'config/default.json'];
    const first = await serve(flags);
    await first.client.call('agents.spawn', { world: 'demo', agents: [{ id: 1, at: [10.5, 10.5] }] });
    await first.end('SIGKILL');
    expect((await (await serve(flags)).client.call('world.list')).worlds).toMatchObject([{ agents: 601 }]);
  });

  it('opens a folder of format version 1 whole', async () => {
    const data = temporaryFolder();
    cpSync(join(FIXTURES, 'data-1'), data, { recursive: true });
    const { client } = await serve(['--data', data]);
    expect((await client.call('world.list')).worlds).toMatchObject([
      { world, tick: 30, agents: 3 },
      { world: 'cave', tick: 0, agents: 1, clock: 'realtime', paused: true },
    ]);
    expect((await client.call('agents.get', { world: 'cave', detail: true })).agents).toMatchObject([
      { id: 3, mind: 'critter' },
    ]);
    expect(await client.call('world.create', { world, map: 'yard', requestKey: 'create' })).toEqual({ world, tick: 0 });
    const order = { world, orders: [move([0, 1, 2], [7, 3])], requestKey: 'order' };
    expect(await client.call('orders.submit', order)).toEqual({ ids: [1], errors: [] });
    expect(await client.call('world.step', { world, ticks: 10, requestKey: 'step' })).toMatchObject({ tick: 30 });
    expect((await client.call('world.step', { world, ticks: 400 })).events).toMatchObject([
      { type: 'recomputed', exactEvents: false },
      ...range(3).map(() => ({ outcome: 'arrived' })),
    ]);
  });
});

describe('replay', () => {
  it('checks a recording, and stops at the first tick that differs', async () => {
    const folder = temporaryFolder();
    writeFileSync(join(folder, 'config.json'), '{"hashTicks": 1}');
    const { client, end } = await serve(['--record', folder, '--config', join(folder, 'config.json')]);
    await populate(client);
    for (const to of [50, 40]) {
      await client.call('orders.submit', { world, orders: [move(range(20), [to, to])] });
      await client.call('world.step', { world, ticks: 30 });
    }
    const file = join(folder, (await client.call('world.stats', { world })).recording);
    await end('SIGTERM');
    expect(await run('replay', file, '--workers', '1')).toMatchObject({
      status: 0,
      output: 'World "zone", ticks 0 to 60: 60 of 60 hashes match.\n',
      errors: expect.stringContaining('60 of 60 ticks'),
    });

    const entries = [...new RecordReader(file, 'recording').entries()];
    const isSecondOrder = ({ tick, messages }) => tick === 30 && messages?.includes('orders.submit');
    writeFileSync(
      file,
      fileOf(
        'recording',
        entries.filter((entry) => !isSecondOrder(entry)),
      ),
    );
    expect(await run('replay', file)).toMatchObject({
      status: 2,
      output: expect.stringContaining('differs at tick 30, and was last the same at tick 29'),
    });
    writeFileSync(file, readFileSync(file).fill(9, 6, 7));
    expect(await run('replay', file)).toMatchObject({ status: 1, errors: expect.stringContaining('format version 9') });
  });

  it('reads a recording of format version 1 to its end', async () => {
    // Less its hashes, which hold only for the release that made it.
    const file = join(temporaryFolder(), 'zone.mfrec');
    const entries = [...new RecordReader(join(FIXTURES, 'version-1.mfrec'), 'recording').entries()];
    writeFileSync(
      file,
      fileOf(
        'recording',
        entries.filter(({ type }) => type !== 'hash'),
      ),
    );
    expect(entries.some(({ type }) => type === 'hash')).toBe(true);
    const { status, output, errors } = await run('replay', file);
    expect([status, output]).toEqual([0, expect.stringContaining('ticks 0 to 30')]);
    expect(errors).toContain('nothing was checked');
    expect(errors).not.toContain('refused');
  });
});

it('/metrics counts ticks by phase, tiers, queues and memory, and keeps names as text', async () => {
  const { client, url } = await serve([]);
  await populate(client);
  await client.call('world.create', { world: 'a"} 1\nfake_metric\\', map: 'yard' });
  await client.call('world.step', { world, ticks: 7 });
  for (const _ of range(2)) {
    const lines = (await (await fetch(`${url}/metrics`)).text()).split('\n');
    expect(lines).toEqual(
      expect.arrayContaining([
        'marchfield_tick_seconds_count 7',
        'marchfield_worlds 2',
        'marchfield_agents{tier="near"} 20',
        'marchfield_jobs_waiting{priority="high"} 0',
        'marchfield_connections{transport="tcp"} 1',
        'marchfield_world_agents{world="a\\"} 1\\nfake_metric\\\\"} 0',
        expect.stringMatching(/^marchfield_tick_part_seconds_total{part="serial"} 0\.\d*[1-9]/),
        expect.stringMatching(/^marchfield_tick_phase_seconds_total{phase="movement"} 0\.\d*[1-9]/),
        expect.stringMatching(/^process_resident_memory_bytes \d{8}/),
      ]),
    );
  }
});
