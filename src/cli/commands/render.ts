import { Command, Option } from 'commander';
import type { Point } from '../../protocol/fields.js';
import { list, numberWithin, point } from '../flag-values.js';
import type { MapFlags } from '../map-flags.js';
import { addQueryFlags, queryFlagsOf } from '../query-flags.js';

export interface RenderFlags {
  from?: Point;
  to?: Point;
  field?: Point[];
  arrows: boolean;
  routes?: boolean;
  trails?: number;
  every?: number;
  storey?: number;
  between?: number[];
  window?: number[];
  size: number;
  title?: string;
}

/** In pixels. The maximum is a picture of 256 MiB in memory. */
const SIZE = { min: 64, default: 1024, max: 8192 };
/** Of trails. */
const SECONDS = { min: 0.01, max: 3600 };

const NOTES = `
Examples:
  marchfield render maps/skirmish.map path.png --from 10.5,10.5 --to 117.5,117.5
  marchfield render maps/skirmish.map field.svg --field 64,20
  marchfield render maps/keep.obj upstairs.png --storey 1
  marchfield call world.snapshot '{"world": "demo"}' |
    marchfield render maps/skirmish.map demo.png --snapshot -`;

export function renderCommand(): Command {
  const command = new Command('render')
    .description('draw a map, with a path, a field or a snapshot on it')
    .argument('<map>', 'a file of any kind that map.load reads')
    .argument('<output>', 'the .svg or .png file to write')
    .optionsGroup('The picture:')
    .option('--from <x,y>', 'draw the path from this point; x,y,z on a 3D map', point)
    .option('--to <x,y>', 'to this one', point)
    .option('--field <x,y>', "draw a grid's field to this goal; may be repeated", (text, goals: Point[] = []) => [
      ...goals,
      point(text),
    ])
    .option('--no-arrows', "draw a field's costs alone")
    .option('--routes', "draw the routes of a snapshot's agents")
    .option(
      '--trails <seconds>',
      "run a snapshot's world for so long, and draw where its agents go",
      numberWithin(SECONDS.min, SECONDS.max, false),
    )
    .option(
      '--every <seconds>',
      'draw the agents on their trails this often',
      numberWithin(SECONDS.min, SECONDS.max, false),
    )
    .option('--storey <n>', 'only this storey of a 3D map, from 0 at the bottom', numberWithin(0, 1000, true))
    .addOption(
      new Option('--between <low,high>', 'only what is between these heights').argParser(list(2)).conflicts('storey'),
    )
    .option('--window <x,y,x,y>', 'only this box, seen from above', list(4))
    .option('--size <pixels>', "of the map's longer side", numberWithin(SIZE.min, SIZE.max, true), SIZE.default)
    .option('--title <text>', "(default: the map's file name)");
  return addQueryFlags(command)
    .addHelpText('after', NOTES)
    .action(async (path: string, output: string, flags: MapFlags) => {
      const { from, to, field, arrows, routes, trails, every, storey, between, window, size, title, ...rest } = flags;
      const own = {
        from,
        to,
        field,
        arrows,
        routes,
        trails,
        every,
        storey,
        between,
        window,
        size,
        title,
      } as RenderFlags;
      // Loaded here, so that --help does not wait for the engine.
      const { render } = await import('../render/render.js');
      process.stdout.write(`${await render(path, output, own, queryFlagsOf(rest))}\n`);
    });
}
