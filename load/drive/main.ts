// The command behind `npm run load`.
import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { toMovingAi } from '../../maps/generators.js';
import { connect } from '../../src/client/index.js';
import { messageOf } from '../../src/core/errors.js';
import { reportGame } from '../games/report.js';
import { measureCluster } from './cluster.js';
import { compareJournals } from './journal.js';
import { type Options, readOptions } from './options.js';
import { report } from './report.js';
import { Sandbox } from './sandbox.js';
import { loadScene, type Rig, runScenarios } from './scenarios.js';
import { MAP, Scene } from './scene.js';
import { startEcho, startServer } from './servers.js';
import { soak } from './soak.js';
import { measureStalls } from './stalls.js';

/** A run takes up to twenty-five times `--seconds`. One that takes thirty times, and this much more, has hung. */
const DEADLINE = { times: 30, extraSeconds: 300 };

const RUNS: Record<
  Exclude<Options['run'], 'rts' | 'mmo'>,
  (rig: Rig, sandbox: Sandbox, options: Options) => Promise<string>
> = {
  calls: async (rig) => report(await runScenarios(rig)),
  journal: (rig, sandbox, { workers }) => compareJournals(rig, sandbox, workers),
  stalls: measureStalls,
  soak,
  cluster: measureCluster,
};

async function setUp(sandbox: Sandbox, { run, seconds, agents, size, workers }: Options): Promise<Rig> {
  const flags = run === 'soak' || run === 'stalls' ? ['--data', join(sandbox.folder, 'data')] : [];
  const [server, echoSocket] = await Promise.all([startServer(sandbox, workers, flags), startEcho(sandbox)]);
  const client = await connect({ socket: server.socket });
  const rig = { client, server, echoSocket, scene: new Scene(size, agents), seconds };
  writeFileSync(join(sandbox.folder, `${MAP}.map`), toMovingAi(rig.scene.rows));
  await loadScene(rig);
  return rig;
}

async function describe({ client, scene, seconds }: Rig): Promise<string> {
  const { version, workers } = await client.call('hello');
  return (
    `marchfield ${version}, Node ${process.versions.node}, cores: ${availableParallelism()}, workers: ${workers}\n` +
    `${scene.agentCount} agents on a battlefield ${scene.rows.length} cells wide, ${seconds} s a scenario\n`
  );
}

async function run(options: Options): Promise<never> {
  const deadlineSeconds = DEADLINE.times * options.seconds + DEADLINE.extraSeconds;
  setTimeout(() => fail(`the run has hung: it did not end in ${deadlineSeconds} s`), deadlineSeconds * 1000);
  const sandbox = new Sandbox(fail);
  if (options.run === 'rts' || options.run === 'mmo') {
    console.log(await reportGame(options.run, sandbox.folder, options, options.out));
  } else {
    const rig = await setUp(sandbox, options);
    console.log(await describe(rig));
    console.log(await RUNS[options.run](rig, sandbox, options));
    await rig.client.close();
  }
  console.log('Every reply was checked, and was right.');
  process.exit(0); // Exiting is what clears the sandbox.
}

function fail(error: unknown): never {
  console.error(`error: ${messageOf(error)}`);
  process.exit(1);
}

await run(readOptions()).catch(fail);
