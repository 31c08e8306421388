// Paints the layers of a Tiled map onto its cells.
import { clamp } from '../../../core/geometry.js';
import { LIMITS } from '../../../core/limits.js';
import { hexCentre } from '../../../nav/hex/hex-layout.js';
import { Vector3 } from '../../../nav/vector.js';
import type { Affine } from '../../../protocol/maps.js';
import { apply, chain, type Pair, scalingBy, translationBy } from '../affine.js';
import { type CellBox, type CellBudget, emptyBox, include, type Paint } from '../canvas.js';
import { checkPartCount } from '../file-limits.js';
import { LayeredCanvas } from '../layered-canvas.js';
import { Coverer } from './cover.js';
import { type Layer, type MapObject, TILE_BITS, type TiledDocument } from './document.js';
import { cellAt, type Layout } from './layout.js';
import type { Effect, Rules } from './rules.js';
import { moved, type Shape, Sprite, shapeOf } from './shapes.js';
import type { Tiles } from './tile-data.js';

/** What one tile paints: for each cell, its column and row from the tile's first, and its paint. */
type Stamp = number[];

/** Paint that lays a floor. */
const FLOOR: Paint = 0;
/** In cells. Where tiles have few pixels, a whole pixel is no slip of the hand. */
const MAX_SLACK = 1 / 8;
const STAMP_REACH: CellBox = {
  left: -LIMITS.gridSide,
  top: -LIMITS.gridSide,
  right: LIMITS.gridSide,
  bottom: LIMITS.gridSide,
};
/** Making a stamp takes about as long as painting this many cells. */
const STAMP_WORK = 200;

export interface Scene {
  readonly document: TiledDocument;
  readonly layout: Layout;
  readonly rules: Rules;
  readonly budget: CellBudget;
  /** Cells along a tile's side. */
  readonly split: number;
}

export class Painter {
  readonly canvas: LayeredCanvas;
  private readonly scene: Scene;
  private readonly hasVoid: boolean;
  private readonly coverer: Coverer;
  private readonly screenToCells: Affine;

  /** `extent` is in the file's columns and rows. `tiled` has 1 for each of those that has ground, if not all have. */
  constructor(scene: Scene, extent: CellBox, tiled?: Uint8Array) {
    const { layout, split, budget, rules } = scene;
    this.scene = scene;
    this.hasVoid = tiled !== undefined;
    this.coverer = new Coverer(layout.hex, budget);
    this.screenToCells = chain(layout.screenToTiles, scalingBy(split));
    const box = emptyBox();
    // Shifted lines make the last but one stick out, at some corners.
    for (const column of nearEnds(extent.left, extent.right)) {
      for (const row of nearEnds(extent.top, extent.bottom))
        include(box, ...this.firstCellOf(column, row), split, split);
    }
    this.canvas = new LayeredCanvas(box);
    if (rules.hasFloors) return;
    const floor = this.wholeTile([0, 0], FLOOR);
    for (let row = extent.top, at = 0; row < extent.bottom; row++) {
      for (let column = extent.left; column < extent.right; column++, at++)
        if (!tiled || tiled[at]) this.press(floor, column, row);
    }
  }

  paintTiles(layer: Layer, chunks: Iterable<Tiles>): void {
    const { rules } = this.scene;
    const [effect, isFloor] = [rules.ofLayer(layer), rules.isFloor(layer)];
    // By whether the column and the row are odd, since shifted lines lie differently over the cells.
    const stamps = [0, 1, 2, 3].map(() => new Map<number, Stamp>());
    let stampParts = 0;
    for (const { x, y, width, numbers } of chunks) {
      for (let at = 0; at < numbers.length; at++) {
        const number = numbers[at];
        if ((number & TILE_BITS) === 0) continue;
        const [column, row] = [x + (at % width), y + Math.floor(at / width)];
        const known = stamps[(column & 1) + 2 * (row & 1)];
        let stamp = known.get(number);
        if (!stamp) {
          stamp = this.stampOf(number, [column & 1, row & 1], layer, effect, isFloor);
          known.set(number, stamp);
          stampParts += 1 + stamp.length / 3;
          checkPartCount(stampParts);
        }
        if (stamp.length > 0) this.press(stamp, column, row);
      }
    }
  }

  paintObject(object: MapObject, layer: Layer, below: Effect, isFloor: boolean): void {
    const { document, layout, rules } = this.scene;
    rules.requireTemplate(object, below, isFloor);
    const sprite = object.tile && Sprite.ofObject(object, object.tile, document.map, layout);
    const shape = sprite?.footprint(document.map) ?? shapeOf(object, layout.objectsToScreen);
    if (shape.kind === 'point' || object.text) return;
    const effect = rules.ofObject(object, below);
    const draw = (each: Shape, paint: Paint): void =>
      this.cover(each, layer, this.canvas.box, (x, y) => this.put(x, y, paint));
    // A bridge may be an object.
    if (isFloor || (this.hasVoid && (sprite || effect.cost))) draw(shape, FLOOR);
    const shapes = sprite ? this.shapesOf(sprite, effect, rules.usesShapes || Boolean(below.wall)) : [];
    const paint = this.paintOf(shapes.length > 0 ? { cost: effect.cost } : effect);
    if (paint) draw(shape, paint);
    for (const each of shapes) draw(...each);
  }

  private stampOf(number: number, [column, row]: Pair, layer: Layer, below: Effect, isFloor: boolean): Stamp {
    const { document, layout, rules } = this.scene;
    const tile = document.tileOf(number);
    this.scene.budget.spend(STAMP_WORK * (1 + (tile.stored?.properties.length ?? 0)));
    const effect = rules.ofTile(tile, below);
    // A layer of walls blocks whole tiles. Elsewhere a tile's shapes say which part of it is the wall.
    const hasShapes = rules.usesShapes && !below.wall && tile.stored?.objectgroup;
    const shapes = hasShapes
      ? this.shapesOf(Sprite.inLayer(tile, document.map, layout, layout.anchorOf(column, row)), effect, true)
      : [];
    const paint = this.paintOf(shapes.length > 0 ? { cost: effect.cost } : effect);
    const shift = this.shiftOf(layer, column, row);
    const stamp = [...(isFloor ? this.wholeTile(shift, FLOOR) : []), ...(paint ? this.wholeTile(shift, paint) : [])];
    const [left, top] = this.firstCellOf(column, row);
    for (const [shape, own] of shapes) {
      this.cover(shape, layer, STAMP_REACH, (x, y) => checkPartCount(stamp.push(x - left, y - top, own) / 3));
    }
    return stamp;
  }

  private shapesOf(sprite: Sprite, { wall, cost }: Effect, isWanted: boolean): [Shape, Paint][] {
    const { document, rules, budget } = this.scene;
    if (!isWanted || wall === false) return [];
    budget.spend(STAMP_WORK * (sprite.tile.stored?.objectgroup?.objects.length ?? 0));
    return [...sprite.collisions(document)].flatMap(([object, shape]): [Shape, Paint][] => {
      budget.spend(shape.points.length + STAMP_WORK * object.properties.length);
      const own = rules.ofShape(object, sprite.tile);
      const paint = this.paintOf({ wall: own.wall, cost: own.cost ?? (own.wall ? cost : undefined) });
      return paint ? [[shape, paint]] : [];
    });
  }

  private paintOf(effect: Effect): Paint | undefined {
    const ground = this.scene.rules.groundOf(effect);
    return ground && this.canvas.paintOf(ground, Boolean(effect.wall));
  }

  /** By how many whole cells a layer's offset moves a tile. */
  private shiftOf({ offset }: Layer, column: number, row: number): Pair {
    const { hex } = this.scene.layout;
    const [left, top] = this.firstCellOf(column, row);
    const { x, y } = hex ? hexCentre(hex, left, top, new Vector3()) : { x: left + 0.5, y: top + 0.5 };
    const [[fromX, fromY], [toX, toY]] = [apply(this.screenToCells, [0, 0]), apply(this.screenToCells, offset)];
    const cell = cellAt(hex, [x + toX - fromX, y + toY - fromY]);
    return [cell[0] - left, cell[1] - top];
  }

  private firstCellOf(column: number, row: number): Pair {
    const { layout, split } = this.scene;
    const [x, y] = layout.cellOf(column, row);
    return [x * split, y * split];
  }

  private wholeTile([left, top]: Pair, paint: Paint): Stamp {
    const { split } = this.scene;
    const stamp: Stamp = [];
    for (let y = 0; y < split; y++) for (let x = 0; x < split; x++) stamp.push(left + x, top + y, paint);
    return stamp;
  }

  private press(stamp: Stamp, column: number, row: number): void {
    const [left, top] = this.firstCellOf(column, row);
    this.scene.budget.spend(stamp.length / 3);
    for (let at = 0; at < stamp.length; at += 3) this.put(left + stamp[at], top + stamp[at + 1], stamp[at + 2]);
  }

  private put(x: number, y: number, paint: Paint): void {
    if (paint === FLOOR) this.canvas.layFloor(x, y);
    else this.canvas.paint(x, y, paint);
  }

  private cover(shape: Shape, { offset }: Layer, box: CellBox, visit: (x: number, y: number) => void): void {
    const { layout, document, split } = this.scene;
    const inCells = moved(shape, chain(translationBy(...offset), this.screenToCells));
    const slack = Math.min(MAX_SLACK, split / document.map.tileheight);
    const isConvex = shape.kind === 'box' || shape.kind === 'round';
    this.coverer.cover(isConvex && !layout.hex ? withoutOverhang(inCells, slack) : inCells, box, visit);
  }
}

function nearEnds(first: number, end: number): number[] {
  return [first, first + 1, end - 2, end - 1].filter((index) => index >= first && index < end);
}

/** A box that was not snapped to the grid hangs less than a pixel into the next cells, and must not close a door. */
function withoutOverhang({ kind, points }: Shape, slack: number): Shape {
  const ranges = [0, 1].map((axis): Pair => {
    const values = points.map((point) => point[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const first = Math.ceil(low) - low < slack - 1e-9 ? Math.ceil(low) : low;
    const last = high - Math.floor(high) < slack - 1e-9 ? Math.floor(high) : high;
    return first < last ? [first, last] : [low, high];
  });
  return { kind, points: points.map(([x, y]) => [clamp(x, ...ranges[0]), clamp(y, ...ranges[1])]) };
}
