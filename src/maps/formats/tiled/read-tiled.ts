// From a Tiled map to a grid and its markers.
import { CallError, within } from '../../../core/errors.js';
import { HEX_PITCH, type HexLayout, hexShift, inLines } from '../../../nav/hex/hex-layout.js';
import type { Marker } from '../../../protocol/maps.js';
import { chain, type Pair, pixelInfo, scalingBy, translationBy } from '../affine.js';
import { type CellBox, CellBudget, emptyBox, include } from '../canvas.js';
import { checkPartCount } from '../file-limits.js';
import type { EditorFile, GridOptions, GridRead } from '../grid-read.js';
import { checkGridSize } from '../text/letter-grid.js';
import { describeObject, type Layer, propertiesOf, TILE_BITS, TiledDocument } from './document.js';
import { layoutOf } from './layout.js';
import { markerOf } from './markers.js';
import { Painter, type Scene } from './painter.js';
import { Rules } from './rules.js';
import { type ReadTiles, tileReader } from './tile-data.js';

export async function readTiled(file: EditorFile, options: GridOptions): Promise<GridRead> {
  const { cellSize: tileSize, origin, subdivide: split = 1 } = options;
  const document = new TiledDocument(file);
  const layout = layoutOf(document.map);
  if (layout.hex && split > 1) throw new CallError('badParams', 'subdivide: it does not apply to hexagons');
  const objects = document.layers.map(({ stored }) => stored.objects.map((object) => document.complete(object)));
  const rules = new Rules(document, objects.flat(), options);
  const scene = { document, layout, rules, split, budget: new CellBudget() };
  const readTiles = await tileReader(document, scene.budget);
  const extent = findExtent(scene, readTiles);
  const { tiled, warnings } = judgeEmptyCells(scene, extent, readTiles);
  const painter = new Painter(scene, extent, tiled);
  const fromPixels = chain(layout.screenToTiles, scalingBy(tileSize), translationBy(origin[0], origin[1]));
  const markers: Marker[] = [];
  let parts = 0;
  for (const [index, layer] of document.layers.entries()) {
    painter.paintTiles(layer, readTiles(layer));
    const [effect, isFloor] = [rules.ofLayer(layer), rules.isFloor(layer)];
    for (const object of objects[index]) {
      within(describeObject(object), () => painter.paintObject(object, layer, effect, isFloor));
      if (object.name) markers.push(markerOf(object, layer, scene, fromPixels));
      parts += propertiesOf(object).length + (object.name ? (markers.at(-1)?.points?.length ?? 0) : 0);
      checkPartCount(parts);
    }
  }
  const cellSize = tileSize / split;
  const { corner, hex } = placeCells(painter.canvas.box, layout.hex);
  return {
    grid: { ...painter.canvas.finish(), ...(hex && { hex }) },
    cellSize,
    origin: corner.map((cells, axis) => origin[axis] + cells * cellSize),
    warnings: [...rules.warnings(), ...warnings],
    info: { used: rules.used.list(), markers, ...pixelInfo(fromPixels) },
  };
}

/** An infinite map ends where its tiles do. If it has only walls, it ends with their chunks, to leave ground around them. */
function findExtent({ document, rules }: Scene, readTiles: ReadTiles): CellBox {
  const { map, layers } = document;
  const stated = { left: 0, top: 0, right: map.width, bottom: map.height };
  const [tiles, chunks] = [emptyBox(), emptyBox()];
  let groundTiles = 0;
  for (const layer of map.infinite ? layers : []) {
    const isWall = Boolean(rules.ofLayer(layer).wall);
    for (const { x, y, width, height, numbers } of readTiles(layer)) {
      include(chunks, x, y, width, height);
      for (let at = 0; at < numbers.length; at++) {
        if ((numbers[at] & TILE_BITS) === 0) continue;
        include(tiles, x + (at % width), y + Math.floor(at / width));
        if (!isWall) groundTiles++;
      }
    }
  }
  const extent = groundTiles > 0 ? tiles : chunks.left < chunks.right ? chunks : stated;
  const [width, height] = [extent.right - extent.left, extent.bottom - extent.top];
  if (extent === stated) checkGridSize(width, height);
  else
    within(`its tiles reach from ${extent.left}, ${extent.top} to ${extent.right}, ${extent.bottom}`, () =>
      checkGridSize(width, height),
    );
  return extent;
}

/** `tiled` is given where the cells with no tile in any layer are wall. A map of walls alone has ground between them. */
function judgeEmptyCells(
  scene: Scene,
  extent: CellBox,
  readTiles: ReadTiles,
): { tiled?: Uint8Array; warnings: string[] } {
  const { document, rules } = scene;
  if (rules.hasFloors) return { warnings: [] };
  const { layers } = document;
  const grounds = layers.filter((layer) => hasOpenTile(scene, layer, readTiles));
  if (grounds.length === 0) return { warnings: [] };
  const tiled = new Uint8Array((extent.right - extent.left) * (extent.bottom - extent.top));
  for (const layer of layers) markTiles(tiled, extent, readTiles(layer));
  const empty = tiled.reduce((count, isTiled) => count + 1 - isTiled, 0);
  if (empty === 0) return { warnings: [] };
  const lead = `cells with no tile in any layer (${empty} of ${tiled.length}) were read as`;
  return grounds.some((layer) => rules.isUsualGround(layer))
    ? { tiled, warnings: [`${lead} wall; name the walls with blocked to make them ground`] }
    : { warnings: [`${lead} ground; floor names the layers that are ground`] };
}

function hasOpenTile({ document, rules }: Scene, layer: Layer, readTiles: ReadTiles): boolean {
  const below = rules.ofLayer(layer);
  const seen = new Set([0]);
  for (const { numbers } of below.wall ? [] : readTiles(layer)) {
    for (const number of numbers) {
      if (seen.has(number & TILE_BITS)) continue;
      checkPartCount(seen.add(number & TILE_BITS).size);
      const tile = document.tileOf(number);
      const hasShapes = rules.usesShapes && tile.stored?.objectgroup?.objects.length;
      if (!rules.ofTile(tile, below).wall && !hasShapes) return true;
    }
  }
  return false;
}

function markTiles(tiled: Uint8Array, { left, top, right, bottom }: CellBox, chunks: ReturnType<ReadTiles>): void {
  for (const { x, y, width, numbers } of chunks) {
    for (let at = 0; at < numbers.length; at++) {
      const column = x + (at % width);
      const row = y + Math.floor(at / width);
      const isInside = column >= left && column < right && row >= top && row < bottom;
      if (numbers[at] & TILE_BITS && isInside) tiled[(row - top) * (right - left) + column - left] = 1;
    }
  }
}

/** Where the grid's first cell lies, in cells. Starting on an odd line of hexagons swaps which are shifted. */
function placeCells({ left, top }: CellBox, hex: HexLayout | undefined): { corner: Pair; hex?: HexLayout } {
  if (!hex) return { corner: [left, top] };
  const [index, line] = inLines(hex, left, top);
  return {
    corner: inLines(hex, index, line * HEX_PITCH),
    hex: { ...hex, shifted: hexShift(hex, line) ? 'even' : 'odd' },
  };
}
