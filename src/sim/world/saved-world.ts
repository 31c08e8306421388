// A world as plain values: named sections, each with a version of its own.

import { z } from 'zod';
import { savedCount } from '../../core/saved.js';
import { isSteps, type Steps } from '../../core/steps.js';
import type { NavMap } from '../../nav/nav-map.js';
import { AI } from '../ai/system.js';
import { BODY } from '../body/system.js';
import { FOG } from '../fog/system.js';
import { HISTORY } from '../history/system.js';
import { INFLUENCE } from '../influence/system.js';
import { LOD } from '../lod/system.js';
import type { JobSystem } from '../navigation/job-system.js';
import { NAVIGATION } from '../navigation/system.js';
import { ORDERS } from '../orders/system.js';
import { PERCEPTION } from '../perception/system.js';
import { savedEvents } from '../state/events.js';
import { savedLod, savedTolerance } from '../state/settings.js';
import { type Section, section, sectionOf } from '../state/sim-state.js';
import type { WorldView } from './view.js';
import { World } from './world.js';

const savedSettings = z.object({
  version: z.literal(1),
  tickRate: z.number().positive(),
  seed: z.int(),
  routeBudget: z.int().positive(),
  stuckSeconds: z.number().positive(),
  lod: savedLod,
  gravity: z.number().positive().optional(),
  inputTolerance: savedTolerance.partial().optional(),
  historySeconds: z.number().positive().optional(),
});

/** In the order in which they are restored. */
const SECTIONS = {
  // The world is made with them.
  settings: section(
    savedSettings,
    ({ settings }: World) => ({ version: 1 as const, ...settings }),
    () => {},
  ),
  clock: section(
    z.object({ version: z.literal(1), tick: savedCount }),
    ({ tick }: World) => ({ version: 1 as const, tick }),
    (world, { tick }) => void Object.assign(world, { tick, movedTick: tick }),
  ),
  events: sectionOf(savedEvents, ({ events }: World) => events),
  ...BODY.sections,
  ...INFLUENCE.sections,
  ...NAVIGATION.sections,
  ...LOD.sections,
  ...PERCEPTION.sections,
  ...ORDERS.sections,
  ...AI.sections,
  ...FOG.sections,
  ...HISTORY.sections,
};

type Name = keyof typeof SECTIONS;
const ENTRIES = Object.entries(SECTIONS) as [Name, Section<World>][];

export const savedWorld = z.object(
  Object.fromEntries(ENTRIES.map(([name, { schema }]) => [name, schema])) as {
    [Each in Name]: (typeof SECTIONS)[Each]['schema'];
  },
);

export type SavedWorld = z.output<typeof savedWorld>;

/** Every job must have finished. The result shares memory with the world, which must stand still until it is copied. */
export function* saveWorld(world: World): Steps<Record<Name, unknown>> {
  const saved: Partial<Record<Name, unknown>> = {};
  for (const [name, { save }] of ENTRIES) {
    saved[name] = save(world);
    yield;
  }
  return saved as Record<Name, unknown>;
}

export function* restoreWorld(saved: SavedWorld, map: NavMap, jobSystem: JobSystem): Steps<WorldView> {
  const { version: _, ...settings } = saved.settings;
  const world = new World(map, settings, jobSystem);
  for (const [name, { restore }] of ENTRIES) {
    const restoring = restore(world, saved[name]);
    if (isSteps(restoring)) yield* restoring;
    yield;
  }
  return world;
}
