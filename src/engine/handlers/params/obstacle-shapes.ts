import { CallError } from '../../../core/errors.js';
import { type MapTransform, toMapSpace } from '../../../nav/map-transform.js';
import { type Extent, isConvex, type Shape } from '../../../nav/obstacles/obstacle.js';
import { Vector3 } from '../../../nav/vector.js';
import type { Checked } from '../../../protocol/calls.js';
import { checkPoint } from '../../dispatch/wire.js';
import type { LoadedMap } from '../../hosting/loaded-map.js';

export type ObstacleParams = Checked<'obstacles.add'>['obstacles'][number];
type Outline = Pick<ObstacleParams, 'box' | 'circle' | 'polygon' | 'heights'>;

/** A circle or a polygon that is given no heights stands on the ground at its points, and is a body tall. */
const DEFAULT_HEIGHTS = { below: 1, above: 2 };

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

/** A bit for each class that an obstacle affects. With no names, those that do not fly. */
export function classesOf(map: LoadedMap, names: readonly string[] | undefined): number {
  const affected = names ?? map.nav.classes.flatMap(({ name, flies }) => (flies ? [] : [name]));
  return affected.reduce((bits, name) => bits | (1 << map.classIndexOf(name)), 0);
}

/** The least and the greatest of a game's heights, in the map's own space. */
export function levelsOf(transform: MapTransform, heights: readonly number[]): [number, number] {
  // Given on every axis, so that it is right whichever is up.
  const levels = heights.map((height) => toMapSpace(transform, [height, height, height], new Vector3()).height);
  return [Math.min(...levels), Math.max(...levels)];
}
