// The start and the end of a server that belongs to the game.

import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { connect, embed } from '../../dist/src/client/index.js';
import { temporaryFolder } from '../support/process.js';
import { LAUNCHERS, openWorld, runGame } from '../support/servers.js';

const world = 'w';

describe.each(['spawnServer', 'embed'])('%s', (way) => {
  const start = LAUNCHERS[way];
  const opening = `import { ${way} } from 'marchfield'; const game = await ${way}({ workers: 1 });`;

  it.each([
    [{ wokers: 2 }, /options: .*wokers/],
    [{ workers: -1 }, /options: workers/],
    [{ config: 'no-such-file.json' }, /no-such-file\.json/],
    [{ startup: [{ method: 'world.create', params: { world, map: 'lost' } }] }, /unknownMap.*lost/],
  ])('says why it cannot start with %j', async (options, cause) => {
    await expect(start(options)).rejects.toMatchObject({ code: 'startFailed', detail: expect.stringMatching(cause) });
  });

  it('lets the game end after an option that cannot be handed over', async () => {
    const code = `import { ${way} } from 'marchfield';
      await ${way}({ workers: () => 1 }).catch(({ code }) => console.log(code));`;
    expect(await runGame(code).ended).toEqual({ status: 0, stdout: 'startFailed\n', stderr: '' });
  });

  it('keeps its worlds after a call that would end a connection', async () => {
    const { game } = await start();
    await openWorld(game);
    const { messageDepth } = (await game.hello()).limits;
    const nested = Array.from({ length: messageDepth }).reduce((inner) => [inner], 1);
    await expect(game.agents.get({ world, ids: [new Date()] })).rejects.toMatchObject({ code: 'badMessage' });
    await expect(game.agents.get({ world, ids: nested })).rejects.toThrow(/^tooLarge: .*messageDepth/);
    expect(() => game.notify('agents.get', { world, ids: nested })).toThrow(/^tooLarge/);
    expect((await game.agents.get({ world })).agents).toHaveLength(2);
  });

  it('puts options over the environment, and that over the config file', async () => {
    const config = join(temporaryFolder(), 'config.json');
    writeFileSync(config, JSON.stringify({ workers: 2 }));
    const env = { MARCHFIELD_WORKERS: '1' };
    const workersWith = async (options) => (await (await start({ config, ...options })).game.hello()).workers;
    expect(await workersWith({ workers: undefined })).toBe(2);
    expect(await workersWith({ workers: undefined, env })).toBe(1);
    expect(await workersWith({ workers: 0, env })).toBe(0);
  });

  it('opens no port unless asked, and needs no token itself', async () => {
    expect((await start()).game.addresses).toEqual({});
    const { game } = await start({ tcp: '127.0.0.1:0', token: 'a-token-for-this-test' });
    await openWorld(game);
    const other = await connect({ ...game.addresses.tcp, token: 'a-token-for-this-test' });
    expect(await other.world.hash({ world })).toEqual(await game.world.hash({ world }));
    await game.close();
    await other.closed;
  });

  it('brings its worlds back after a close and after a death', async () => {
    const data = temporaryFolder();
    const first = await start({ data });
    await openWorld(first.game);
    await first.game.close();
    const second = await start({ data });
    await second.game.order({ world, type: 'move', agents: [1], to: [20, 20] });
    await second.game.world.step({ world, ticks: 30 });
    const before = await second.game.world.hash({ world });
    second.kill();
    await second.game.closed;
    expect(await (await start({ data })).game.world.hash({ world })).toEqual(before);
  });

  it.each([
    ['await game.close()', 0],
    ['game.destroy()', 0],
    ['process.exit(3)', 3],
    ["process.kill(process.pid, 'SIGKILL')", 'SIGKILL'],
  ])('leaves nothing running after %s', async (ending, status) => {
    const { ended } = runGame(`${opening}
      await game.map.load({ name: 'm', rows: ['..'] });
      await game.world.create({ world: 'w', map: 'm', clock: 'realtime' });
      ${ending};`);
    expect(await ended).toEqual({ status, stdout: '', stderr: '' });
  });
});

it("lets a game make last calls to its child after a terminal's Ctrl-C", async () => {
  const code = `import { spawnServer } from 'marchfield';
    const game = await spawnServer({ workers: 0 });
    process.once('SIGINT', async () => {
      for (let round = 0; round < 50; round++) await game.world.list();
      console.log('saved');
      await game.close();
    });
    process.kill(-process.pid, 'SIGINT');`;
  expect(await runGame(code, { detached: true }).ended).toEqual({ status: 0, stdout: 'saved\n', stderr: '' });
});

describe('an embedded engine', () => {
  it('says that it cannot have a Unix socket', async () => {
    await expect(embed({ socket: join(temporaryFolder(), 's') })).rejects.toThrow(/^startFailed: socket: /);
  });

  it('ticks while the game is blocked', async () => {
    const { game } = await LAUNCHERS.embed();
    await openWorld(game, { clock: 'realtime', tickRate: 100 });
    const positions = await game.positions({ world });
    const { tick } = positions.read();
    const never = new Int32Array(new SharedArrayBuffer(4));
    for (let waits = 0; waits < 5000 && positions.read().tick < tick + 5; waits++) Atomics.wait(never, 0, 0, 10);
    expect(positions.read().tick).toBeGreaterThanOrEqual(tick + 5);
  });

  it('lets the game run in the middle of a step', async () => {
    const { game } = await LAUNCHERS.embed();
    await openWorld(game);
    await game.order({ world, type: 'wander', agents: [1, 2] });
    const positions = await game.positions({ world });
    const ticks = 100_000;
    const step = game.world.step({ world, ticks }).catch(() => {});
    while (positions.read().tick === 0) await nextTurn();
    expect(positions.read().tick).toBeLessThan(ticks);
    game.destroy();
    await step;
  });
});

it('detaches no buffer on any thread, which would slow every typed array there', async () => {
  const game = `
    import { embed } from ${JSON.stringify(new URL('../../dist/src/client/index.js', import.meta.url).href)};
    const rows = Array.from({ length: 300 }, (_, y) => (y % 2 ? '.#..' : '....').repeat(75));
    const queries = Array.from({ length: 200 }, (_, y) => ({ from: [0.5, y], to: [299.5, 299 - y] }));
    for (const workers of [0, 1]) {
      const game = await embed({ workers });
      await game.map.load({ name: 'm', rows, landmarks: 0 });
      await game.world.create({ world: 'w', map: 'm' });
      await game.paths.find({ world: 'w', queries });
      await game.fields.get({ world: 'w', to: [0.5, 0.5] });
      await game.close();
    }`;
  const flags = ['--trace-protector-invalidation', '--input-type=module', '-e'];
  const printedBy = async (program) => (await promisify(execFile)(process.execPath, [...flags, program])).stdout;
  const detach = 'const buffer = new ArrayBuffer(8); structuredClone(buffer, { transfer: [buffer] });';
  expect(await printedBy(detach)).toContain('ArrayBufferDetaching');
  expect(await printedBy(game)).not.toContain('ArrayBufferDetaching');
});
