// From LDtk's IntGrid layers to a grid, and from its entities to markers.
import { CallError, quote } from '../../../core/errors.js';
import type { Marker } from '../../../protocol/maps.js';
import { apply, chain, type Pair, pixelInfo, scalingBy, translationBy } from '../affine.js';
import { CellBudget, emptyBox, include, type Paint } from '../canvas.js';
import type { EditorFile, GridOptions, GridRead } from '../grid-read.js';
import { LayeredCanvas } from '../layered-canvas.js';
import { type Entity, type Layer, type Level, readLevels } from './levels.js';
import { Meanings } from './values.js';

/** A corner, a width and a height, in pixels. */
type Rectangle = [number, number, number, number];

export function readLdtk(file: EditorFile, options: GridOptions): GridRead {
  const read = readLevels(file, options.level);
  const { levels } = read;
  const cellPixels = findCellPixels(levels);
  const meanings = new Meanings(read, options);
  const painter = new Painter(levels, cellPixels);
  const { cellSize, origin } = options;
  const fromPixels = chain(scalingBy(cellSize / cellPixels), translationBy(origin[0], origin[1]));
  const markers: Marker[] = [];
  for (const level of levels) {
    for (const layer of level.layers) {
      if (layer.__type === 'IntGrid') painter.paintLayer(level, layer, meanings);
      else if (layer.__type !== 'Entities') painter.paintTiles(level, layer, meanings);
      for (const entity of layer.entityInstances) {
        const rectangle = rectangleOf(level, layer, entity);
        const meaning = meanings.ofEntity(entity.__identifier);
        if (meaning) painter.fill(rectangle, painter.canvas.paintOf(meaning.ground, meaning.isWall));
        markers.push(markerOf(level, layer, entity, (point) => apply(fromPixels, point)));
      }
    }
  }
  const isOpen =
    meanings.used.list().length === 0 &&
    levels.every(({ layers }) => layers.every(({ __type }) => __type !== 'IntGrid'));
  const { left, top } = painter.canvas.box;
  return {
    grid: painter.canvas.finish(),
    origin: [origin[0] + left * cellSize, origin[1] + top * cellSize],
    warnings: [
      ...read.warnings,
      ...(isOpen ? ['no walls were found, so everything is open; name them with blocked'] : []),
      ...meanings.warnings,
      ...painter.warnings,
    ],
    info: { levels: levels.map(({ name }) => name), used: meanings.used.list(), markers, ...pixelInfo(fromPixels) },
  };
}

/** The finest IntGrid layer, or else Tiles layer, sets the cell, whatever the options, so that they never move a point. */
function findCellPixels(levels: Level[]): number {
  const layers = levels.flatMap((level) => level.layers);
  const grids = ['IntGrid', 'Tiles']
    .map((type) => layers.filter(({ __type }) => __type === type))
    .find(({ length }) => length > 0);
  if (!grids)
    throw new CallError(
      'badMap',
      `level ${quote(levels[0].name)} has no IntGrid layer or Tiles layer to take walls and costs from`,
    );
  return grids.reduce((least, { __gridSize }) => Math.min(least, __gridSize), Infinity);
}

class Painter {
  readonly canvas: LayeredCanvas;
  readonly warnings: string[] = [];
  private readonly cellPixels: number;
  private readonly budget = new CellBudget();

  constructor(levels: Level[], cellPixels: number) {
    this.cellPixels = cellPixels;
    const box = emptyBox();
    for (const { x, y, width, height } of levels) include(box, ...this.cellsOf([x, y, width, height]));
    this.canvas = new LayeredCanvas(box);
    for (const { x, y, width, height } of levels)
      this.visit([x, y, width, height], (...cell) => this.canvas.layFloor(...cell));
  }

  paintLayer(level: Level, layer: Layer, meanings: Meanings): void {
    const { __cWid: width, __cHei: height, __gridSize: step, intGridCsv: values } = layer;
    const location = `level ${quote(level.name)}, layer ${quote(layer.__identifier)}`;
    if (values.length !== width * height)
      throw new CallError(
        'badMap',
        `${location}: intGridCsv has ${values.length} values, and ${height} rows of ${width} need ${width * height}`,
      );
    const known = meanings.ofValues.get(layer.__identifier);
    if (!known) return;
    const [left, top] = [level.x + layer.__pxTotalOffsetX, level.y + layer.__pxTotalOffsetY];
    if (this.warnings.length === 0 && [left, top, step].some((pixels) => pixels % this.cellPixels !== 0))
      this.warnings.push(
        `${location} does not lie on the cells of ${this.cellPixels} pixels, so each value takes every cell that it overlaps`,
      );
    const paints = new Map<number, Paint>();
    for (let at = 0; at < values.length; at++) {
      const meaning = known.get(values[at]);
      if (!meaning) continue;
      const paint = paints.get(values[at]) ?? this.canvas.paintOf(meaning.ground, meaning.isWall);
      paints.set(values[at], paint);
      const [x, y] = [left + (at % width) * step, top + Math.floor(at / width) * step];
      this.fillSquare(level, x, y, step, paint);
    }
  }

  paintTiles(level: Level, layer: Layer, meanings: Meanings): void {
    const tiles = [...layer.gridTiles, ...layer.autoLayerTiles];
    const meaning = tiles.length > 0 && meanings.ofTiles(layer);
    if (!meaning) return;
    const paint = this.canvas.paintOf(meaning.ground, meaning.isWall);
    const [left, top] = [level.x + layer.__pxTotalOffsetX, level.y + layer.__pxTotalOffsetY];
    for (const { px } of tiles) this.fillSquare(level, left + px[0], top + px[1], layer.__gridSize, paint);
  }

  /** The last cell of a coarse layer may hang over the level's edge, and into the next level. */
  private fillSquare(level: Level, x: number, y: number, side: number, paint: Paint): void {
    this.fill([x, y, Math.min(side, level.x + level.width - x), Math.min(side, level.y + level.height - y)], paint);
  }

  fill(rectangle: Rectangle, paint: Paint): void {
    this.visit(rectangle, (x, y) => this.canvas.paint(x, y, paint));
  }

  private visit(rectangle: Rectangle, onCell: (x: number, y: number) => void): void {
    if (rectangle[2] <= 0 || rectangle[3] <= 0) return;
    const [left, top, width, height] = this.cellsOf(rectangle);
    const { box } = this.canvas;
    const [first, end] = [Math.max(left, box.left), Math.min(left + width, box.right)];
    for (let y = Math.max(top, box.top); y < Math.min(top + height, box.bottom); y++) {
      this.budget.spend(Math.max(1, end - first));
      for (let x = first; x < end; x++) onCell(x, y);
    }
  }

  private cellsOf([x, y, width, height]: Rectangle): Rectangle {
    const { cellPixels } = this;
    const [left, top] = [Math.floor(x / cellPixels), Math.floor(y / cellPixels)];
    return [left, top, Math.ceil((x + width) / cellPixels) - left, Math.ceil((y + height) / cellPixels) - top];
  }
}

function rectangleOf(level: Level, layer: Layer, { px, __pivot: pivot, width, height }: Entity): Rectangle {
  const [x, y] = [level.x + layer.__pxTotalOffsetX + px[0], level.y + layer.__pxTotalOffsetY + px[1]];
  return [x - pivot[0] * width, y - pivot[1] * height, width, height];
}

function markerOf(level: Level, layer: Layer, entity: Entity, toMap: (pixel: Pair) => Pair): Marker {
  const [x, y, width, height] = rectangleOf(level, layer, entity);
  const [right, bottom] = [x + width, y + height];
  return {
    name: entity.__identifier,
    layer: layer.__identifier,
    level: level.name,
    at: toMap([x + width / 2, y + height / 2]),
    points: [toMap([x, y]), toMap([right, y]), toMap([right, bottom]), toMap([x, bottom])],
    properties: Object.fromEntries(entity.fieldInstances.map(({ __identifier, __value }) => [__identifier, __value])),
  };
}
