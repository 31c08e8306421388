// The orders that take an agent somewhere, from the game or from a mind. A world keeps each as it was given.

import { z } from 'zod';
import type { Integer } from '../core/integer.js';
import { limit } from '../core/limits.js';
import { id, length, point, positive, seconds } from './fields.js';
import { alongGraph } from './graphs.js';
import { outline } from './obstacles.js';
import { behaviour } from './steering.js';

const paced = { timeout: seconds.optional(), speed: positive.optional() };
const points = z
  .array(point)
  .min(1)
  .max(...limit('orderPoints'));
/** The gap between the edges of two bodies. */
const range = length.optional();

export const FORMATIONS = ['line', 'column', 'box', 'wedge', 'keep'] as const;

const taskFields = {
  move: {
    ...paced,
    to: point.optional(),
    area: z.strictObject(outline).optional(),
    obstacle: id.optional(),
    routing: z.enum(['auto', 'path', 'flow']).optional(),
    ...alongGraph,
    keepTogether: z.boolean().optional(),
    formation: z.enum(FORMATIONS).optional(),
    spacing: positive.optional(),
    facing: point.optional(),
    march: z.boolean().optional(),
    priority: z.enum(['high', 'normal', 'low']).optional(),
  },
  chase: {
    ...paced,
    target: id,
    range,
    giveUpAt: positive.optional(),
    bySight: z.boolean().optional(),
    until: z.literal('inRange').optional(),
  },
  follow: { ...paced, target: id, range },
  attackMove: { ...paced, to: point, range },
  patrol: {
    ...paced,
    points,
    mode: z.enum(['loop', 'backAndForth']).optional(),
    laps: z.int().min(1).optional(),
    pause: seconds.optional(),
  },
  guard: { ...paced, at: point.optional(), target: id.optional(), leash: positive.optional(), range },
  flee: { ...paced, from: point.optional(), target: id.optional(), distance: positive.optional() },
  wander: {
    ...paced,
    home: point.optional(),
    radius: positive.optional(),
    pause: z.tuple([seconds, seconds]).optional(),
  },
  path: { ...paced, points },
  steer: {
    ...paced,
    behaviours: z
      .array(behaviour)
      .min(1)
      .max(...limit('behaviours')),
    maxForce: positive.optional(),
  },
} as const;

type Fields = typeof taskFields;

function withType<Type extends keyof Fields, More extends z.ZodRawShape>(type: Type, more: More) {
  return z.strictObject({ type: z.literal(type), ...taskFields[type] }).extend(more);
}

/** A schema for each type of task, extended with more fields. */
export function taskSchemas<More extends z.ZodRawShape>(more: More) {
  return [
    withType('move', more),
    withType('chase', more),
    withType('follow', more),
    withType('attackMove', more),
    withType('patrol', more),
    withType('guard', more),
    withType('flee', more),
    withType('wander', more),
    withType('path', more),
    withType('steer', more),
  ] as const;
}

/** A mind's hold is a task too. */
export const taskSpec = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('hold'), ...paced }),
  ...taskSchemas({}),
]);

export type TaskSpec = z.output<typeof taskSpec>;
export type TaskOf<Type extends TaskSpec['type']> = Extract<TaskSpec, { type: Type }>;

export interface RangeEvent {
  type: 'inRange' | 'outOfRange';
  seq: Integer;
  tick: Integer;
  /** 0 for what a mind does. */
  order: Integer;
  agent: Integer;
  target: Integer;
}

/** Checks what the schema cannot. Returns the key of the first fault and what is wrong with it, if there is one. */
export function faultOfTask(spec: TaskSpec, dimensions: number): string | undefined {
  const parts: [string, object][] = [['', spec]];
  if (spec.type === 'steer')
    parts.push(...spec.behaviours.map((each, index): [string, object] => [`behaviours[${index}].`, each]));
  for (const [prefix, part] of parts) {
    const fault = faultOfPoints(part, dimensions) ?? faultOfAim(part as Record<string, unknown>, part === spec);
    if (fault) return prefix + fault;
  }
  return spec.type === 'wander' && spec.pause && spec.pause[0] > spec.pause[1]
    ? 'pause: the least comes first'
    : undefined;
}

export function faultOfMove({
  to,
  area,
  obstacle,
  formation,
  graph,
  shortcuts,
  routing,
}: TaskOf<'move'>): string | undefined {
  if (Number(to !== undefined) + Number(area !== undefined) + Number(obstacle !== undefined) !== 1)
    return 'to: give one of to, area and obstacle';
  if (formation && !to) return 'formation: a formation stands at a point, so give to';
  if (shortcuts && graph === undefined) return "shortcuts: they are taken between a graph's nodes, so give graph";
  return graph !== undefined && routing === 'flow' ? 'routing: a flow field does not keep to a graph' : undefined;
}

/** The fields that hold one point. */
export const POINT_KEYS = ['to', 'at', 'from', 'home'];

function faultOfPoints(part: object, dimensions: number): string | undefined {
  for (const [key, value] of Object.entries(part)) {
    const given: number[][] = key === 'points' ? value : POINT_KEYS.includes(key) && value ? [value] : [];
    const odd = given.find((each) => each.length !== dimensions);
    if (odd) return `${key}: a point on this map has ${dimensions} numbers, not ${odd.length}`;
  }
  return undefined;
}

function faultOfAim({ type, to, at, from, target }: Record<string, unknown>, isOrder: boolean): string | undefined {
  if (type === 'guard') return at !== undefined && target !== undefined ? 'at: give at or target, not both' : undefined;
  const key = isOrder ? 'from' : 'to';
  const needsAim = type === 'flee' || type === 'seek' || type === 'arrive';
  return needsAim && ((isOrder ? from : to) === undefined) === (target === undefined)
    ? `${key}: give one of ${key} and target`
    : undefined;
}
