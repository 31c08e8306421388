// An outline as a game gives it, for an obstacle, a trigger or the area of a move.

import { CallError } from '../../core/errors.js';
import { checkPoint, levelsOf, type MapTransform, toMapSpace } from '../map-transform.js';
import { Vector3 } from '../vector.js';
import { type Extent, isConvex, type Shape } from './obstacle.js';

type Point = readonly number[];

export interface Outline {
  readonly box?: readonly Point[];
  readonly circle?: { readonly at: Point; readonly radius: number };
  readonly polygon?: readonly Point[];
  readonly heights?: readonly number[];
}

/** A circle or a polygon that is given no heights stands on the ground at its points, and is a body tall. */
export const DEFAULT_HEIGHTS = { below: 1, above: 2 };

/** The space that an obstacle fills, in the map's own units. `key` names it in an error. */
export function extentOf(transform: MapTransform, item: Outline, key: string): Extent {
  const { box, circle, polygon } = item;
  if ([box, circle, polygon].filter((shape) => shape !== undefined).length !== 1) {
    throw new CallError('badParams', `${key}: give one of box, circle and polygon`);
  }
  const vectors = (box ?? polygon ?? [circle?.at as number[]]).map((point) => {
    checkPoint(transform, point, () => `${key}.${box ? 'box' : polygon ? 'polygon' : 'circle.at'}`);
    return toMapSpace(transform, point, new Vector3());
  });
  return { shape: shapeOf(transform, item, vectors, key), heights: heightsOf(transform, item, vectors, key) };
}

function shapeOf({ scale }: MapTransform, { box, circle }: Outline, vectors: readonly Vector3[], key: string): Shape {
  const [first, second] = vectors;
  if (circle) return { kind: 'circle', x: first.x, y: first.y, radius: circle.radius / scale };
  if (box)
    return { kind: 'polygon', corners: [first.x, first.y, second.x, first.y, second.x, second.y, first.x, second.y] };
  const corners = vectors.flatMap(({ x, y }) => [x, y]);
  if (isConvex(corners)) return { kind: 'polygon', corners };
  throw new CallError(
    'badParams',
    `${key}.polygon: the outline is not convex, or has no area; split it into convex parts`,
  );
}

function heightsOf(
  transform: MapTransform,
  { box, heights }: Outline,
  vectors: readonly Vector3[],
  key: string,
): Extent['heights'] {
  if (transform.up === undefined) {
    if (heights) throw new CallError('badParams', `${key}.heights: this map is flat`);
    return undefined;
  }
  const levels = heights ? levelsOf(transform, heights) : vectors.map(({ height }) => height);
  const { below, above } = box || heights ? { below: 0, above: 0 } : DEFAULT_HEIGHTS;
  return [Math.min(...levels) - below, Math.max(...levels) + above];
}
