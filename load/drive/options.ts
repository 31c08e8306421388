import { Command, InvalidArgumentError } from 'commander';
import { SIZE_CELLS } from '../../maps/generators.js';
import { LIMITS } from '../../src/core/limits.js';

/** Every latency is kept, and a minute of echoes is tens of millions. */
const SECONDS = { least: 0.01, greatest: 60 };
/** The army is spawned in one call. */
const AGENTS = { least: 1, greatest: LIMITS.batchItems };
const WORKERS = { least: 0, greatest: 256 };

export interface Options {
  seconds: number;
  agents: number;
  size: number;
  workers?: number;
}

interface Range {
  least: number;
  greatest: number;
}

export function readOptions(): Options {
  return new Command('npm run load --')
    .description(
      'Start a server, drive it over HTTP and a Unix socket, and print throughput, latency and tick times. ' +
        'Fails if any reply is wrong, and never for being slow.',
    )
    .option('--seconds <number>', 'how long each scenario runs', within(SECONDS, 'number'), 5)
    .option('--agents <count>', 'agents in the world', within(AGENTS, 'whole number'), 10_000)
    .option('--size <cells>', "the generated battlefield's side", within(SIZE_CELLS, 'whole number'), 512)
    .option('--workers <count>', "the server's worker threads (default: its own)", within(WORKERS, 'whole number'))
    .parse()
    .opts<Options>();
}

function within({ least, greatest }: Range, kind: 'number' | 'whole number'): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (value >= least && value <= greatest && (kind === 'number' || Number.isInteger(value))) return value;
    throw new InvalidArgumentError(`It must be a ${kind} from ${least} to ${greatest}.`);
  };
}
