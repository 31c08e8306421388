// Where Tiled draws a map's tiles, and which cells those are. "The screen" is its picture, in pixels.
import { CallError } from '../../../core/errors.js';
import { HEX_PITCH, HEX_SIDE, type HexLayout, hexCellAt, hexShift, inLines } from '../../../nav/hex/hex-layout.js';
import type { Affine } from '../../../protocol/maps.js';
import { apply, chain, IDENTITY, inverse, type Pair, scalingBy, translationBy } from '../affine.js';
import type { TiledMap } from './schema.js';

export interface Layout {
  /** From the coordinates that objects have in the file. */
  readonly objectsToScreen: Affine;
  /** Into the space where neighbouring tiles are 1 apart. */
  readonly screenToTiles: Affine;
  readonly hex?: HexLayout;
  /** Tiles are drawn as diamonds. */
  readonly isDiamond?: boolean;
  /** Where the bottom left corner of a tile's image goes on the screen. */
  anchorOf(column: number, row: number): Pair;
  /** The column and row in the grid of one in the file. */
  cellOf(column: number, row: number): Pair;
}

const sameCell = (column: number, row: number): Pair => [column, row];

export function layoutOf(map: TiledMap): Layout {
  const { orientation, tilewidth: width, tileheight: height } = map;
  if (orientation === 'staggered' || orientation === 'hexagonal') return staggeredLayout(map);
  if (orientation === 'isometric') {
    const toScreen = diamonds(width, height, (map.height * width) / 2);
    return {
      objectsToScreen: chain(scalingBy(1 / height), toScreen),
      screenToTiles: inverse(toScreen),
      isDiamond: true,
      anchorOf: (column, row) => apply(toScreen, [column + 0.5, row + 1.5]),
      cellOf: sameCell,
    };
  }
  const skew: Affine = orientation === 'oblique' ? [1, map.skewx / height, 0, map.skewy / width, 1, 0] : IDENTITY;
  if (Math.abs(1 - skew[1] * skew[3]) < 1e-6)
    throw new CallError('badMap', 'skewx and skewy flatten the map to a line');
  const toScreen = chain(scalingBy(width, height), skew);
  return {
    objectsToScreen: skew,
    screenToTiles: inverse(toScreen),
    anchorOf: (column, row) => apply(toScreen, [column, row + 1]),
    cellOf: sameCell,
  };
}

/** From tiles to the screen, with the top corner of tile (0, 0) at (`left`, 0). */
export function diamonds(width: number, height: number, left: number): Affine {
  return [width / 2, -width / 2, left, height / 2, height / 2, 0];
}

/** The cell that holds a point in the space of `screenToTiles`. */
export function cellAt(hex: HexLayout | undefined, [x, y]: Pair): Pair {
  return hex ? hexCellAt(hex, x, y) : [Math.floor(x), Math.floor(y)];
}

/** Every other line of tiles is shifted. Tiled rounds their halves down to whole pixels. */
function staggeredLayout(map: TiledMap): Layout {
  const lines: HexLayout = { orientation: map.staggeraxis === 'y' ? 'pointy' : 'flat', shifted: map.staggerindex };
  const side = map.orientation === 'hexagonal' ? map.hexsidelength : 0;
  const [givenAlong, givenAcross] = inLines(lines, map.tilewidth, map.tileheight);
  const [along, tip] = [givenAlong & ~1, Math.trunc((givenAcross - side) / 2)];
  const [pitch, across] = [tip + side, 2 * tip + side];
  if (along === 0 || pitch <= 0) throw new CallError('badMap', 'tilewidth and tileheight must be 2 or more');
  const [width, height] = inLines(lines, along, across);
  const cornerOf = (column: number, row: number): Pair => {
    const [index, line] = inLines(lines, column, row);
    return inLines(lines, (index + hexShift(lines, line) / 2) * along, line * pitch);
  };
  const anchorOf = (column: number, row: number): Pair => apply(translationBy(0, height), cornerOf(column, row));
  if (map.orientation === 'hexagonal') {
    const screenToTiles = chain(
      translationBy(...inLines(lines, 0, -across / 2)),
      scalingBy(...inLines(lines, 1 / along, HEX_PITCH / pitch)),
      translationBy(...inLines(lines, 0, HEX_SIDE)),
    );
    return { objectsToScreen: IDENTITY, screenToTiles, hex: lines, anchorOf, cellOf: sameCell };
  }
  // Diamonds that share a side are in different rows of the file, so the grid is turned as an isometric one is.
  const screenToTiles = inverse(chain(diamonds(width, height, width / 2), translationBy(...cornerOf(0, 0))));
  const cornerToTiles = chain(translationBy(width / 2, height / 2), screenToTiles);
  const cellOf = (column: number, row: number): Pair => cellAt(undefined, apply(cornerToTiles, cornerOf(column, row)));
  return { objectsToScreen: IDENTITY, screenToTiles, isDiamond: true, anchorOf, cellOf };
}
