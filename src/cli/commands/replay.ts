import { Command } from 'commander';
import { numberWithin } from '../flag-values.js';

const NOTES = `
The status is 0 if every hash matches, 2 if one differs, and 1 if the file cannot be read.`;

export function replayCommand(): Command {
  return new Command('replay')
    .description('run a recording again, and check its hashes')
    .argument('<file>', 'a .mfrec file, as written by serve --record')
    .option('--workers <count>', 'worker threads; 0 runs everything on the main thread', numberWithin(0, 256, true))
    .addHelpText('after', NOTES)
    .action(async (file: string, flags: { workers?: number }) => {
      const { replayFile } = await import('../replay.js');
      process.exitCode = await replayFile(file, flags);
    });
}
