// The pieces that several calls share.
import { z } from 'zod';
import type { ItemError } from '../core/errors.js';
import { LIMITS, limit } from '../core/limits.js';
import { dictionary } from './dictionary.js';

/** No agent hears further than this many times a noise's radius. */
export const KEENEST_HEARING = 4;

/** `[x, y]` on a flat map, `[x, y, z]` on a 3D one. */
export type Point = number[];

export interface BatchResult {
  errors: ItemError[];
}

export type Nothing = Record<string, never>;

export const name = z
  .string()
  .min(1)
  .max(...limit('nameLength'));
export const id = z.int().min(0).max(0xffff_ffff);
export const coordinate = z
  .number()
  .min(-LIMITS.coordinate, limit('coordinate')[1])
  .max(...limit('coordinate'));
export const point = z.array(coordinate).min(2).max(3);
export const length = z
  .number()
  .min(0)
  .max(...limit('coordinate'));
export const positive = z
  .number()
  .positive()
  .max(...limit('coordinate'));
export const seconds = z.number().min(0).max(31_536_000);
export const bytes = z.custom<Uint8Array>((value) => value instanceof Uint8Array, 'expected bin');

/** Bin, or base64 where the encoding has no bin. */
export const binary = z.union([bytes, z.base64()], 'expected bin, or base64 in JSON');

export function bytesFrom(value: z.output<typeof binary>): Uint8Array {
  return typeof value === 'string' ? Buffer.from(value, 'base64') : value;
}

export function batch<Item extends z.ZodType>(item: Item): z.ZodArray<Item> {
  return z.array(item).max(...limit('batchItems'));
}

/** A tick of the world's history, as of which a call is answered. */
export const atTick = z.int().min(0).optional();

export const ids = batch(id);
export const inWorld = { world: name };
/** By terrain type, what its cost is multiplied by. 255 bars it. */
export const terrainWeights = dictionary(name, z.int().min(1).max(255)).optional();
/** By layer of influence, what a value of 1 adds to the cost of the ground. */
export const avoid = dictionary(name, z.number().min(-1e6).max(1e6)).optional();

const COLLISION_LAYERS = 8;
const collisionLayer = z
  .int()
  .min(0)
  .max(COLLISION_LAYERS - 1);

export const AGENT_KINDS = 32;
export const MAX_TARGET_PRIORITY = 255;
/** The game's own categories, such as infantry, armour and workers. */
export const kind = z
  .int()
  .min(0)
  .max(AGENT_KINDS - 1);
/** By their index: a bit for sparing the ground, and one for the air. */
export const TARGET_FILTERS = ['both', 'air', 'ground', 'none'] as const;

/** How an agent moves, senses and fights. A profile is a named set of these. */
export const traits = {
  radius: length.optional(),
  speed: length.optional(),
  acceleration: positive.optional(),
  turnRate: positive.optional(),
  turnRadius: length.optional(),
  reverseSpeed: length.optional(),
  jumpHeight: length.optional(),
  swimSpeed: positive.optional(),
  mass: z.number().min(1e-6).max(1e9).optional(),
  height: positive.optional(),
  solid: z.boolean().optional(),
  collisionLayer: collisionLayer.optional(),
  ignoredLayers: z.array(collisionLayer).max(COLLISION_LAYERS).optional(),
  class: name.optional(),
  slowedByCost: z.boolean().optional(),
  sight: positive.optional(),
  fieldOfView: z.number().positive().max(6.284).optional(),
  hearing: z.number().positive().max(KEENEST_HEARING).optional(),
  memory: seconds.positive().optional(),
  visibleWithin: length.optional(),
  range: positive.optional(),
  minRange: length.optional(),
  kind: kind.optional(),
  targetPriority: z.int().min(0).max(MAX_TARGET_PRIORITY).optional(),
  targets: z.enum(TARGET_FILTERS).optional(),
  targetKinds: z.array(kind).max(AGENT_KINDS).optional(),
  preferredKinds: z.array(kind).max(AGENT_KINDS).optional(),
  mind: z.union([name, z.literal(false)]).optional(),
};

export const profile = z.strictObject(traits);
export type Profile = z.output<typeof profile>;
export const profiles = dictionary(name, profile);

export const teamList = z.array(id).max(...limit('filterTeams'));

/** For `safeParse`: short messages for the two commonest faults. A schema's own message comes first. */
export const PLAIN_MESSAGES = {
  error(issue: z.core.$ZodRawIssue): string | undefined {
    if (issue.code === 'invalid_value') return `expected ${z.core.util.joinValues(issue.values, ' or ')}`;
    return issue.code === 'invalid_type' ? `expected ${issue.expected}, received ${kindOf(issue.input)}` : undefined;
  },
};

function kindOf(value: unknown): string {
  return typeof value === 'number' && !Number.isFinite(value) ? String(value) : z.core.util.parsedType(value);
}
