import { RayHit, type Terrain } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import { pitchFor } from '../formations/blob.js';
import { pointBeside, type Station } from './stations.js';

/** A straight leg is taken unless it costs this many times as much for its length as the leader's path. */
const MAX_COST_RATIO = 1.25;
/** In pitches. A group flows round both sides of an obstacle that ends within these, such as a tree, and does not narrow for it. */
const SMALL_OBSTACLE_DEPTHS = [1.5, 3, 6];
const SMALL_OBSTACLE_LENGTHS = [1, 2.5, 5];
/** So many of them are looked past, on one side of one station. */
const MAX_SMALL_OBSTACLES = 6;
/** In pitches. A way round one starts this far short of it. */
const STAND_OFF = 0.25;

const hit = new RayHit();
const from = new Vector3();
const to = new Vector3();
const aside = new Vector3();
const beyond = new Vector3();

/** Whether a straight walk is clear, and not much costlier for its length than `baseCost`. */
export function isPlainWalk(terrain: Terrain, start: Vector3, end: Vector3, radius: number, baseCost: number): boolean {
  return terrain.raycast(start, end, radius, hit) && isNoCostlier(terrain, start, end, baseCost);
}

function isNoCostlier(terrain: Terrain, start: Vector3, end: Vector3, baseCost: number): boolean {
  return terrain.costAlong(start, end) <= MAX_COST_RATIO * baseCost * start.distanceTo(end);
}

/** How far a body can stand to the left of a station, or with a `side` of -1 to the right, up to `reach`. */
export function openGroundBeside(
  terrain: Terrain,
  radius: number,
  station: Station,
  side: 1 | -1,
  reach: number,
): number {
  const pitch = pitchFor(radius);
  let open = 0;
  from.copy(station.at);
  for (let passed = 0; ; passed++) {
    pointBeside(station, side * reach, to).height = from.height;
    terrain.raycast(from, to, radius, hit);
    const length = hit.fraction * (reach - open);
    const isWalled = hit.fraction < 1;
    const cheap = cheapShareOf(terrain, from, to.copy(hit.at), terrain.costAt(station.at), pitch);
    open += cheap * length;
    if (cheap < 1 || !isWalled || passed === MAX_SMALL_OBSTACLES) return open;
    const back = Math.min(length, STAND_OFF * pitch);
    pointBeside(station, side * (open - back), from).height = to.height;
    const depth = SMALL_OBSTACLE_DEPTHS.find(
      (pitches) =>
        open + pitches * pitch <= reach && isIsland(terrain, radius, station, side * (pitches * pitch + back)),
    );
    if (depth === undefined) return open;
    open += depth * pitch;
    from.copy(beyond);
  }
}

/** The share of a clear walk that comes before ground that costs much more than `baseCost`. */
function cheapShareOf(terrain: Terrain, start: Vector3, end: Vector3, baseCost: number, pitch: number): number {
  const length = start.distanceTo(end);
  if (terrain.costAlong(start, end) <= (baseCost + Number.EPSILON * length) * length) return 1;
  const steps = Math.ceil((2 * length) / pitch);
  aside.copy(start);
  for (let step = 0; step < steps; step++) {
    terrain.slide(aside, (end.x - start.x) / steps, (end.y - start.y) / steps, 0);
    if (terrain.costAt(aside) > MAX_COST_RATIO * baseCost) return step / steps;
  }
  return 1;
}

/** Whether what lies just beyond `from` can be passed both before and behind, to the point so far `across`. That is left in `beyond`. */
function isIsland(terrain: Terrain, radius: number, station: Station, across: number): boolean {
  const pitch = pitchFor(radius);
  aside.set(from.x + station.leftX * across, from.y + station.leftY * across, from.height + pitch);
  if (!terrain.groundBelow(aside, radius, 2 * pitch, beyond)) return false;
  return [1, -1].every((way) =>
    SMALL_OBSTACLE_LENGTHS.some((pitches) =>
      passesRound(terrain, radius, station, across, way * pitches * pitchFor(radius)),
    ),
  );
}

/** Walks from `from` round three sides of a rectangle. */
function passesRound(
  terrain: Terrain,
  radius: number,
  { leftX, leftY }: Station,
  across: number,
  forward: number,
): boolean {
  const walks = (x: number, y: number): boolean => {
    terrain.raycast(beyond, aside.set(beyond.x + x, beyond.y + y, beyond.height), radius, hit);
    beyond.copy(hit.at);
    return hit.fraction === 1;
  };
  beyond.copy(from);
  return (
    walks(leftY * forward, -leftX * forward) &&
    walks(leftX * across, leftY * across) &&
    walks(-leftY * forward, leftX * forward)
  );
}
