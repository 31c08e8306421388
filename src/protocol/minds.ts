import { z } from 'zod';
import type { Integer } from '../core/integer.js';
import { limit } from '../core/limits.js';
import { type Call, returns } from './call.js';
import { dictionary } from './dictionary.js';
import {
  type BatchResult,
  batch,
  id,
  ids,
  inWorld,
  name,
  type Point,
  point,
  positive,
  seconds,
  teamList,
} from './fields.js';
import { type BoardValue, boardValue } from './mind-nodes.js';

/** One of `agent` and `group` says whose mind it was. */
interface FromMind {
  seq: Integer;
  tick: Integer;
  agent?: Integer;
  group?: Integer;
}

/** What a `signal` or an `ask` node may name. */
interface Subject {
  target?: Integer;
  at?: Point;
}

export type MindEvent = FromMind &
  (
    | ({ type: 'signal'; signal: string } & Subject)
    | ({ type: 'action'; request: Integer; action: string; offer?: Integer } & Subject)
    | { type: 'actionCancelled'; request: Integer }
    | { type: 'offerUsed'; action: string; offer: Integer }
  );

export interface ActiveNode {
  /** Where it stands in the definition. */
  path: string;
  type: string;
  name: string | null;
  /** Of a `plan`: the names of the steps that are left, the present one first. */
  plan?: string[];
}

export interface MindInfo {
  name: string;
  nodes: Integer;
  agents: Integer;
  groups: Integer;
}

const whose = { agent: id.optional(), group: id.optional() };
const chosen = z.strictObject({
  ...inWorld,
  agents: ids.optional(),
  groups: ids.optional(),
  minds: batch(name).optional(),
});
const values = dictionary(name, boardValue.optional());

export const mindCalls = {
  'minds.define': {
    summary: 'Check and compile minds, given as data, as JSON or YAML text, or as files. All are taken or none.',
    params: z.strictObject({
      ...inWorld,
      minds: z
        .array(z.unknown())
        .max(...limit('minds'))
        .default([]),
      texts: z
        .array(z.string().max(...limit('mindBytes')))
        .max(...limit('minds'))
        .default([]),
      files: z
        .array(name)
        .max(...limit('minds'))
        .default([]),
    }),
    changes: true,
    result: returns<{ minds: MindInfo[] }>(),
  },
  'minds.list': {
    summary: "List a world's minds.",
    params: z.strictObject(inWorld),
    changes: false,
    result: returns<{ minds: MindInfo[] }>(),
  },
  'minds.pause': {
    summary: 'Stop the minds of the given agents and groups, and of all who have the given minds now.',
    params: chosen,
    changes: true,
    result: returns<BatchResult>(),
  },
  'minds.resume': {
    summary: 'Start paused minds again, from their roots.',
    params: chosen,
    changes: true,
    result: returns<BatchResult>(),
  },
  'minds.answer': {
    summary: 'Tell minds how the actions went that they handed to the game.',
    params: z.strictObject({
      ...inWorld,
      answers: batch(z.strictObject({ request: z.int().min(1), success: z.boolean().default(true) })),
    }),
    changes: true,
    result: returns<BatchResult>(),
  },
  'blackboard.set': {
    summary: "Write values on agents' and groups' blackboards, or on the world's.",
    params: z.strictObject({ ...inWorld, boards: batch(z.strictObject({ ...whose, values })) }),
    changes: true,
    result: returns<BatchResult>(),
  },
  'blackboard.get': {
    summary: "Read agents' and groups' blackboards, or the world's.",
    params: z.strictObject({ ...inWorld, boards: batch(z.strictObject(whose)) }),
    changes: false,
    result: returns<{ boards: (Record<string, BoardValue> | null)[] } & BatchResult>(),
  },
  'groups.set': {
    summary: 'Make groups, or change their members or their minds.',
    params: z.strictObject({
      ...inWorld,
      groups: batch(z.strictObject({ id, agents: ids.optional(), mind: z.union([name, z.literal(false)]).optional() })),
    }),
    changes: true,
    result: returns<BatchResult>(),
  },
  'groups.remove': {
    summary: 'Break groups up. Their agents stay.',
    params: z.strictObject({ ...inWorld, ids }),
    changes: true,
    result: returns<BatchResult>(),
  },
  'offers.add': {
    summary: 'Have points in the world offer actions, which minds find, reserve and use.',
    params: z.strictObject({
      ...inWorld,
      offers: batch(
        z.strictObject({
          id,
          action: name,
          at: point,
          capacity: z
            .int()
            .min(1)
            .max(...limit('agents'))
            .default(1),
          reach: positive.optional(),
          seconds: seconds.optional(),
          teams: teamList.optional(),
        }),
      ),
    }),
    changes: true,
    result: returns<BatchResult>(),
  },
  'offers.remove': {
    summary: 'Take offers away. Those who have reserved one fail to use it.',
    params: z.strictObject({ ...inWorld, ids }),
    changes: true,
    result: returns<BatchResult>(),
  },
} satisfies Record<string, Call>;
