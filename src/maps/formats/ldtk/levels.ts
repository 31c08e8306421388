// The part of an LDtk project that shapes the ground, and the choice of its levels.

import { z } from 'zod';
import { CallError, listNames, quote, within } from '../../../core/errors.js';
import { decodeText } from '../../../core/text.js';
import { pathBeside } from '../../loading/map-file.js';
import type { EditorFile, GridOptions } from '../grid-read.js';
import { checkShape, listOf, parseJson } from '../json.js';
import { matchName } from '../wall-names.js';

const pixels = z.int().min(-1e9).max(1e9);
const size = pixels.min(1);
const values = z.custom<number[]>(
  (list) => Array.isArray(list) && list.every((value) => Number.isInteger(value) && value >= 0),
  'expected a list of whole numbers',
);

const entity = z.object({
  __identifier: z.string(),
  __pivot: z.tuple([z.number(), z.number()]).default([0, 0]),
  px: z.tuple([pixels, pixels]),
  width: pixels.min(0).default(0),
  height: pixels.min(0).default(0),
  fieldInstances: listOf(z.object({ __identifier: z.string(), __value: z.unknown() })).default([]),
});

const tiles = listOf(z.object({ px: z.tuple([pixels, pixels]) })).default([]);

const layer = z.object({
  __identifier: z.string(),
  __type: z.enum(['IntGrid', 'Entities', 'Tiles', 'AutoLayer']),
  __cWid: size,
  __cHei: size,
  __gridSize: size,
  __pxTotalOffsetX: pixels.default(0),
  __pxTotalOffsetY: pixels.default(0),
  intGridCsv: values.default([]),
  gridTiles: tiles,
  autoLayerTiles: tiles,
  entityInstances: listOf(entity).default([]),
});

const level = z.object({
  identifier: z.string(),
  iid: z.string().optional(),
  worldX: pixels.default(0),
  worldY: pixels.default(0),
  worldDepth: z.int().default(0),
  pxWid: size,
  pxHei: size,
  externalRelPath: z.string().nullish(),
  layerInstances: listOf(layer).nullish(),
});

const world = z.object({
  identifier: z.string().default(''),
  worldLayout: z.string().nullish(),
  levels: listOf(level),
});
const valueName = z.object({ value: z.int().optional(), identifier: z.string().nullish() });
const layerDefinition = z.object({ identifier: z.string(), intGridValues: listOf(valueName).default([]) });
const project = world.extend({
  levels: listOf(level).default([]),
  worlds: listOf(world).default([]),
  defs: z.object({ layers: listOf(layerDefinition) }).default({ layers: [] }),
});

type Project = z.output<typeof project>;
type World = z.output<typeof world>;
type StoredLevel = z.output<typeof level>;
export type Entity = z.output<typeof entity>;
export type Layer = z.output<typeof layer>;

export interface Level {
  readonly name: string;
  /** In pixels. */
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
  /** From the lowest up. */
  readonly layers: Layer[];
}

export interface Levels {
  readonly levels: Level[];
  readonly definitions: Project['defs']['layers'];
  readonly warnings: string[];
}

/** In the other layouts, levels are only listed side by side. */
const PLACED_LAYOUTS = ['Free', 'GridVania'];

export function readLevels(file: EditorFile, wanted: GridOptions['level']): Levels {
  const json = parseJson(decodeText(file.bytes));
  const isLevel = typeof json === 'object' && json !== null && 'layerInstances' in json;
  const whole = isLevel ? { ...project.parse({}), levels: [checkShape(level, json)] } : checkShape(project, json);
  const worlds = [whole, ...whole.worlds].filter(({ levels }) => levels.length > 0);
  if (worlds.length === 0) throw new CallError('badMap', 'the LDtk file has no levels');
  const { chosen, isPlaced } = chooseLevels(worlds, wanted);
  const taken = new Set(chosen);
  const others = worlds.flatMap(({ levels }) => levels).filter((each) => !taken.has(each));
  const rest = listNames(others.map(({ identifier }) => identifier));
  const paths = chosen.flatMap(({ layerInstances, externalRelPath }) =>
    layerInstances || !externalRelPath ? [] : [pathBeside(file.path, externalRelPath)],
  );
  if (new Set(paths).size < paths.length) throw new CallError('badMap', 'two levels have the same externalRelPath');
  return {
    levels: chosen.map((stored) => ({
      name: stored.identifier,
      x: isPlaced ? stored.worldX : 0,
      y: isPlaced ? stored.worldY : 0,
      width: stored.pxWid,
      height: stored.pxHei,
      layers: within(`level ${quote(stored.identifier)}`, () => layersOf(stored, file)).toReversed(),
    })),
    definitions: whole.defs.layers,
    warnings:
      wanted === undefined && others.length > 0
        ? [`levels that lie apart were not read: ${rest}; choose with level`]
        : [],
  };
}

function chooseLevels(worlds: World[], wanted: GridOptions['level']): { chosen: StoredLevel[]; isPlaced: boolean } {
  if (wanted === undefined) return firstStorey(worlds[0]);
  const named = worlds.find(({ identifier }) => identifier === wanted);
  if (named && !named.levels.some(({ identifier }) => identifier === wanted)) return firstStorey(named);
  const all = worlds.flatMap((home) =>
    home.levels.map((stored) => ({ home, stored, path: `${home.identifier}/${stored.identifier}` })),
  );
  const known = new Set(all.map(({ stored }) => stored.identifier));
  const found = [wanted].flat().map((name) => {
    const exact = all.filter(({ stored, path }) => stored.iid === name || path === name);
    const names = exact.length > 0 ? [] : matchName('level', name, known, 'level');
    const matches = [...exact, ...all.filter(({ stored }) => names.includes(stored.identifier))];
    if (matches.length === 1) return matches[0];
    throw new CallError(
      'badParams',
      `level: ${quote(name)} may be any of ${listNames(matches.map(({ path }) => path))}`,
    );
  });
  const [first] = found;
  const chosen = [...new Set(found.map(({ stored }) => stored))];
  const isPlaced = Array.isArray(wanted) && hasPlaces(first.home);
  const isTogether = found.every(
    ({ home, stored }) => home === first.home && stored.worldDepth === first.stored.worldDepth,
  );
  if (chosen.length === 1 || (isPlaced && isTogether)) return { chosen, isPlaced };
  throw new CallError('badParams', 'level: levels join only at one depth of one world with a Free or GridVania layout');
}

function hasPlaces({ worldLayout }: World): boolean {
  return PLACED_LAYOUTS.includes(worldLayout ?? '');
}

function firstStorey(home: World): { chosen: StoredLevel[]; isPlaced: boolean } {
  const [first] = home.levels;
  if (!hasPlaces(home)) return { chosen: [first], isPlaced: false };
  return { chosen: home.levels.filter(({ worldDepth }) => worldDepth === first.worldDepth), isPlaced: true };
}

function layersOf({ layerInstances, externalRelPath }: StoredLevel, { path, readFile }: EditorFile): Layer[] {
  if (layerInstances) return layerInstances;
  if (!externalRelPath) throw new CallError('badMap', 'it has neither layerInstances nor externalRelPath');
  const own = pathBeside(path, externalRelPath);
  const bytes = readFile(own);
  const schema = z.object({ layerInstances: listOf(layer) });
  return within(quote(own), () => checkShape(schema, parseJson(decodeText(bytes))).layerInstances);
}
