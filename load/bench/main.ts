// The command behind `npm run bench`.
import { availableParallelism, cpus } from 'node:os';
import { Command, InvalidArgumentError, Option } from 'commander';
import { messageOf } from '../../src/core/errors.js';
import { casesIn, type GridCase, generatedCase, generatedCases } from './grid-cases.js';
import { benchGridSearch } from './grid-search.js';
import { benchGridWorkers } from './grid-workers.js';
import { benchGridWorlds } from './grid-worlds.js';

interface Options {
  readonly maps?: string;
  readonly names?: string[];
  readonly only: Part[];
  readonly peerSample: number;
}

const PARTS = {
  search: (cases, { peerSample }) => benchGridSearch(cases, peerSample),
  worlds: (cases) => benchGridWorlds(cases),
  workers: (cases) => benchGridWorkers(cases),
  largest: () => benchGridWorlds([generatedCase('battlefield', 4096)]),
} satisfies Record<string, (cases: readonly GridCase[], options: Options) => Promise<string>>;

type Part = keyof typeof PARTS;

function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(text);
}

const options = new Command('npm run bench --')
  .description('Times marchfield and its peers in one process, checks their answers, and prints the ratios.')
  .option('--maps <folder>', 'a folder of Moving AI .map and .map.scen files, in place of generated maps')
  .option('--names <names...>', 'only these maps of the folder, without the extension')
  .addOption(
    new Option('--only <parts...>', 'the parts to run')
      .choices(Object.keys(PARTS))
      .default(['search', 'worlds', 'workers']),
  )
  .option('--peer-sample <count>', 'how many of the queries the slow peers run', wholeNumber, 50)
  .parse()
  .opts<Options>();

try {
  console.log(`Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model}`);
  const cases = options.maps === undefined ? generatedCases() : casesIn(options.maps, options.names);
  for (const part of options.only) console.log(`\n${await PARTS[part](cases, options)}`);
} catch (error) {
  console.error(`error: ${messageOf(error)}`);
  process.exit(1);
}
