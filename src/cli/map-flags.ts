// The options of `map.load` as flags, for the commands that read a map. `map.load`'s own check judges their values.

import { type Command, InvalidArgumentError, Option } from 'commander';
import { isMap } from '../core/canonical.js';
import { MAP_FORMATS } from '../protocol/maps.js';
import { number, numbers } from './flag-values.js';

/** Each key is that of `map.load`, but for those that `loadParamsOf` gathers into one. */
export type MapFlags = Record<string, unknown>;

/** Those that say how to read a file of cells. */
export function addGridFlags(command: Command): Command {
  return command
    .addOption(new Option('--format <name>', 'where the name and content do not show it').choices(MAP_FORMATS))
    .option('--origin <x,y>', "where a grid's first corner lies", numbers)
    .option('--legend <key=type:cost>', 'a letter, value, colour, layer or class; may be repeated', addTerrainType)
    .option('--hex <shape>', 'the cells are hexagons: pointy or flat, then perhaps ",even"', hexLayout)
    .option('--blocked <name>', 'Tiled, LDtk: a layer of walls; may be repeated', addName)
    .option('--blocked-by <name>', 'Tiled: a property or class that makes walls; may be repeated', addName)
    .option('--blocked-tiles <list>', 'Tiled: the numbers of tiles that are walls', numbers)
    .option('--floor <name>', 'Tiled: a layer outside which all is wall; may be repeated', addName)
    .option('--tile-shapes', "Tiled: tiles' collision shapes are walls")
    .option('--no-tile-shapes', 'Tiled: they are not')
    .option('--cost-property <name>', 'Tiled: the property that holds costs (default: cost)')
    .option('--no-cost-property', 'Tiled: no property does')
    .option('--subdivide <n>', "Tiled: cells along a tile's side", number)
    .option('--level <name>', 'LDtk: a level to read; may be repeated', addName)
    .addOption(new Option('--walls <shade>', 'PNG: which end of the greys is wall').choices(['black', 'white']))
    .option('--heights <range>', 'PNG, RAW: it is a height map, with white this far above black', number)
    .option('--max-slope <degrees>', 'height map: the steepest ground (default: 45)', number)
    .option('--slope-cost <cost>', 'height map: what the steepest ground adds (default: 4)', number)
    .option('--water-level <height>', 'height map: lower ground is water', number)
    .option('--raw-width <samples>', 'RAW: the length of a row, if it is not square', number)
    .addOption(new Option('--byte-order <end>', 'RAW: which byte of a sample is first').choices(['little', 'big']));
}

/** Those that shape a navmesh. */
export function addMeshFlags(command: Command): Command {
  return command
    .addOption(new Option('--up <axis>', 'the axis of height (default: y)').choices(['y', 'z']))
    .option('--scale <factor>', "multiplies the file's coordinates", number)
    .option('--radii <list>', 'the size classes (default: 0,0.4,0.9,1.4,2.4)', numbers)
    .addOption(new Option('--polygons <kind>', 'their shape (default: convex)').choices(['convex', 'triangles']))
    .option('--area <material=type:cost>', "a material's terrain type and cost; may be repeated", addTerrainType)
    .option('--opaque <name>', 'a terrain type or material that blocks sight; may be repeated', addName)
    .option('--see-through <name>', 'one that does not; may be repeated', addName)
    .option('--no-bake', 'the OBJ or glTF file is a navmesh already')
    .option('--weld <distance>', "joins a navmesh's vertices this near (default: 0.001)", number)
    .option('--no-links', "leaves out the file's off-mesh connections")
    .option('--tiles <x,y,x,y>', '.mmap: the first and the last tile to read', numbers)
    .option('--navigation-layers <mask>', 'Godot: the layers to read (default: 1)', number);
}

/** Every option of `map.load`. */
export function addMapFlags(command: Command): Command {
  addGridFlags(command)
    .option('--cell-size <width>', "of a grid's cell (default: 1)", number)
    .addOption(new Option('--as <kind>', 'make a navmesh of a grid').choices(['mesh']));
  return addMeshFlags(command)
    .option('--landmarks <count>', 'for the search index', number)
    .option('--options <json>', 'any other keys of map.load, such as classes or bake', jsonObject);
}

/** The params of `map.load` that the flags stand for. A command takes its own flags out first. */
export function loadParamsOf(flags: MapFlags): Record<string, unknown> {
  const {
    area: areas,
    bake,
    links,
    tiles,
    level,
    heights: range,
    maxSlope,
    slopeCost,
    waterLevel,
    options,
    ...rest
  } = flags;
  const {
    opaque = [],
    seeThrough = [],
    rawWidth: width,
    byteOrder,
    ...same
  } = rest as MapFlags & { opaque?: string[]; seeThrough?: string[] };
  const opacities = [...opaque.map((name) => [name, true]), ...seeThrough.map((name) => [name, false])];
  const heights = { range, maxSlope, slopeCost, waterLevel, width, byteOrder };
  return {
    ...same,
    areas,
    level: Array.isArray(level) && level.length === 1 ? level[0] : level,
    ...(opacities.length > 0 && { opaque: Object.fromEntries(opacities) }),
    ...(bake === false && { bake }),
    ...(links === false && { links }),
    ...(Array.isArray(tiles) && { tiles: [tiles.slice(0, 2), tiles.slice(2)] }),
    ...(Object.values(heights).some((value) => value !== undefined) && { heights }),
    ...(options as object),
  };
}

function addName(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

function addTerrainType(text: string, earlier: object | undefined): object {
  const [, key, type, cost] = /^(.*)=([^=:]*)(?::(\d+))?$/.exec(text) ?? [];
  if (!type && !cost) throw new InvalidArgumentError('Write it as mud=swamp, mud=swamp:4 or mud=4.');
  const terrainType =
    /^\d+$/.test(type) && !cost ? { cost: Number(type) } : { type: type || undefined, cost: cost && Number(cost) };
  return { ...earlier, [key]: terrainType };
}

function hexLayout(text: string): object {
  const [orientation, shifted] = text.split(',');
  return { orientation, shifted };
}

function jsonObject(text: string): object {
  try {
    const value: unknown = JSON.parse(text);
    if (isMap(value)) return value;
  } catch {
    // Answered below, as any other value that is no object.
  }
  throw new InvalidArgumentError('It must be a JSON object.');
}
