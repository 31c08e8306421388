import { z } from 'zod';
import type { Integer } from '../core/integer.js';
import { limit } from '../core/limits.js';
import { type Call, returns } from './call.js';
import { atTick, type BatchResult, batch, binary, coordinate, id, inWorld, length, point, teamList } from './fields.js';

/** Nearest first, and the equally near by id. */
export interface FoundAgents {
  ids: Integer[];
  distances: number[];
  /** Whether `limit` left some out. */
  truncated: boolean;
}

export interface FoundColumns {
  /** uint32: how many of `ids` and `distances` each query has. */
  idCount: Uint8Array;
  /** uint32 */
  ids: Uint8Array;
  /** float64 */
  distances: Uint8Array;
  /** uint8 */
  truncated: Uint8Array;
}

export const agentCount = z
  .int()
  .min(0)
  .max(...limit('agents'));
const filters = {
  teams: teamList.optional(),
  exceptTeams: teamList.optional(),
  heights: z.tuple([coordinate, coordinate]).optional(),
  sameStorey: z.boolean().optional(),
};

const query = z.strictObject({
  /** One of these three is given. */
  at: point.optional(),
  agent: id.optional(),
  box: z.array(point).length(2).optional(),
  radius: length.optional(),
  nearest: agentCount.optional(),
  ...filters,
});

const column = binary.optional();
const columns = z.strictObject({ at: column, agent: column, box: column, radius: column, nearest: column, ...filters });

export const agentQueryCalls = {
  'agents.find': {
    summary: 'Find the agents within a radius or a box, or the nearest few.',
    params: z.strictObject({
      ...inWorld,
      queries: batch(query).optional(),
      columns: columns.optional(),
      limit: agentCount.default(1000),
      atTick,
    }),
    changes: false,
    result: returns<{ tick: Integer; results: (FoundAgents | null)[]; columns?: FoundColumns } & BatchResult>(),
  },
} satisfies Record<string, Call>;
