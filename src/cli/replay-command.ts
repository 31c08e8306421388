import { Command, InvalidArgumentError } from 'commander';

const NOTES = `
The status is 0 if every hash matches, 2 if one differs, and 1 if the file cannot be read.`;

function count(text: string): number {
  if (!/^\d{1,2}$/.test(text)) throw new InvalidArgumentError('Expected a whole number below 100.');
  return Number(text);
}

export function replayCommand(): Command {
  return new Command('replay')
    .description('run a recording again, and check its hashes')
    .argument('<file>', 'a .mfrec file, as written by serve --record')
    .option('--workers <count>', 'worker threads; 0 runs everything on the main thread', count)
    .addHelpText('after', NOTES)
    .action(async (file: string, flags: { workers?: number }) => {
      const { replayFile } = await import('./replay.js');
      process.exitCode = await replayFile(file, flags);
    });
}
