// Why an agent is doing what it does. It changes nothing.

import { lengthOf } from '../../../core/geometry.js';
import { MAX_BODY_RADIUS } from '../../../core/limits.js';
import { ascending } from '../../../core/lists.js';
import { toGamePoint } from '../../../nav/map-transform.js';
import { RayHit } from '../../../nav/terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import type { Explanation } from '../../../protocol/actions.js';
import { TIERS } from '../../../protocol/frames.js';
import {
  capsOf,
  collidesWith,
  FIRST_OBSTACLE_TARGET,
  NOBODY,
  Pose,
  queries,
  ROUTE,
  SOURCE,
  sampleInfluence,
  UPDATE_MODE,
  type WorldView,
} from '../../../sim/world/index.js';
import { wideInteger } from '../../dispatch/wire.js';
import { routeOf } from './describe-agent.js';

const SOURCES = ['game', 'group', 'mind'] as const;
const SECONDS_TO_BLOCKED = 0.5;
/** A body or a wall is in the way within this many of the agent's radii of its edge. */
const BLOCKING_RADII = 1.5;
/** So that a point still finds a wall. */
const MIN_RAY_LENGTH = 0.1;

const pose = new Pose();
const other = new Vector3();
const hit = new RayHit();

export function explainAgent(world: WorldView, slot: number): Explanation {
  const { columns } = world.agents;
  const { transform } = world.dynamicMap.staticMap;
  const effects = world.statusEffects.get(slot);
  const slows = (effects?.slows ?? []).map(({ share }) => (share === 0 ? ('root' as const) : ('slow' as const)));
  const enemy = {
    id: columns.enemy[slot] - 1,
    at: toGamePoint(transform, columns.enemyAt, slot * VECTOR_SIZE),
    isSeen: columns.seesEnemy[slot] === 1,
  };
  const positions = queries.positionChoicesOf(world, slot);
  const facts = {
    id: columns.id[slot],
    order: orderOf(world, slot),
    route: wayOf(world, slot),
    isPlanning:
      columns.order[slot] !== 0 && columns.routeState[slot] === ROUTE.interim && columns.isOffGround[slot] === 0,
    tier: TIERS[columns.tier[slot]],
    tierReason: tierReasonOf(world, slot),
    blocked: blockersOf(world, slot),
    forces: [...new Set(slows), ...(effects?.knock ? (['knockBack'] as const) : [])],
    enemy: enemy.id === NOBODY ? null : enemy,
    mind: explainMind(world, slot),
    group: groupOf(world, slot),
    ...(positions.length > 0 && {
      positions: positions.map((each) => ({ ...each, tick: each.tick && wideInteger(each.tick) })),
    }),
    ...(world.influence.fed.size > 0 && { influence: influenceAt(world, slot) }),
  };
  const seat = queries.seatOf(world, slot);
  const ride = seat ? `It rides ${seat.isInside ? 'inside' : 'on'} agent ${columns.id[seat.carrier]}. ` : '';
  return { ...facts, summary: `${ride}${summaryOf(facts)}` };
}

function summaryOf({ order, route, isPlanning, blocked, forces, mind }: Omit<Explanation, 'summary'>): string {
  const giver = order?.from === 'game' ? 'the game' : `its ${order?.from}`;
  const blockers = blocked && [...blocked.agents.map((id) => `agent ${id}`), ...(blocked.wall ? ['a wall'] : [])];
  const parts = [
    order ? `Its order is ${order.type}, from ${giver}` : 'It has no order',
    isPlanning && 'It waits for a route',
    route && !isPlanning && !route.reachesGoal && 'Its goal cannot be reached',
    blockers &&
      `It has made no progress for ${blocked.seconds.toFixed(1)} s${blockers.length > 0 ? `, behind ${blockers.join(', ')}` : ''}`,
    forces.length > 0 && `It is under ${forces.join(' and ')}`,
    mind && mind.state !== 'running' && `Its mind is ${mind.state}`,
  ];
  return `${parts.filter(Boolean).join('. ')}.`;
}

function orderOf(world: WorldView, slot: number): Explanation['order'] {
  const { tasks } = world;
  const spec = tasks.specOf(slot);
  const id = wideInteger(queries.currentOrderOf(world, slot)) || null;
  if (spec) {
    const target = tasks.targetOf(slot) ?? ('target' in spec ? spec.target : undefined);
    const order = { id, type: spec.type, from: SOURCES[tasks.sourceOf(slot) as number] };
    return target !== undefined && target >= FIRST_OBSTACLE_TARGET
      ? { ...order, target: target - FIRST_OBSTACLE_TARGET, isObstacle: true }
      : { ...order, target: target ?? null };
  }
  const avatar = world.avatars.get(slot);
  const type = id
    ? 'move'
    : avatar && !avatar.isReleased
      ? 'input'
      : world.agents.columns.holding[slot] === 1
        ? 'hold'
        : undefined;
  return type ? { id, type, from: 'game', target: null } : null;
}

function wayOf(world: WorldView, slot: number): Explanation['route'] {
  const { order, isDriven, isOffGround, flow, isOnLane, isOffLane, goal, routeState } = world.agents.columns;
  if (isDriven[slot] === 1) return { by: 'steering', goal: null, reachesGoal: true, points: [] };
  if (order[slot] === 0) return null;
  return {
    by:
      isOffGround[slot] === 1 && !world.offMesh.has(slot)
        ? 'link'
        : flow[slot] !== 0 && (isOnLane[slot] === 0 || isOffLane[slot] === 1)
          ? 'field'
          : isOnLane[slot] === 1
            ? 'lane'
            : 'waypoints',
    goal: toGamePoint(world.dynamicMap.staticMap.transform, goal, slot * VECTOR_SIZE),
    reachesGoal: routeState[slot] !== ROUTE.short,
    points: routeOf(world, slot),
  };
}

function tierReasonOf(
  { agents: { columns }, observers, settings, tick }: WorldView,
  slot: number,
): Explanation['tierReason'] {
  if (columns.pin[slot] !== 0) return 'pin';
  if (columns.fightsUntil[slot] > tick) return 'fight';
  if (capsOf(settings.lod) && columns.wantedTier[slot] < columns.tier[slot]) return 'cap';
  return observers.size > 0 ? 'distance' : 'unobserved';
}

function blockersOf(world: WorldView, slot: number): Explanation['blocked'] {
  const { agents, spatialHash, tick, settings } = world;
  const { id, order, updateMode, progressTick, routeState, radius, hasBody, height } = agents.columns;
  const seconds = (tick - progressTick[slot]) / settings.tickRate;
  if (
    order[slot] === 0 ||
    updateMode[slot] === UPDATE_MODE.onRails ||
    routeState[slot] === ROUTE.interim ||
    seconds < SECONDS_TO_BLOCKED
  )
    return null;
  const { at, headingX, headingY } = queries.poseOf(world, slot, pose);
  const reach = (1 + BLOCKING_RADII) * radius[slot];
  const range = reach + MAX_BODY_RADIUS;
  const count = hasBody[slot] === 1 ? spatialHash.search(at.x - range, at.y - range, at.x + range, at.y + range) : 0;
  const isInWay = (each: number): boolean => {
    const { x, y, height: floor } = queries.currentPosition(world, each, other);
    const isAhead = (x - at.x) * headingX + (y - at.y) * headingY > 0 && Math.abs(floor - at.height) < height[slot];
    return collidesWith(agents.columns, slot, each) && isAhead && lengthOf(x - at.x, y - at.y) < reach + radius[each];
  };
  const ids = [...spatialHash.found.subarray(0, count)].filter(isInWay).map((each) => id[each]);
  const length = Math.max(BLOCKING_RADII * radius[slot], MIN_RAY_LENGTH);
  world
    .terrainOf(slot)
    .raycast(at, other.set(at.x + headingX * length, at.y + headingY * length, at.height), radius[slot], hit);
  return { seconds, agents: ascending(ids), wall: hit.fraction < 1 };
}

function influenceAt(world: WorldView, slot: number): Explanation['influence'] {
  const { influence } = world;
  const { x, y } = queries.currentPosition(world, slot, other);
  return Object.fromEntries(influence.names.map((name) => [name, sampleInfluence(influence.view(name), x, y)]));
}

function explainMind(world: WorldView, slot: number): Explanation['mind'] {
  const { mind, isMindPaused } = world.agents.columns;
  if (mind[slot] === 0) return null;
  const { name } = world.minds.list[mind[slot] - 1];
  const state =
    isMindPaused[slot] === 1 ? 'paused' : queries.outranks(world, slot, SOURCE.mind) ? 'overridden' : 'running';
  return {
    name,
    state,
    active: state === 'running' ? queries.activeNodesOfAgent(world, slot) : [],
    ...queries.modelsOfAgent(world, slot),
  };
}

function groupOf(world: WorldView, slot: number): Explanation['group'] {
  const id = queries.groupIdOf(world, slot);
  if (id === undefined) return null;
  const mind = world.minds.list[(world.groups.byId.get(id)?.mind ?? 0) - 1];
  return {
    id,
    mind: mind?.name ?? null,
    active: queries.activeNodesOfGroup(world, id),
    ...queries.modelsOfGroup(world, id),
  };
}
