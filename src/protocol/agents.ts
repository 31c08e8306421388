import { z } from 'zod';
import type { Integer } from '../core/integer.js';
import { type Call, returns } from './call.js';
import {
  atTick,
  type BatchResult,
  batch,
  binary,
  id,
  ids,
  inWorld,
  name,
  type Point,
  point,
  type TARGET_FILTERS,
  traits,
} from './fields.js';
import { type Tier, tier } from './observers.js';
import type { RideInfo } from './riding.js';

export interface AgentDetail {
  radius: number;
  speed: number;
  acceleration: number;
  /** Nil where turning is not limited. */
  turnRate: number | null;
  /** 0 for one that turns on the spot. */
  turnRadius: number;
  reverseSpeed: number;
  jumpHeight: number;
  swimSpeed: number;
  mass: number;
  height: number;
  solid: boolean;
  collisionLayer: Integer;
  ignoredLayers: Integer[];
  class: string;
  slowedByCost: boolean;
  sight: number;
  fieldOfView: number;
  hearing: number;
  memory: number;
  /** 0 for no limit. */
  visibleWithin: number;
  /** Nil for one that has no range of its own. */
  range: number | null;
  minRange: number;
  kind: Integer;
  targetPriority: Integer;
  targets: (typeof TARGET_FILTERS)[number];
  /** Nil for all. */
  targetKinds: Integer[] | null;
  preferredKinds: Integer[];
  mind: string | null;
  group: Integer | null;
  team: Integer;
  pin: Tier | 'none';
  state: 'idle' | 'holding' | 'planning' | 'moving' | 'crossing' | 'riding' | 'falling' | 'swimming';
  order: Integer | null;
  queued: Integer[];
  /** Whether it follows a flow field. It then has no waypoints. */
  onField: boolean;
  /** The waypoints still ahead. */
  route: Point[];
  /** Nil unless it rides. */
  ride: RideInfo | null;
  /** Those that it carries itself. */
  riders: Integer[];
}

export interface AgentInfo extends Partial<AgentDetail> {
  id: Integer;
  at: Point;
  velocity: Point;
  /** A unit vector. */
  heading: Point;
  tier: Tier;
  /** For an avatar: the number of the latest input handled. */
  input?: Integer;
}

export interface PoseColumns {
  /** uint32 */
  id: Uint8Array;
  /** float64 */
  at: Uint8Array;
  /** float64 */
  velocity: Uint8Array;
  /** float64 */
  heading: Uint8Array;
  /** uint8: from 0, near, mid and far. */
  tier: Uint8Array;
  /** float64 */
  input: Uint8Array;
}

const settable = {
  id,
  profile: name.optional(),
  ...traits,
  team: id.optional(),
  heading: point.optional(),
  home: point.optional(),
  pin: z.enum([...tier.options, 'none']).optional(),
};

export const agentCalls = {
  'agents.spawn': {
    summary: 'Add agents.',
    params: z.strictObject({ ...inWorld, agents: batch(z.strictObject({ ...settable, at: point })) }),
    changes: true,
    result: returns<BatchResult>(),
  },
  'agents.set': {
    summary: 'Change the given fields of agents. Their orders go on.',
    params: z.strictObject({ ...inWorld, agents: batch(z.strictObject({ ...settable, at: point.optional() })) }),
    changes: true,
    result: returns<BatchResult>(),
  },
  'agents.remove': {
    summary: 'Remove agents, and cancel their orders.',
    params: z.strictObject({ ...inWorld, ids }),
    changes: true,
    result: returns<BatchResult>(),
  },
  'agents.get': {
    summary: 'Read agents: those named, or all in order of id.',
    params: z.strictObject({
      ...inWorld,
      ids: ids.optional(),
      columns: z.strictObject({ ids: binary.optional() }).optional(),
      detail: z.boolean().default(false),
      atTick,
    }),
    changes: false,
    result: returns<{ tick: Integer; agents: AgentInfo[]; columns?: PoseColumns } & BatchResult>(),
  },
} satisfies Record<string, Call>;
