import { refusal } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { checkPoint, toGamePoint, toMapOffset, toMapSpace } from '../../nav/map-transform.js';
import { Vector3 } from '../../nav/vector.js';
import type { Checked } from '../../protocol/calls.js';
import type { Point } from '../../protocol/fields.js';
import type { ridingCalls } from '../../protocol/riding.js';
import { commands, queries, RIDING, type WorldView } from '../../sim/world/index.js';
import { batchInSlices, inSlices } from '../dispatch/time-slicing.js';
import { overLimit, unknownAgent } from '../dispatch/wire.js';
import type { HostedWorld } from '../hosting/hosted-world.js';
import type { Handlers } from './handler.js';

export const ridingHandlers: Handlers<keyof typeof ridingCalls> = {
  'agents.mount'({ worlds }, { world: name, riders }) {
    const hosted = worlds.get(name);
    for (const [index, { offset }] of riders.entries())
      checkPoint(hosted.map.transform, offset, () => `riders[${index}].offset`);
    hosted.requireEventCapacity();
    return batchInSlices(hosted, riders, (rider) => mount(hosted, rider));
  },

  'agents.dismount'({ worlds }, { world: name, riders }) {
    const hosted = worlds.get(name);
    const { world, map } = hosted;
    for (const [index, { at }] of riders.entries()) checkPoint(map.transform, at, () => `riders[${index}].at`);
    hosted.requireEventCapacity();
    const points: (Point | null)[] = [];
    return inSlices(
      hosted,
      riders,
      (rider) => {
        const error = dismount(hosted, rider);
        const slot = world.agents.slotOf(rider.agent) as number;
        points.push(
          error ? null : toGamePoint(map.transform, queries.currentPosition(world, slot, new Vector3()).toTuple(), 0),
        );
        return error;
      },
      (errors) => ({ points, errors }),
    );
  },
};

/** The refusal of whatever would move a rider by itself. */
export function refuseRider({ agents: { columns } }: WorldView, slot: number): string | undefined {
  if (columns.riding[slot] === RIDING.no) return undefined;
  return refusal(
    'badState',
    `agent ${columns.id[slot]} rides agent ${columns.id[columns.carrier[slot]]}, so dismount it first`,
  );
}

function mount(
  { world, map }: HostedWorld,
  { agent, carrier: carrierId, offset, inside }: Checked<'agents.mount'>['riders'][number],
): string | undefined {
  const [slot, carrier] = [world.agents.slotOf(agent), world.agents.slotOf(carrierId)];
  if (slot === undefined || carrier === undefined) return unknownAgent(slot === undefined ? agent : carrierId);
  const fault = queries.faultOfSeat(world, slot, carrier);
  if (fault === 'cycle') return refusal('badParams', `agent ${agent} would carry itself if it rode agent ${carrierId}`);
  if (fault) return overLimit(fault, LIMITS[fault] + 1);
  const seat = {
    carrier,
    offset: offset ? toMapOffset(map.transform, offset) : new Vector3(0, 0, 0),
    isInside: inside,
  };
  return void commands.mount(world, slot, seat);
}

function dismount(
  { world, map: { transform } }: HostedWorld,
  { agent, at, reach }: Checked<'agents.dismount'>['riders'][number],
): string | undefined {
  const slot = world.agents.slotOf(agent);
  if (slot === undefined) return unknownAgent(agent);
  if (world.agents.columns.riding[slot] === RIDING.no) return refusal('badState', `agent ${agent} does not ride`);
  if (commands.dismount(world, slot, at && toMapSpace(transform, at, new Vector3()), reach && reach / transform.scale))
    return undefined;
  return refusal(
    'offMap',
    `there is no free ground for agent ${agent} near ${at ? `[${at.join(', ')}]` : 'its carrier'}`,
  );
}
