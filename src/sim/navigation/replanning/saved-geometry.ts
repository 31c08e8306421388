// A snapshot has a world's pieces and not their ground, which is baked again before the world goes on.
import { z } from 'zod';
import { bytesOf, Deferred, savedArray, savedCount } from '../../../core/saved.js';
import type { Steps } from '../../../core/steps.js';
import { bakedLevelOf, type GeometryPlan } from '../../../nav/geometry/geometry-plan.js';
import { type GeometryPiece, withBounds } from '../../../nav/geometry/piece.js';
import { WALL } from '../../../nav/obstacles/obstacle.js';
import { VECTOR_SIZE } from '../../../nav/vector.js';
import type { Remapping } from '../../state/remapping.js';
import { section } from '../../state/sim-state.js';
import type { NavigationContext } from '../system.js';
import { putIntoEffect } from './geometry-changes.js';
import type { GeometryEdit } from './geometry-queue.js';

const savedPiece = z
  .object({
    id: savedCount,
    vertices: savedArray(Float64Array),
    triangles: savedArray(Int32Array),
    cost: z.int().min(1).max(WALL),
    type: z.string(),
    opaque: z.boolean().optional(),
  })
  .refine(
    ({ vertices, triangles }) =>
      triangles.length > 0 &&
      triangles.length % 3 === 0 &&
      triangles.every((vertex) => vertex >= 0 && (vertex + 1) * VECTOR_SIZE <= vertices.length),
    'expected whole triangles of its own vertices',
  );

const savedGeometry = z
  .object({
    version: z.literal(1),
    pieces: z.array(savedPiece),
    pending: z.array(
      z.object({ madeTick: savedCount, dueTick: savedCount, removed: z.array(savedCount), added: z.array(savedPiece) }),
    ),
  })
  .optional();

/** The pieces that were in effect come back as an edit that is overdue. */
const LONG_AGO = -1;

export const GEOMETRY_SECTION = section(
  savedGeometry,
  ({ dynamicMap, geometryQueue }: NavigationContext) => {
    const { typeNames } = dynamicMap.staticMap;
    const pieces = [...dynamicMap.geometry.pieces.values()].sort((first, second) => first.id - second.id);
    if (pieces.length + geometryQueue.length === 0) return undefined;
    const save = ({ bounds, vertices, triangles, type, ...rest }: GeometryPiece): z.input<typeof savedPiece> => ({
      ...rest,
      vertices: bytesOf(vertices),
      triangles: bytesOf(triangles),
      type: typeNames[type],
    });
    const { edits } = geometryQueue;
    // A piece never changes, so it need not be copied.
    return {
      version: 1 as const,
      pieces: Deferred.of(() => pieces.map(save)),
      pending: Deferred.of(() =>
        edits.map(({ removed, added, ...ticks }) => ({ ...ticks, removed: [...removed], added: added.map(save) })),
      ),
    };
  },
  ({ dynamicMap: { staticMap }, geometryQueue }, saved) => {
    if (saved === undefined) return;
    if (bakedLevelOf(staticMap) === undefined)
      throw new Error('the world has pieces of geometry, and this map is not a baked level');
    const restore = ({ type, ...rest }: z.output<typeof savedPiece>): GeometryPiece => {
      if (!staticMap.typeNames.includes(type))
        throw new Error(`piece ${rest.id} is of the terrain type "${type}", which this map lacks`);
      return withBounds({ ...rest, type: staticMap.typeNames.indexOf(type) });
    };
    const inEffect = { madeTick: LONG_AGO, dueTick: LONG_AGO, removed: [], added: saved.pieces };
    geometryQueue.restored = [inEffect, ...saved.pending].map((edit) => ({ ...edit, added: edit.added.map(restore) }));
  },
);

/** Pieces that have been baked already are on the map that they were saved on. */
export function remapGeometry({ geometryQueue }: NavigationContext, remapping: Remapping): void {
  const remap = (piece: GeometryPiece): GeometryPiece => {
    const vertices = piece.vertices.slice();
    remapping.positions(vertices, new Array(vertices.length / VECTOR_SIZE).keys());
    return withBounds({ ...piece, vertices });
  };
  geometryQueue.restored = geometryQueue.restored.map((edit) => ({ ...edit, added: edit.added.map(remap) }));
}

/** Returns what to wait for before `placeRestoredGeometry`, if anything. It throws if an edit does not fit the map. */
export function bakeRestoredGeometry({ geometryQueue }: NavigationContext): Promise<unknown> | undefined {
  for (const edit of geometryQueue.restored.splice(0)) {
    check(geometryQueue.plan, edit);
    geometryQueue.enqueue(edit);
  }
  return geometryQueue.finishBy(LONG_AGO);
}

/** It counts as no edit, and moves nobody. */
export function* placeRestoredGeometry(world: NavigationContext): Steps<void> {
  const update = world.geometryQueue.dueBy(LONG_AGO);
  if (update === undefined) return;
  yield* world.dynamicMap.geometry.stage(update) ?? [];
  putIntoEffect(world, update);
}

function check(plan: GeometryPlan, { removed, added }: GeometryEdit): void {
  const [going, coming] = [new Set(removed), new Set(added.map(({ id }) => id))];
  const isWhole =
    going.size + coming.size === removed.length + added.length &&
    removed.every((id) => plan.pieces.has(id)) &&
    added.every(({ id }) => going.has(id) || !plan.pieces.has(id));
  if (!isWhole) throw new Error('its edits of geometry do not follow from each other');
  const faultOf = plan.admitter(removed);
  for (const piece of added) {
    const fault = faultOf(piece);
    if (fault) throw new Error(fault);
  }
}
