// An agent's row holds its numbers just as a frame carries them, so that two rows differ only if a reader could tell.
import type { MapTransform } from '../../nav/map-transform.js';
import type { AgentColumns } from '../../protocol/frames.js';
import { columnsAt } from '../../protocol/position-buffer.js';
import { Pose, queries, type WorldView } from '../../sim/world/index.js';
import type { Members } from './view.js';

/** A row begins with these. Its position, velocity and heading follow, each with a number for every axis. */
const ID = 0;
const TEAM = 1;
const TIER = 2;
const POSITION = 3;

const pose = new Pose();
const NO_BYTES = Buffer.alloc(0);

export const NO_AGENTS: AgentColumns = {
  count: 0,
  id: NO_BYTES,
  at: NO_BYTES,
  velocity: NO_BYTES,
  heading: NO_BYTES,
  team: NO_BYTES,
  tier: NO_BYTES,
};

export function rowSize({ origin }: MapTransform): number {
  return POSITION + 3 * origin.length;
}

export function idIn(rows: Float64Array, row: number): number {
  return rows[row + ID];
}

export function writeRows(
  world: WorldView,
  transform: MapTransform,
  { count, ids, slots }: Members,
  rows: Float64Array,
): void {
  const { origin, scale, up } = transform;
  const { team, tier } = world.agents.columns;
  const axes = origin.length;
  const size = rowSize(transform);
  const across = up === 'y' ? 2 : 1;
  const upward = up === 'y' ? 1 : 2;
  for (let index = 0; index < count; index++) {
    const slot = slots[index];
    const { at, velocity, headingX, headingY } = queries.poseOf(world, slot, pose);
    const row = index * size;
    const positionAt = row + POSITION;
    const velocityAt = positionAt + axes;
    const headingAt = velocityAt + axes;
    rows[row + ID] = ids[index];
    rows[row + TEAM] = team[slot];
    rows[row + TIER] = tier[slot];
    rows[positionAt] = at.x * scale + origin[0];
    rows[positionAt + across] = at.y * scale + origin[across];
    rows[velocityAt] = narrowed(velocity.x * scale);
    rows[velocityAt + across] = narrowed(velocity.y * scale);
    rows[headingAt] = narrowed(headingX);
    rows[headingAt + across] = narrowed(headingY);
    if (up === undefined) continue;
    rows[positionAt + upward] = at.height * scale + origin[upward];
    rows[velocityAt + upward] = narrowed(velocity.height * scale);
    rows[headingAt + upward] = 0;
  }
}

/** Adding 0 turns -0 into 0. They compare as equal, so a keyframe could otherwise differ from the deltas. */
function narrowed(value: number): number {
  return Math.fround(value) + 0;
}

/** `chosen` holds where in `rows` each of the `count` agents begins. */
export function packRows(
  transform: MapTransform,
  rows: Float64Array,
  chosen: Uint32Array,
  count: number,
): AgentColumns {
  if (count === 0) return NO_AGENTS;
  const { velocity, heading, id, team, tier, end } = columnsAt(count, transform.origin.length);
  const bytes = Buffer.allocUnsafe(end);
  packRowsInto(bytes, transform, rows, chosen, count);
  return {
    count,
    id: bytes.subarray(id, team),
    at: bytes.subarray(0, velocity),
    velocity: bytes.subarray(velocity, heading),
    heading: bytes.subarray(heading, id),
    team: bytes.subarray(team, tier),
    tier: bytes.subarray(tier),
  };
}

export function packRowsInto(
  bytes: Uint8Array,
  { origin }: MapTransform,
  rows: Float64Array,
  chosen: Uint32Array,
  count: number,
): void {
  const axes = origin.length;
  const { velocity, heading, id, team, tier } = columnsAt(count, axes);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let index = 0; index < count; index++) {
    const row = chosen[index];
    view.setUint32(id + 4 * index, rows[row + ID], true);
    view.setUint32(team + 4 * index, rows[row + TEAM], true);
    bytes[tier + index] = rows[row + TIER];
    for (let axis = 0; axis < axes; axis++) {
      const from = row + POSITION + axis;
      const to = index * axes + axis;
      view.setFloat64(8 * to, rows[from], true);
      view.setFloat32(velocity + 4 * to, rows[from + axes], true);
      view.setFloat32(heading + 4 * to, rows[from + 2 * axes], true);
    }
  }
}

export function packIds(ids: Uint32Array, count: number): Uint8Array {
  if (count === 0) return NO_BYTES;
  const bytes = Buffer.allocUnsafe(4 * count);
  for (let index = 0; index < count; index++) bytes.writeUInt32LE(ids[index], 4 * index);
  return bytes;
}
