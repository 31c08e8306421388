// Following a polyline. Its memory is the index of the point that it is bound for; in a loop, one past the last is the first.
import { clamp, cross, lengthOf } from '../../../core/geometry.js';
import { Vector3 } from '../../../nav/vector.js';
import type { BehaviourOf } from '../../../protocol/steering.js';
import type { Outcome } from '../../../protocol/worlds.js';
import { lengthOr, mapPointOf } from '../../state/units.js';
import { paceToStop, slowToward } from './seeking.js';
import { RESPONSE_SECONDS, type SteeredAgent } from './steered-agent.js';

type Path = BehaviourOf<'path'>;

interface Segment {
  readonly start: Vector3;
  readonly end: Vector3;
}

const segment: Segment = { start: new Vector3(), end: new Vector3() };

export function followPath(agent: SteeredAgent, path: Path): Outcome | undefined {
  const { memory, memoryAt, at } = agent;
  const reach = reachOf(agent, path);
  let index = memory[memoryAt];
  for (let passed = 0; passed < path.points.length && !isLast(path, index); passed++) {
    if (!hasPassed(agent, path, index, reach)) break;
    index = index >= path.points.length ? 1 : index + 1;
  }
  memory[memoryAt] = index;
  const { start, end } = readSegment(agent, path, index, segment);
  const share = path.lookAhead === undefined ? 1 : shareInView(segment, at, reach);
  const isEnding = isLast(path, index);
  if (isEnding && share === 1) return slowToward(agent, end) ? 'arrived' : undefined;
  agent.want(
    start.x + (end.x - start.x) * share - at.x,
    start.y + (end.y - start.y) * share - at.y,
    isEnding ? paceToStop(agent, lengthOf(end.x - at.x, end.y - at.y)) : 1,
  );
  return undefined;
}

function isLast({ points, loop }: Path, index: number): boolean {
  return !loop && index === points.length - 1;
}

/** How near to a point it turns for the next. Never less than a step, which could take it past the point unseen. */
function reachOf({ world, radius, topSpeed, seconds }: SteeredAgent, { tolerance, lookAhead }: Path): number {
  const byDefault = Math.max(2 * radius, topSpeed * RESPONSE_SECONDS);
  return Math.max(lengthOr(world, lookAhead ?? tolerance, byDefault), topSpeed * seconds);
}

function hasPassed(agent: SteeredAgent, path: Path, index: number, reach: number): boolean {
  const { at } = agent;
  const { start, end } = readSegment(agent, path, index, segment);
  if (!agent.isLevelWith(end.height)) return false;
  const isBeyond = (at.x - end.x) * (end.x - start.x) + (at.y - end.y) * (end.y - start.y) > 0;
  return lengthOf(end.x - at.x, end.y - at.y) <= reach || (isBeyond && path.lookAhead !== undefined);
}

/** The segment that ends at a point. The first has no length. */
function readSegment({ world }: SteeredAgent, { points }: Path, index: number, out: Segment): Segment {
  mapPointOf(world, points[Math.max(0, index - 1)], out.start);
  mapPointOf(world, points[index % points.length], out.end);
  return out;
}

/** The furthest share of the segment that is within `reach`, or else the nearest. Unlike a length along the path, that never stalls at a hairpin. */
function shareInView({ start, end }: Segment, at: Vector3, reach: number): number {
  const [spanX, spanY] = [end.x - start.x, end.y - start.y];
  const length = lengthOf(spanX, spanY);
  if (length === 0) return 1;
  const along = ((at.x - start.x) * spanX + (at.y - start.y) * spanY) / length;
  const aside = cross(spanX, spanY, at.x - start.x, at.y - start.y) / length;
  return clamp((along + Math.sqrt(Math.max(0, reach * reach - aside * aside))) / length, 0, 1);
}
