// Hands agents from one world to another. One that cannot be taken there stays where it is.
import { CallError, quote, refusal } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { spotFromPoint } from '../nav/frame.js';
import { Spot } from '../nav/spot.js';
import type { Checked } from '../protocol/calls.js';
import type { BatchResult } from '../protocol/fields.js';
import { removeAgent, spawnAgent } from '../sim/agents/lifecycle.js';
import { readTraits, scaleTraits, type Traits } from '../sim/agents/traits.js';
import { TIERS } from '../sim/lod/settings.js';
import { defineMind, setMind, setPaused, valuesOf, writeValues } from '../sim/minds/assignment.js';
import type { Mind } from '../sim/minds/mind.js';
import type { HostedWorld } from './hosted-world.js';
import { compileOrRefuse } from './read-minds.js';
import { checkPoint, forEachItem, offMap, orRefusal, overLimit, unknownAgent } from './wire.js';

type Item = Checked<'agents.transfer'>['agents'][number];

export function transferAgents(
  from: HostedWorld,
  to: HostedWorld,
  items: readonly Item[],
): BatchResult | Promise<BatchResult> {
  if (from === to) throw new CallError('badParams', `toWorld: the agents are in ${quote(to.name)} already`);
  const layers = new Set<number>();
  for (const [index, { id, at }] of items.entries()) {
    checkPoint(to.map.frame, at, () => `agents[${index}].at`);
    const slot = from.world.agents.slotOf(id);
    const traits = slot === undefined ? undefined : orRefusal(() => traitsFor(from, slot, to));
    if (typeof traits === 'object') layers.add(to.map.layerOf(traits.classIndex, traits.radius));
  }
  return to.map.withLayers(layers, () => ({ errors: forEachItem(items, (item) => transfer(from, to, item)) }));
}

function transfer(from: HostedWorld, to: HostedWorld, { id, at, newId = id }: Item): string | undefined {
  const slot = from.world.agents.slotOf(id);
  if (slot === undefined) return unknownAgent(id);
  const { world } = to;
  if (world.agents.slotOf(newId) !== undefined)
    return refusal('duplicateId', `there is an agent ${newId} in ${quote(to.name)} already`);
  const { team, pin, heading, mind: mindOf, mindRow, isMindPaused } = from.world.agents.columns;
  const own: Mind | undefined = from.world.minds.list[mindOf[slot] - 1];
  const made = orRefusal(() => ({ traits: traitsFor(from, slot, to), mind: own && mindFor(own, to) }));
  if (typeof made === 'string') return made;
  const change = {
    traits: made.traits,
    team: team[slot],
    pin: TIERS[pin[slot] - 1],
    heading: [heading[2 * slot], heading[2 * slot + 1]] as const,
  };
  const refused = overLimit('agents', world.agents.count + 1);
  if (refused) return refused;
  if (!spawnAgent(world, newId, spotFromPoint(to.map.frame, at, new Spot()), change)) return offMap(id, at);
  if (own && made.mind) {
    const arrived = world.agents.slotOf(newId) as number;
    if (world.minds.numberOf(own.name) === 0) defineMind(world, made.mind);
    setMind(world, arrived, world.minds.numberOf(own.name));
    writeValues(made.mind, world.agents.columns.mindRow[arrived], valuesOf(own, mindRow[slot]));
    if (isMindPaused[slot] === 1) setPaused(world, arrived, true);
  }
  removeAgent(from.world, slot);
  return undefined;
}

function traitsFor(from: HostedWorld, slot: number, { map }: HostedWorld): Traits {
  const traits = scaleTraits(readTraits(from.world.agents.columns, slot), from.map.frame.scale / map.frame.scale);
  const classIndex = map.classIndexOf(from.map.nav.classes[traits.classIndex].name);
  map.layerOf(classIndex, traits.radius);
  return { ...traits, classIndex };
}

/** The other world's own of that name or, if it has none, a copy. */
function mindFor(mind: Mind, { world, map }: HostedWorld): Mind {
  const { minds } = world;
  const number = minds.numberOf(mind.name);
  if (number > 0) return minds.list[number - 1];
  if (minds.list.length >= LIMITS.minds)
    throw new CallError('tooLarge', `the limit minds of ${LIMITS.minds} is reached`);
  return compileOrRefuse(mind.code.definition, map.frame, `mind ${quote(mind.name)}`);
}
