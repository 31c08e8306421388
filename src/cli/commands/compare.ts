// The flags of `marchfield compare`.
import { Command } from 'commander';
import { numberWithin } from '../flag-values.js';

export interface CompareFlags {
  queries?: number;
  seed: number;
  seconds: number;
  svg?: string;
  json?: boolean;
}

const MAX_QUERIES = 1_000_000;

const NOTES = `
It runs on one thread, for a body with no size. Every answer is checked, and the
exit code is 1 if any is wrong.

Example: marchfield compare arena.map arena.map.scen --svg arena.svg`;

export function compareCommand(): Command {
  return new Command('compare')
    .description('run the same queries on a grid, a waypoint graph and navmeshes of one map')
    .argument('<map>', 'a map file')
    .argument('[scenario]', 'queries in the .scen format of Moving AI; without it they are random')
    .option(
      '--queries <count>',
      `how many (default: 1000 random ones, or the whole scenario)`,
      numberWithin(1, MAX_QUERIES, true),
    )
    .option('--seed <n>', 'of the random queries', numberWithin(0, 0xffff_ffff, true), 1)
    .option('--seconds <n>', 'how long to time each row for', numberWithin(0, 3600, false), 0.5)
    .option('--svg <file>', 'also write the chart to this file')
    .option('--json', 'print the figures as JSON')
    .addHelpText('after', NOTES)
    .action(async (map: string, scenario: string | undefined, flags: CompareFlags) => {
      // Loaded here, so that --help does not wait for the engine.
      const { compare } = await import('../compare/compare.js');
      process.exitCode = await compare(map, scenario, flags);
    });
}
