// What the journal costs: the same orders to a server with no data folder, and to servers with one.
import { join } from 'node:path';
import { connect } from '../../src/client/index.js';
import { table } from '../table.js';
import { drivePipelined, Script } from './pipeline.js';
import { median, repliesPerSecond } from './sample.js';
import type { Sandbox } from './sandbox.js';
import { closeWorld, loadScene, openWorld, ordersInTurn, type Rig } from './scenarios.js';
import { WORLD } from './scene.js';
import { startServer } from './servers.js';

/** The cost is smaller than the noise of one round. */
const ROUNDS = 15;
const SYNCS = ['second', 'always'];

const WAYS = ['pipelined', 'paused', 'singly'] as const;
type Rates = Record<(typeof WAYS)[number], number[]>;

export async function compareJournals(plain: Rig, sandbox: Sandbox, workers: number | undefined): Promise<string> {
  const rigs = [plain];
  for (const sync of SYNCS) {
    const server = await startServer(sandbox, workers, ['--data', join(sandbox.folder, sync), '--sync', sync]);
    rigs.push({ ...plain, server, client: await connect({ socket: server.socket }) });
    await loadScene(rigs[rigs.length - 1]);
  }
  const script = new Script(() => plain.scene.moves(1, 1));
  const rounds = await Promise.all(rigs.map((rig) => roundOn(rig, script)));
  const rates = rigs.map((): Rates => ({ pipelined: [], paused: [], singly: [] }));
  // They take turns, and the first round only warms up.
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [index, run] of rounds.entries()) {
      const measured = await run();
      if (round > 0) for (const way of WAYS) rates[index][way].push(measured[way]);
    }
  }
  for (const rig of rigs) await closeWorld(rig);
  const cells = (own: Rates): string[] =>
    WAYS.flatMap((way) => [
      Math.round(median(own[way])).toLocaleString('en-US'),
      median(own[way].map((rate, round) => rate / rates[0][way][round])).toFixed(2),
    ]);
  return `${table([
    ['Orders a second', 'pipelined', 'ratio', 'world paused', 'ratio', 'one at a time', 'ratio'],
    ...['no data folder', ...SYNCS.map((sync) => `--sync ${sync}`)].map((name, index) => [
      name,
      ...cells(rates[index]),
    ]),
  ])}\n\nA ratio is the median over ${ROUNDS} alternating rounds. The target is 0.9 or better.`;
}

/** A world runs only in its own turn, or it would take time from the others. */
async function roundOn(rig: Rig, script: Script): Promise<() => Promise<Record<keyof Rates, number>>> {
  const { client, server } = rig;
  const seconds = rig.seconds / ROUNDS;
  const check = await openWorld(rig);
  await client.call('world.pause', { world: WORLD });
  return async () => {
    const paused = repliesPerSecond(await drivePipelined(server.socket, script, check, seconds));
    await client.call('world.resume', { world: WORLD });
    const pipelined = repliesPerSecond(await drivePipelined(server.socket, script, check, seconds));
    const singly = repliesPerSecond(await ordersInTurn(rig, check, seconds));
    await client.call('world.pause', { world: WORLD });
    return { pipelined, paused, singly };
  };
}
