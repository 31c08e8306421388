import type { Affine, Marker } from '../../../protocol/maps.js';
import { apply, chain, type Pair, translationBy } from '../affine.js';
import { classOf, type Layer, type MapObject, propertiesOf } from './document.js';
import type { Scene } from './painter.js';
import { type Shape, Sprite, shapeOf } from './shapes.js';

export function markerOf(object: MapObject, layer: Layer, { document, layout }: Scene, fromPixels: Affine): Marker {
  const { map } = document;
  const { tile } = object;
  const shape = tile
    ? Sprite.ofObject(object, tile, map, layout).footprint(map)
    : shapeOf(object, layout.objectsToScreen);
  const toMap = chain(translationBy(...layer.offset), fromPixels);
  const at = middleOf(shape);
  if (tile && !layout.isDiamond) {
    // A tall figure stands on the tile at its feet.
    at[1] = Math.max(at[1], Math.max(...shape.points.map(([, y]) => y)) - map.tileheight / 2);
  }
  const className = classOf(object) ?? classOf(tile?.stored);
  return {
    name: object.name ?? '',
    ...(className && { class: className }),
    layer: layer.path,
    at: rounded(apply(toMap, at)),
    ...(shape.kind !== 'point' && { points: shape.points.map((point) => rounded(apply(toMap, point))) }),
    properties: Object.fromEntries(propertiesOf(object).map(({ name, value }) => [name, value])),
  };
}

/** A line's is its start. */
function middleOf({ kind, points }: Shape): Pair {
  if (kind === 'line') return [...points[0]];
  const mean = (axis: number): number => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  return [mean(0), mean(1)];
}

/** So that a point on a cell's border is not a hair before it, in the cell beside. */
function rounded(point: Pair): number[] {
  return point.map((value) => Math.round(value * 1e9) / 1e9 + 0);
}
