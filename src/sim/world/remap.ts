// Carries a restored world over to a map that has changed since its snapshot.
import { firstVersion, indexGraph, type WaypointGraph, withBlocked } from '../../nav/graph/waypoint-graph.js';
import { classOfLayer } from '../../nav/nav-map.js';
import type { Extent, Obstacle, Shape } from '../../nav/obstacles/obstacle.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import { catchUp } from '../body/catch-up.js';
import { goalKeyOf, UPDATE_MODE } from '../state/columns.js';
import type { Style } from '../state/order-book.js';
import type { Task } from '../state/task-table.js';
import { markBody } from '../state/traits.js';
import type { World } from './world.js';

/** How the old map's space and classes lie in the new one's. */
export interface Remapping {
  /** Moves a position in place. */
  vector(vector: Vector3): Vector3;
  /** New lengths for each old one. */
  readonly scale: number;
  /** By old index. */
  readonly classIndexes: readonly number[];
}

/** Converts every length and class. It reads no terrain, so the new layers need not be built yet. */
export function convertWorld(world: World, remapping: Remapping): void {
  const { agents, dynamicMap, orders } = world;
  const { columns } = agents;
  const vector = new Vector3();
  for (const slot of agents.liveSlots()) {
    // The old ground is gone, so only a walk that asks nothing of it can be made up.
    if (
      columns.updateMode[slot] === UPDATE_MODE.onRails &&
      dynamicMap.staticMap.isFlat &&
      columns.slowedByCost[slot] === 0
    )
      catchUp(world, slot);
    agents.wake(slot);
    agents.setUpdateMode(slot, UPDATE_MODE.full);
    agents.setSettled(slot, false);
    for (const column of [columns.position, columns.goal, columns.home, columns.enemyAt, columns.noiseAt])
      remapping.vector(vector.read(column, slot * VECTOR_SIZE)).write(column, slot * VECTOR_SIZE);
    for (const column of [
      columns.radius,
      columns.speed,
      columns.acceleration,
      columns.height,
      columns.marchSpeed,
      columns.sight,
    ])
      column[slot] *= remapping.scale;
    columns.layer[slot] = dynamicMap.staticMap.layerOf(
      remapping.classIndexes[classOfLayer(columns.layer[slot])],
      columns.radius[slot],
    );
    markBody(columns, slot, dynamicMap.staticMap);
    columns.goalKey[slot] = goalKeyOf(vector.read(columns.goal, slot * VECTOR_SIZE));
    for (const queued of orders.queueOf(slot)) queued.goal = remapping.vector(vector.readTuple(queued.goal)).toTuple();
  }
  for (const entry of orders.styles.byOrder.values()) entry.style = convertStyle(entry.style, remapping);
  for (const obstacle of [...dynamicMap.obstacles.values()]) {
    dynamicMap.remove(obstacle);
    dynamicMap.add(convertObstacle(obstacle, remapping));
  }
  for (const link of [...dynamicMap.links.values()]) {
    const [from, to] = [link.from, link.to].map((end) => remapping.vector(vector.readTuple(end)).toTuple());
    dynamicMap.removeLink(link);
    dynamicMap.addLink({
      ...link,
      from,
      to,
      cost: link.cost * remapping.scale,
      classes: convertClasses(link.classes, remapping),
    });
  }
  for (const [name, graph] of world.graphs.byName) world.graphs.byName.set(name, convertGraph(graph, remapping));
  // One that is on a link is put down at its far end.
  for (const [slot, { exit }] of world.crossings)
    remapping.vector(vector.readTuple(exit)).write(columns.position, slot * VECTOR_SIZE);
  world.edits.recent = [];
  convertObserversAndTriggers(world, remapping);
  convertBehaviour(world, remapping);
}

/** Tasks and minds themselves are kept in the game's units. */
function convertBehaviour({ tasks, groups, minds, afflictions }: World, remapping: Remapping): void {
  const { scale } = remapping;
  const convert = (at: readonly [number, number, number]): [number, number, number] =>
    remapping.vector(new Vector3(...at)).toTuple();
  for (const slot of tasks.slots.list) {
    const task = tasks.of(slot) as Task;
    for (const key of ['anchor', 'plannedFor', 'lastSeenAt', 'legEnd'] as const) task[key] = convert(task[key]);
    // No ground has this version: what it could not reach on the old map, it may on the new.
    task.legVersion = Number.MAX_SAFE_INTEGER;
    task.patience = undefined;
  }
  for (const group of groups.byId.values()) group.home = convert(group.home);
  for (const offer of minds.offers.byId.values())
    Object.assign(offer, { at: convert(offer.at), reach: offer.reach * scale });
  for (const { knock } of afflictions.values())
    if (knock) Object.assign(knock, { stepX: knock.stepX * scale, stepY: knock.stepY * scale });
}

function convertObserversAndTriggers(world: World, remapping: Remapping): void {
  const { settings, observers, triggers } = world;
  const { scale } = remapping;
  const { lod } = settings;
  world.settings = { ...settings, lod: { ...lod, near: lod.near * scale, far: lod.far * scale } };
  for (const { at, near, far, ...rest } of [...observers.all()])
    observers.set({
      ...rest,
      at: remapping.vector(new Vector3(...at)).toTuple(),
      near: near && near * scale,
      far: far && far * scale,
    });
  for (const trigger of triggers.all()) {
    triggers.delete(trigger.id);
    triggers.add({ ...trigger, ...convertExtent(trigger, remapping) });
  }
}

function convertStyle(style: Style, remapping: Remapping): Style {
  const { spacing, marchSpeed, area } = style;
  const { scale } = remapping;
  return {
    ...style,
    spacing: spacing && spacing * scale,
    marchSpeed: marchSpeed * scale,
    area: area && convertShape(area, remapping),
  };
}

function convertGraph(graph: WaypointGraph, remapping: Remapping): WaypointGraph {
  const nodes = graph.nodes.slice();
  const vector = new Vector3();
  for (let at = 0; at < nodes.length; at += VECTOR_SIZE) remapping.vector(vector.read(nodes, at)).write(nodes, at);
  const widths = graph.widths.map((width) => width * remapping.scale);
  return withBlocked(firstVersion(indexGraph({ ...graph, nodes, widths })), graph.blocked);
}

function convertClasses(classes: number, { classIndexes }: Remapping): number {
  return classIndexes.reduce((bits, index, old) => bits | (((classes >> old) & 1) << index), 0);
}

function convertObstacle(obstacle: Obstacle, remapping: Remapping): Obstacle {
  return { ...obstacle, ...convertExtent(obstacle, remapping), classes: convertClasses(obstacle.classes, remapping) };
}

function convertExtent({ shape, heights }: Extent, remapping: Remapping): Extent {
  const convertHeight = (height: number): number => remapping.vector(new Vector3(0, 0, height)).height;
  return {
    shape: convertShape(shape, remapping),
    heights: heights && [convertHeight(heights[0]), convertHeight(heights[1])],
  };
}

function convertShape(shape: Shape, remapping: Remapping): Shape {
  if (shape.kind === 'circle') {
    const { x, y } = remapping.vector(new Vector3(shape.x, shape.y));
    return { kind: 'circle', x, y, radius: shape.radius * remapping.scale };
  }
  const corners: number[] = [];
  for (let at = 0; at < shape.corners.length; at += 2) {
    const { x, y } = remapping.vector(new Vector3(shape.corners[at], shape.corners[at + 1]));
    corners.push(x, y);
  }
  return { kind: 'polygon', corners };
}
