import { Command, type ParseOptionsResult } from 'commander';
import type { Point } from '../../protocol/fields.js';
import { point } from '../flag-values.js';
import type { MapFlags } from '../map-flags.js';
import { printJson } from '../print-json.js';
import { addQueryFlags, queryFlagsOf } from '../query-flags.js';

const EXIT_NO_PATH = 2;

const NOTES = `
It prints what paths.find would give. The exit code is 2 if that has no points:
the start is off the map or, with --no-partial, the goal cannot be reached.

Examples:
  marchfield path maps/skirmish.map 10.5,10.5 117.5,117.5 --radius 0.9
  marchfield path level.glb -12,0,4.5 30,6,-8`;

/** Commander would take `-3,4` for a flag. With a space before it, it is none, and its numbers read the same. */
class CommandWithPoints extends Command {
  override parseOptions(args: string[]): ParseOptionsResult {
    return super.parseOptions(args.map((text) => (/^-[\d.][^,]*,/.test(text) ? ` ${text}` : text)));
  }
}

export function pathCommand(): Command {
  const command = new CommandWithPoints('path')
    .description('find one path on a map, with no server, and print it as JSON')
    .argument('<map>', 'a file of any kind that map.load reads')
    .argument('<from>', 'x,y or, on a 3D map, x,y,z', point)
    .argument('<to>', 'the same', point);
  return addQueryFlags(command)
    .addHelpText('after', NOTES)
    .action(async (path: string, from: Point, to: Point, flags: MapFlags) => {
      // Loaded here, so that --help does not wait for the engine.
      const { withLocalWorld } = await import('../local-world.js');
      const found = await withLocalWorld(path, queryFlagsOf(flags), (local) => local.findPath(from, to));
      printJson(found);
      if (found.points.length === 0) process.exitCode = EXIT_NO_PATH;
    });
}
