// One generated map, written in each format that holds cells or faces.
import { deflateSync } from 'node:zlib';
import { PNG } from 'pngjs';
import type { GridSource } from '../../src/nav/grid/grid-source.js';
import { WALL } from '../../src/nav/obstacles/obstacle.js';

const CHUNK_SIDE = 16;
/** A side of this many cells for each face of the navmesh, and for each object. */
const FACE_CELLS = 4;
const OBJECT_CELLS = 16;

const range = (count: number, step = 1): number[] =>
  Array.from({ length: Math.floor(count / step) }, (_, at) => at * step);

function lines({ width, height, costs }: GridSource, cell: (cost: number) => string | number, gap: string): string[] {
  return range(height).map((y) => Array.from(costs.subarray(y * width, (y + 1) * width), cell).join(gap));
}

function squares<Value>({ width, height }: GridSource, side: number, each: (x: number, y: number) => Value): Value[] {
  return range(height, side).flatMap((y) => range(width, side).map((x) => each(x, y)));
}

const wallNumber = (cost: number): number => Number(cost === WALL);
const wallLetter = (cost: number): string => (cost === WALL ? '@' : '.');

function tmx({ width, height }: GridSource, infinite: number, body: string): string {
  return `<map width="${width}" height="${height}" tilewidth="16" tileheight="16" infinite="${infinite}">${body}</map>`;
}

function chunk({ width, costs }: GridSource, x: number, y: number): string {
  const cells = range(CHUNK_SIDE ** 2).map(
    (at) => costs[(y + Math.floor(at / CHUNK_SIDE)) * width + x + (at % CHUNK_SIDE)],
  );
  const packed = deflateSync(Uint32Array.from(cells, wallNumber)).toString('base64');
  return `<chunk x="${x}" y="${y}" width="${CHUNK_SIDE}" height="${CHUNK_SIDE}">${packed}</chunk>`;
}

/** By file name. */
export const WRITERS: Record<string, (grid: GridSource) => string | Uint8Array> = {
  'grid.map': (grid) => `height ${grid.height}\nwidth ${grid.width}\nmap\n${lines(grid, wallLetter, '').join('\n')}`,
  'costs.csv': (grid) => lines(grid, String, ',').join('\n'),
  'costs.png': ({ width, height, costs }) =>
    PNG.sync.write({ width, height, data: Buffer.from(costs) } as PNG, {
      inputColorType: 0,
      colorType: 0,
      inputHasAlpha: false,
    }),
  'layer.tmx': (grid) =>
    tmx(grid, 0, `<layer name="Walls"><data encoding="csv">${lines(grid, wallNumber, ',').join(',\n')}</data></layer>`),
  'chunks.tmx': (grid) => {
    const chunks = squares(grid, CHUNK_SIDE, (x, y) => chunk(grid, x, y));
    return tmx(
      grid,
      1,
      `<layer name="Walls"><data encoding="base64" compression="zlib">${chunks.join('\n')}</data></layer>`,
    );
  },
  'objects.tmx': (grid) => {
    const shape = '<polygon points="0,0 90,20 40,100"/>';
    const objects = squares(
      grid,
      OBJECT_CELLS,
      (x, y) => `<object name="rock" x="${16 * x}" y="${16 * y}">${shape}</object>`,
    );
    return tmx(grid, 0, `<objectgroup name="Walls">${objects.join('\n')}</objectgroup>`);
  },
  'level.ldtkl': ({ width, height, costs }) => {
    const layer = { __identifier: 'Walls', __type: 'IntGrid', __cWid: width, __cHei: height, __gridSize: 1 };
    const layerInstances = [{ ...layer, intGridCsv: Array.from(costs, wallNumber) }];
    return JSON.stringify({ identifier: 'Level', pxWid: width, pxHei: height, layerInstances });
  },
  'navmesh.obj': (grid) =>
    squares(grid, FACE_CELLS, (x, y) => {
      const [right, bottom] = [x + FACE_CELLS, y + FACE_CELLS];
      const face = `v ${x} 0 ${y}\nv ${x} 0 ${bottom}\nv ${right} 0 ${bottom}\nv ${right} 0 ${y}\nf -4 -3 -2 -1\n`;
      return grid.costs[y * grid.width + x] === WALL ? '' : face;
    }).join(''),
};
