import { CallError, type ItemError, listNames, quote, refusal } from '../../core/errors.js';
import type { Box } from '../../core/geometry.js';
import { LIMITS } from '../../core/limits.js';
import { eachInSteps } from '../../core/steps.js';
import { builtInGround, groundOfCost } from '../../maps/formats/legend.js';
import type { CellPatch } from '../../nav/grid/edits/cell-edits.js';
import type { GridSource } from '../../nav/grid/grid-source.js';
import type { BuiltGridLayer } from '../../nav/grid/layer.js';
import { SECTOR_MASK } from '../../nav/grid/tile.js';
import { boundsOf, cellInset } from '../../nav/obstacles/obstacle.js';
import { extentOf } from '../../nav/obstacles/outline.js';
import type { Checked, Result } from '../../protocol/calls.js';
import { commands } from '../../sim/world/index.js';
import { inSlices } from '../dispatch/time-slicing.js';
import type { LoadedMap } from '../hosting/loaded-map.js';
import { requestGround, walkersOf } from '../hosting/prepare-ground.js';
import type { Handlers } from './handler.js';

type PatchParams = Checked<'cells.set'>['patches'][number];

/** By terrain type, the least cost of the map's cells that have it, or 0 if none has. */
const leastCosts = new WeakMap<GridSource, Uint8Array>();

export const cellHandlers: Handlers<'cells.set'> = {
  *'cells.set'({ worlds }, { world: name, patches: items }) {
    const hosted = worlds.get(name);
    const { world, map } = hosted;
    const source = gridOf(map);
    const errors: ItemError[] = [];
    const patches: CellPatch[] = [];
    yield* eachInSteps(items, (item, index) => {
      const patch = patchOf(map, source, item, `patches[${index}]`);
      if (typeof patch === 'string') errors.push({ index, error: patch });
      else patches.push(patch);
    });
    const count = patches.reduce((sum, { box }) => sum + (box.maxX - box.minX) * (box.maxY - box.minY), 0);
    if (count > LIMITS.patchCells)
      throw new CallError(
        'tooLarge',
        `patches: they cover ${count} cells, over the limit patchCells of ${LIMITS.patchCells}`,
      );
    const bands: CellPatch[] = [];
    yield* eachInSteps(patches, (patch) => bands.push(...inBands(patch)));
    // The first edit has every terrain made anew.
    const isFirst = world.dynamicMap.cells === undefined;
    const finish = (): Result<'cells.set'> | Promise<Result<'cells.set'>> => {
      const result = { mapVersion: world.dynamicMap.version, errors };
      return requestGround(hosted, isFirst ? walkersOf(world) : [])?.ready.then(() => result) ?? result;
    };
    const done = inSlices(hosted, bands, (patch) => void commands.setCells(world, patch), finish);
    return done as ReturnType<typeof finish>;
  },
};

function gridOf({ nav, name }: LoadedMap): GridSource {
  if (nav.isGrid) return (nav.builtLayer(0) as BuiltGridLayer).recipe.source;
  const kind = nav.hexes ? 'has hexagons' : 'is a navmesh';
  throw new CallError('badParams', `world: cells.set needs a grid of squares, and map ${quote(name)} ${kind}`);
}

/** Text is a refusal of this patch alone. */
function patchOf({ transform }: LoadedMap, source: GridSource, item: PatchParams, key: string): CellPatch | string {
  const bounds = boundsOf(extentOf(transform, { box: item.box }, key).shape);
  if (item.cost === undefined && item.type === undefined)
    throw new CallError('badParams', `${key}: give cost, type or both`);
  const typeName = item.type ?? groundOfCost(item.cost as number).type;
  const type = source.typeNames.indexOf(typeName);
  if (type < 0)
    return refusal(
      'badParams',
      `the map has no terrain type ${quote(typeName)}; it has ${listNames(source.typeNames)}`,
    );
  const box = cellsUnder(source, bounds);
  if (box.minX >= box.maxX || box.minY >= box.maxY) return refusal('offMap', 'the box covers no cell of the map');
  return { box, type, cost: item.cost ?? defaultCostOf(source, type) };
}

/** The same cells as an obstacle with that box would take. */
function cellsUnder({ width, height }: GridSource, bounds: Box): Box {
  const inset = cellInset(bounds);
  return {
    minX: Math.max(0, Math.floor(bounds.minX + inset)),
    minY: Math.max(0, Math.floor(bounds.minY + inset)),
    maxX: Math.min(width, Math.ceil(bounds.maxX - inset)),
    maxY: Math.min(height, Math.ceil(bounds.maxY - inset)),
  };
}

function defaultCostOf(source: GridSource, type: number): number {
  const least = leastCosts.get(source) ?? findLeastCosts(source);
  leastCosts.set(source, least);
  return least[type] || (builtInGround(source.typeNames[type])?.cost ?? 1);
}

function findLeastCosts({ costs, types, typeNames }: GridSource): Uint8Array {
  const least = new Uint8Array(typeNames.length);
  for (let cell = 0; cell < costs.length; cell++)
    if (least[types[cell]] === 0 || costs[cell] < least[types[cell]]) least[types[cell]] = costs[cell];
  return least;
}

/** A band is within one row of sectors, so that a patch of the whole map can be made in time slices. */
function inBands(patch: CellPatch): CellPatch[] {
  const { box } = patch;
  const bands: CellPatch[] = [];
  for (let minY = box.minY; minY < box.maxY; minY = (minY | SECTOR_MASK) + 1)
    bands.push({ ...patch, box: { ...box, minY, maxY: Math.min(box.maxY, (minY | SECTOR_MASK) + 1) } });
  return bands;
}
