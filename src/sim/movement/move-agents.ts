import { lengthOf } from '../../core/geometry.js';
import { SPOT_SIZE, Spot } from '../../nav/spot.js';
import type { Terrain } from '../../nav/terrain.js';
import type { Columns } from '../agents/columns.js';
import { accelerationOf } from '../agents/traits.js';
import type { World } from '../world/world.js';
import { Intent, steer } from './steering.js';

/** Speed is measured from above. On a slope of more than 45 degrees the step is shortened, to this many times the speed. */
const STEEPEST_STEP = 1.42;
/** A ledge between two baked polygons has no slope to go slowly on, and must still be climbed. */
const LEAST_STEP_SHARE = 0.25;

const intent = new Intent();
const position = new Spot();

/** Each agent reads and writes only its own slot, so the order in which they move does not matter. */
export function moveAgents(world: World): void {
  const { agents } = world;
  const { columns, routes } = agents;
  const stepSeconds = 1 / world.settings.tickRate;
  for (const slot of agents.awake) {
    if (columns.alive[slot] === 0 || columns.isCrossing[slot] === 1) continue;
    const terrain = world.terrainOf(slot);
    agents.positionOf(slot, position);
    if (routes.has(slot)) {
      steer(agents, slot, position, terrain, stepSeconds, intent);
      advance(columns, slot, terrain, intent.velocityX, intent.velocityY, stepSeconds);
    } else {
      advance(columns, slot, terrain, 0, 0, stepSeconds);
    }
  }
}

/** Changes velocity as far toward the wanted one as the agent may, and moves it along the ground. */
function advance(
  columns: Columns,
  slot: number,
  terrain: Terrain,
  wantedX: number,
  wantedY: number,
  stepSeconds: number,
): void {
  const { velocity } = columns;
  const at = slot * SPOT_SIZE;
  const change = lengthOf(wantedX - velocity[at], wantedY - velocity[at + 1]);
  const allowed = accelerationOf(columns, slot) * stepSeconds;
  const lacking = change > allowed ? 1 - allowed / change : 0;
  const velocityX = wantedX + (velocity[at] - wantedX) * lacking;
  const velocityY = wantedY + (velocity[at + 1] - wantedY) * lacking;
  const pace = lengthOf(velocityX, velocityY);
  if (pace === 0) {
    velocity.fill(0, at, at + SPOT_SIZE);
    return;
  }

  const { x, y, height } = position;
  terrain.slide(position, velocityX * stepSeconds, velocityY * stepSeconds, columns.radius[slot]);
  const longest = STEEPEST_STEP * columns.speed[slot] * stepSeconds;
  const step = position.height === height ? 0 : lengthOf(pace * stepSeconds, position.height - height);
  if (step > longest) {
    const seconds = stepSeconds * Math.max(longest / step, LEAST_STEP_SHARE);
    terrain.slide(position.set(x, y, height), velocityX * seconds, velocityY * seconds, columns.radius[slot]);
  }
  position.write(columns.position, at);
  // A wall takes away the part of the velocity that ran into it, and never adds any.
  const perSecond = 1 / Math.max(stepSeconds, lengthOf(position.x - x, position.y - y) / pace);
  velocity[at] = (position.x - x) * perSecond;
  velocity[at + 1] = (position.y - y) * perSecond;
  velocity[at + 2] = (position.height - height) * perSecond;
}
