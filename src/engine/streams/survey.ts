// Chooses how a round finds the agents that need a pose. Each way finds all who are in view, so no frame depends on it.
import { grown } from '../../core/arrays.js';
import { Vector3 } from '../../nav/vector.js';
import { Alliance, DEFAULT_SIGHT, queries, RIDING, sightOf, type WorldView } from '../../sim/world/index.js';
import type { Interest } from './interest-filters.js';
import { type Area, Centres } from './kernels/centres.js';
import { cellCountOf, type Grid, strideOf } from './kernels/grid.js';
import type { Bins, Survey } from './kernels/input.js';
import { EVERY_TEAM, NO_TEAM, OWN_SIGHT } from './kernels/layout.js';
import { watch } from './watched.js';
import { reserve } from './workspace.js';

/** A view's interest, and how many it had in view at its latest update. */
export interface Demand {
  readonly interest: Interest;
  readonly count: number;
}

/** Finding an agent through the spatial hash, out of the order of memory, costs as much as passing over so many slots. */
const SLOTS_PER_SEARCHED_AGENT = 16;
/** A search costs as much as so many agents that it finds. */
const AGENTS_PER_SEARCH = 8;
/** Once teams see this share of a world, finding out whom to pose costs more than posing all. */
const TEAM_SHARE_FOR_ALL = 0.25;
/** Each view searches each part, so there are only as many as keep the threads busy. */
const PARTS_PER_THREAD = 2;
const MIN_PARTS = 4;
const AGENTS_PER_PART = 1024;
/** In the map's units. Between these, a cell's side follows the views' radius. */
const [MIN_CELL_SIDE, MAX_CELL_SIDE] = [2, 64];
const WATCHED_CELLS_PER_RADIUS = 4;
/** Those who are listed lie close together, in areas that would overlap in fewer cells. */
const WATCHED_CELLS_PER_LISTED = 8;
const BINS_PER_RADIUS = 2;
/** Fewer bins are quicker to clear and sum, and more of them keep distant agents out of a search. */
const AGENTS_PER_BIN = 2;
/** A team makes up to a search for each member, so it pays to have more and wider bins, which repeat less often. */
const BINS_PER_TEAM_MEMBER = 4;

const vector = new Vector3();
const centres = new Centres();
const alliance = new Alliance();
let isFound = new Uint8Array(0);

export function planSurvey(world: WorldView, demands: readonly Demand[]): Survey {
  const { slotCount } = world.agents;
  const radius = typicalRadiusOf(demands);
  const ownRiders = new Set<number>();
  const areas = wantsAll(world, demands) ? undefined : areasOf(world, demands, ownRiders);
  const isListed = areas !== undefined && isSearchCheaper(world, demands, areas);
  const count = isListed ? search(world, areas, ownRiders) : slotCount;
  const maxParts = Math.max(MIN_PARTS, PARTS_PER_THREAD * world.parallel.threads);
  const partSize = Math.ceil(count / Math.min(maxParts, Math.ceil(count / AGENTS_PER_PART))) || 1;
  return {
    isListed,
    count,
    partSize,
    watched:
      areas &&
      watchedBy(
        world,
        areas,
        gridOf(isListed ? WATCHED_CELLS_PER_LISTED * count : count, radius / WATCHED_CELLS_PER_RADIUS),
      ),
    bins: binsFor(count, partSize, radius, seenByTeamsOf(demands)),
    isSearched: demands.some(({ interest }) => interest.team !== EVERY_TEAM),
  };
}

/** A mean, so that one odd view does not give all the others cells of the wrong size. */
function typicalRadiusOf(demands: readonly Demand[]): number {
  let [sum, count] = [0, 0];
  const add = (leave: number): void => {
    sum += Math.min(leave, WATCHED_CELLS_PER_RADIUS * MAX_CELL_SIDE);
    count++;
  };
  for (const { interest } of demands) {
    if (interest.team >= 0) add(interest.leave === OWN_SIGHT ? DEFAULT_SIGHT : interest.leave);
    for (const { leave } of interest.circles) add(leave);
  }
  return sum / Math.max(count, 1);
}

function seenByTeamsOf(demands: readonly Demand[]): number {
  return demands.reduce((sum, { interest, count }) => (interest.team >= 0 ? sum + count : sum), 0);
}

function wantsAll({ agents }: WorldView, demands: readonly Demand[]): boolean {
  if (demands.some(({ interest }) => interest.team === EVERY_TEAM)) return true;
  return seenByTeamsOf(demands) > TEAM_SHARE_FOR_ALL * agents.count;
}

/** It also lists the teams' and their allies' agents that are inside a carrier, since the spatial hash does not have them. */
function areasOf(world: WorldView, demands: readonly Demand[], ownRiders: Set<number>): Area[] {
  const areas: Area[] = [];
  const teams = new Map<string, Interest>();
  for (const { interest } of demands) {
    const { team, leave, circles } = interest;
    for (const { x, y, leave } of circles) areas.push({ box: { minX: x, minY: y, maxX: x, maxY: y }, leave });
    if (team !== NO_TEAM) teams.set(`${team} ${leave}`, interest);
  }
  for (const interest of teams.values()) addAreasOfTeam(world, interest, areas, ownRiders);
  return areas;
}

function addAreasOfTeam(world: WorldView, { team, leave }: Interest, areas: Area[], ownRiders: Set<number>): void {
  const { columns, slotCount } = world.agents;
  const { team: teams, alive, riding } = columns;
  const widening = 1 + world.settings.lod.hysteresis;
  alliance.begin(world.hostility, team);
  centres.clear();
  for (let slot = 0; slot < slotCount; slot++) {
    if (alive[slot] === 0 || !alliance.has(teams[slot])) continue;
    const { x, y } = queries.currentPosition(world, slot, vector);
    centres.add(x, y, leave === OWN_SIGHT ? sightOf(columns, slot) * widening : leave);
    if (riding[slot] === RIDING.inside) ownRiders.add(slot);
  }
  for (const first of centres.group()) areas.push(centres.areaOf(first));
}

function isSearchCheaper({ agents }: WorldView, demands: readonly Demand[], areas: readonly Area[]): boolean {
  let expected = AGENTS_PER_SEARCH * areas.length;
  for (const { count } of demands) expected += count;
  return SLOTS_PER_SEARCHED_AGENT * expected < agents.slotCount;
}

/** Lists the riders, and the slots that the spatial hash has in or near the areas, each once. Returns how many. */
function search({ agents, spatialHash }: WorldView, areas: readonly Area[], ownRiders: ReadonlySet<number>): number {
  if (isFound.length < agents.slotCount) isFound = grown(isFound, agents.slotCount);
  const marks = isFound;
  const listed = reserve('listed', agents.slotCount);
  listed.set([...ownRiders]);
  let count = ownRiders.size;
  for (const { box, leave } of areas) {
    const foundCount = spatialHash.search(box.minX - leave, box.minY - leave, box.maxX + leave, box.maxY + leave);
    const { found } = spatialHash;
    for (let index = 0; index < foundCount; index++) {
      if (marks[found[index]] === 0) listed[count++] = found[index];
      marks[found[index]] = 1;
    }
  }
  for (let index = 0; index < count; index++) marks[listed[index]] = 0;
  return count;
}

/** It has between half and twice as many cells as asked for. */
function gridOf(cells: number, cellSide: number): Grid {
  const side = Math.min(Math.max(cellSide, MIN_CELL_SIDE), MAX_CELL_SIDE);
  return { sideBits: (32 - Math.clz32(cells)) >> 1, cellsPerUnit: 1 / side };
}

function watchedBy({ spatialHash }: WorldView, areas: readonly Area[], grid: Grid): Grid | undefined {
  // The hash knows how far agents may be from their stored positions, but only once it has been searched.
  spatialHash.search(0, 0, 0, 0);
  const { maxDrift } = spatialHash;
  if (maxDrift === Infinity) return undefined;
  const cells = reserve('watched', cellCountOf(grid)).fill(0, 0, cellCountOf(grid));
  for (const { box, leave } of areas) watch(cells, grid, box, leave + maxDrift);
  return grid;
}

function binsFor(count: number, partSize: number, radius: number, seenByTeams: number): Bins {
  const forTeams = BINS_PER_TEAM_MEMBER * Math.min(seenByTeams, partSize);
  const grid =
    forTeams > partSize / AGENTS_PER_BIN
      ? gridOf(forTeams, radius)
      : gridOf(partSize / AGENTS_PER_BIN, radius / BINS_PER_RADIUS);
  const partCount = Math.ceil(count / partSize);
  reserve('binStarts', partCount * strideOf(grid));
  reserve('binSlots', count);
  reserve('binPoints', 2 * count);
  return { sideBits: grid.sideBits, cellsPerUnit: grid.cellsPerUnit, partCount };
}
