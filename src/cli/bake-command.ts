// The flags of `marchfield bake`. Their ranges are checked as those of `map.load` are.
import { Command, InvalidArgumentError, Option } from 'commander';
import { type BakeSettings, bakeSettings } from '../protocol/bake.js';

export interface BakeFlags extends Partial<BakeSettings> {
  bake: boolean;
  up?: 'y' | 'z';
  scale?: number;
  radii?: number[];
  polygons?: 'convex' | 'triangles';
  weld?: number;
  origin?: number[];
  area?: Record<string, { type: string; cost?: number }>;
}

const NOTES = `
The input is level geometry (.obj, .gltf, .glb), a navmesh (the same with
--no-bake, Polyanya's .mesh, Recast's .navmesh or .bin) or a grid (.map).
On a grid, --cell-size is the side of one of its cells.

Example: marchfield bake keep.obj keep.mfnav --radii 0,0.5 --area mud=swamp:4`;

export function bakeCommand(): Command {
  const command = new Command('bake')
    .description('make a navmesh ahead of time, as a file that loads at once')
    .argument('<input>', 'a level, a navmesh or a grid')
    .argument('<output>', 'the .mfnav file to write')
    .addOption(new Option('--up <axis>', 'the axis of height (default: y)').choices(['y', 'z']))
    .option('--scale <factor>', "multiplies the file's coordinates", number)
    .option('--radii <list>', 'the size classes (default: 0,0.4,0.9,1.4,2.4)', numbers)
    .addOption(new Option('--polygons <kind>', 'their shape (default: convex)').choices(['convex', 'triangles']))
    .option('--area <material=type:cost>', "a material's terrain type and cost; may be repeated", addArea)
    .option('--no-bake', 'the OBJ or glTF file is a navmesh already')
    .option('--weld <distance>', "joins a navmesh's vertices this near (default: 0.001)", number)
    .option('--origin <x,y>', "where a grid's first corner lies", numbers);
  for (const [key, schema] of Object.entries(bakeSettings.shape)) {
    const usual = schema.parse(undefined);
    const flag = key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
    command.option(
      `--${flag} <n>`,
      `${schema.description}${usual === undefined ? '' : ` (default: ${usual})`}`,
      number,
    );
  }
  return command.addHelpText('after', NOTES).action(async (input: string, output: string, flags: BakeFlags) => {
    // Loaded here, so that --help does not wait for the engine.
    const { bake } = await import('./bake.js');
    await bake(input, output, flags);
  });
}

function number(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}

function numbers(text: string): number[] {
  return text.split(',').map(number);
}

function addArea(text: string, earlier: BakeFlags['area']): BakeFlags['area'] {
  const [, material, type, cost] = /^(.*)=([^=:]+)(?::(\d+))?$/.exec(text) ?? [];
  if (type === undefined) throw new InvalidArgumentError('Write it as mud=swamp or mud=swamp:4.');
  return { ...earlier, [material]: { type, cost: cost === undefined ? undefined : Number(cost) } };
}
