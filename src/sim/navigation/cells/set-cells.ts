// Changes to a world's cells. The agents react to them in the next tick, as they do to obstacles.
import type { CellPatch } from '../../../nav/grid/edits/cell-edits.js';
import type { EarlierSectors } from '../../../nav/grid/edits/grid-grounds.js';
import { BLOCK_SHIFT, blockAt } from '../../../nav/grid/edits/landmark-job.js';
import { type SectorChange, uniteChanges } from '../../../nav/grid/edits/world-cells.js';
import { ANY_WEIGHTING } from '../../../nav/obstacles/weightings.js';
import { catchUpBeforeEdit } from '../../body/catch-up.js';
import { noteEdit } from '../replanning/map-edits.js';
import type { NavigationContext } from '../system.js';

/** The map must be a grid. */
export function setCells(world: NavigationContext, patch: CellPatch): void {
  const { dynamicMap, unseenCells } = world;
  catchUpBeforeEdit(world, patch.box);
  for (const change of dynamicMap.setCells(patch)) {
    const earlier = unseenCells.get(change.key);
    unseenCells.set(change.key, earlier ? uniteSectorChanges(earlier, change) : change);
  }
}

/** Logs the changes since the tick before as edits, and returns their sectors as that tick had them, if there are any. */
export function takeInCells(world: NavigationContext): EarlierSectors | undefined {
  const { dynamicMap, unseenCells, landmarks } = world;
  const { cells } = dynamicMap;
  if (cells === undefined) return undefined;
  const changes = [...unseenCells.values()].sort((first, second) => first.key - second.key);
  unseenCells.clear();
  for (const change of changes) logChange(world, change);
  landmarks.advance(world, cells, changes.flatMap(dugBlocksOf));
  return changes.length > 0 ? new Map(changes.map(({ key, before }) => [key, before])) : undefined;
}

function uniteSectorChanges(earlier: SectorChange, { costlier, cheaper }: SectorChange): SectorChange {
  return {
    ...earlier,
    costlier: uniteChanges(earlier.costlier, costlier),
    cheaper: uniteChanges(earlier.cheaper, cheaper),
  };
}

function logChange(world: NavigationContext, { costlier, cheaper }: SectorChange): void {
  world.landmarks.changedAt = world.tick;
  if (costlier) noteEdit(world, true, costlier.classes, costlier.box);
  if (cheaper) noteEdit(world, false, cheaper.classes, cheaper.box);
}

function dugBlocksOf({ cheaper }: SectorChange): number[] {
  if (cheaper === undefined || cheaper.classes === ANY_WEIGHTING) return [];
  const { box } = cheaper;
  const blocks: number[] = [];
  const [side, corner] = [1 << BLOCK_SHIFT, -1 << BLOCK_SHIFT];
  for (let y = box.minY & corner; y < box.maxY; y += side)
    for (let x = box.minX & corner; x < box.maxX; x += side) blocks.push(blockAt(x, y));
  return blocks;
}
