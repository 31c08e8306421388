// The fights of tasks that choose their own targets: taking one on, and letting it go.

import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { currentPosition } from '../../body/pose.js';
import { SPARED } from '../../perception/enemy-ranks.js';
import { ROUTE, UNKNOWN_REMAINING } from '../../state/columns.js';
import { FIRST_OBSTACLE_TARGET, MANOEUVRE, NO_OUTCOME, NOBODY, RESTRAINT, TASK_KIND } from '../../state/task-table.js';
import { setFooting } from '../columns.js';
import type { OrdersContext } from '../system.js';
import type { MoveBatch } from '../tasks/batch.js';
import { isWalking, stopWalking } from '../tasks/legs.js';
import { nextUpdate } from '../tasks/update-times.js';
import { Aim, targetSlotOf } from './aim.js';
import { chooseBuilding, rankOfBuilding } from './buildings.js';
import { isPressing } from './chase-progress.js';
import { lastSeenOf, pursue, setTarget, track } from './chasing.js';
import { face } from './facing.js';
import { findLeashCentre, leashOf, restrain } from './leash.js';
import { obstacleTargetOf } from './obstacle-targets.js';
import { SIGHTING } from './sightings.js';
import { isWithinLeash, mayTarget } from './target-choice.js';

/** A way into range may be this many times as long as the leash. */
const MAX_WAY_LEASHES = 1.25;
/** After it has found no way to an enemy, a fighter searches for none for this long, since the next is likely beside the last. */
const SECONDS_WARY = 10;
/** At the end of its leash, one that fights on its way goes on for as long as it takes to walk back, and this much longer. */
const SECONDS_OF_HEADWAY = 2;
/** How far the queue behind a fight in a choke is taken to reach. */
const BATTLE_DEPTH = 48;

const position = new Vector3();
const centre = new Vector3();
const aim = new Aim();

/** Fights the target that it has, or the better one that it has just chosen. Returns the tick of its next update, or nothing if it has none. */
export function fight(world: OrdersContext, slot: number, batch: MoveBatch): number | undefined {
  const { tasks } = world;
  const chosen = batch.chosenTarget;
  if (chosen !== NOBODY) engage(world, slot, world.agents.columns.id[chosen], !isWalking(world, chosen));
  else if (!hasValidTarget(world, slot)) engageBuilding(world, slot);
  if (tasks.columns.target[slot] === NOBODY) {
    // The rear of an army waits its turn, however long the front fights.
    if (tasks.legOutcomeOf(slot) === 'stuck' && isBehindBattle(world, slot))
      tasks.columns.legOutcome[slot] = NO_OUTCOME;
    return undefined;
  }
  const sighting = hasValidTarget(world, slot) ? track(world, slot, batch, true) : undefined;
  const holds = tasks.summaries.kind[slot] === TASK_KIND.holds;
  if (sighting === undefined || (sighting !== SIGHTING.inRange && (holds || givesUp(world, slot)))) {
    disengage(world, slot);
    return undefined;
  }
  if (!holds) return pursue(world, slot, batch, sighting);
  setFooting(world, slot, 'planted');
  face(world, slot, lastSeenOf(world, slot));
  return nextUpdate(world, tasks.columns.target[slot]);
}

/** Whether others fight so near that they may be what holds the agent up. */
function isBehindBattle(world: OrdersContext, slot: number): boolean {
  const { spatialHash, agents } = world;
  const { x, y } = currentPosition(world, slot, position);
  const count = spatialHash.search(x - BATTLE_DEPTH, y - BATTLE_DEPTH, x + BATTLE_DEPTH, y + BATTLE_DEPTH);
  const isNear = (other: number): boolean => currentPosition(world, other, centre).distanceTo(position) <= BATTLE_DEPTH;
  return spatialHash.found.subarray(0, count).some((other) => agents.columns.isPlanted[other] === 1 && isNear(other));
}

function hasValidTarget(world: OrdersContext, slot: number): boolean {
  const enemy = targetSlotOf(world, slot);
  if (enemy !== undefined) return mayTarget(world, slot, enemy);
  const building = obstacleTargetOf(world, slot);
  return building !== undefined && rankOfBuilding(world, slot, building) !== SPARED;
}

function engageBuilding(world: OrdersContext, slot: number): void {
  const building = chooseBuilding(world, slot);
  if (building) engage(world, slot, FIRST_OBSTACLE_TARGET + building.id, true);
}

function engage(world: OrdersContext, slot: number, target: number, stands: boolean): void {
  const { columns } = world.tasks;
  // An enemy that stands drags nobody away, so the leash does not keep a fighter from going along a line of them.
  const isFree = world.tasks.summaries.kind[slot] === TASK_KIND.fights && stands;
  (isFree ? currentPosition : findLeashCentre)(world, slot, centre).write(columns.leashFrom, slot * VECTOR_SIZE);
  if (columns.target[slot] === NOBODY) stopWalking(world, slot);
  // Or the target that it could not get through to would draw it away again.
  else if (!world.tasks.isInRange(slot) && !isPressing(world, slot))
    restrain(world, slot, RESTRAINT.inRange, SECONDS_OF_HEADWAY);
  setTarget(world, slot, target);
}

function disengage(world: OrdersContext, slot: number): void {
  setTarget(world, slot, NOBODY);
  setFooting(world, slot, 'loose');
  stopWalking(world, slot);
  world.tasks.columns.manoeuvre[slot] = MANOEUVRE.none;
}

/** For a target that is out of range. It also restrains the fighter, so that it does not take the same one on again. */
function givesUp(world: OrdersContext, slot: number): boolean {
  const { routeState, bestRemaining, speed } = world.agents.columns;
  const leash = leashOf(world, slot);
  const guards = world.tasks.summaries.kind[slot] === TASK_KIND.guards;
  if (!isWithinLeash(world, aim.recall(world, slot), 1)) {
    if (!guards) restrain(world, slot, RESTRAINT.inRange, SECONDS_OF_HEADWAY + leash / (speed[slot] || Infinity));
    return true;
  }
  const isPlanned =
    isWalking(world, slot) && routeState[slot] !== ROUTE.interim && bestRemaining[slot] < UNKNOWN_REMAINING;
  const hasNoWay =
    world.tasks.columns.isTargetUnreachable[slot] === 1 ||
    (isPlanned && bestRemaining[slot] - aim.range - aim.contact > MAX_WAY_LEASHES * leash) ||
    (guards && findLeashCentre(world, slot, centre).distanceTo(currentPosition(world, slot, position)) > leash);
  if (hasNoWay) restrain(world, slot, RESTRAINT.straightWay, SECONDS_WARY);
  return hasNoWay;
}
