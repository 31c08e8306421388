import { indexesOf } from '../../../core/bits.js';
import { type MapTransform, toGamePoint, toGameVector } from '../../../nav/map-transform.js';
import { VECTOR_SIZE } from '../../../nav/vector.js';
import type { AgentDetail, AgentInfo } from '../../../protocol/agents.js';
import type { Point } from '../../../protocol/fields.js';
import { TARGET_FILTERS } from '../../../protocol/fields.js';
import { TIERS } from '../../../protocol/frames.js';
import type { Tier } from '../../../protocol/observers.js';
import {
  accelerationOf,
  DEFAULT_MEMORY_SECONDS,
  massOf,
  NO_INPUT,
  Pose,
  queries,
  RIDING,
  readTraits,
  sightOf,
  type WorldView,
} from '../../../sim/world/index.js';
import { wideInteger } from '../../dispatch/wire.js';
import type { HostedWorld } from '../../hosting/hosted-world.js';

const pose = new Pose();

function describePose(
  transform: MapTransform,
  id: number,
  { at, velocity, headingX, headingY }: Pose,
  tier: Tier,
): AgentInfo {
  const { scale } = transform;
  return {
    id,
    at: toGamePoint(transform, at.toTuple(), 0),
    velocity: toGameVector(transform, velocity.x * scale, velocity.y * scale, velocity.height * scale),
    heading: toGameVector(transform, headingX, headingY, 0),
    tier,
  };
}

/** Tiers are not kept, so it has its present one. */
export function describePast({ world: { agents }, map }: HostedWorld, id: number, past: Pose): AgentInfo {
  const slot = agents.slotOf(id);
  return describePose(map.transform, id, past, slot === undefined ? 'far' : TIERS[agents.columns.tier[slot]]);
}

export function describeAgent({ world, map: { transform } }: HostedWorld, slot: number): AgentInfo {
  const { id, tier } = world.agents.columns;
  const avatar = world.avatars.size > 0 ? world.avatars.get(slot) : undefined;
  const info = describePose(transform, id[slot], queries.poseOf(world, slot, pose), TIERS[tier[slot]]);
  if (avatar && !avatar.isReleased && avatar.number !== NO_INPUT) info.input = wideInteger(avatar.number);
  return info;
}

/** The waypoints still ahead. */
export function routeOf({ agents: { routes }, dynamicMap }: WorldView, slot: number): Point[] {
  const route = routes.waypointsAhead(slot);
  return Array.from({ length: route.length / VECTOR_SIZE }, (_, index) =>
    toGamePoint(dynamicMap.staticMap.transform, route, index * VECTOR_SIZE),
  );
}

export const AGENT_STATES: readonly AgentDetail['state'][] = [
  'idle',
  'holding',
  'planning',
  'moving',
  'crossing',
  'riding',
  'falling',
  'swimming',
];

export function stateOf(world: WorldView, slot: number): AgentDetail['state'] {
  if (world.agents.columns.riding[slot] !== RIDING.no) return 'riding';
  const mode = world.offMesh.get(slot)?.mode;
  if (mode === 'falling' || mode === 'swimming') return mode;
  const state = queries.navigationStateOf(world, slot);
  if (mode === 'walking' && world.agents.columns.order[slot] !== 0) return 'moving';
  if (state === 'idle' || mode === 'walking') return world.agents.columns.holding[slot] === 1 ? 'holding' : 'idle';
  return state === 'planning' || state === 'crossing' ? state : 'moving';
}

export function detailAgent(hosted: HostedWorld, slot: number): AgentInfo & AgentDetail {
  const { world } = hosted;
  const { agents, orders, minds } = world;
  const { transform, nav } = hosted.map;
  const { columns } = agents;
  const traits = readTraits(columns, slot);
  // Not spread: V8 would then add each later key by itself, which takes many times as long.
  const { id, at, velocity, heading, tier, input } = describeAgent(hosted, slot);
  const info: AgentInfo & AgentDetail = {
    id,
    at,
    velocity,
    heading,
    tier,
    radius: traits.radius * transform.scale,
    speed: traits.speed * transform.scale,
    acceleration: accelerationOf(columns, slot) * transform.scale,
    turnRate: traits.turnRate || null,
    turnRadius: traits.turnRadius * transform.scale,
    reverseSpeed: traits.reverseSpeed * transform.scale,
    jumpHeight: traits.jumpHeight * transform.scale,
    swimSpeed: (traits.swimSpeed || traits.speed) * transform.scale,
    mass: massOf(columns, slot),
    height: traits.height * transform.scale,
    solid: traits.solid,
    collisionLayer: traits.collisionLayer,
    ignoredLayers: indexesOf(traits.ignoredLayers),
    class: nav.classes[traits.classIndex].name,
    slowedByCost: traits.slowedByCost,
    sight: sightOf(columns, slot) * transform.scale,
    fieldOfView: traits.fieldOfView || 2 * Math.PI,
    hearing: traits.hearing || 1,
    memory: traits.memory || DEFAULT_MEMORY_SECONDS,
    visibleWithin: traits.visibleWithin * transform.scale,
    range: traits.range * transform.scale || null,
    minRange: traits.minRange * transform.scale,
    kind: traits.kind,
    targetPriority: traits.targetPriority,
    targets: TARGET_FILTERS[traits.sparedDomains],
    targetKinds: traits.sparedKinds === 0 ? null : indexesOf(~traits.sparedKinds),
    preferredKinds: indexesOf(traits.preferredKinds),
    mind: minds.list[columns.mind[slot] - 1]?.name ?? null,
    group: queries.groupIdOf(world, slot) ?? null,
    team: columns.team[slot],
    pin: TIERS[columns.pin[slot] - 1] ?? 'none',
    state: stateOf(world, slot),
    order: wideInteger(queries.currentOrderOf(world, slot)) || null,
    queued: orders.queueOf(slot).map(({ id }) => wideInteger(id)),
    onField: columns.flow[slot] !== 0,
    route: routeOf(world, slot),
    ride: rideOf(hosted, slot),
    riders: queries
      .ridersOf(world, slot)
      .map((rider) => columns.id[rider])
      .sort((first, second) => first - second),
  };
  if (input !== undefined) info.input = input;
  return info;
}

function rideOf({ world, map: { transform } }: HostedWorld, slot: number): AgentDetail['ride'] {
  const seat = queries.seatOf(world, slot);
  if (!seat) return null;
  const offset = toGameVector(transform, ...seat.offset.toTuple()).map((value) => value * transform.scale);
  return { carrier: world.agents.columns.id[seat.carrier], offset, inside: seat.isInside };
}
