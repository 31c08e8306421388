// The section of a snapshot that has a world's own cells. Earlier versions of them are saved as the sectors that differ.

import { z } from 'zod';
import { LIMITS } from '../../../core/limits.js';
import { ascending } from '../../../core/lists.js';
import { savedCount } from '../../../core/saved.js';
import { packCell } from '../../../nav/grid/directions.js';
import {
  boxOfSector,
  type CellEdits,
  copyOfSector,
  type EditedSector,
  NOT_SET,
  revertedEdits,
  SECTOR_CELLS,
} from '../../../nav/grid/edits/cell-edits.js';
import type { ChangedCells } from '../../../nav/grid/edits/world-cells.js';
import type { GridSource } from '../../../nav/grid/grid-source.js';
import { SECTOR_MASK, SECTOR_SHIFT, SECTOR_SIDE } from '../../../nav/grid/tile.js';
import { WALL } from '../../../nav/obstacles/obstacle.js';
import type { Remapping } from '../../state/remapping.js';
import { type Check, section } from '../../state/sim-state.js';
import type { NavigationContext } from '../system.js';
import { Rebuild } from './landmark-rebuilds.js';

const sectorBytes = z
  .custom<Uint8Array>((value) => value instanceof Uint8Array && value.length === SECTOR_CELLS, 'expected a byte a cell')
  .transform((bytes): Uint8Array => new Uint8Array(bytes));
const savedSector = z.object({ costs: sectorBytes, types: sectorBytes });
const savedKey = z.int32().min(0);
const savedChanged = z.object({
  box: z.object({ minX: savedCount, minY: savedCount, maxX: savedCount, maxY: savedCount }),
  classes: savedCount,
});
const savedRebuild = z.object({
  /** Null for a sector that had no edit then. */
  differing: z.array(z.tuple([savedKey, savedSector.nullable()])),
  cleared: z.array(savedKey),
  layers: z.array(savedCount).max(LIMITS.layers).readonly(),
  dueTick: savedCount,
});

const savedCells = z.object({
  version: z.literal(1),
  typeNames: z.array(z.string()).readonly(),
  sectors: z.array(z.tuple([savedKey, savedSector])),
  unseen: z.array(
    z.object({
      key: savedKey,
      before: savedSector.nullable(),
      costlier: savedChanged.nullable(),
      cheaper: savedChanged.nullable(),
    }),
  ),
  landmarks: z.object({
    inForce: savedRebuild.nullable(),
    pending: savedRebuild.nullable(),
    changedAt: savedCount.nullable(),
    orderedAt: savedCount.nullable(),
    dugBlocks: z.array(savedKey),
    heldUntil: savedCount.optional(),
  }),
});

/** A world that has set no cell has no such section, and so the hash that it would have anyway. */
export const CELLS_SECTION = section(savedCells.optional(), saveCells, restoreCells);

function saveCells({ dynamicMap, unseenCells, landmarks }: NavigationContext): z.input<typeof savedCells> | undefined {
  if (dynamicMap.cells === undefined) return undefined;
  const { edits, source } = dynamicMap.cells;
  const sectors = [...edits].sort(([first], [second]) => first - second);
  const saveRebuild = (rebuild: Rebuild | undefined): z.input<typeof savedRebuild> | null => {
    if (rebuild === undefined) return null;
    const { basis, layers, dueTick } = rebuild;
    const differing = sectors.filter(([key, sector]) => basis.edits.get(key) !== sector);
    return {
      differing: differing.map(([key]) => [key, basis.edits.get(key) ?? null]),
      cleared: ascending(basis.cleared),
      layers,
      dueTick,
    };
  };
  return {
    version: 1,
    typeNames: source.typeNames,
    sectors,
    unseen: [...unseenCells.values()]
      .sort((first, second) => first.key - second.key)
      .map(({ key, before = null, costlier, cheaper }) => ({
        key,
        before,
        costlier: saveChanged(costlier),
        cheaper: saveChanged(cheaper),
      })),
    landmarks: {
      inForce: saveRebuild(landmarks.inForce),
      pending: saveRebuild(landmarks.pending),
      changedAt: landmarks.changedAt ?? null,
      orderedAt: landmarks.orderedAt ?? null,
      dugBlocks: ascending(landmarks.dugBlocks),
      ...(landmarks.heldUntil > 0 && { heldUntil: landmarks.heldUntil }),
    },
  };
}

function saveChanged(changed: ChangedCells | undefined): z.input<typeof savedChanged> | null {
  return changed ? savedChanged.parse(changed) : null;
}

/** On a map that is no grid, which is one that the world is carried over to, the cells are gone. */
function restoreCells(world: NavigationContext, saved: z.output<typeof savedCells> | undefined): void {
  const { dynamicMap, unseenCells, landmarks } = world;
  if (saved === undefined || !dynamicMap.staticMap.isGrid) return;
  const edits = new Map(saved.sectors);
  for (const sector of edits.values()) renumberTypes(sector, saved.typeNames, dynamicMap.staticMap.typeNames);
  dynamicMap.replaceCells(edits);
  for (const { key, before, costlier, cheaper } of saved.unseen)
    unseenCells.set(key, {
      key,
      before: before ?? undefined,
      costlier: costlier ?? undefined,
      cheaper: cheaper ?? undefined,
    });
  const restoreRebuild = (rebuild: z.output<typeof savedRebuild> | null): Rebuild | undefined => {
    if (rebuild === null) return undefined;
    const earlier = rebuild.differing.map(([key, sector]) => [key, sector ?? undefined] as const);
    const basis = { edits: revertedEdits(edits, earlier), cleared: new Set(rebuild.cleared) };
    return new Rebuild(basis, rebuild.layers, rebuild.dueTick);
  };
  const { inForce, pending, changedAt, orderedAt, dugBlocks, heldUntil = 0 } = saved.landmarks;
  landmarks.inForce = restoreRebuild(inForce);
  landmarks.pending = restoreRebuild(pending);
  landmarks.changedAt = changedAt ?? undefined;
  landmarks.orderedAt = orderedAt ?? undefined;
  landmarks.heldUntil = heldUntil;
  for (const block of dugBlocks) landmarks.dugBlocks.add(block);
}

/** A type that the map lacks becomes `wall` or `ground`, by the cell's cost. */
function renumberTypes({ costs, types }: EditedSector, from: readonly string[], to: readonly string[]): void {
  const indexes = from.map((name) => to.indexOf(name));
  for (let cell = 0; cell < SECTOR_CELLS; cell++) {
    if (costs[cell] === NOT_SET) continue;
    const index = indexes[types[cell]] ?? -1;
    types[cell] = index >= 0 ? index : to.indexOf(costs[cell] === WALL ? 'wall' : 'ground');
  }
}

export function remapCells({ dynamicMap, unseenCells, landmarks }: NavigationContext, remapping: Remapping): void {
  const { cells } = dynamicMap;
  if (cells === undefined) return;
  unseenCells.clear();
  landmarks.reset();
  dynamicMap.replaceCells(resampled(cells.edits, cells.source, remapping));
}

/** A new cell is set if the old one that held its centre was. */
function resampled(old: CellEdits, { width, height }: GridSource, remapping: Remapping): CellEdits {
  const edits = new Map<number, EditedSector>();
  const [left, top] = remapping.point([0, 0, 0]);
  const firstCellFrom = (edge: number, origin: number): number => Math.ceil(origin + edge * remapping.scale - 0.5);
  for (const [oldKey, { costs, types }] of old) {
    const { minX, minY } = boxOfSector(oldKey);
    for (let within = 0; within < SECTOR_CELLS; within++) {
      if (costs[within] === NOT_SET) continue;
      const [oldX, oldY] = [minX + (within & SECTOR_MASK), minY + (within >> SECTOR_SHIFT)];
      const endX = Math.min(width, firstCellFrom(oldX + 1, left));
      const endY = Math.min(height, firstCellFrom(oldY + 1, top));
      for (let y = Math.max(0, firstCellFrom(oldY, top)); y < endY; y++) {
        for (let x = Math.max(0, firstCellFrom(oldX, left)); x < endX; x++) {
          const key = packCell(x >> SECTOR_SHIFT, y >> SECTOR_SHIFT);
          const sector = edits.get(key) ?? copyOfSector(undefined);
          const cell = (y & SECTOR_MASK) * SECTOR_SIDE + (x & SECTOR_MASK);
          edits.set(key, sector);
          sector.costs[cell] = costs[within];
          sector.types[cell] = types[within];
        }
      }
    }
  }
  return edits;
}

export function validateCells(
  { dynamicMap: { cells }, unseenCells, landmarks, tick }: NavigationContext,
  check: Check,
): void {
  check(
    [...unseenCells.keys()].every((key) => cells?.edits.has(key)),
    'a changed sector has edits',
  );
  check((landmarks.pending?.dueTick ?? Infinity) > tick, 'no rebuild of landmarks is overdue');
}
