// The outlines of objects and of tiles' collision shapes, on the screen.
import type { Affine } from '../../../protocol/maps.js';
import { apply, chain, IDENTITY, type Pair, rotationBy, scalingBy, translationBy } from '../affine.js';
import type { MapObject, Tile, TiledDocument } from './document.js';
import { diamonds, type Layout } from './layout.js';
import { ALIGNMENTS, type TiledMap } from './schema.js';

export interface Shape {
  readonly points: Pair[];
  /** `round` and `box` are convex areas. */
  readonly kind: 'point' | 'line' | 'polygon' | 'box' | 'round';
}

/** An ellipse of 100 cells across is then true to a sixteenth of a cell. */
const ROUND_CORNERS = 64;
const UNIT_CIRCLE = Array.from({ length: ROUND_CORNERS }, (_, at) =>
  apply(rotationBy((360 * at) / ROUND_CORNERS), [1, 0]),
);
const [FLIP_ACROSS, FLIP_DOWN, FLIP_DIAGONAL, TURN_120] = [8, 4, 2, 1];

export function moved({ kind, points }: Shape, by: Affine): Shape {
  return { kind, points: points.map((point) => apply(by, point)) };
}

/** Of an object that is no tile. Tiled turns it on the screen, about its position. */
export function shapeOf(object: MapObject, toScreen: Affine): Shape {
  const { x = 0, y = 0, rotation = 0 } = object;
  const [left, top] = apply(toScreen, [x, y]);
  return moved(
    ownShape(object),
    chain(translationBy(x, y), toScreen, translationBy(-left, -top), rotationBy(rotation), translationBy(left, top)),
  );
}

function ownShape({ polygon, polyline, ellipse, capsule, point, width = 0, height = 0 }: MapObject): Shape {
  const given = polygon ?? polyline;
  if (given?.length) return { kind: polygon ? 'polygon' : 'line', points: given.map(({ x, y }) => [x, y]) };
  if (point || (width === 0 && height === 0)) return { kind: 'point', points: [[0, 0]] };
  if (!ellipse && !capsule) return box(width, height);
  const [across, down] = [Math.abs(width) / 2, Math.abs(height) / 2];
  const [radiusX, radiusY] = capsule ? [Math.min(across, down), Math.min(across, down)] : [across, down];
  const points = UNIT_CIRCLE.map(
    ([x, y]): Pair => [
      width / 2 + x * radiusX + Math.sign(x) * (across - radiusX),
      height / 2 + y * radiusY + Math.sign(y) * (down - radiusY),
    ],
  );
  return { kind: 'round', points };
}

function box(width: number, height: number): Shape {
  return {
    kind: 'box',
    points: [
      [0, 0],
      [width, 0],
      [width, height],
      [0, height],
    ],
  };
}

/** A tile's image at the place where Tiled draws it. */
export class Sprite {
  readonly tile: Tile;
  private readonly layout: Layout;
  private readonly size: Pair;
  /** From the image's pixels to the screen. */
  private readonly placement: Affine;

  /** `toScreen` puts on the screen a box of the `drawn` size whose top left corner is at (0, 0). */
  private constructor(tile: Tile, map: TiledMap, layout: Layout, drawn: Pair, toScreen: Affine) {
    this.tile = tile;
    this.layout = layout;
    this.size = imageSize(tile, map);
    const { flips, tileset } = tile;
    const [width, height] = this.size;
    const stretch: Pair = [drawn[0] / width, drawn[1] / height];
    if (tileset.stored.fillmode !== 'stretch') stretch.fill(Math.min(...stretch));
    const mirror = scalingBy(flips & FLIP_ACROSS ? -1 : 1, flips & FLIP_DOWN ? -1 : 1);
    const isSwapped = !layout.hex && (flips & FLIP_DIAGONAL) !== 0;
    const turn = layout.hex ? (flips & FLIP_DIAGONAL ? 60 : 0) + (flips & TURN_120 ? 120 : 0) : 0;
    // An image on its side keeps its bottom left corner.
    const slip = isSwapped ? (drawn[1] - drawn[0]) / 2 : 0;
    const { x, y } = tileset.stored.tileoffset;
    this.placement = chain(
      translationBy(-width / 2, -height / 2),
      scalingBy(...stretch),
      isSwapped ? [0, 1, 0, 1, 0, 0] : IDENTITY,
      mirror,
      rotationBy(turn),
      translationBy(drawn[0] / 2 + slip + x * stretch[0], drawn[1] / 2 + slip + y * stretch[1]),
      toScreen,
    );
  }

  static inLayer(tile: Tile, map: TiledMap, layout: Layout, [left, bottom]: Pair): Sprite {
    const drawn: Pair =
      tile.tileset.stored.tilerendersize === 'grid' ? [map.tilewidth, map.tileheight] : imageSize(tile, map);
    return new Sprite(tile, map, layout, drawn, translationBy(left, bottom - drawn[1]));
  }

  static ofObject(object: MapObject, tile: Tile, map: TiledMap, layout: Layout): Sprite {
    const own = imageSize(tile, map);
    const drawn: Pair = [object.width || own[0], object.height || own[1]];
    const { objectalignment } = tile.tileset.stored;
    const byDefault = map.orientation === 'isometric' ? 'bottom' : 'bottomleft';
    const alignment = ALIGNMENTS.indexOf(objectalignment === 'unspecified' ? byDefault : objectalignment);
    const toScreen = chain(
      translationBy((-drawn[0] * (alignment % 3)) / 2, (-drawn[1] * Math.floor(alignment / 3)) / 2),
      rotationBy(object.rotation ?? 0),
      translationBy(...apply(layout.objectsToScreen, [object.x ?? 0, object.y ?? 0])),
    );
    return new Sprite(tile, map, layout, drawn, toScreen);
  }

  /** The ground under it: all of it, or among diamonds the one at its foot. */
  footprint({ tilewidth, tileheight }: TiledMap): Shape {
    const outline = moved(box(...this.size), this.placement);
    if (!this.layout.isDiamond) return outline;
    const [left, right] = [Math.min, Math.max].map((pick) => pick(...outline.points.map(([x]) => x)));
    const bottom = Math.max(...outline.points.map(([, y]) => y));
    const height = ((right - left) * tileheight) / tilewidth;
    return moved(
      box(1, 1),
      chain(diamonds(right - left, height, (left + right) / 2), translationBy(0, bottom - height)),
    );
  }

  /** Its collision shapes, each with its object. */
  *collisions(document: TiledDocument): Generator<[MapObject, Shape]> {
    const { stored, tileset } = this.tile;
    const { grid } = tileset.stored;
    const [width, height] = this.size;
    const toImage =
      grid?.orientation === 'isometric' && grid.height > 0
        ? chain(
            scalingBy(1 / grid.height),
            diamonds(grid.width, grid.height, grid.width / 2),
            translationBy(0, height - grid.height),
          )
        : IDENTITY;
    for (const each of stored?.objectgroup?.objects ?? []) {
      const object = document.complete(each, tileset.path);
      const { kind, points } = shapeOf(object, toImage);
      // Shapes drawn by hand stray a little over the image's edge, and would take whole cells beside it.
      const inside = points.map(([x, y]): Pair => [pulledIn(x, width), pulledIn(y, height)]);
      if (kind !== 'point' && !object.text) yield [object, moved({ kind, points: inside }, this.placement)];
    }
  }
}

/** Of the image's size. A shape that reaches further out is meant to. */
const STRAY_SHARE = 1 / 8;
/** In pixels. A line along the edge stays on the tile's own cell. */
const EDGE_INSET = 1e-3;

function pulledIn(value: number, size: number): number {
  const inside = Math.min(Math.max(value, EDGE_INSET), size - EDGE_INSET);
  return Math.abs(inside - value) <= size * STRAY_SHARE ? inside : value;
}

function imageSize({ stored, tileset }: Tile, map: TiledMap): Pair {
  return [
    stored?.width || stored?.imagewidth || tileset.stored.tilewidth || map.tilewidth,
    stored?.height || stored?.imageheight || tileset.stored.tileheight || map.tileheight,
  ];
}
