// The three ways to a server, from the build, since threads and children load that.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { connect, embed, spawnServer } from '../../dist/src/client/index.js';
import { Marchfield, ROOT } from './process.js';

/** Each gives a `game`, and `kill`, which ends its server with no warning. */
export const LAUNCHERS = {
  async connect({ workers = 0 } = {}) {
    const server = new Marchfield(['serve', '--tcp', '127.0.0.1:0', '--workers', String(workers)]);
    return { game: owned(await connect((await server.ready()).tcp)), kill: () => server.child.kill('SIGKILL') };
  },
  async spawnServer(options = {}) {
    const game = owned(await spawnServer({ workers: 0, ...options }));
    return { game, kill: () => process.kill(game.pid, 'SIGKILL') };
  },
  async embed(options = {}) {
    const made = once(process, 'worker');
    const game = owned(await embed({ workers: 0, ...options }));
    const [thread] = await made;
    return { game, kill: () => thread.terminate() };
  },
};

function owned(game) {
  onTestFinished(() => {
    game.destroy();
    return game.closed;
  });
  return game;
}

/** A world on an open square, with agents 1 to `count` in rows. The map is named after it. */
export async function openWorld(game, { world = 'w', side = 32, count = 2, ...settings } = {}) {
  await game.map.load({ name: world, rows: Array(side).fill('.'.repeat(side)) });
  await game.world.create({ world, map: world, ...settings });
  const agents = Array.from({ length: count }, (_, index) => ({
    id: index + 1,
    at: [(index % side) + 0.5, Math.floor(index / side) + 0.5],
  }));
  await game.agents.spawn({ world, agents });
}

/** Runs code as a game's own process. It has `ended` only when its children have too, since they share its stderr. */
export function runGame(code: string, options = {}) {
  const child = spawn(process.execPath, ['--input-type=module', '--eval', code], { cwd: ROOT, ...options });
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'])
    child[name].setEncoding('utf8').on('data', (text: string) => {
      printed[name] += text;
    });
  onTestFinished(() => void child.kill('SIGKILL'));
  return { child, ended: once(child, 'close').then(([status, signal]) => ({ status: status ?? signal, ...printed })) };
}
