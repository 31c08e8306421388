// Puts edits of a world's geometry into effect.

import { BoxTree } from '../../../core/box-tree.js';
import { enclose } from '../../../core/geometry.js';
import type { Steps } from '../../../core/steps.js';
import { type BakedLevel, bakedLevelOf, latticeOf } from '../../../nav/geometry/geometry-plan.js';
import type { Bounds } from '../../../nav/geometry/piece.js';
import type { GeometryUpdate } from '../../../nav/geometry/world-geometry.js';
import { boxOfTile } from '../../../nav/mesh/new-ground.js';
import { catchUpBeforeEdit } from '../../body/catch-up.js';
import type { NavigationContext } from '../system.js';
import { ALL_CLASSES, noteEdit } from './map-edits.js';
import { settleAgents } from './settle-agents.js';

/** Does ahead of time most of what the next tick would for an edit that is due, and changes nothing that can be read. */
export function stageDueGeometry({ geometryQueue, dynamicMap, tick }: NavigationContext): Steps<void> | undefined {
  const update = geometryQueue.dueBy(tick + 1);
  return update && dynamicMap.geometry.stage(update);
}

/** The same for the next edit, however much later it is due, if it has been baked. */
export function stageBakedGeometry({ geometryQueue, dynamicMap }: NavigationContext): Steps<void> | undefined {
  const update = geometryQueue.isFirstBaked ? geometryQueue.dueBy(Infinity) : undefined;
  return update && dynamicMap.geometry.stage(update);
}

export function applyDueGeometry(world: NavigationContext): void {
  const { geometryQueue, dynamicMap } = world;
  const update = geometryQueue.dueBy(world.tick);
  if (update === undefined) return;
  const { baking } = bakedLevelOf(dynamicMap.staticMap) as BakedLevel;
  const tiles = Array.from(update.tiles.keys(), (key) => boxOfTile(latticeOf(baking), key));
  const gone = update.removed.map((id) => dynamicMap.geometry.pieces.get(id)?.bounds as Bounds);
  const added = update.added.map((piece) => piece.bounds);
  for (const tile of tiles) catchUpBeforeEdit(world, tile);
  putIntoEffect(world, update);
  dynamicMap.version++;
  // A tile's every edge and height may have moved a little, but a way opens only at a piece.
  for (const tile of tiles) noteEdit(world, true, ALL_CLASSES, tile);
  for (const bounds of [...gone, ...added]) noteEdit(world, false, ALL_CLASSES, enclose([bounds]));
  if (tiles.length > 0) settleAgents(world, new BoxTree(tiles), added, baking.settings);
}

/** It must be the first in the queue. */
export function putIntoEffect({ geometryQueue, dynamicMap }: NavigationContext, update: GeometryUpdate): void {
  dynamicMap.setGeometry(update);
  geometryQueue.shift(dynamicMap.geometry.store.takeDroppedBytes());
}
