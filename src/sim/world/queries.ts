// What code outside the simulation can ask of a world, beyond reading its view. None changes a result.

import {
  avoidsInfluence,
  baseLayerOf,
  keyOfWeighting,
  type Weighed,
  weightedLayer,
} from '../../nav/obstacles/weightings.js';
import type { BoardValue } from '../../protocol/mind-nodes.js';
import type { ActiveNode } from '../../protocol/minds.js';
import type { ModelReading } from '../../protocol/models.js';
import { valuesOf } from '../ai/assignment.js';
import { type Blackboard, blackboardEntriesOf, matchesKeyType } from '../ai/blackboards.js';
import type { Group } from '../ai/groups.js';
import type { Mind } from '../ai/mind.js';
import type { Node, ThinkContext } from '../ai/nodes/node.js';
import { askerOf, preparePositionQuery } from '../ai/positions/prepare.js';
import { positionChoicesOf } from '../ai/positions/serve.js';
import { agentContext, groupContext } from '../ai/think.js';
import { isOnGround } from '../body/covered.js';
import { currentPosition, poseOf } from '../body/pose.js';
import { faultOfSeat, ridersOf, seatOf } from '../body/seats.js';
import { Past } from '../history/past.js';
import { layersInUse, stampedKey } from '../navigation/terrain-weights.js';
import { navigationStateOf } from '../navigation/transitions.js';
import { outranks } from '../orders/orders.js';
import { remainingOrdersOf } from '../orders/remaining-orders.js';
import { AgentFinder } from '../perception/find-agents.js';
import { type FrozenWorld, shareWorld } from '../state/frozen-world.js';
import { currentOrderOf } from '../state/order-book.js';
import { lengthOr } from '../state/units.js';
import { resultsOf } from './reconciler.js';
import { findEnclosed, hasLostGround } from './remap.js';
import { saveWorld } from './saved-world.js';
import { onViews } from './view.js';
import type { World } from './world.js';

export const queries = onViews({
  currentPosition,
  poseOf,
  isOnGround,
  seatOf,
  ridersOf,
  faultOfSeat,
  /** What a kernel on the main thread takes. */
  frozen: (world): FrozenWorld => world,
  shareWorld,
  navigationStateOf,
  currentOrderOf,
  outranks,
  lengthOr,
  createAgentFinder: (world) => new AgentFinder(world),
  pastAt: (world, tick: number) => new Past(world, tick),
  remainingOrdersOf,
  groupIdOf: (world, slot: number) => world.groups.of(world, slot)?.id,
  agentValues: (world, slot: number) => valuesOf(mindOf(world, slot), world.agents.columns.mindRow[slot]),
  matchesKeyType: (world, slot: number, key: string, value: BoardValue) =>
    matchesKeyType(value, mindOf(world, slot).code.keys[key]),
  sharedValues: (world, group: number | undefined) =>
    Object.fromEntries(blackboardEntriesOf(sharedBlackboardOf(world, group))),
  activeNodesOfAgent: (world, slot: number) => activeUnder(mindOf(world, slot).code.root, agentContext(world, slot)),
  activeNodesOfGroup(world, id: number): ActiveNode[] {
    const group = groupWithId(world, id);
    return group.mind === 0 ? [] : activeUnder(world.minds.byNumber(group.mind).code.root, groupContext(world, group));
  },
  askerOf,
  preparePositionQuery,
  positionChoicesOf,
  modelsOfAgent: (world, slot: number) => readModels(mindOf(world, slot), agentContext(world, slot)),
  modelsOfGroup(world, id: number): { models?: ModelReading[] } {
    const group = groupWithId(world, id);
    return group.mind === 0 ? {} : readModels(world.minds.byNumber(group.mind), groupContext(world, group));
  },
  layersNeededBy,
  /** The key of a query's weighting, with the influence as it is now. */
  keyForQuery(world, body: Weighed): string | undefined {
    const key = keyOfWeighting(body);
    return key !== undefined && avoidsInfluence(key) ? stampedKey(world, key) : key;
  },
  /** It holds until the next call. */
  layerForQuery({ dynamicMap }, layer: number, key: string | undefined): number {
    return key === undefined ? layer : weightedLayer(layer, dynamicMap.weightings.idForQuery(key));
  },
  landmarksForSearches: (world, layer: number, micros: number) => world.landmarks.forSearches(world, layer, micros),
  saveWorld,
  resultsOf,
  findEnclosed,
  hasLostGround,
});

export function mindOf({ agents, minds }: World, slot: number): Mind {
  return minds.byNumber(agents.columns.mind[slot]);
}

export function groupWithId({ groups }: World, id: number): Group {
  return groups.byId.get(id) as Group;
}

export function sharedBlackboardOf(world: World, group: number | undefined): Blackboard {
  return (group === undefined ? world.minds : groupWithId(world, group)).blackboard;
}

function readModels({ code }: Mind, context: ThinkContext): { models?: ModelReading[] } {
  return code.models.length > 0 ? { models: code.models.map((explain) => explain(context)) } : {};
}

/** Each before those under it. */
function activeUnder(node: Node, context: ThinkContext): ActiveNode[] {
  if (!node.isRunning(context)) return [];
  const below = node.children.flatMap((child) => activeUnder(child, context));
  return node.label ? [{ ...node.label, name: node.label.name ?? null, ...node.explain?.(context) }, ...below] : below;
}

/** The layers of the map that a world may read with no call asking for them first. */
function layersNeededBy(world: World): Set<number> {
  return new Set(Array.from(layersInUse(world), baseLayerOf));
}
