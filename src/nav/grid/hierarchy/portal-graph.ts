// The portals of each sector, and what it costs to walk between them. Those of the bare map are measured with the layer.
// Those of a tile that obstacles rewrote are measured by each thread as its searches come to them, so an edit pays nothing.
import { sharedArray } from '../../../core/arrays.js';
import { lowestBit } from '../../../core/bits.js';
import { RecentCache } from '../../../core/recent-cache.js';
import { WALL } from '../../obstacles/obstacle.js';
import type { Cells } from '../cells.js';
import { FIRST_DIAGONAL, packCell, STEP_X, STEP_Y, STRAIGHT_UNITS } from '../directions.js';
import { BARE_PORTALS, costOf, regionOf, SECTOR_MASK, SECTOR_SIDE, serialOfTile } from '../tile.js';
import { CLOSED_BORDER, placePortals } from './portal-placement.js';
import { cellWithinSector, SectorDijkstra, UNREACHABLE, unitsBetween } from './within-sector.js';

// A sector's words: how many portals it has, the words of each, then a row for each with its costs to them all.
const PORTAL_WORDS = 4;
/** Counted within the tile. */
const PORTAL_CELL = 0;
const PORTAL_REGION = 1;
/** The cell across the border, packed, from the sector's corner. */
const PORTAL_BEYOND = 2;
const PORTAL_STEP_COST = 3;
const UNMEASURED = -1;

/** By the tile's serial. About a kilobyte each, and enough for four layers of 1024 by 1024 cells with every sector built on. */
export const rewrittenPortals = new RecentCache<number, Int32Array>(4096);

const dijkstra = new SectorDijkstra();
const crossingCosts = new Int32Array(SECTOR_SIDE);

/** Reads the portals of one sector at a time. A portal is known by its index there. */
export class SectorPortals {
  count = 0;
  words: Int32Array = crossingCosts;
  private first = 0;
  private tileWords: Int32Array = crossingCosts;
  private tile = 0;
  private corner = 0;

  /** Turns to the sector that holds a cell. */
  open(bare: Int32Array, cells: Cells, x: number, y: number): this {
    const tile = cells.table[cells.sectorAt(x, y)];
    const serial = serialOfTile(cells.words, tile);
    if (serial === 0) return this.attach(bare, cells.words[tile + BARE_PORTALS], cells, x, y);
    return this.attach(rewrittenPortalsAt(serial, cells, x, y), 0, cells, x, y);
  }

  attach(words: Int32Array, at: number, cells: Cells, x: number, y: number): this {
    this.words = words;
    this.count = words[at];
    this.first = at + 1;
    this.tileWords = cells.words;
    this.tile = cells.table[cells.sectorAt(x, y)];
    this.corner = packCell(x & ~SECTOR_MASK, y & ~SECTOR_MASK);
    return this;
  }

  /** The packed cell that a portal leads to. It is a portal of its own sector. */
  beyond(portal: number): number {
    return this.corner + this.field(portal, PORTAL_BEYOND);
  }

  stepCost(portal: number): number {
    return this.field(portal, PORTAL_STEP_COST);
  }

  /** A corner cell may be two portals, whose costs are the same. */
  portalAt(x: number, y: number): number {
    const cell = cellWithinSector(x, y);
    for (let portal = 0; portal < this.count; portal++) if (this.field(portal, PORTAL_CELL) === cell) return portal;
    throw new Error('two sectors disagree about a portal on their border');
  }

  /** Where a portal's costs to all the portals start in `words`. */
  rowOf(portal: number): number {
    const rows = this.first + this.count * PORTAL_WORDS;
    if (this.words[rows + portal * this.count + portal] === UNMEASURED) this.measureRow(rows, portal);
    return rows + portal * this.count;
  }

  /** Writes the cost from a cell to each portal. */
  measureFrom(x: number, y: number, out: Int32Array): void {
    const cell = cellWithinSector(x, y);
    dijkstra.setSource(this.tileWords, this.tile, cell);
    for (let portal = 0; portal < this.count; portal++) out[portal] = this.measureTo(dijkstra, portal, cell);
  }

  /** The same as if the cell's region were open ground of its cost, which takes no search. */
  guessFrom(x: number, y: number, out: Int32Array): void {
    const cell = cellWithinSector(x, y);
    const cost = costOf(this.tileWords[this.tile + cell]);
    for (let portal = 0; portal < this.count; portal++)
      out[portal] = this.sharesRegion(portal, cell)
        ? cost * unitsBetween(cell, this.field(portal, PORTAL_CELL))
        : UNREACHABLE;
  }

  /** A walk costs the same both ways, so the order in which rows are measured changes no cost. */
  private measureRow(rows: number, from: number): void {
    const { words, count } = this;
    const cell = this.field(from, PORTAL_CELL);
    dijkstra.setSource(this.tileWords, this.tile, cell);
    for (let to = 0; to < count; to++) {
      if (words[rows + from * count + to] !== UNMEASURED) continue;
      words[rows + from * count + to] = this.measureTo(dijkstra, to, cell);
      words[rows + to * count + from] = words[rows + from * count + to];
    }
  }

  private measureTo(dijkstra: SectorDijkstra, portal: number, from: number): number {
    return this.sharesRegion(portal, from) ? dijkstra.costTo(this.field(portal, PORTAL_CELL)) : UNREACHABLE;
  }

  private sharesRegion(portal: number, cell: number): boolean {
    return this.field(portal, PORTAL_REGION) === regionOf(this.tileWords[this.tile + cell]);
  }

  private field(portal: number, offset: number): number {
    return this.words[this.first + portal * PORTAL_WORDS + offset];
  }
}

/** Measures the portals of every bare tile, and notes in each tile where they are. Sectors that share a tile share them. */
export function buildBarePortals(cells: Cells): Int32Array {
  const byTile = new Map<number, Int32Array>();
  const portals = new SectorPortals();
  let usedWords = 0;
  for (const [sector, tile] of cells.table.entries()) {
    if (byTile.has(tile)) continue;
    const x = (sector % cells.sectorColumns) * SECTOR_SIDE;
    const y = Math.floor(sector / cells.sectorColumns) * SECTOR_SIDE;
    portals.attach(layOutPortals(cells, x, y), 0, cells, x, y);
    for (let portal = 0; portal < portals.count; portal++) portals.rowOf(portal);
    byTile.set(tile, portals.words);
    cells.words[tile + BARE_PORTALS] = usedWords;
    usedWords += portals.words.length;
  }
  const all = sharedArray(Int32Array, usedWords);
  for (const [tile, words] of byTile) all.set(words, cells.words[tile + BARE_PORTALS]);
  return all;
}

function rewrittenPortalsAt(serial: number, cells: Cells, x: number, y: number): Int32Array {
  return rewrittenPortals.get(serial, () => layOutPortals(cells, x & ~SECTOR_MASK, y & ~SECTOR_MASK));
}

/** A sector's words with no cost measured yet. They depend on its cells and its rim alone, as its tile does. */
function layOutPortals(cells: Cells, left: number, top: number): Int32Array {
  const fields: number[] = [];
  for (let side = 0; side < FIRST_DIAGONAL; side++) {
    const [stepX, stepY] = [STEP_X[side], STEP_Y[side]];
    for (let along = 0; along < SECTOR_SIDE; along++) {
      const x = left + onBorder(stepX, along);
      const y = top + onBorder(stepY, along);
      const inside = cells.costAt(x, y);
      const outside = cells.costAt(x + stepX, y + stepY);
      crossingCosts[along] = inside === WALL || outside === WALL ? CLOSED_BORDER : inside + outside;
    }
    for (let places = placePortals(crossingCosts); places !== 0; places &= places - 1) {
      const along = lowestBit(places);
      const [x, y] = [onBorder(stepX, along), onBorder(stepY, along)];
      const region = regionOf(cells.wordAt(left + x, top + y));
      fields.push(
        cellWithinSector(x, y),
        region,
        packCell(x + stepX, y + stepY),
        STRAIGHT_UNITS * crossingCosts[along],
      );
    }
  }
  const count = fields.length / PORTAL_WORDS;
  const words = new Int32Array(1 + fields.length + count * count).fill(UNMEASURED);
  words.set([count, ...fields]);
  return words;
}

/** One coordinate of a cell on the side that `step` leaves by. */
function onBorder(step: number, along: number): number {
  if (step === 0) return along;
  return step > 0 ? SECTOR_MASK : 0;
}
