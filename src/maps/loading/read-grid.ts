// From the params of `map.load` to cells. Each reader is imported when its format comes.
import { CallError } from '../../core/errors.js';
import { bytesFrom } from '../../protocol/fields.js';
import type { GridOptions, GridRead } from '../formats/grid-read.js';
import { groundOfCost } from '../formats/legend.js';
import { gridFromBytes, gridFromRows } from '../formats/text/letter-grid.js';
import { readMovingAi } from '../formats/text/moving-ai.js';
import { readTextRows } from '../formats/text/text-rows.js';
import type { MapFiles } from './folder-files.js';
import { editorFile } from './map-file.js';
import type { LoadParams } from './read-map.js';

/** `params` have their `format`, if their source is a file. */
export async function readGrid(
  params: LoadParams,
  settings: MapFiles,
): Promise<GridRead & Required<Omit<GridRead, 'elevation'>>> {
  const { origin = [0, 0], cellSize = 1 } = params;
  const entries = Object.entries(params.legend ?? {});
  const legend = Object.fromEntries(
    entries.map(([key, { type, cost }]) => [key, { type: type ?? groundOfCost(cost).type, cost }]),
  );
  return {
    origin,
    cellSize,
    warnings: [],
    info: {},
    ...(await readSource({ ...params, origin, cellSize, legend }, settings)),
  };
}

async function readSource(options: GridOptions, settings: MapFiles): Promise<GridRead> {
  const { rows, grid, legend } = options;
  if (rows) return { grid: gridFromRows(rows, legend) };
  if (grid) {
    if (Object.keys(legend).length > 0)
      throw new CallError('badParams', 'legend: a grid of bytes has no letters; use grid.types and grid.typeNames');
    const types = grid.types === undefined ? undefined : bytesFrom(grid.types);
    return { grid: gridFromBytes({ ...grid, costs: bytesFrom(grid.costs), types }) };
  }
  const file = editorFile(options, settings);
  const { bytes } = file;
  switch (options.format) {
    case 'txt':
      return { grid: readTextRows(bytes, legend) };
    case 'csv':
    case 'tsv':
      return (await import('../formats/table.js')).readTable(bytes, legend);
    case 'png':
      return options.heights
        ? (await import('../formats/height-map.js')).readHeightMap(bytes, options)
        : (await import('../formats/cost-image.js')).readCostImage(bytes, options);
    case 'raw':
    case 'r16':
      return (await import('../formats/height-map.js')).readHeightMap(bytes, options);
    case 'tmx':
    case 'tmj':
      return (await import('../formats/tiled/read-tiled.js')).readTiled(file, options);
    case 'ldtk':
    case 'ldtkl':
      return (await import('../formats/ldtk/read-ldtk.js')).readLdtk(file, options);
    default:
      return { grid: readMovingAi(bytes, legend) };
  }
}
