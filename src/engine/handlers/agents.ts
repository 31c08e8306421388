import { bitsOf } from '../../core/bits.js';
import { CallError, quote, quoteAll, refusal } from '../../core/errors.js';
import { eachInSteps, mapInSteps, type Steps } from '../../core/steps.js';
import { checkPoint, directionOf, toMapSpace } from '../../nav/map-transform.js';
import type { LayerAndTeam } from '../../nav/obstacles/dynamic-map.js';
import { Vector3 } from '../../nav/vector.js';
import type { agentCalls } from '../../protocol/agents.js';
import type { Checked } from '../../protocol/calls.js';
import { type BatchResult, type Profile, TARGET_FILTERS, traits as traitFields } from '../../protocol/fields.js';
import {
  type AgentChange,
  commands,
  DEFAULT_TRAITS,
  readTraits,
  spawnOrder,
  type Traits,
} from '../../sim/world/index.js';
import { batchInSlices, inSlices } from '../dispatch/time-slicing.js';
import { offMap, orRefusal, overLimit, requireSlot, unknownAgent } from '../dispatch/wire.js';
import type { HostedWorld } from '../hosting/hosted-world.js';
import type { LoadedMap } from '../hosting/loaded-map.js';
import { requestGround } from '../hosting/prepare-ground.js';
import { getAgents } from './batches/get-agents.js';
import type { Handlers, Prepared } from './handler.js';
import { mindNumberOf } from './params/read-minds.js';
import { refuseRider } from './riding.js';

type AgentParams = Checked<'agents.set'>['agents'][number];

const NOWHERE = new Vector3();
const TRAIT_KEYS = new Set(['profile', ...Object.keys(traitFields)]);

export const agentHandlers: Handlers<keyof typeof agentCalls> = {
  'agents.spawn'({ worlds }, { world: name, agents: items }) {
    const hosted = worlds.get(name);
    const { world } = hosted;
    return applyChanges(
      hosted,
      items,
      () => DEFAULT_TRAITS,
      ({ id, at }, change) => {
        if (world.agents.slotOf(id) !== undefined) return refusal('duplicateId', `there is an agent ${id} already`);
        const refused = overLimit('agents', world.agents.count + 1);
        if (refused) return refused;
        return commands.spawnAgent(world, id, change.at as Vector3, change) ? undefined : offMap(id, at);
      },
      function* (vectors) {
        return (yield* mayReorder(items, world.agents.count)) ? yield* spawnOrder(vectors) : undefined;
      },
    );
  },

  'agents.set'({ worlds }, { world: name, agents: items }) {
    const hosted = worlds.get(name);
    const { world } = hosted;
    const seen = new Set<number>();
    const traitsNow = ({ id }: AgentParams): Traits => {
      const slot = requireSlot(world.agents, id);
      if (seen.has(id)) throw new CallError('duplicateId', `agent ${id} is in this call twice`);
      seen.add(id);
      return readTraits(world.agents.columns, slot);
    };
    return applyChanges(hosted, items, traitsNow, ({ id, at }, change) => {
      const slot = world.agents.slotOf(id) as number;
      return (
        (at && refuseRider(world, slot)) ?? (commands.changeAgent(world, slot, change) ? undefined : offMap(id, at))
      );
    });
  },

  'agents.remove'({ worlds }, { world: name, ids }) {
    const hosted = worlds.get(name);
    const { world } = hosted;
    return batchInSlices(hosted, ids, (id) => {
      const slot = world.agents.slotOf(id);
      if (slot === undefined) return unknownAgent(id);
      commands.removeAgent(world, slot);
      return undefined;
    });
  },

  'agents.get': ({ worlds }, params, caller) => getAgents(worlds.get(params.world), params, caller),
};

function* walkersIn(map: LoadedMap, changes: readonly { change: AgentChange | string }[]): Generator<LayerAndTeam> {
  for (const { change } of changes) {
    if (typeof change !== 'string')
      yield { layer: map.layerOf(change.traits.classIndex, change.traits.radius), team: change.team ?? 0 };
  }
}

/** Checks the whole batch, waits for the layers that its bodies need, and then carries out each item. */
function* applyChanges(
  hosted: HostedWorld,
  items: readonly AgentParams[],
  traitsBefore: (item: AgentParams) => Traits,
  carryOut: (item: AgentParams, change: AgentChange) => string | undefined,
  orderOf?: (vectors: Vector3[]) => Steps<number[] | undefined>,
): Prepared<BatchResult> {
  const { map } = hosted;
  const layers = new Set<number>();
  // Most are like the one before. They share its traits, or the collector would copy a set for each.
  let last: { item: AgentParams; before: Traits; traits: Traits } | undefined;
  const traitsOf = (item: AgentParams, profile: Profile): Traits => {
    const before = traitsBefore(item);
    if (last?.before !== before || !hasTraitsOf(item, last.item) || !hasTraitsOf(last.item, item)) {
      const below = item.profile === undefined ? before : overlayTraits(hosted, before, profile);
      last = { item, before, traits: overlayTraits(hosted, below, item) };
    }
    return last.traits;
  };
  const changes = yield* mapInSteps(items, (item, index) => {
    checkPoint(map.transform, item.at, () => `agents[${index}].at`);
    checkPoint(map.transform, item.home, () => `agents[${index}].home`);
    const heading = item.heading && directionOf(map.transform, item.heading, () => `agents[${index}].heading`);
    const change = orRefusal((): AgentChange => {
      const profile = profileOf(hosted, item);
      const traits = traitsOf(item, profile);
      if (traits.range > 0 && traits.minRange >= traits.range)
        throw new CallError('badParams', `the minRange of agent ${item.id} must be less than its range`);
      const mind = item.mind ?? profile.mind;
      layers.add(map.layerOf(traits.classIndex, traits.radius));
      return {
        traits,
        at: item.at && toMapSpace(map.transform, item.at, new Vector3()),
        team: item.team,
        heading,
        pin: item.pin,
        mind: mind === undefined ? undefined : mindNumberOf(hosted.world, mind),
        home: item.home && toMapSpace(map.transform, item.home, new Vector3()),
      };
    });
    return { item, change };
  });
  const retry = map.requestLayers(layers) ?? requestGround(hosted, walkersIn(map, changes));
  if (retry) return retry;
  yield;
  const vectors =
    orderOf && changes.map(({ change }) => (typeof change === 'string' ? NOWHERE : (change.at as Vector3)));
  const order = (vectors && (yield* orderOf(vectors))) ?? [...changes.keys()];
  return inSlices(
    hosted,
    order,
    (index) => {
      const { item, change } = changes[index];
      return typeof change === 'string' ? change : carryOut(item, change);
    },
    (errors) => ({
      errors: errors
        .map(({ index, error }) => ({ index: order[index], error }))
        .sort((first, second) => first.index - second.index),
    }),
  );
}

/** Whether the same ones are refused in whatever order they are spawned. */
function* mayReorder(items: readonly AgentParams[], present: number): Steps<boolean> {
  if (overLimit('agents', present + items.length)) return false;
  if (items.every(({ id }, index) => index === 0 || id > items[index - 1].id)) return true;
  const ids = new Set<number>();
  yield* eachInSteps(items, ({ id }) => ids.add(id));
  return ids.size === items.length;
}

/** Whether all the traits that `item` gives, `other` gives too. */
function hasTraitsOf(item: AgentParams, other: AgentParams): boolean {
  for (const key in item)
    if (TRAIT_KEYS.has(key) && item[key as keyof AgentParams] !== other[key as keyof AgentParams]) return false;
  return true;
}

function profileOf({ profiles }: HostedWorld, { profile: name }: AgentParams): Profile {
  const profile = name === undefined ? {} : profiles.get(name);
  if (profile !== undefined) return profile;
  throw new CallError(
    'unknownProfile',
    `there is no profile ${quote(name as string)}; this world has ${quoteAll([...profiles.keys()].slice(0, 20))}`,
  );
}

function overlayTraits({ map }: HostedWorld, below: Traits, given: Profile): Traits {
  const inMapSpace = (length: number | undefined, otherwise: number): number =>
    length === undefined ? otherwise : length / map.transform.scale;
  return {
    radius: inMapSpace(given.radius, below.radius),
    speed: inMapSpace(given.speed, below.speed),
    acceleration: inMapSpace(given.acceleration, below.acceleration),
    turnRate: given.turnRate ?? below.turnRate,
    turnRadius: inMapSpace(given.turnRadius, below.turnRadius),
    reverseSpeed: inMapSpace(given.reverseSpeed, below.reverseSpeed),
    jumpHeight: inMapSpace(given.jumpHeight, below.jumpHeight),
    swimSpeed: inMapSpace(given.swimSpeed, below.swimSpeed),
    mass: given.mass ?? below.mass,
    height: inMapSpace(given.height, below.height),
    solid: given.solid ?? below.solid,
    collisionLayer: given.collisionLayer ?? below.collisionLayer,
    ignoredLayers: given.ignoredLayers ? bitsOf(given.ignoredLayers) : below.ignoredLayers,
    classIndex: given.class === undefined ? below.classIndex : map.classIndexOf(given.class),
    slowedByCost: given.slowedByCost ?? below.slowedByCost,
    sight: inMapSpace(given.sight, below.sight),
    fieldOfView: given.fieldOfView ?? below.fieldOfView,
    hearing: given.hearing ?? below.hearing,
    memory: given.memory ?? below.memory,
    visibleWithin: inMapSpace(given.visibleWithin, below.visibleWithin),
    range: inMapSpace(given.range, below.range),
    minRange: inMapSpace(given.minRange, below.minRange),
    kind: given.kind ?? below.kind,
    targetPriority: given.targetPriority ?? below.targetPriority,
    sparedDomains: given.targets ? TARGET_FILTERS.indexOf(given.targets) : below.sparedDomains,
    sparedKinds: given.targetKinds ? ~bitsOf(given.targetKinds) : below.sparedKinds,
    preferredKinds: given.preferredKinds ? bitsOf(given.preferredKinds) : below.preferredKinds,
  };
}
