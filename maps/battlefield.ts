import type { Random } from '../src/core/random.js';
import { type Brush, Canvas, clear, SWAMP, TREES, type Vector2, WATER } from './canvas.js';
import { between } from './chance.js';
import { fillUnreachable } from './fill-unreachable.js';
import { Landscape } from './landscape.js';
import { linkLattice } from './lattice.js';
import { Plateaus } from './plateaus.js';
import { windingTrail } from './trail.js';

/** A base's radius, and its centre's distance from the edges. On a map of 128 cells that is 10. */
const BASE_PITCHES = 0.32;
/** A square body 5 cells wide needs 3.6 where the road runs diagonally, and a little more for rounding. */
const ROAD_RADIUS_CELLS = 4;
/** Each road is widened by up to this, so that large maps have both tight chokes and broad ramps. */
const ROAD_WIDENING_PITCHES = 0.05;
/** On the smallest maps, roads of the full width would clear everything. */
const WIDEST_ROAD_PITCHES = 0.14;
const ROAD_SWAY = 0.12;
/** Enough alternative routes that an army can be flanked. */
const LOOP_SHARE = 0.35;
const SHALLOWS_CELLS = 1.5;
const PLATEAUS_PER_FORD = 2;

type Road = [Vector2, Vector2];

const makeShallow: Brush = (letter) => (letter === WATER ? SWAMP : letter);

/**
 * An RTS map with a base in each corner. Everything is drawn twice, the second time turned half round, so that opposite
 * bases are equal. The seam between the halves lies under the river.
 */
export function drawBattlefield(random: Random, size: number): Canvas {
  const canvas = new Canvas(size);
  const plateaus = new Plateaus(random, size);
  drawLand(canvas, new Landscape(random, size, plateaus));
  const baseRadius = Math.round(BASE_PITCHES * plateaus.pitch);
  const bases = [baseRadius, size - 1 - baseRadius].map((x) => ({ x, y: baseRadius }));
  for (const base of bases) paintTwice(canvas, base, baseRadius, clear);
  const roads = [...baseRoads(plateaus, bases), ...ramps(random, plateaus), ...fords(canvas, plateaus)];
  for (const road of roads) drawRoad(canvas, random, road, plateaus.pitch);
  fillUnreachable(canvas, bases[0], TREES);
  return canvas;
}

function drawLand({ size, cells }: Canvas, landscape: Landscape): void {
  const riverRows = Array.from({ length: size }, (_, x) => landscape.riverRow(x));
  for (let y = 0; y < size; y++) {
    for (let x = 0; x < size; x++) {
      // Reaches a little past the river's middle, so that rounding leaves no cell undrawn.
      if (y > riverRows[x] + 0.5) continue;
      const cell = y * size + x;
      cells[cell] = landscape.letterAt(x, y, riverRows[x] - y);
      cells[cells.length - 1 - cell] = cells[cell];
    }
  }
}

function baseRoads({ centres, columns }: Plateaus, [west, east]: Vector2[]): Road[] {
  return [
    [west, centres[0]],
    [east, centres[columns - 1]],
  ];
}

/** A road between two plateaus is a ramp where it cuts a cliff. */
function ramps(random: Random, plateaus: Plateaus): Road[] {
  const { centres } = plateaus;
  return linkLattice(random, plateaus, LOOP_SHARE).map(([first, second]) => [centres[first], centres[second]]);
}

/** Roads from the river's western plateaus to those that face them. Turning them half round gives the eastern fords. */
function fords(canvas: Canvas, { centres, columns }: Plateaus): Road[] {
  const bank = centres.slice(-columns);
  const roads: Road[] = [];
  for (let column = 0; column < columns / 2; column += PLATEAUS_PER_FORD) {
    roads.push([bank[column], turned(canvas, bank[columns - 1 - column])]);
  }
  return roads;
}

function drawRoad(canvas: Canvas, random: Random, [from, to]: Road, pitch: number): void {
  const wanted = ROAD_RADIUS_CELLS + between(random, 0, ROAD_WIDENING_PITCHES * pitch);
  const radius = Math.min(wanted, WIDEST_ROAD_PITCHES * pitch);
  for (const point of windingTrail(random, from, to, ROAD_SWAY)) {
    paintTwice(canvas, point, radius + SHALLOWS_CELLS, makeShallow);
    paintTwice(canvas, point, radius, clear);
  }
}

function paintTwice(canvas: Canvas, point: Vector2, radius: number, brush: Brush): void {
  // A whole centre turns without rounding, so both discs cover exactly the same cells.
  const centre = { x: Math.round(point.x), y: Math.round(point.y) };
  canvas.paintDisc(centre, radius, brush);
  canvas.paintDisc(turned(canvas, centre), radius, brush);
}

function turned({ size }: Canvas, { x, y }: Vector2): Vector2 {
  return { x: size - 1 - x, y: size - 1 - y };
}
