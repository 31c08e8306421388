import { pointFromSpot, vectorFromOffset } from '../nav/frame.js';
import { SPOT_SIZE } from '../nav/spot.js';
import type { AgentDetail, AgentInfo } from '../protocol/agents.js';
import { ROUTE } from '../sim/agents/columns.js';
import { accelerationOf, massOf, readTraits } from '../sim/agents/traits.js';
import { Pose, poseOf } from '../sim/lod/pose.js';
import { TIERS } from '../sim/lod/settings.js';
import type { HostedWorld } from './hosted-world.js';
import { wideInteger } from './wire.js';

const pose = new Pose();

export function describeAgent({ world, map: { frame } }: HostedWorld, slot: number): AgentInfo {
  const { id, tier } = world.agents.columns;
  const { at, velocity, headingX, headingY } = poseOf(world, slot, pose);
  const { scale } = frame;
  return {
    id: id[slot],
    at: pointFromSpot(frame, at.toTuple(), 0),
    velocity: vectorFromOffset(frame, velocity.x * scale, velocity.y * scale, velocity.height * scale),
    heading: vectorFromOffset(frame, headingX, headingY, 0),
    tier: TIERS[tier[slot]],
  };
}

export function detailAgent(hosted: HostedWorld, slot: number): AgentInfo & AgentDetail {
  const { agents, orders } = hosted.world;
  const { frame, nav } = hosted.map;
  const { columns } = agents;
  const traits = readTraits(columns, slot);
  const route = agents.routes.copyAhead(slot, new Float64Array(agents.routes.countAhead(slot) * SPOT_SIZE), 0);
  const withOrder = columns.routeState[slot] === ROUTE.interim ? 'planning' : 'moving';
  const withoutOrder = columns.holding[slot] === 1 ? 'holding' : 'idle';
  return {
    ...describeAgent(hosted, slot),
    radius: traits.radius * frame.scale,
    speed: traits.speed * frame.scale,
    acceleration: accelerationOf(columns, slot) * frame.scale,
    turnRate: traits.turnRate || null,
    mass: massOf(columns, slot),
    height: traits.height * frame.scale,
    solid: traits.solid,
    class: nav.classes[traits.classIndex].name,
    slowedByCost: traits.slowedByCost,
    team: columns.team[slot],
    pin: TIERS[columns.pin[slot] - 1] ?? 'none',
    state: columns.isCrossing[slot] === 1 ? 'crossing' : columns.order[slot] === 0 ? withoutOrder : withOrder,
    order: wideInteger(columns.order[slot]) || null,
    queued: orders.queueOf(slot).map(({ id }) => wideInteger(id)),
    onField: columns.flow[slot] !== 0,
    route: Array.from({ length: route.length / SPOT_SIZE }, (_, index) =>
      pointFromSpot(frame, route, index * SPOT_SIZE),
    ),
  };
}
