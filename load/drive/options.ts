import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { SIZE_CELLS } from '../../maps/generators.js';
import { LIMITS } from '../../src/core/limits.js';

const SECONDS = { min: 0.01, max: 86_400 };
/** Every latency is kept, and a minute of echoes is tens of millions. A soak or a game keeps none. */
const LONGEST_TIMED_SECONDS = 60;
const RUNS = {
  calls: { seconds: 5, agents: 10_000, size: 512 },
  journal: { seconds: 5, agents: 10_000, size: 512 },
  stalls: { seconds: 5, agents: LIMITS.batchItems, size: 1024 },
  rts: { seconds: 300, agents: 10_000, size: 1024 },
  mmo: { seconds: 300, agents: 50_000, size: 1280 },
  cluster: { seconds: 5, agents: 10_000, size: 512 },
  soak: { seconds: 600, agents: 10_000, size: 512 },
};
/** The army is spawned in one call. */
const AGENTS = { min: 1, max: LIMITS.batchItems };
const WORKERS = { min: 0, max: 256 };

export interface Options {
  run: keyof typeof RUNS;
  seconds: number;
  agents: number;
  size: number;
  workers?: number;
  format?: 'compact' | 'packed';
  way?: 'socket' | 'json' | 'cluster';
  out: string;
}

interface Range {
  min: number;
  max: number;
}

export function readOptions(): Options {
  const command = new Command('npm run load --')
    .description(
      'Start a server, drive it over HTTP and a Unix socket, and print throughput, latency and tick times. ' +
        'Fails if any reply is wrong, and never for being slow.',
    )
    .addArgument(
      new Argument(
        '[run]',
        'the speed of calls, the cost of the journal, stalls from the largest calls, a cluster, a long soak, or a whole game',
      )
        .choices(Object.keys(RUNS))
        .default('calls'),
    )
    .option(
      '--seconds <number>',
      'how long each scenario runs (default: 5, 300 for a game and 600 for a soak)',
      within(SECONDS, 'number'),
    )
    .option(
      '--agents <count>',
      'agents in the world (default: 10000, 50000 for mmo and 200000 for stalls)',
      within(AGENTS, 'whole number'),
    )
    .option(
      '--size <cells>',
      "the generated map's side (default: 512, 1024 for stalls and rts, and 1280 for mmo)",
      within(SIZE_CELLS, 'whole number'),
    )
    .option('--workers <count>', "the server's worker threads (default: its own)", within(WORKERS, 'whole number'))
    .addOption(
      new Option('--format <name>', "of the players' streams in mmo (default: compact)").choices(['compact', 'packed']),
    )
    .addOption(
      new Option('--way <name>', 'by which the calls of stalls go (default: socket)').choices([
        'socket',
        'json',
        'cluster',
      ]),
    )
    .option('--out <folder>', "where a game's page of charts goes (default: reports)")
    .parse();
  const [run] = command.processedArgs as [Options['run']];
  const options = { run, out: 'reports', ...RUNS[run], ...command.opts<Partial<Options>>() };
  if (RUNS[run].seconds < LONGEST_TIMED_SECONDS && options.seconds > LONGEST_TIMED_SECONDS)
    command.error(`error: --seconds can be over ${LONGEST_TIMED_SECONDS} only for a soak or a game`);
  return options;
}

function within({ min, max }: Range, kind: 'number' | 'whole number'): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (value >= min && value <= max && (kind === 'number' || Number.isInteger(value))) return value;
    throw new InvalidArgumentError(`It must be a ${kind} from ${min} to ${max}.`);
  };
}
