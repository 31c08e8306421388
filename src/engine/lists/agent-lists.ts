// Makes the lists of reads of agents, an item at a time, and hands each full slice to the reply.
import { grown } from '../../core/arrays.js';
import type { AgentInfo } from '../../protocol/agents.js';
import type { EncodingName } from '../../protocol/encoded.js';
import { TIERS } from '../../protocol/frames.js';
import type { Caller } from '../dispatch/caller.js';
import { ListReply } from './list-reply.js';
import { FOUND, POSES } from './shapes.js';
import { plainSliceOf, sliceOf } from './slices.js';

/** Each of these is encoded in a millisecond or two. */
const SLICE_ITEMS = 1024;
const SLICE_IDS = 8192;
const SLICE_DETAILS = 128;

/** The first `size` of each. */
interface Found {
  readonly size: number;
  readonly keys: ArrayLike<number>;
  readonly distances: ArrayLike<number>;
}

export class FoundList {
  /** Of the agents in all its items. */
  total = 0;
  private readonly reply: ListReply;
  /** Of the slice that is being filled. */
  private readonly columns: Parameters<typeof FOUND.write>[1];
  private first = 0;
  private count = 0;
  private idCount = 0;

  constructor(caller: Caller, isPacked: boolean, items: number) {
    this.reply = new ListReply(FOUND, caller, isPacked);
    const rows = Math.min(items, SLICE_ITEMS);
    this.columns = {
      idCount: new Uint32Array(rows),
      ids: new Uint32Array(8 * rows),
      distances: new Float64Array(8 * rows),
      truncated: new Uint8Array(rows),
      isRefused: new Uint8Array(rows),
    };
  }

  /** Takes up to `limit` of them, with their distances times `scale`. Without any, the query was refused. */
  add(found: Found | undefined, limit: number, scale: number): void {
    const { columns, idCount } = this;
    const size = Math.min(found?.size ?? 0, limit);
    if (idCount + size > columns.ids.length) {
      columns.ids = grown(columns.ids, idCount + size);
      columns.distances = grown(columns.distances, idCount + size);
    }
    for (let rank = 0; found && rank < size; rank++) {
      columns.ids[idCount + rank] = found.keys[rank];
      columns.distances[idCount + rank] = found.distances[rank] * scale;
    }
    columns.idCount[this.count] = size;
    columns.truncated[this.count] = Number(found !== undefined && found.size > limit);
    columns.isRefused[this.count++] = Number(found === undefined);
    this.idCount += size;
    this.total += size;
    if (this.count === SLICE_ITEMS || this.idCount >= SLICE_IDS) this.endSlice();
  }

  finish<Result>(before: object, after: object): Result {
    if (this.count > 0) this.endSlice();
    return this.reply.finish(before, after);
  }

  private endSlice(): void {
    const { columns, count, idCount, reply } = this;
    const filled =
      reply.form === 'columns'
        ? {
            ...columns,
            idCount: columns.idCount.slice(0, count),
            ids: columns.ids.slice(0, idCount),
            distances: columns.distances.slice(0, idCount),
            truncated: columns.truncated.slice(0, count),
          }
        : columns;
    this.first = reply.add(this.first, sliceOf(FOUND, reply.form, filled, count, 0));
    this.count = 0;
    this.idCount = 0;
  }
}

export class AgentList {
  private readonly reply: ListReply;
  private readonly axes: number;
  private readonly hasDetail: boolean;
  private agents: AgentInfo[] = [];
  private first = 0;

  constructor(caller: Caller, isPacked: boolean, hasDetail: boolean, axes: number) {
    this.reply = new ListReply(POSES, caller, isPacked);
    this.hasDetail = hasDetail;
    this.axes = axes;
  }

  add(agent: AgentInfo): void {
    if (this.agents.push(agent) === (this.hasDetail ? SLICE_DETAILS : SLICE_ITEMS)) this.endSlice();
  }

  finish<Result>(before: object, after: object): Result {
    if (this.agents.length > 0) this.endSlice();
    return this.reply.finish(before, after);
  }

  private endSlice(): void {
    const { agents, axes, reply } = this;
    const slice = this.hasDetail
      ? plainSliceOf(reply.form as EncodingName, agents)
      : sliceOf(POSES, reply.form, poseColumns(agents, axes), agents.length, axes);
    this.first = reply.add(this.first, slice);
    this.agents = [];
  }
}

function poseColumns(agents: readonly AgentInfo[], axes: number): Parameters<typeof POSES.write>[1] {
  const { length } = agents;
  const columns = {
    id: new Uint32Array(length),
    at: new Float64Array(length * axes),
    velocity: new Float64Array(length * axes),
    heading: new Float64Array(length * axes),
    tier: new Uint8Array(length),
    input: new Float64Array(length),
  };
  for (let row = 0; row < length; row++) {
    const { id, at, velocity, heading, tier, input } = agents[row];
    columns.id[row] = id;
    // The plain form has no -0, so neither has a column.
    for (let axis = 0; axis < axes; axis++) {
      columns.at[row * axes + axis] = at[axis] + 0;
      columns.velocity[row * axes + axis] = velocity[axis] + 0;
      columns.heading[row * axes + axis] = heading[axis] + 0;
    }
    columns.tier[row] = TIERS.indexOf(tier);
    columns.input[row] = Number(input);
  }
  return columns;
}
