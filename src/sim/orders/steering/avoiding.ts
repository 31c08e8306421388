// The behaviours that turn an agent from what lies ahead. Each pushes the harder, the nearer that is.
import { cosine, cross, lengthOf } from '../../../core/geometry.js';
import { layerForRays } from '../../../nav/nav-map.js';
import { RayHit } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import type { BehaviourOf } from '../../../protocol/steering.js';
import { currentPosition } from '../../body/pose.js';
import { lengthOr } from '../../state/units.js';
import type { SteeredAgent } from './steered-agent.js';

/** The default lookahead is the distance covered in this long, so that an agent that is slowing to a stop by a wall may get there. */
const SECONDS_AHEAD = 1;
/** The whole width of the cone, in radians. */
const DEFAULT_CONE = Math.PI / 3;
/** Rays across the cone, as shares of its half angle. They find what is built on the ground. */
const CONE_RAYS = [0, 0.5, -0.5, 1, -1] as const;
const WHISKER = { cosine: 0.8, sine: 0.6, share: 0.6 } as const;
/** At a touch, the push is this many times what it takes to reach top speed, so that it outweighs what follows it. */
const URGENCY = 2;
/** In a corner each wall would send it along into the other. The one that it met before outweighs the way that it faces. */
const MEMORY_WEIGHT = 6;
const SECONDS_REMEMBERED = 1;

/** A probe starts so many radii to the left, is turned from the way ahead, has a share of the length, and may be as wide as the body. */
type Probe = readonly [left: number, cosine: number, sine: number, share: number, width: number];

const PROBES: Record<NonNullable<BehaviourOf<'avoidWalls'>['probe']>, readonly Probe[]> = {
  ray: [[0, 1, 0, 1, 0]],
  parallel: [
    [1, 1, 0, 1, 0],
    [-1, 1, 0, 1, 0],
  ],
  whiskers: [
    [0, 1, 0, 1, 0],
    [0, WHISKER.cosine, WHISKER.sine, WHISKER.share, 0],
    [0, WHISKER.cosine, -WHISKER.sine, WHISKER.share, 0],
  ],
  shape: [[0, 1, 0, 1, 1]],
};

const from = new Vector3();
const to = new Vector3();
const hit = new RayHit();

/** Its memory points away from the walls that it has met lately. */
export function avoidWalls(
  agent: SteeredAgent,
  { distance, probe = 'whiskers' }: BehaviourOf<'avoidWalls'>,
): undefined {
  const length = lengthOr(agent.world, distance, defaultLookahead(agent));
  const { forwardX, forwardY, memory, memoryAt, seconds } = agent;
  let [nearest, normalX, normalY] = [1, 0, 0];
  for (const each of PROBES[probe]) {
    if (cast(agent, each, length, hit) < nearest)
      [nearest, normalX, normalY] = [hit.fraction, hit.normalX, hit.normalY];
  }
  const renewed = seconds / (SECONDS_REMEMBERED + seconds);
  memory[memoryAt] += (normalX - memory[memoryAt]) * renewed;
  memory[memoryAt + 1] += (normalY - memory[memoryAt + 1]) * renewed;
  if (nearest === 1) return undefined;
  // Along the wall as well as off it, or one that meets it square on would only stop.
  const onwardX = forwardX + MEMORY_WEIGHT * memory[memoryAt];
  const onwardY = forwardY + MEMORY_WEIGHT * memory[memoryAt + 1];
  const side = cross(normalX, normalY, onwardX, onwardY) < 0 ? -1 : 1;
  const strength = URGENCY * (1 - nearest);
  agent.push((normalX - side * normalY) * strength, (normalY + side * normalX) * strength);
  return undefined;
}

/** Swerves from the nearest body or obstacle within the cone. */
export function avoidObstacles(
  agent: SteeredAgent,
  { distance, angle = DEFAULT_CONE }: BehaviourOf<'avoidObstacles'>,
): undefined {
  const { world, at, forwardX, forwardY } = agent;
  const length = lengthOr(world, distance, defaultLookahead(agent));
  let [nearest, toLeft] = [1, 0];
  const { size, slots, distances } = agent.bodyAhead.find(length, angle);
  if (size > 0) {
    const { x, y } = currentPosition(world, slots[0], to);
    [nearest, toLeft] = [distances[0], cross(forwardX, forwardY, x - at.x, y - at.y)];
  }
  for (const turn of CONE_RAYS) {
    const along = cosine((Math.abs(turn) * angle) / 2);
    if (cast(agent, [0, along, Math.sign(turn) * Math.sqrt(1 - along * along), 1, 0], length, hit) >= nearest) continue;
    [nearest, toLeft] = [hit.fraction, turn || cross(hit.normalX, hit.normalY, forwardX, forwardY)];
  }
  const strength = URGENCY * (1 - nearest) * (toLeft < 0 ? -1 : 1);
  if (nearest < 1) agent.push(forwardY * strength, -forwardX * strength);
  return undefined;
}

function defaultLookahead({ velocityX, velocityY, radius, seconds }: SteeredAgent): number {
  return lengthOf(velocityX, velocityY) * Math.max(SECONDS_AHEAD, 2 * seconds) + radius;
}

/** Returns the share of the probe that is clear, and leaves the wall in `out`. */
function cast(agent: SteeredAgent, [left, cosine, sine, share, width]: Probe, length: number, out: RayHit): number {
  const { world, slot, at, forwardX, forwardY, radius } = agent;
  const { layer, team } = world.agents.columns;
  if (length === 0) return 1;
  // A ray is as thin as the ground allows.
  const terrain = world.dynamicMap.terrain(width === 0 ? layerForRays(layer[slot]) : layer[slot], team[slot]);
  from.copy(at);
  if (left !== 0) terrain.slide(from, -forwardY * left * radius, forwardX * left * radius, 0);
  const [x, y] = [forwardX * cosine - forwardY * sine, forwardY * cosine + forwardX * sine];
  terrain.raycast(
    from,
    to.set(from.x + x * share * length, from.y + y * share * length, from.height),
    width * radius,
    out,
  );
  return out.fraction;
}
