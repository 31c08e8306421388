import { Command } from 'commander';
import { addMapFlags, type MapFlags } from '../map-flags.js';

export function inspectCommand(): Command {
  const command = new Command('inspect')
    .description('load a map as the server would, and say what was understood')
    .argument('<map>', 'a file of any kind that map.load reads')
    .option('--json', "print map.load's result, with the walkable share");
  return addMapFlags(command)
    .addHelpText('after', '\nExample: marchfield inspect town.tmx --blocked Houses --legend River=water:255')
    .action(async (path: string, { json, ...flags }: MapFlags) => {
      // Loaded here, so that --help does not wait for the engine.
      const { inspect } = await import('../inspect.js');
      process.stdout.write(`${await inspect(path, flags, json === true)}\n`);
    });
}
