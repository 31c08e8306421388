// Plays a scene to its end, and measures how well the crowd did.
import { lengthOf } from '../../../src/core/geometry.js';
import type { Body, Contender, Crowd } from './crowd-contender.js';
import { type Scene, TICK_RATE } from './crowd-scenes.js';

export interface Frame {
  readonly seconds: number;
  readonly bodies: readonly Body[];
}

export interface SceneResult {
  /** Simulated, until nobody was under orders or the scene's limit. */
  readonly seconds: number;
  /** Those who were still on their way then, or had given up. */
  readonly left: number;
  /** Over the smaller radius of the pair, so 2 is two equal bodies on one position. */
  readonly worstOverlap: number;
  /** Of each overlapping body's deepest overlap in each tick. */
  readonly meanOverlap: number;
  /** The largest move in one tick, some seconds after the end. Absent if the scene did not end, or everyone left. */
  readonly rest?: number;
}

/** In radii. Less is a touch, and would water the mean down. */
const MIN_OVERLAP = 0.01;
const SETTLING_SECONDS = 3;
const RESTING_SECONDS = 5;

/** `watch` sees the start, and every tick until the end. */
export async function playScene(
  scene: Scene,
  contender: Contender,
  watch?: (frame: Frame) => void,
): Promise<SceneResult> {
  const crowd = await contender(scene);
  const hasLeft = exitTest(scene);
  let bodies = await crowd.bodies();
  let [ticks, worstOverlap, overlapSum, overlapCount] = [0, 0, 0, 0];
  watch?.({ seconds: 0, bodies });
  while (ticks < scene.limitSeconds * TICK_RATE && bodies.some(({ state }) => state === 'moving')) {
    await crowd.step(1);
    ticks++;
    bodies = await crowd.bodies();
    watch?.({ seconds: ticks / TICK_RATE, bodies });
    for (const overlap of deepestOverlaps(bodies)) {
      worstOverlap = Math.max(worstOverlap, overlap);
      overlapSum += overlap;
      overlapCount++;
    }
    await crowd.remove(bodies.filter(hasLeft).map(({ id }) => id));
    bodies = bodies.filter((body) => !hasLeft(body));
  }
  const left = bodies.filter(({ state }) => state !== 'idle').length;
  const rest = left === 0 && bodies.length > 0 ? await largestMoveAtRest(crowd) : undefined;
  await crowd.close();
  return { seconds: ticks / TICK_RATE, left, worstOverlap, meanOverlap: overlapSum / (overlapCount || 1), rest };
}

function exitTest({ orders }: Scene): (body: Body) => boolean {
  const ordersById = new Map(orders.flatMap((order) => order.agents.map((id) => [id, order] as const)));
  return ({ id, x }) => {
    const order = ordersById.get(id);
    return order?.exitX !== undefined && (x - order.exitX) * (order.to[0] - order.exitX) > 0;
  };
}

/** One for each body that overlaps another. */
export function deepestOverlaps(bodies: readonly Body[]): number[] {
  const fromWest = bodies.toSorted((first, second) => first.x - first.radius - (second.x - second.radius));
  const deepest = fromWest.map(() => 0);
  for (const [index, { x, y, radius }] of fromWest.entries()) {
    for (let next = index + 1; next < fromWest.length; next++) {
      const other = fromWest[next];
      if (other.x - other.radius >= x + radius) break;
      const overlap = (radius + other.radius - lengthOf(other.x - x, other.y - y)) / Math.min(radius, other.radius);
      deepest[index] = Math.max(deepest[index], overlap);
      deepest[next] = Math.max(deepest[next], overlap);
    }
  }
  return deepest.filter((overlap) => overlap > MIN_OVERLAP);
}

async function largestMoveAtRest(crowd: Crowd): Promise<number> {
  await crowd.step(SETTLING_SECONDS * TICK_RATE);
  let before = await crowd.bodies();
  let largest = 0;
  for (let tick = 0; tick < RESTING_SECONDS * TICK_RATE; tick++) {
    await crowd.step(1);
    const after = await crowd.bodies();
    for (const [index, { x, y }] of after.entries()) {
      largest = Math.max(largest, lengthOf(x - before[index].x, y - before[index].y));
    }
    before = after;
  }
  return largest;
}
