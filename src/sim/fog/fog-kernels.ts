// The kernels of a team's update: each viewer's viewshed, then their union, and then what that changes. The last two
// take the grid in bands of rows.
import { grown } from '../../core/arrays.js';
import { clamp } from '../../core/geometry.js';
import { classOfLayer } from '../../nav/nav-map.js';
import { EYE_SHARE } from '../../nav/sight/sight.js';
import { Vector3 } from '../../nav/vector.js';
import { currentPosition } from '../body/pose.js';
import type { Kernel, KernelSet } from '../kernels/parallel.js';
import { sightOf } from '../perception/sensing.js';
import { AttachedWorld, type FrozenWorld, type SharedWorld } from '../state/frozen-world.js';
import { type GridSize, rowWordsOf } from './bit-rows.js';
import { Footprint } from './footprint.js';
import type { Occlusion } from './occlusion.js';
import type { TeamCells } from './team-cells.js';
import { Viewsheds } from './viewshed.js';
import { fieldOfViewOf } from './vision.js';

/** Each band looks through all the viewers for its own. With more rows, a map would have too few bands to share out. */
const BAND_ROWS = 64;

/** A viewer's record. An agent has a `slot` and a `viewshed`. An observer has the slot `OBSERVER`, and the rest. */
export const VIEWER = { slot: 0, viewshed: 1, column: 1, row: 2, squaredRadius: 3, size: 4 } as const;
export const OBSERVER = -1;

// V8 folds a module's own constants into its code, and not exported ones.
const { slot: SLOT, viewshed: VIEWSHED, column: COLUMN, row: ROW, squaredRadius: SQUARED_RADIUS, size: SIZE } = VIEWER;

export interface FogWork {
  readonly cells: TeamCells;
  readonly occlusion: Occlusion;
  readonly viewsheds: Int32Array;
  readonly viewers: Int32Array;
  readonly viewerCount: number;
  /** For each viewer, the first row that it may see, and above 16 bits the last. */
  readonly reaches: Int32Array;
  readonly seen: Int32Array;
  /** The viewers are added to what an earlier batch of them has seen. */
  readonly isContinued: boolean;
}

export class FogInput {
  readonly world: FrozenWorld;
  readonly work: FogWork;
  private attached: Viewsheds | undefined;

  constructor(world: FrozenWorld, work: FogWork) {
    this.world = world;
    this.work = work;
  }

  get viewsheds(): Viewsheds {
    this.attached ??= new Viewsheds(this.work.viewsheds, this.work.occlusion, this.world.dynamicMap.sight());
    return this.attached;
  }
}

const position = new Vector3();
const disc = new Footprint();
/** The viewers that reach into the current band. */
let nearby = new Int32Array(0);

export function bandCountOf({ height }: GridSize): number {
  return Math.ceil(height / BAND_ROWS);
}

/** The words in a row of `seen`. The spare one keeps a band from writing into the next. */
export function strideOf(grid: GridSize): number {
  return rowWordsOf(grid) + 1;
}

/** No cell of the grid is further off. */
export function limitedSight({ width, height }: GridSize, sight: number): number {
  return Math.min(sight, width + height);
}

/** It sees from the centre of the cell that it is in. The footprint lasts until the next call. */
export function footprintOf(grid: GridSize, at: Vector3, sight: number): Footprint {
  const radius = limitedSight(grid, sight);
  disc.place(grid, clamp(at.x, 0, grid.width - 1) | 0, clamp(at.y, 0, grid.height - 1) | 0, (radius * radius) | 0);
  return disc;
}

export const updateViewsheds: Kernel<FogInput> = ({ world, work, viewsheds }, begin, end) => {
  const { viewers, reaches, occlusion } = work;
  const { columns } = world.agents;
  const { team, layer, height } = columns;
  for (let viewer = begin, at = begin * SIZE; viewer < end; viewer++, at += SIZE) {
    const slot = viewers[at + SLOT];
    if (slot === OBSERVER) disc.place(occlusion, viewers[at + COLUMN], viewers[at + ROW], viewers[at + SQUARED_RADIUS]);
    else {
      footprintOf(occlusion, currentPosition(world, slot, position), sightOf(columns, slot));
      viewsheds.update(viewers[at + VIEWSHED], disc, team[slot], classOfLayer(layer[slot]), EYE_SHARE * height[slot]);
    }
    reaches[viewer] = disc.top | ((disc.top + disc.height - 1) << 16);
  }
};

/** A band writes its rows of `seen`, and those rows of the viewsheds whose doubts it settles. */
export const uniteViewsheds: Kernel<FogInput> = (input, begin, end) => {
  for (let band = begin; band < end; band++)
    uniteInRows(input, band * BAND_ROWS, Math.min((band + 1) * BAND_ROWS, input.work.occlusion.height));
};

export const publishCells: Kernel<FogInput> = ({ work }, begin, end) => {
  for (let y = begin * BAND_ROWS; y < Math.min(end * BAND_ROWS, work.occlusion.height); y++) publishRow(work, y);
};

export const FOG_KERNELS: KernelSet<FogInput, SharedWorld & Pick<FogInput, 'work'>> = {
  name: 'fog',
  kernels: [updateViewsheds, uniteViewsheds, publishCells],
  attach: (shared) => new FogInput(new AttachedWorld(shared), shared.work),
};

/** Rays come last, when most of the cells in doubt have been seen by somebody else. */
function uniteInRows({ world, work, viewsheds }: FogInput, firstRow: number, endRow: number): void {
  const { viewers, seen, occlusion } = work;
  const { fieldOfView } = world.agents.columns;
  const stride = strideOf(occlusion);
  if (!work.isContinued) seen.fill(0, firstRow * stride, endRow * stride);
  const count = listNearby(work, firstRow, endRow);
  const list = nearby;
  let unsettled = 0;
  for (let index = 0; index < count; index++) {
    const at = list[index];
    const slot = viewers[at + SLOT];
    if (slot === OBSERVER) revealCircle(work, at, firstRow, endRow);
    else if (fieldOfView[slot] > 0) list[unsettled++] = at;
    else {
      viewsheds.addTo(viewers[at + VIEWSHED], seen, stride, firstRow, endRow);
      if (viewsheds.hasDoubts(viewers[at + VIEWSHED])) list[unsettled++] = at;
    }
  }
  for (let index = 0; index < unsettled; index++) {
    const isFaced = fieldOfViewOf(world, viewers[list[index] + SLOT]);
    viewsheds.settle(viewers[list[index] + VIEWSHED], seen, stride, firstRow, endRow, isFaced);
  }
}

/** It counts without a branch, which would often be mispredicted. */
function listNearby({ reaches, viewerCount }: FogWork, firstRow: number, endRow: number): number {
  if (nearby.length <= viewerCount) nearby = grown(nearby, viewerCount + 1);
  const list = nearby;
  let count = 0;
  for (let viewer = 0; viewer < viewerCount; viewer++) {
    const reach = reaches[viewer];
    list[count] = viewer * SIZE;
    count += (((reach & 0xffff) - endRow) & (firstRow - 1 - (reach >> 16))) >>> 31;
  }
  return count;
}

function revealCircle({ viewers, seen, occlusion }: FogWork, at: number, firstRow: number, endRow: number): void {
  disc.place(occlusion, viewers[at + COLUMN], viewers[at + ROW], viewers[at + SQUARED_RADIUS]);
  for (let y = Math.max(disc.top, firstRow); y < Math.min(disc.top + disc.height, endRow); y++)
    disc.fillRow(y, seen, y * strideOf(occlusion), 0);
}

/** A wall is visible if a cell beside it is seen, as a line to its own centre would mostly pass through the next wall. */
function publishRow({ cells, seen, occlusion }: FogWork, y: number): void {
  const { explored, visible, wordRevisions, revision } = cells;
  const { walls, height } = occlusion;
  const stride = strideOf(occlusion);
  const up = y > 0 ? -stride : 0;
  const down = y < height - 1 ? stride : 0;
  const end = (y + 1) * (stride - 1);
  for (let word = y * (stride - 1), at = y * stride, before = 0, own = seen[at]; word < end; word++, at++) {
    const after = seen[at + 1];
    const beside = (own << 1) | (before >>> 31) | (own >>> 1) | (after << 31) | seen[at + up] | seen[at + down];
    const shown = own | (walls[word] & beside);
    before = own;
    own = after;
    if (shown === visible[word]) continue;
    wordRevisions[word] = revision;
    cells.rowRevisions[y] = revision;
    explored[word] |= shown;
    visible[word] = shown; // Last, since it tells a band that is run again what is done.
  }
}
