// The middle of a crowd is first through a choke, and its edges would follow in two files beside the empty lanes. So a member
// that is held up changes to the lane of a fellow who is a little ahead and going freely.
import { cross } from '../../../core/geometry.js';
import { addToList } from '../../../core/lists.js';
import { Vector3 } from '../../../nav/vector.js';
import { type Columns, DETOUR, groundSpeedOf, UPDATE_MODE } from '../../state/columns.js';
import { ticksIn } from '../../state/units.js';
import type { NavigationContext } from '../system.js';
import { shareLane } from '../transitions.js';
import { isPlainWalk } from './open-ground.js';
import { hasSoundLane } from './rejoin.js';

const SECONDS_BETWEEN_CHANGES = 1;
/** As shares of the speed that a member may go at. */
const HELD_PACE = 0.7;
const FREE_PACE = 0.9;
const WAITING_PACE = 0.4;
/** Unless this share of a group is waiting it is at no choke, and a change of lanes would only cross others. */
const MIN_WAITING = 0.05;
/** The fellow is at most so many radii to the side of the member's own way. */
const MAX_SIDE_RADII = 7;
/** The fellow is at most so many of the member's radii ahead. */
const MAX_LEAD_RADII = 24;
/** So many are tried, which bounds the work in a great crowd. */
const MAX_FELLOWS = 128;

const position = new Vector3();
const waypoint = new Vector3();

export function changeLanes(world: NavigationContext): void {
  const { agents, orders } = world;
  const { columns } = agents;
  const { isOnLane, isOffLane, arrivalPool, flow, order, detourState } = columns;
  if (world.tick % ticksIn(world, SECONDS_BETWEEN_CHANGES) !== 0) return;
  // Lanes end alike for the followers of one field, and for the claimants of one pool.
  const [held, free] = [new Map<number, number[]>(), new Map<number, number[]>()];
  for (const slot of agents.awakeIn(UPDATE_MODE.full).list) {
    if (isOnLane[slot] === 0 || detourState[slot] === DETOUR.followed || !hasSoundLane(world, slot)) continue;
    const [key, pace] = [flow[slot] || -arrivalPool[slot], shareOfSpeed(columns, slot)];
    if (key !== 0 && pace < HELD_PACE) addToList(held, key, slot);
    else if (key !== 0 && pace >= FREE_PACE && isOffLane[slot] === 0) addToList(free, key, slot);
  }
  for (const [key, slots] of held)
    if (orders.styles.of(order[slots[0]]).formation === undefined) changeTo(world, slots, free.get(key) ?? []);
}

function changeTo(world: NavigationContext, held: readonly number[], free: readonly number[]): void {
  const { columns, routes } = world.agents;
  const { bestRemaining, radius, layer } = columns;
  const waiting = held.filter((slot) => shareOfSpeed(columns, slot) < WAITING_PACE).length;
  if (waiting < MIN_WAITING * (held.length + free.length)) return;
  const front = held.reduce(
    (least, slot) => Math.min(least, bestRemaining[slot] - MAX_LEAD_RADII * radius[slot]),
    Infinity,
  );
  const fellows = free.filter((slot) => bestRemaining[slot] > front).slice(0, MAX_FELLOWS);
  for (const slot of held) {
    const ahead = fellows.filter((other) => {
      const lead = bestRemaining[slot] - bestRemaining[other];
      return lead > 0 && lead < MAX_LEAD_RADII * radius[slot] && layer[other] === layer[slot];
    });
    if (ahead.length === 0) continue;
    const fellow = ahead[slot % ahead.length];
    const terrain = world.terrainOf(slot);
    world.agents.storedPosition(slot, position);
    const { x, y } = world.agents.storedPosition(fellow, waypoint);
    waypoint.read(routes.points, routes.next[slot]);
    const aside = cross(waypoint.x - position.x, waypoint.y - position.y, x - position.x, y - position.y);
    if (Math.abs(aside) > MAX_SIDE_RADII * radius[slot] * position.distanceTo(waypoint)) continue;
    waypoint.read(routes.points, routes.next[fellow]);
    if (isPlainWalk(terrain, position, waypoint, radius[slot], terrain.costAt(position)))
      shareLane(world, slot, fellow);
  }
}

function shareOfSpeed(columns: Columns, slot: number): number {
  return groundSpeedOf(columns, slot) / (columns.marchSpeed[slot] || columns.speed[slot]);
}
