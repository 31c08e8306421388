// A world as plain values: named sections, each with a version of its own.
import { z } from 'zod';
import { type Deferrable, Deferred, savedCount, savedVector } from '../../core/saved.js';
import type { NavMap } from '../../nav/nav-map.js';
import { LINK_KINDS } from '../../nav/obstacles/link.js';
import { savedShape, WALL } from '../../nav/obstacles/obstacle.js';
import { compileMind } from '../ai/compiler.js';
import { savedGroups } from '../ai/groups.js';
import { savedMinds } from '../ai/mind-book.js';
import { savedObservers } from '../lod/observers.js';
import { savedCrossing } from '../navigation/crossings.js';
import { savedFlows } from '../navigation/flows/flows.js';
import { savedGatherings } from '../navigation/formations/arrival-slots.js';
import type { JobSystem } from '../navigation/job-system.js';
import { savedEdits } from '../navigation/replanning/edit-log.js';
import { savedGraphs } from '../navigation/replanning/graphs.js';
import { savedPlanner } from '../navigation/requests/planner.js';
import { savedForces } from '../orders/forces/saved-forces.js';
import { savedEvents } from '../state/events.js';
import { savedHostility } from '../state/hostility.js';
import { savedOrders } from '../state/order-book.js';
import { restoreAgents, saveAgents, savedAgents } from '../state/saved-agents.js';
import { savedTasks } from '../state/saved-tasks.js';
import { savedLod } from '../state/settings.js';
import { savedTriggers } from '../state/triggers.js';
import { World } from './world.js';

const savedTeams = z.array(savedCount).readonly();

const savedLink = z.object({
  id: savedCount,
  kind: z.enum(LINK_KINDS),
  from: savedVector.readonly(),
  to: savedVector.readonly(),
  twoWay: z.boolean(),
  cost: z.number().positive(),
  duration: z.number().optional(),
  classes: savedCount,
  teams: savedTeams.optional(),
});

export const savedWorld = z.object({
  clock: z.object({ version: z.literal(1), tick: savedCount }),
  settings: z.object({
    version: z.literal(1),
    tickRate: z.number().positive(),
    seed: z.int(),
    routeBudget: z.int().positive(),
    stuckSeconds: z.number().positive(),
    lod: savedLod,
  }),
  ground: z.object({
    version: z.literal(1),
    mapVersion: savedCount,
    obstacles: z.array(
      z.object({
        id: savedCount,
        shape: savedShape,
        cost: z.int().min(1).max(WALL),
        classes: savedCount,
        heights: z.tuple([z.number(), z.number()]).readonly().optional(),
        open: z.union([z.boolean(), savedTeams]).optional(),
      }),
    ),
    links: z.array(savedLink),
    edits: savedEdits,
  }),
  agents: savedAgents,
  crossings: z.object({ version: z.literal(1), bySlot: z.array(z.tuple([savedCount, savedCrossing])) }),
  orders: savedOrders,
  gatherings: savedGatherings,
  graphs: savedGraphs.optional(),
  flows: savedFlows,
  observers: savedObservers,
  triggers: savedTriggers,
  tasks: savedTasks,
  minds: savedMinds,
  groups: savedGroups,
  hostility: savedHostility,
  forces: savedForces,
  planner: savedPlanner,
  events: savedEvents,
});

type Sections = z.input<typeof savedWorld>;
export type SavedWorld = z.output<typeof savedWorld>;

/** Every route job must have finished. The result shares memory with the world, so copy it before the next change. */
export function saveWorld(world: World): { [Name in keyof Sections]: Deferrable<Sections[Name]> } {
  const { dynamicMap, edits } = world;
  return {
    clock: { version: 1, tick: world.tick },
    settings: { version: 1, ...world.settings },
    ground: {
      version: 1,
      mapVersion: dynamicMap.version,
      obstacles: inOrder(dynamicMap.obstacles),
      links: inOrder(dynamicMap.links),
      edits: { seenVersion: edits.seenVersion, recent: edits.recent },
    },
    agents: saveAgents(world.agents),
    crossings: { version: 1, bySlot: [...world.crossings] },
    orders: world.orders.save(),
    gatherings: world.gatherings.save(),
    ...(world.graphs.byName.size > 0 && { graphs: world.graphs.save() }),
    flows: world.flows.save(),
    observers: world.observers.save(),
    triggers: world.triggers.save(),
    tasks: world.tasks.save(),
    minds: world.minds.save(),
    groups: world.groups.save(),
    hostility: world.hostility.save(),
    forces: { version: 1, afflictions: [...world.afflictions], avatars: [...world.avatars], leads: [...world.leads] },
    planner: world.planner.save(),
    events: world.events.save(),
  };
}

export function restoreWorld(saved: SavedWorld, map: NavMap, jobSystem: JobSystem): World {
  const { tickRate, seed, routeBudget, stuckSeconds, lod } = saved.settings;
  const world = new World(map, { tickRate, seed, routeBudget, stuckSeconds, lod }, jobSystem);
  world.tick = saved.clock.tick;
  world.movedTick = world.tick;
  for (const obstacle of saved.ground.obstacles) world.dynamicMap.add(obstacle);
  for (const link of saved.ground.links) world.dynamicMap.addLink(link);
  world.dynamicMap.version = saved.ground.mapVersion;
  Object.assign(world.edits, saved.ground.edits);
  restoreAgents(world.agents, saved.agents);
  for (const [slot, crossing] of saved.crossings.bySlot) world.crossings.set(slot, crossing);
  world.orders.restore(saved.orders);
  world.gatherings.restore(saved.gatherings);
  if (saved.graphs) world.graphs.restore(saved.graphs);
  world.flows.restore(saved.flows);
  for (const observer of saved.observers.list) world.observers.set(observer);
  world.triggers.restore(saved.triggers);
  restoreBehaviour(world, saved);
  world.planner.restore(saved.planner);
  world.events.restore(saved.events);
  return world;
}

function restoreBehaviour(world: World, { tasks, minds, groups, hostility, forces }: SavedWorld): void {
  const { agents, dynamicMap } = world;
  world.tasks.restore(tasks);
  world.minds.restore(minds, (definition) => compileMind(definition, dynamicMap.staticMap.transform));
  for (const slot of agents.slotsWhere((each) => agents.columns.mind[each] !== 0)) world.minds.thinkers.add(slot);
  world.groups.restore(groups);
  for (const [team, stance] of hostility.stances) world.hostility.set(team, stance);
  for (const [slot, affliction] of forces.afflictions) world.afflictions.set(slot, affliction);
  for (const [slot, avatar] of forces.avatars) world.avatars.set(slot, avatar);
  for (const [slot, lead] of forces.leads) world.leads.set(slot, lead);
}

function inOrder<Item extends { readonly id: number }>(items: ReadonlyMap<number, Item>): Deferred<Item[]> {
  // An item is replaced, and never changed.
  const list = [...items.values()];
  return Deferred.of(() => list.sort((first, second) => first.id - second.id));
}
