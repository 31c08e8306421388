// Changes to a waypoint graph. The agents who keep to it react in the next tick, as they do to an obstacle.
import { type Box, enclose } from '../../core/geometry.js';
import { reachOf } from '../../nav/graph/barriers.js';
import { middleOf, type WaypointGraph, withBlocked } from '../../nav/graph/waypoint-graph.js';
import { boundsOf } from '../../nav/obstacle.js';
import type { World } from '../world/world.js';
import { NO_OBSTACLE } from './edit-log.js';

/** Each route is held against this many edges of one call at most. More are taken as one area. */
const MOST_BOXES = 64;
const EVERYWHERE = boundsOf({ kind: 'circle', x: 0, y: 0, radius: Number.MAX_SAFE_INTEGER });

/** With no graph, it removes the one of that name. */
export function setGraph(world: World, name: string, graph: WaypointGraph | undefined): void {
  if (graph) world.graphs.byName.set(name, graph);
  else world.graphs.byName.delete(name);
  world.ground.version++;
  for (const closes of [true, false]) noteEdit(world, name, closes, EVERYWHERE);
}

export function blockEdges(world: World, name: string, edges: readonly number[], blocks: boolean): void {
  const graph = world.graphs.byName.get(name) as WaypointGraph;
  const blocked = new Set(graph.blocked);
  const changed = edges.filter((edge) => blocked.has(edge) !== blocks);
  if (changed.length === 0) return;
  for (const edge of changed) {
    if (blocks) blocked.add(edge);
    else blocked.delete(edge);
  }
  world.graphs.byName.set(name, withBlocked(graph, blocked));
  world.ground.version++;
  const boxes = changed.map((edge) => boxAround(graph, edge));
  for (const box of boxes.length > MOST_BOXES ? [enclose(boxes)] : boxes) noteEdit(world, name, blocks, box);
}

/** One that is past the middle of an edge when it is blocked carries on. */
function boxAround(graph: WaypointGraph, edge: number): Box {
  const { x, y } = middleOf(graph, edge);
  return boundsOf({ kind: 'circle', x: x + 0, y: y + 0, radius: reachOf(graph, edge) });
}

/** It is for no movement class, since the ground is as it was. */
function noteEdit({ edits, ground }: World, graph: string, closes: boolean, box: Box): void {
  edits.recent.push({ mapVersion: ground.version, closes, classes: 0, box, obstacle: NO_OBSTACLE, graph });
}
