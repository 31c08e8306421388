// Nearest-neighbour searches. They scan the spatial hash's results, or use a k-d tree where a dense crowd is searched
// repeatedly. Both must give the same result, because the choice between them depends on state that is not saved.

import type { Box } from '../../core/geometry.js';
import { Vector3 } from '../../nav/vector.js';
import { currentPosition } from '../body/pose.js';
import { domainOf } from '../state/collisions.js';
import { UPDATE_MODE } from '../state/columns.js';
import { EnemyQuery } from './enemy-query.js';
import { visibilityOf } from './enemy-ranks.js';
import { type Body, type Bounds, KdNode } from './kd-tree.js';
import { NearestList } from './nearest-list.js';
import type { Surroundings } from './surroundings.js';

/** Scanning fewer agents than this is as quick as searching a tree. */
const MAX_LINEAR_SCAN = 400;
/** Building a tree costs about as much as this many scans of its agents, so a region gets one only after that. */
const VISITS_PER_BODY = 8;
/** About a cell of the spatial hash. */
const MIN_REGION_REACH = 8;
const ROUNDING = 1e-9;
// V8 folds a module's own constants into its code, and not imported ones.
const FULL = UPDATE_MODE.full;

export interface NeighbourQuery {
  /** The key that breaks a tie in distance: the lower key wins. */
  readonly tiesBy: 'id' | 'slot';
  acceptsTeam(team: number): boolean;
  /** Any metric. Infinity means no match, and must be returned for every agent outside the square of `around`. */
  distanceTo(slot: number, at: Vector3): number;
  /** At most `distanceTo` for any body within the bounds, even after rounding. */
  lowerBound(bounds: Bounds): number;
}

/** A square that holds the centres of searches of up to some reach. */
interface Region {
  /** The area that a search from within the region can reach. */
  readonly box: Box;
  /** How many agents the region's dense searches have scanned, and the count at which to consider a tree again. */
  visits: number;
  retryAt: number;
  tree: KdNode | undefined;
}

const EVERYWHERE: Box = { minX: -Infinity, minY: -Infinity, maxX: Infinity, maxY: Infinity };

const position = new Vector3();

/** A cache that is not saved, and that must be cleared when agents move, and before a search for those who stand. */
export class Neighbours {
  /** Reused by every agent of the world that senses. */
  readonly enemyQuery: EnemyQuery;
  private readonly world: Surroundings;
  private readonly nearest = new NearestList();
  /** Keyed by reach, then row, then column. */
  private readonly regions = new Map<number, Map<number, Map<number, Region>>>();
  /** From the latest `around`: its tree if it has one, and the count of candidates. */
  private tree: KdNode | undefined;
  private count = 0;

  constructor(world: Surroundings) {
    this.world = world;
    this.enemyQuery = new EnemyQuery(world);
  }

  clear(): void {
    if (this.regions.size > 0) this.regions.clear();
    this.tree = undefined;
  }

  /**
   * Gathers the candidates for `select`, which are valid until the spatial hash is next searched. Agents outside
   * `within` may be left out. Returns the count of candidates.
   */
  around(x: number, y: number, reach: number, within = EVERYWHERE): number {
    if (this.useTree(x, y, reach)) return this.count;
    this.count = this.world.spatialHash.search(
      Math.max(x - reach, within.minX),
      Math.max(y - reach, within.minY),
      Math.min(x + reach, within.maxX),
      Math.min(y + reach, within.maxY),
    );
    this.noteVisits(x, y, reach);
    return this.keepWithin(x, y, reach);
  }

  /** Like `around`, but may leave out agents that are not the team's enemies. */
  enemiesAround(team: number, x: number, y: number, reach: number): number {
    if (this.useTree(x, y, reach)) return this.count;
    this.count = this.world.spatialHash.searchForEnemies(team, x, y, reach);
    this.noteVisits(x, y, reach);
    return this.keepWithin(x, y, reach);
  }

  /** The nearest `limit` matching candidates, unsorted. The list is valid until the next call. */
  select(query: NeighbourQuery, limit: number): NearestList {
    const { world, tree, nearest } = this;
    const { id, team } = world.agents.columns;
    nearest.reset(limit);
    if (tree) {
      const mask = tree.maskOf((each) => query.acceptsTeam(each));
      descend(tree, boundOf(tree, query, mask), query, mask, nearest);
      return nearest;
    }
    for (let index = 0; index < this.count; index++) {
      const slot = world.spatialHash.found[index];
      if (!query.acceptsTeam(team[slot])) continue;
      const distance = query.distanceTo(slot, currentPosition(world, slot, position));
      if (distance < Infinity) nearest.insert(slot, distance, query.tiesBy === 'id' ? id[slot] : slot);
    }
    return nearest;
  }

  /** The hash's cells are far larger than most searches. This loop is many times as quick as a query's test of each agent. */
  private keepWithin(x: number, y: number, reach: number): number {
    const { found } = this.world.spatialHash;
    const { position, updateMode } = this.world.agents.columns;
    const limit = reach * (1 + ROUNDING) + ROUNDING;
    let kept = 0;
    for (let index = 0; index < this.count; index++) {
      const slot = found[index];
      const off = Math.max(Math.abs(position[3 * slot] - x), Math.abs(position[3 * slot + 1] - y));
      found[kept] = slot;
      kept += +(off <= limit) | +(updateMode[slot] !== FULL);
    }
    this.count = kept;
    return kept;
  }

  private useTree(x: number, y: number, reach: number): boolean {
    if (this.regions.size === 0) return false;
    const margin = regionReachOf(reach);
    const region = this.regions.get(margin)?.get(cellOf(y, margin))?.get(cellOf(x, margin));
    if (region && !region.tree && region.visits >= region.retryAt) {
      const affordable = region.visits / VISITS_PER_BODY;
      const count = this.world.spatialHash.searchUpTo(affordable, region.box);
      if (count <= affordable) region.tree = new KdNode(this.bodiesFound(count));
      region.retryAt = 2 * region.visits;
    }
    this.tree = region?.tree;
    this.count = this.tree?.bodies.length ?? 0;
    return this.tree !== undefined;
  }

  private noteVisits(x: number, y: number, reach: number): void {
    const { visited } = this.world.spatialHash;
    if (visited <= MAX_LINEAR_SCAN) return;
    const margin = regionReachOf(reach);
    const [column, row] = [cellOf(x, margin), cellOf(y, margin)];
    const rows = this.regions.get(margin) ?? new Map<number, Map<number, Region>>();
    const columns = rows.get(row) ?? new Map<number, Region>();
    const [minX, minY] = [(2 * column - 1) * margin, (2 * row - 1) * margin];
    const region = columns.get(column) ?? {
      box: { minX, minY, maxX: minX + 4 * margin, maxY: minY + 4 * margin },
      visits: 0,
      retryAt: VISITS_PER_BODY * visited,
      tree: undefined,
    };
    this.regions.set(margin, rows.set(row, columns.set(column, region)));
    region.visits += visited;
  }

  private bodiesFound(count: number): Body[] {
    const { world } = this;
    const { columns } = world.agents;
    const { id, team, radius, kind, targetPriority } = columns;
    return Array.from(world.spatialHash.found.subarray(0, count), (slot) => ({
      slot,
      id: id[slot],
      team: team[slot],
      radius: radius[slot],
      at: currentPosition(world, slot, new Vector3()),
      domain: domainOf(columns, slot),
      kind: kind[slot],
      priority: targetPriority[slot],
      stands: columns.order[slot] === 0,
      visibility: visibilityOf(columns, slot),
    }));
  }
}

function regionReachOf(reach: number): number {
  let margin = MIN_REGION_REACH;
  while (margin < reach) margin *= 2;
  return margin;
}

function cellOf(coordinate: number, margin: number): number {
  return Math.floor(coordinate / (2 * margin));
}

function boundOf(node: KdNode, query: NeighbourQuery, mask: number): number {
  const isWanted = node.soleTeam === undefined ? (node.teamMask & mask) !== 0 : query.acceptsTeam(node.soleTeam);
  return isWanted ? query.lowerBound(node) : Infinity;
}

function descend(node: KdNode, bound: number, query: NeighbourQuery, mask: number, nearest: NearestList): void {
  const isById = query.tiesBy === 'id';
  if (!nearest.wouldAccept(bound, isById ? node.minId : node.minSlot)) return;
  const { children } = node;
  if (children === undefined) {
    for (const { slot, id, team, at } of node.bodies)
      if (query.acceptsTeam(team)) nearest.insert(slot, query.distanceTo(slot, at), isById ? id : slot);
    return;
  }
  const low = children[0];
  const high = children[1];
  const lowBound = boundOf(low, query, mask);
  const highBound = boundOf(high, query, mask);
  const hasLowerKey = isById ? low.minId < high.minId : low.minSlot < high.minSlot;
  const isLowFirst = lowBound < highBound || (lowBound === highBound && hasLowerKey);
  if (isLowFirst) descend(low, lowBound, query, mask, nearest);
  descend(high, highBound, query, mask, nearest);
  if (!isLowFirst) descend(low, lowBound, query, mask, nearest);
}
