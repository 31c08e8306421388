// A realm: open land with bridges, and a dungeon of several storeys to its east. Metres, with y up.
import { seededRandom } from '../src/core/random.js';
import { generateRows, SIZE_CELLS } from './generators.js';
import { ObjWriter, type Point } from './obj-writer.js';

const LAND_CELL_METRES = 4;
const DUNGEON = { cells: 64, cellMetres: 2, storeys: 4, drop: 5 };
/** The hall that crosses each storey, from one flight of stairs to the next. */
const HALL_METRES = 8;
const ROAD_METRES = 24;
const STAIRS = { run: 10, landing: 4 };
/** Of cliffs, woods and the dungeon's walls. It hides a standing body, and fits under a bridge. */
const WALL_METRES = 3;
const DROP_RUN_METRES = 2;
const BRIDGE = { cells: 16, rampCells: 3, width: 8, height: 4, landCellsEach: 4000 };

export interface Level {
  readonly obj: string;
  /** A point on the ground, from which all of it can be reached. */
  readonly entrance: Point;
  /** Boxes that each shut a hall or a bridge. */
  readonly doorways: [Point, Point][];
  readonly drops: Drop[];
}

/** A straight run off the side of a bridge or a flight of stairs, onto ground. */
export interface Drop {
  readonly top: Point;
  readonly edge: Point;
  readonly bottom: Point;
}

/** A rectangle of floor that may slope along x. */
interface Floor {
  readonly x: readonly [number, number];
  readonly z: readonly [number, number];
  readonly heights: readonly [number, number];
}

export function makeRealm(metres: number, seed: number): Level {
  const cells = Math.max(SIZE_CELLS.min, Math.round(metres / LAND_CELL_METRES));
  const writer = new ObjWriter('A realm, made for marchfield by `npm run maps -- --kind realm`. Metres, y up.');
  const land = generateRows('battlefield', cells, seed);
  const side = cells * LAND_CELL_METRES;
  const road = Math.floor(cells / 4);
  // It runs from the east edge to the first ground.
  for (const row of [road, road + 1]) land[row] = land[row].replace(/[^.]*$/, (shut) => '.'.repeat(shut.length));
  addCells(writer, land, LAND_CELL_METRES, [0, 0, 0]);
  const bridges = addBridges(writer, land, seed);
  const north = road * LAND_CELL_METRES;
  addFloor(writer, { x: [side, side + ROAD_METRES], z: [north, north + HALL_METRES], heights: [0, 0] });
  const { entrance, doorways, drops } = addDungeon(writer, side + ROAD_METRES, north, seed);
  return {
    obj: writer.toString(),
    entrance,
    doorways: [...doorways, ...bridges.doorways],
    drops: [...drops, ...bridges.drops],
  };
}

/** The dungeon alone. */
export function makeDungeon(seed: number): Level {
  const writer = new ObjWriter('A dungeon, made for marchfield. Metres, y up.');
  return { ...addDungeon(writer, 0, 0, seed), obj: writer.toString() };
}

/** `west` and `north` are of the top storey's hall. */
function addDungeon(writer: ObjWriter, west: number, north: number, seed: number): Omit<Level, 'obj'> {
  const { cells, cellMetres, storeys, drop } = DUNGEON;
  const side = cells * cellMetres;
  const doorways: Level['doorways'] = [];
  const drops: Drop[] = [];
  for (let storey = 0; storey < storeys; storey++) {
    const height = -drop * storey;
    const rows = generateRows('dungeon', cells, seed + storey);
    rows.fill('.'.repeat(cells), cells / 2, cells / 2 + HALL_METRES / cellMetres);
    addCells(writer, rows, cellMetres, [west, height, north - side / 2]);
    for (const x of [west + side / 4, west + (3 * side) / 4]) doorways.push(doorwayAt([x, height, north], HALL_METRES));
    if (storey === storeys - 1) break;
    const isEast = storey % 2 === 0;
    drops.push(addStairs(writer, [isEast ? west + side : west, height, north], isEast ? 1 : -1));
  }
  return { entrance: [west + 2, 0, north + HALL_METRES / 2], doorways, drops };
}

/** Out along one half of the hall's width, and back along the other. */
function addStairs(writer: ObjWriter, [x, top, north]: Point, outward: number): Drop {
  const [turn, end] = [x + outward * STAIRS.run, x + outward * (STAIRS.run + STAIRS.landing)];
  const [middle, south] = [north + HALL_METRES / 2, north + HALL_METRES];
  const half = top - DUNGEON.drop / 2;
  addFloor(writer, { x: [x, turn], z: [north, middle], heights: [top, half] });
  addFloor(writer, { x: [turn, end], z: [north, south], heights: [half, half] });
  addFloor(writer, { x: [x, turn], z: [middle, south], heights: [top - DUNGEON.drop, half] });
  const down = DUNGEON.drop / 8;
  return dropAt([x + (outward * STAIRS.run) / 4, top - down, middle], top - DUNGEON.drop + down);
}

/** Each has open ground at both ramps, and both ground and something that cannot be walked under its span. */
function addBridges(writer: ObjWriter, land: readonly string[], seed: number): Pick<Level, 'doorways' | 'drops'> {
  const { cells, rampCells, width, height, landCellsEach } = BRIDGE;
  const site = new RegExp(`^\\.{${rampCells + 2}}.*[WT@].*\\.{${rampCells + 2}}$`);
  const random = seededRandom(seed);
  const taken: [number, number][] = [];
  const wanted = land.length ** 2 / landCellsEach;
  for (let tries = 0; tries < land.length ** 2 && taken.length < wanted; tries++) {
    const [column, row] = [land.length - cells - 2, land.length - 1].map((end) => Math.floor(random() * end));
    const fits = [row, row + 1].every((each) => site.test(land[each].slice(column, column + cells + 2)));
    if (fits && taken.every(([x, z]) => Math.max(Math.abs(x - column), Math.abs(z - row)) > 2 * cells))
      taken.push([column, row]);
  }
  const drops: Drop[] = [];
  const doorways = taken.map(([column, row]) => {
    const xs = [0, rampCells, cells - rampCells, cells].map((along) => (column + 1 + along) * LAND_CELL_METRES);
    const heights = [0, height, height, 0];
    const z = [row * LAND_CELL_METRES, row * LAND_CELL_METRES + width] as const;
    for (const part of [0, 1, 2])
      addFloor(writer, { x: [xs[part], xs[part + 1]], z, heights: [heights[part], heights[part + 1]] });
    const [first, end] = [column + 1 + rampCells, column + 1 + cells / 2];
    const beside = land[row + 2]?.slice(first, end).indexOf('...') ?? -1;
    if (beside >= 0) drops.push(dropAt([(first + beside + 1.5) * LAND_CELL_METRES, height, z[1]], 0));
    return doorwayAt([(xs[1] + xs[2]) / 2, height, z[0]], width);
  });
  return { doorways, drops };
}

/** It runs southward. */
function dropAt(edge: Point, bottomHeight: number): Drop {
  const [x, height, z] = edge;
  return { top: [x, height, z - DROP_RUN_METRES], edge, bottom: [x, bottomHeight, z + DROP_RUN_METRES] };
}

function doorwayAt([x, height, north]: Point, width: number): [Point, Point] {
  return [
    [x - 0.5, height - 1, north],
    [x + 0.5, height + 2, north + width],
  ];
}

function addCells(writer: ObjWriter, rows: readonly string[], metres: number, [west, height, north]: Point): void {
  for (const [row, letters] of rows.entries()) {
    const z = [north + row * metres, north + (row + 1) * metres] as const;
    for (const { 0: run, index } of letters.matchAll(/\.+|S+/g)) {
      const x = [west + index * metres, west + (index + run.length) * metres] as const;
      addFloor(writer, { x, z, heights: [height, height] }, run[0] === 'S' ? 'mud' : 'stone');
    }
  }
  const columns = Array.from(rows[0], (_, column) => rows.map((letters) => letters[column]).join(''));
  addWalls(writer, rows, (along, across, up) => [west + along * metres, height + up, north + across * metres]);
  addWalls(writer, columns, (along, across, up) => [west + across * metres, height + up, north + along * metres]);
}

/** Between each line of cells and the next, wherever just one of the two blocks sight. */
function addWalls(
  writer: ObjWriter,
  lines: readonly string[],
  pointAt: (along: number, across: number, up: number) => Point,
): void {
  const isOpaque = (letter: string): boolean => letter === '@' || letter === 'T';
  for (let line = 1; line < lines.length; line++) {
    const marks = Array.from(lines[line], (letter, at) => Number(isOpaque(letter) !== isOpaque(lines[line - 1][at])));
    for (const { 0: run, index } of marks.join('').matchAll(/1+/g)) {
      const [foot, top] = [0, WALL_METRES].map((up) => [index, index + run.length].map((at) => pointAt(at, line, up)));
      writer.addFace([...foot, ...top.reverse()], 'stone');
    }
  }
}

function addFloor(writer: ObjWriter, { x, z, heights }: Floor, material = 'stone'): void {
  const [west, east] = x[0] < x[1] ? [0, 1] : [1, 0];
  const corner = (end: number, side: number): Point => [x[end], heights[end], z[side]];
  writer.addFace([corner(west, 0), corner(west, 1), corner(east, 1), corner(east, 0)], material);
}
