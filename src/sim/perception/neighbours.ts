// Finds an agent's nearest neighbours. It goes through what the spatial hash finds, or through a k-d tree where that
// would be a crowd again and again. Both give the same result, since which one is used depends on the hash's past.

import type { Box } from '../../core/geometry.js';
import { Vector3 } from '../../nav/vector.js';
import { currentPosition } from '../body/pose.js';
import { type Body, type Bounds, TreeNode } from './kd-tree.js';
import { NearestList } from './nearest-list.js';
import type { PerceptionContext } from './system.js';

/** Going through fewer agents than this is as quick as a search of a tree. */
const CROWD = 400;
/** A tree costs about as much as going through its agents this many times, so a region gets one only after that. */
const VISITS_PER_BODY = 8;
/** About a cell of the spatial hash. */
const MIN_REGION_REACH = 8;

export interface NeighbourQuery {
  /** What decides between the equally near: the lower wins. */
  readonly tiesBy: 'id' | 'slot';
  acceptsTeam(team: number): boolean;
  /** By any measure. It is Infinity for one that does not match, which must be so for all outside the square of `around`. */
  distanceTo(slot: number, at: Vector3): number;
  /** At most `distanceTo` for any body of the cluster, even after rounding. */
  lowerBound(cluster: Bounds): number;
}

/** A square in which searches of up to some reach have their centres. */
interface Region {
  /** What a search from within it can reach. */
  readonly box: Box;
  /** The agents that its crowded searches have gone through, and the count at which it may next be worth a tree. */
  visits: number;
  reviewAt: number;
  tree: TreeNode | undefined;
}

const EVERYWHERE: Box = { minX: -Infinity, minY: -Infinity, maxX: Infinity, maxY: Infinity };

const position = new Vector3();
const nearest = new NearestList();

/** It is no part of the simulated state, and must be cleared when agents move. */
export class Neighbours {
  private readonly world: PerceptionContext;
  /** By their reach, and then by their row and column. */
  private readonly regions = new Map<number, Map<number, Map<number, Region>>>();
  /** Of the latest `around`: its tree if it has one, and the agents in that or in what the spatial hash found. */
  private tree: TreeNode | undefined;
  private count = 0;

  constructor(world: PerceptionContext) {
    this.world = world;
  }

  clear(): void {
    if (this.regions.size > 0) this.regions.clear();
    this.tree = undefined;
  }

  /**
   * Chooses the square for `select`, which holds until the spatial hash is next searched. It may leave out those who
   * are outside `within`. Returns how many agents are in it at most.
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
    return this.count;
  }

  /** The same, but it may leave out those who are not the team's enemies. */
  enemiesAround(team: number, x: number, y: number, reach: number): number {
    if (this.useTree(x, y, reach)) return this.count;
    this.count = this.world.spatialHash.searchForEnemies(team, x, y, reach);
    this.noteVisits(x, y, reach);
    return this.count;
  }

  /** The nearest `most` of those who match, in no order. The list holds until the next call. */
  select(query: NeighbourQuery, most: number): NearestList {
    const { world, tree } = this;
    const { id, team } = world.agents.columns;
    nearest.reset(most);
    if (tree) {
      const mask = tree.maskOf((each) => query.acceptsTeam(each));
      descend(tree, boundOf(tree, query, mask), query, mask);
      return nearest;
    }
    for (let index = 0; index < this.count; index++) {
      const slot = world.spatialHash.found[index];
      if (!query.acceptsTeam(team[slot])) continue;
      const distance = query.distanceTo(slot, currentPosition(world, slot, position));
      if (distance < Infinity) nearest.offer(slot, distance, query.tiesBy === 'id' ? id[slot] : slot);
    }
    return nearest;
  }

  private useTree(x: number, y: number, reach: number): boolean {
    if (this.regions.size === 0) return false;
    const margin = regionReachOf(reach);
    const region = this.regions.get(margin)?.get(cellOf(y, margin))?.get(cellOf(x, margin));
    if (region && !region.tree && region.visits >= region.reviewAt) {
      const affordable = region.visits / VISITS_PER_BODY;
      const count = this.world.spatialHash.searchUpTo(affordable, region.box);
      if (count <= affordable) region.tree = new TreeNode(this.bodiesFound(count));
      region.reviewAt = 2 * region.visits;
    }
    this.tree = region?.tree;
    this.count = this.tree?.bodies.length ?? 0;
    return this.tree !== undefined;
  }

  private noteVisits(x: number, y: number, reach: number): void {
    const { visited } = this.world.spatialHash;
    if (visited <= CROWD) return;
    const margin = regionReachOf(reach);
    const [column, row] = [cellOf(x, margin), cellOf(y, margin)];
    const rows = this.regions.get(margin) ?? new Map<number, Map<number, Region>>();
    const columns = rows.get(row) ?? new Map<number, Region>();
    const [minX, minY] = [(2 * column - 1) * margin, (2 * row - 1) * margin];
    const region = columns.get(column) ?? {
      box: { minX, minY, maxX: minX + 4 * margin, maxY: minY + 4 * margin },
      visits: 0,
      reviewAt: VISITS_PER_BODY * visited,
      tree: undefined,
    };
    this.regions.set(margin, rows.set(row, columns.set(column, region)));
    region.visits += visited;
  }

  private bodiesFound(count: number): Body[] {
    const { world } = this;
    const { id, team, radius } = world.agents.columns;
    return Array.from(world.spatialHash.found.subarray(0, count), (slot) => ({
      slot,
      id: id[slot],
      team: team[slot],
      radius: radius[slot],
      at: currentPosition(world, slot, new Vector3()),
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

function boundOf(node: TreeNode, query: NeighbourQuery, mask: number): number {
  const isWanted = node.soleTeam === undefined ? (node.teamMask & mask) !== 0 : query.acceptsTeam(node.soleTeam);
  return isWanted ? query.lowerBound(node) : Infinity;
}

function descend(node: TreeNode, bound: number, query: NeighbourQuery, mask: number): void {
  const isById = query.tiesBy === 'id';
  if (!nearest.wouldTake(bound, isById ? node.minId : node.minSlot)) return;
  const { halves } = node;
  if (halves === undefined) {
    for (const { slot, id, team, at } of node.bodies)
      if (query.acceptsTeam(team)) nearest.offer(slot, query.distanceTo(slot, at), isById ? id : slot);
    return;
  }
  const low = halves[0];
  const high = halves[1];
  const lowBound = boundOf(low, query, mask);
  const highBound = boundOf(high, query, mask);
  const hasLowerKey = isById ? low.minId < high.minId : low.minSlot < high.minSlot;
  const isLowFirst = lowBound < highBound || (lowBound === highBound && hasLowerKey);
  if (isLowFirst) descend(low, lowBound, query, mask);
  descend(high, highBound, query, mask);
  if (!isLowFirst) descend(low, lowBound, query, mask);
}
