import { z } from 'zod';
import type { Integer } from '../core/integer.js';
import type { Limits } from '../core/limits.js';
import { actionCalls } from './actions.js';
import { agentQueryCalls } from './agent-queries.js';
import { agentCalls } from './agents.js';
import { type Call, returns } from './call.js';
import { clusterCalls } from './cluster.js';
import { name } from './fields.js';
import { flowFieldCalls } from './flow-fields.js';
import { fogCalls } from './fog.js';
import { graphCalls } from './graphs.js';
import { influenceCalls } from './influence.js';
import { mapCalls } from './maps.js';
import { mindCalls } from './minds.js';
import { observerCalls } from './observers.js';
import { obstacleCalls } from './obstacles.js';
import { orderCalls } from './orders.js';
import { positionQueryCalls } from './position-queries.js';
import { queryCalls } from './queries.js';
import { ridingCalls } from './riding.js';
import { streamCalls } from './streams.js';
import { surveyCalls } from './survey.js';
import { triggerCalls } from './triggers.js';
import { worldCalls } from './worlds.js';

export const PROTOCOL_VERSION = 1;

/** Every call, defined once. Checking, dispatch and the client's types all come from this table. */
export const CALLS = {
  hello: {
    summary: 'Say what this server is and what its limits are.',
    params: z.strictObject({ token: z.string().optional() }),
    changes: false,
    result: returns<{
      name: string;
      version: string;
      protocol: Integer;
      workers: Integer;
      limits: Limits;
      access?: 'full' | 'readOnly';
      /** In a cluster, the node that answers. */
      node?: string;
      /** New at each start of a server that stores nothing. */
      runId?: string;
    }>(),
  },
  ...mapCalls,
  ...worldCalls,
  ...agentCalls,
  ...agentQueryCalls,
  ...orderCalls,
  ...actionCalls,
  ...ridingCalls,
  ...mindCalls,
  ...obstacleCalls,
  ...observerCalls,
  ...triggerCalls,
  ...queryCalls,
  ...positionQueryCalls,
  ...surveyCalls,
  ...graphCalls,
  ...flowFieldCalls,
  ...fogCalls,
  ...influenceCalls,
  ...streamCalls,
  ...clusterCalls,
} satisfies Record<string, Call>;

export type Method = keyof typeof CALLS;
/** What a caller sends. */
export type Params<Name extends Method> = z.input<(typeof CALLS)[Name]['params']> &
  ((typeof CALLS)[Name]['changes'] extends false ? unknown : { requestKey?: string });
/** The same, checked and with its defaults filled in. */
export type Checked<Name extends Method> = z.output<(typeof CALLS)[Name]['params']>;
export type Result<Name extends Method> = (typeof CALLS)[Name]['result'];

/** Every call that changes something may have a request key, so that it is safe to repeat. */
export function schemaOf(method: Method): z.ZodType {
  const { params, changes } = CALLS[method];
  return changes ? (params as z.ZodObject).extend({ requestKey: name.optional() }) : params;
}

export function isMethod(name: string): name is Method {
  return Object.hasOwn(CALLS, name);
}
