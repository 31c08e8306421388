import type { Random } from '../src/core/random.js';
import { type Brush, Canvas, clear, type Vector2, WALL } from './canvas.js';
import { between, pick, wholeBetween } from './chance.js';
import { fillUnreachable } from './fill-unreachable.js';
import { linkLattice } from './lattice.js';
import { windingTrail } from './trail.js';

/** The side of the plot that each room has to itself. */
const PLOT_CELLS = 40;
/** Few loops, so that most routes are far longer than the straight line. */
const LOOP_SHARE = 0.15;
const CORRIDOR_SWAY = 0.25;
/** Corridors are 3 to 7 cells wide. */
const CORRIDOR_RADIUS_CELLS = { min: 1.8, max: 3.2 };
const PILLAR_PITCH_CELLS = 7;
const PILLAR_CELLS = 2;

interface Room {
  centre: Vector2;
  /** How far the room may spread from its centre. */
  reach: number;
}

type Digger = (canvas: Canvas, random: Random, room: Room) => void;

/** A digger that is listed twice is twice as common. */
const DIGGERS: Digger[] = [digChambers, digChambers, digCave, digCave, digPillaredHall, digJunction];

const build: Brush = () => WALL;

/** Chambers, caves and halls in solid rock, joined by winding corridors. */
export function drawDungeon(random: Random, size: number): Canvas {
  const canvas = new Canvas(size);
  const columns = Math.max(2, Math.round(size / PLOT_CELLS));
  const rooms = placeRooms(random, columns, size / columns);
  for (const room of rooms) pick(random, DIGGERS)(canvas, random, room);
  for (const [first, second] of linkLattice(random, { columns, rows: columns }, LOOP_SHARE)) {
    digCorridor(canvas, random, rooms[first].centre, rooms[second].centre);
  }
  fillUnreachable(canvas, rooms[0].centre, WALL);
  return canvas;
}

function placeRooms(random: Random, columns: number, plot: number): Room[] {
  return Array.from({ length: columns * columns }, (_, node) => {
    const reach = Math.floor(plot * between(random, 0.25, 0.45));
    const slack = Math.max(0, plot / 2 - reach - 2);
    const place = (index: number): number => Math.floor((index + 0.5) * plot + between(random, -slack, slack));
    return { centre: { x: place(node % columns), y: place(Math.floor(node / columns)) }, reach };
  });
}

/** Three boxes that overlap at the centre make L, T and cross shapes. */
function digChambers(canvas: Canvas, random: Random, { centre, reach }: Room): void {
  for (let box = 0; box < 3; box++) {
    const [left, right, up, down] = Array.from({ length: 4 }, () => wholeBetween(random, 2, reach));
    canvas.paintBox({ x: centre.x - left, y: centre.y - up }, left + right, up + down, clear);
  }
}

function digCave(canvas: Canvas, random: Random, { centre, reach }: Room): void {
  canvas.paintDisc(centre, reach / 2, clear);
  for (let hollow = 0; hollow < reach; hollow++) {
    const radius = reach * between(random, 0.2, 0.45);
    const scatter = (): number => (reach - radius) * between(random, -1, 1);
    canvas.paintDisc({ x: centre.x + scatter(), y: centre.y + scatter() }, radius, clear);
  }
}

function digPillaredHall(canvas: Canvas, random: Random, { centre, reach }: Room): void {
  const aisle = PILLAR_PITCH_CELLS - PILLAR_CELLS;
  const mostPillars = Math.max(0, Math.floor((2 * reach - aisle) / PILLAR_PITCH_CELLS));
  const side = (): number => wholeBetween(random, Math.ceil(mostPillars / 2), mostPillars) * PILLAR_PITCH_CELLS + aisle;
  const [width, height] = [side(), side()];
  const corner = { x: centre.x - Math.floor(width / 2), y: centre.y - Math.floor(height / 2) };
  canvas.paintBox(corner, width, height, clear);
  for (let y = aisle; y < height; y += PILLAR_PITCH_CELLS) {
    for (let x = aisle; x < width; x += PILLAR_PITCH_CELLS) {
      canvas.paintBox({ x: corner.x + x, y: corner.y + y }, PILLAR_CELLS, PILLAR_CELLS, build);
    }
  }
}

/** No room to speak of: only a widening where corridors meet. */
function digJunction(canvas: Canvas, _random: Random, { centre, reach }: Room): void {
  canvas.paintDisc(centre, reach / 3, clear);
}

function digCorridor(canvas: Canvas, random: Random, from: Vector2, to: Vector2): void {
  const radius = between(random, CORRIDOR_RADIUS_CELLS.min, CORRIDOR_RADIUS_CELLS.max);
  for (const point of windingTrail(random, from, to, CORRIDOR_SWAY)) canvas.paintDisc(point, radius, clear);
}
