// Tells before a long bake that a level seems not to be in metres.
import { CallError } from '../../core/errors.js';
import { dot } from '../baking/face-geometry.js';
import { areaFacing, cornersOf, findFloors, frontOf, type Level } from '../baking/level.js';
import { checkCells, floorBounds } from '../baking/tiles.js';
import type { LoadParams, ReadMap } from './read-map.js';

/** Floors of 400 m square at the default cell size. Less is baked in seconds, and its `bounds` then tell the unit. */
const LONG_BAKE_CELLS = 4_000_000;
/** A square of 4 km at the default cell size. A larger level in metres has a triangle for every so many cells. */
const [MAX_BARE_CELLS, MAX_CELLS_PER_TRIANGLE] = [400_000_000, 16_384];
/** In body heights. Half the area of a level's walls is this tall in centimetres, and in metres only among towers. */
const TALL_WALL = 40;
/** In body heights. In centimetres a stair's riser is taller, and in metres a house of three storeys is not. */
const SMALL_DETAIL = 5;
/** The sine of the angle by which a wall may lean. Cliffs lean more. */
const MAX_WALL_LEAN = 0.05;

const FIX = 'if it is in centimetres, set scale to 0.01';

interface Wall {
  readonly height: number;
  readonly area: number;
}

export function levelOf({ source }: ReadMap): { level: Level; radii: readonly number[] } | undefined {
  return source.kind === 'mesh' && source.mesh.kind === 'level' ? source.mesh : undefined;
}

/**
 * Refuses a level whose walls show that it is in a small unit, and passes one whose walls show metres. Open ground and
 * towers show neither, so for a long bake of those it returns a notice. A call that gives `scale` has said what the unit is.
 */
export function checkUnits(read: ReadMap, { scale }: LoadParams): string | undefined {
  const level = levelOf(read)?.level;
  if (scale !== undefined || !level) return undefined;
  const { cellSize, bodyHeight } = level.settings;
  const likelyCells = Math.max(MAX_BARE_CELLS, MAX_CELLS_PER_TRIANGLE * level.costs.length);
  checkCells(level.settings, floorBounds(level, findFloors(level)), likelyCells);
  const floorArea = areaFacing(level, [0, 0, 1]);
  if (floorArea < LONG_BAKE_CELLS * cellSize * cellSize) return undefined;
  const floors = `the level has floors of ${Math.round(floorArea)} square units`;
  const walls = wallsByHeight(level);
  const typical = medianHeightByArea(walls);
  if (typical > 0 && typical < SMALL_DETAIL * bodyHeight) return undefined;
  if (typical < TALL_WALL * bodyHeight || walls[walls.length >> 1].height < SMALL_DETAIL * bodyHeight)
    return `${floors}, which take long to bake; ${FIX}`;
  throw new CallError(
    'badMap',
    `${floors} and walls ${Math.round(typical)} high, for bodies ${bodyHeight} high; ` +
      `${FIX}, and if it really is that large, set scale to 1`,
  );
}

function wallsByHeight(level: Level): Wall[] {
  const walls: Wall[] = [];
  for (let triangle = 0; triangle < level.costs.length; triangle++) {
    const normal = frontOf(level, triangle);
    const length = Math.sqrt(dot(normal, normal));
    if (Math.abs(normal[2]) >= MAX_WALL_LEAN * length) continue;
    const heights = cornersOf(level, triangle).map(([, , height]) => height);
    walls.push({ height: Math.max(...heights) - Math.min(...heights), area: length / 2 });
  }
  return walls.sort((first, second) => first.height - second.height);
}

function medianHeightByArea(walls: readonly Wall[]): number {
  let remaining = walls.reduce((sum, { area }) => sum + area, 0) / 2;
  for (const { height, area } of walls) {
    remaining -= area;
    if (remaining <= 0) return height;
  }
  return 0;
}
