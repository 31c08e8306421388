// Every way in which code outside the simulation can change a world. The caller has checked ids and limits.

import type { GeometryPiece } from '../../nav/geometry/piece.js';
import type { NavMap } from '../../nav/nav-map.js';
import type { LayerAndTeam } from '../../nav/obstacles/dynamic-map.js';
import type { Obstacle } from '../../nav/obstacles/obstacle.js';
import type { BoardValue } from '../../protocol/mind-nodes.js';
import {
  answerRequest,
  defineMind,
  setGroupMind,
  setGroupPaused,
  setMembers,
  setMind,
  setPaused,
  writeValues,
} from '../ai/assignment.js';
import { writeShared } from '../ai/blackboards.js';
import type { Offer } from '../ai/offers.js';
import { addTrigger, removeTrigger } from '../body/trigger-edits.js';
import { setFog } from '../fog/update-fog.js';
import { setFedLayer, setSumLayer } from '../influence/update-influence.js';
import type { Observer } from '../lod/observers.js';
import { markInCombat } from '../lod/tiers.js';
import { setCells } from '../navigation/cells/set-cells.js';
import type { JobSystem } from '../navigation/job-system.js';
import { stageBakedGeometry, stageDueGeometry } from '../navigation/replanning/geometry-changes.js';
import { blockEdges, setGraph } from '../navigation/replanning/graphs.js';
import { addLink, addObstacle, removeLink, removeObstacle } from '../navigation/replanning/map-edits.js';
import { bakeRestoredGeometry, placeRestoredGeometry } from '../navigation/replanning/saved-geometry.js';
import { reserveWeighting, stageStamps } from '../navigation/terrain-weights.js';
import { overrideInputs, takeInput } from '../orders/avatars/avatars.js';
import { knockBack, slow, teleportWithinIsland } from '../orders/forces/forces.js';
import { dismount, mount } from '../orders/forces/riding.js';
import { giveOrder } from '../orders/orders.js';
import { makeNoise } from '../perception/hearing.js';
import type { Stance } from '../state/hostility.js';
import type { WorldSettings } from '../state/settings.js';
import { changeAgent, removeAgent, spawnAgent, spawnRider } from './lifecycle.js';
import { groupWithId, mindOf, sharedBlackboardOf } from './queries.js';
import { Reconciler } from './reconciler.js';
import { convertWorld, resettleWorld } from './remap.js';
import { prepareTick, runTick } from './tick.js';
import { onViews, type WorldView } from './view.js';
import { World } from './world.js';

export function createWorld(map: NavMap, settings: WorldSettings, jobSystem: JobSystem): WorldView {
  return new World(map, settings, jobSystem);
}

export const commands = onViews({
  prepareTick,
  runTick,
  /** What to wait for before asking again, until no route job is unfinished. */
  finishJobs: ({ planner }) => planner.finishBy(Infinity),
  deliverEvents: ({ events }, limit: number) => events.deliver(limit),
  keepLatestEvents: ({ events }, count: number) => events.keepLatest(count),
  prepareToSave: ({ flows }) => flows.prepareToSave(),
  prepareGround: ({ dynamicMap }, walkers: Iterable<LayerAndTeam>) => dynamicMap.prepare(walkers),
  stageBakedGeometry,
  stageDueGeometry,
  stageStamps,
  bakeRestoredGeometry,
  placeRestoredGeometry,
  convertWorld,
  resettleWorld,
  beginReconciling: (world, hasEvents: boolean) => new Reconciler(world, hasEvents),
  dropLayer: ({ dynamicMap }, layer: number) => dynamicMap.dropLayer(layer),
  dispose: (world) => world.dispose(),

  spawnAgent,
  spawnRider,
  changeAgent,
  removeAgent,
  giveOrder,
  reserveWeighting,
  takeInput,
  overrideInputs,
  mount,
  dismount,
  knockBack,
  slow,
  teleportWithinIsland,
  markInCombat,
  makeNoise,
  setStance: ({ hostility }, team: number, stance: Stance) => hostility.set(team, stance),
  setFog,
  setFedLayer,
  setSumLayer,
  removeInfluence: ({ influence }, name: string) => influence.remove(name),
  setObserver: ({ observers }, observer: Observer) => observers.set(observer),
  removeObserver: ({ observers }, id: number) => observers.delete(id),

  addObstacle,
  removeObstacle,
  setDoor(world, door: Obstacle, open: Obstacle['open']): void {
    removeObstacle(world, door);
    addObstacle(world, { ...door, open });
  },
  setCells,
  /** Returns the tick on which it takes effect. */
  editGeometry: ({ geometryQueue, tick, settings }, removed: readonly number[], added: readonly GeometryPiece[]) =>
    geometryQueue.request(tick, settings.tickRate, removed, added),
  addLink,
  removeLink,
  setGraph,
  blockEdges,
  addTrigger,
  removeTrigger,

  defineMind,
  setMind,
  setPaused,
  answerRequest,
  /** For every agent and group that has the mind. */
  setMindPaused(world, mind: number, isPaused: boolean): void {
    for (const slot of world.minds.agentSlots.list)
      if (world.agents.columns.mind[slot] === mind) setPaused(world, slot, isPaused);
    for (const group of world.groups.byId.values()) if (group.mind === mind) setGroupPaused(world, group, isPaused);
  },
  setGroupPaused: (world, id: number, isPaused: boolean) => setGroupPaused(world, groupWithId(world, id), isPaused),
  /** Adds the group if it is new. What is undefined stays as it is. */
  setGroup(world, id: number, slots: readonly number[] | undefined, mind: number | undefined): void {
    const group = world.groups.byId.get(id) ?? world.groups.add(id);
    if (slots) setMembers(world, group, slots);
    if (mind !== undefined) setGroupMind(world, group, mind);
  },
  removeGroup(world, id: number): void {
    const group = groupWithId(world, id);
    setGroupMind(world, group, 0);
    setMembers(world, group, []);
    world.groups.byId.delete(id);
  },
  /** Undefined puts a key back to its initial value. */
  writeAgentValues(world, slot: number, entries: [string, BoardValue | undefined][]): void {
    const mind = mindOf(world, slot);
    const values = entries.map(([key, value]) => [key, value ?? mind.code.keys[key].initial]);
    writeValues(mind, world.agents.columns.mindRow[slot], Object.fromEntries(values));
  },
  /** To a group's blackboard, or with no group to the world's. Undefined takes a key off. */
  writeSharedValues(world, group: number | undefined, entries: [string, BoardValue | undefined][]): void {
    const blackboard = sharedBlackboardOf(world, group);
    for (const [key, value] of entries) if (value === undefined) blackboard.delete(key);
    for (const [key, value] of entries) if (value !== undefined) writeShared(blackboard, key, value);
  },
  addOffer: ({ minds }, offer: Omit<Offer, 'serial' | 'users'>) => minds.offers.add(offer),
  removeOffer: ({ minds }, id: number) => minds.offers.delete(id),
});
