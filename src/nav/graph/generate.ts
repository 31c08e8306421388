// Makes a waypoint graph from a bare map: a node off each jutting corner, and edges between those that see each other.
import { DisjointSets } from '../../core/disjoint-sets.js';
import { CallError } from '../../core/errors.js';
import { clamp, lengthOf } from '../../core/geometry.js';
import { LIMITS } from '../../core/limits.js';
import { withNewGround } from '../mesh/edits/ground-surface.js';
import { attachTerrain, type BuiltLayer, type TerrainView } from '../nav-map.js';
import { WALL } from '../obstacles/obstacle.js';
import { Polyline } from '../polyline.js';
import { surfaceOfGrid } from '../surface/grid-surface.js';
import { DEFAULT_SNAP, RayHit, type Terrain } from '../terrain.js';
import { Vector3 } from '../vector.js';
import { type Corner, Corners, isSameDirection, isTangent } from './corners.js';
import { type IndexedGraph, indexGraph } from './waypoint-graph.js';

/** Between a node's body and its walls. An agent that stopped a hair short of the very corner would face the wall. */
const MARGIN = 0.02;
/** A grid's corners are found for a body this much slimmer, so that a gap that it fits exactly has some ground. */
const SLIMMING = 1e-4;
/** Each corner is joined to the nearest so many that it is tangent to. More barely shorten a path. */
const MAX_TANGENTS = 32;
/** And to this many of the nearest, tangent or not, since a route enters at the nearest node from any side. */
const NEAR_NEIGHBOURS = 4;

const hit = new RayHit();

/** `view` is that of the bare layer. */
export function generateGraph(built: BuiltLayer, view: TerrainView, radius: number): IndexedGraph {
  const { corners, standOff } = findCorners(withNewGround(built, view), radius);
  checkCount('graphNodes', corners.list.length);
  const draft = new Draft(attachTerrain(view), radius);
  const nodes = corners.list.map((corner) => draft.addNode(positionOff(draft, corner, standOff)));
  const sets = new DisjointSets(draft.positions.length);
  const join = (from: number, to: number): void => {
    if (draft.addEdge(from, to)) sets.join(from, to);
  };
  const tangents = clamp(Math.floor(LIMITS.graphEdges / nodes.length) - NEAR_NEIGHBOURS - 1, 0, MAX_TANGENTS);
  const spares: number[] = [];
  for (const [corner, node] of nodes.entries()) {
    const { wanted, others } = chooseNeighbours(corners, corner, tangents);
    for (const other of wanted) join(node, nodes[other]);
    for (const other of others) if (sets.find(node) !== sets.find(nodes[other])) spares.push(node, nodes[other]);
  }
  for (let at = 0; at < spares.length; at += 2)
    if (sets.find(spares[at]) !== sets.find(spares[at + 1])) join(spares[at], spares[at + 1]);
  joinOverGround(draft, sets);
  return draft.finish();
}

function findCorners(built: BuiltLayer, radius: number): { corners: Corners; standOff: number } {
  if (built.kind === 'mesh') return { corners: new Corners(built.surface, built.layer.costs), standOff: MARGIN };
  const { source, typeCosts, size } = built.recipe;
  // Only walls matter, and ground of one cost makes the fewest polygons.
  const costs = source.costs.map((cost, cell) => ((typeCosts[source.types[cell]] || cost) === WALL ? WALL : 1));
  const plain = { ...source, costs, types: new Uint8Array(costs.length) };
  const clearance = Math.min(radius + MARGIN, size / 2);
  const { surface } = surfaceOfGrid(plain, new Uint8Array(1), clearance - SLIMMING, 'convex');
  return { corners: new Corners(surface, surface.costs), standOff: SLIMMING };
}

function positionOff({ terrain, radius }: Draft, { at, walls }: Corner, standOff: number): Vector3 {
  const [outX, outY] = [-walls[0] - walls[2], -walls[1] - walls[3]];
  const scale = (Math.SQRT2 * standOff) / lengthOf(outX, outY);
  const position = new Vector3(at.x + outX * scale, at.y + outY * scale, at.height);
  terrain.nearest(position, radius, DEFAULT_SNAP, undefined, position);
  return position;
}

function chooseNeighbours(corners: Corners, index: number, tangents: number): { wanted: number[]; others: number[] } {
  const corner = corners.list[index];
  const seen = corners.seenFrom(index).map((other) => {
    const { at } = corners.list[other];
    return { other, x: at.x - corner.at.x, y: at.y - corner.at.y, distance: at.distanceTo(corner.at) };
  });
  const chosen: typeof seen = [];
  const others: number[] = [];
  for (const each of seen.sort((first, second) => first.distance - second.distance)) {
    const { other, x, y } = each;
    const grazes = isTangent(corner, x, y) && isTangent(corners.list[other], x, y);
    const isWanted = chosen.length < NEAR_NEIGHBOURS + (grazes ? tangents : 0);
    // One in line with a nearer one is reached by way of that.
    if (isWanted && !chosen.some((nearer) => isSameDirection(nearer.x, nearer.y, x, y))) chosen.push(each);
    else others.push(other);
  }
  return { wanted: chosen.map(({ other }) => other), others };
}

/** Parts of one island that no line of sight has joined get the bends of a path between them. */
function joinOverGround(draft: Draft, sets: DisjointSets): void {
  const { terrain, radius, positions } = draft;
  const latestOnIsland = new Map<number, number>();
  for (const node of [...positions.keys()].filter((each) => sets.find(each) === each)) {
    const island = terrain.islandAt(positions[node]);
    const earlier = latestOnIsland.get(island);
    latestOnIsland.set(island, node);
    if (earlier === undefined) continue;
    const line = new Polyline();
    terrain.route(positions[earlier], positions[node], radius, 'walking', line);
    for (let point = 1, from = earlier; point < line.count; point++) {
      const to = point === line.count - 1 ? node : draft.addNode(line.read(point, new Vector3()));
      draft.addEdge(from, to);
      from = to;
    }
  }
}

class Draft {
  readonly terrain: Terrain;
  readonly radius: number;
  readonly positions: Vector3[] = [];
  private readonly nodesByKey = new Map<string, number>();
  private readonly neighbours: number[][] = [];

  constructor(terrain: Terrain, radius: number) {
    this.terrain = terrain;
    this.radius = radius;
  }

  /** The two corners of a gap that the body just fits have one node. */
  addNode(position: Vector3): number {
    const key = position
      .toTuple()
      .map((value) => Math.round(value / SLIMMING))
      .join();
    if (!this.nodesByKey.has(key)) {
      this.nodesByKey.set(key, this.positions.push(position) - 1);
      this.neighbours.push([]);
    }
    return this.nodesByKey.get(key) as number;
  }

  /** Returns whether the two have an edge now. */
  addEdge(first: number, second: number): boolean {
    const [from, to] = [Math.min(first, second), Math.max(first, second)];
    if (from === to || this.neighbours[from].includes(to)) return true;
    const isClear = this.terrain.raycast(this.positions[from], this.positions[to], this.radius, hit);
    if (isClear) this.neighbours[from].push(to);
    return isClear;
  }

  finish(): IndexedGraph {
    const count = this.neighbours.reduce((sum, { length }) => sum + length, 0);
    checkCount('graphNodes', this.positions.length);
    checkCount('graphEdges', count);
    return indexGraph({
      nodes: Float64Array.from(this.positions.flatMap((position) => position.toTuple())),
      ends: Int32Array.from(this.neighbours.flatMap((others, node) => others.flatMap((other) => [node, other]))),
      weights: new Float64Array(count).fill(1),
      widths: new Float64Array(count),
      oneWay: new Uint8Array(count),
    });
  }
}

function checkCount(limit: 'graphNodes' | 'graphEdges', count: number): void {
  if (count > LIMITS[limit])
    throw new CallError('tooLarge', `generate: this map needs ${count}, over the limit ${limit} of ${LIMITS[limit]}`);
}
