import { z } from 'zod';
import { savedCount } from '../../core/saved.js';
import type { DynamicMap } from '../../nav/obstacles/dynamic-map.js';
import { metreOf } from '../../nav/sight/character-controller.js';
import { TIERS } from '../../protocol/frames.js';
import { MAX_MID_PERIOD, type Tier } from '../../protocol/observers.js';

export const TIER = { near: 0, mid: 1, far: 2 } as const satisfies Record<Tier, number>;

export const savedLod = z.object({
  near: z.number(),
  far: z.number(),
  hysteresis: z.number(),
  unobserved: z.enum(TIERS),
  /** The ticks between two updates of an agent at each tier. */
  midPeriod: savedCount.min(1),
  farPeriod: savedCount.min(1),
  nearCap: savedCount.optional(),
  midCap: savedCount.optional(),
});

/** Lengths are in the map's own space. */
export type LodSettings = Readonly<z.output<typeof savedLod>>;

/** Four updates a second still take a walker round a corner. */
const MID_SECONDS = 0.25;
const FAR_SECONDS = 0.5;
/** A cap acts on the sweep before, so two must fit in the second within which a change shows. */
const SWEEP_SECONDS = 0.5;
export function defaultLod(tickRate: number): LodSettings {
  return {
    near: 40,
    far: 120,
    hysteresis: 0.1,
    unobserved: 'near',
    midPeriod: Math.min(wholeTicksIn(MID_SECONDS, tickRate), MAX_MID_PERIOD),
    farPeriod: wholeTicksIn(FAR_SECONDS, tickRate),
  };
}

/** Every agent's tier is reviewed once in so many ticks. */
export function sweepTicksAt(tickRate: number): number {
  return wholeTicksIn(SWEEP_SECONDS, tickRate);
}

/** Work that comes round every so many ticks is shared out among them in blocks of this many slots. */
export const BLOCK_SLOTS = 1024;

/** Rounded down, so that a period is never longer than its seconds unless one tick is. */
function wholeTicksIn(seconds: number, tickRate: number): number {
  return Math.max(1, Math.floor(seconds * tickRate));
}

/** Everything besides the map and the calls that a world's course depends on. */
export interface WorldSettings {
  readonly tickRate: number;
  readonly seed: number;
  /** The estimated time of the routes that one tick may start. */
  readonly routeBudget: number;
  readonly stuckSeconds: number;
  readonly lod: LodSettings;
  /** These three are left out where they have their defaults. */
  readonly gravity?: number;
  readonly inputTolerance?: Partial<InputTolerance>;
  readonly historySeconds?: number;
}

/** How far a player's inputs may be ahead of the clock, and a claim beside or above where the server would have it. */
export const savedTolerance = z.object({ seconds: z.number(), distance: z.number(), height: z.number() });
export type InputTolerance = Readonly<z.output<typeof savedTolerance>>;

/** A bad connection's delay. */
const LAG_SECONDS = 0.5;
const CLIENT_ROUNDING = 1e-3;
/** In metres. A capsule on a slope has its feet this far over the floor. */
const CLAIM_ERROR = 0.2;
/** A navmesh that came without its level may be this far off the floor, as on stairs. */
const NAVMESH_ERROR = 1;
const EARTH_GRAVITY = 9.81;

export function toleranceOf({
  settings,
  dynamicMap,
}: {
  settings: WorldSettings;
  dynamicMap: DynamicMap;
}): InputTolerance {
  const { scenery } = dynamicMap.staticMap;
  const height = scenery.occluders.kind === 'triangles' ? CLAIM_ERROR * metreOf(scenery) : NAVMESH_ERROR;
  const defaults = { seconds: LAG_SECONDS, distance: CLIENT_ROUNDING, height };
  return settings.inputTolerance ? { ...defaults, ...settings.inputTolerance } : defaults;
}

export function gravityOf({ gravity = EARTH_GRAVITY }: WorldSettings): number {
  return gravity;
}

/** For a map on which each of its lengths is so many. */
export function scaleSettings(settings: WorldSettings, scale: number): WorldSettings {
  const { lod, gravity, inputTolerance } = settings;
  return {
    ...settings,
    lod: { ...lod, near: lod.near * scale, far: lod.far * scale },
    ...scalePhysics({ gravity, inputTolerance }, scale),
  };
}

type Physics = Pick<WorldSettings, 'gravity' | 'inputTolerance'>;

/** It has only the keys that are given. */
export function scalePhysics({ gravity, inputTolerance }: Physics, scale: number): Physics {
  const scaled = (['seconds', 'distance', 'height'] as const).flatMap((key) => {
    const value = inputTolerance?.[key];
    return value === undefined ? [] : [[key, key === 'seconds' ? value : value * scale]];
  });
  return {
    ...(gravity !== undefined && { gravity: gravity * scale }),
    ...(scaled.length > 0 && { inputTolerance: Object.fromEntries(scaled) }),
  };
}
