// Hands agents from one world to another. One that cannot be taken there stays where it is.
import { CallError, quote, refusal } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { spotFromPoint } from '../nav/frame.js';
import { Spot } from '../nav/spot.js';
import type { Checked } from '../protocol/calls.js';
import { encode } from '../protocol/codec.js';
import type { BatchResult } from '../protocol/fields.js';
import { readTraits, scaleTraits, type Traits } from '../sim/agents/traits.js';
import { valuesOf } from '../sim/minds/assignment.js';
import type { Mind } from '../sim/minds/mind.js';
import type { HostedWorld } from './hosted-world.js';
import type { NotYet } from './lanes.js';
import { admit, dismiss, type Party, type Passenger } from './passengers.js';
import { compileOrRefuse } from './read-minds.js';
import type { Voucher } from './receipts.js';
import { inSlices } from './slices.js';
import { checkPoint, offMap, orRefusal, overLimit, unknownAgent } from './wire.js';

type Item = Checked<'agents.transfer'>['agents'][number];

/** More than a passenger takes in a journal, or the refusal of one, apart from its mind. */
const PASSENGER_BYTES = 1024;

export function transferAgents(
  from: HostedWorld,
  to: HostedWorld,
  items: readonly Item[],
  voucher: Voucher | undefined,
): BatchResult | Promise<BatchResult> | NotYet {
  if (from === to) throw new CallError('badParams', `toWorld: the agents are in ${quote(to.name)} already`);
  const layers = new Set<number>();
  for (const [index, { id, at }] of items.entries()) {
    checkPoint(to.map.frame, at, () => `agents[${index}].at`);
    const slot = from.world.agents.slotOf(id);
    const traits = slot === undefined ? undefined : orRefusal(() => traitsFor(from, slot, to));
    if (typeof traits === 'object') layers.add(to.map.layerOf(traits.classIndex, traits.radius));
  }
  const notYet = to.map.notYet(layers);
  if (notYet) return notYet;
  const bytes = from.journal || to.journal ? mostBytesOf(from, items) : 0;
  for (const { journal } of [from, to]) journal?.reserve(bytes);
  const party: Party = { passengers: [], minds: [] };
  const result = inSlices(
    from,
    items,
    (item) => transfer(from, to, item, party),
    (errors) => writeDown(from, to, party, voucher, { errors }),
  );
  if (result instanceof Promise) to.holdClockUntil(result);
  return result;
}

function transfer(from: HostedWorld, to: HostedWorld, item: Item, party: Party): string | undefined {
  const { id, at, newId = id } = item;
  const slot = from.world.agents.slotOf(id);
  if (slot === undefined) return unknownAgent(id);
  const { agents } = to.world;
  if (agents.slotOf(newId) !== undefined)
    return refusal('duplicateId', `there is an agent ${newId} in ${quote(to.name)} already`);
  const passenger = overLimit('agents', agents.count + 1) ?? orRefusal(() => board(from, slot, to, item, party));
  if (typeof passenger === 'string') return passenger;
  if (!admit(to.world, passenger, party.minds)) return offMap(id, at);
  dismiss(from.world, passenger);
  party.passengers.push(passenger);
  return undefined;
}

function board(
  from: HostedWorld,
  slot: number,
  to: HostedWorld,
  { id, at, newId = id }: Item,
  party: Party,
): Passenger {
  const { team, pin, heading, mindRow, isMindPaused } = from.world.agents.columns;
  const traits = traitsFor(from, slot, to);
  const mind = mindOf(from, slot);
  if (mind) bringMind(mind, to, party);
  return {
    id,
    newId,
    at: spotFromPoint(to.map.frame, at, new Spot()).toTuple(),
    traits,
    team: team[slot],
    pin: pin[slot],
    heading: [heading[2 * slot], heading[2 * slot + 1]],
    mind: mind && { name: mind.name, values: valuesOf(mind, mindRow[slot]), isPaused: isMindPaused[slot] === 1 },
  };
}

function mindOf({ world }: HostedWorld, slot: number): Mind | undefined {
  return world.minds.list[world.agents.columns.mind[slot] - 1];
}

function traitsFor(from: HostedWorld, slot: number, { map }: HostedWorld): Traits {
  const traits = scaleTraits(readTraits(from.world.agents.columns, slot), from.map.frame.scale / map.frame.scale);
  const classIndex = map.classIndexOf(from.map.nav.classes[traits.classIndex].name);
  map.layerOf(classIndex, traits.radius);
  return { ...traits, classIndex };
}

/** The other world's own of that name serves if it has one. Otherwise it gets a copy, which must fit its map. */
function bringMind({ name, code }: Mind, { world: { minds }, map }: HostedWorld, party: Party): void {
  if (minds.numberOf(name) > 0) return;
  if (minds.list.length >= LIMITS.minds)
    throw new CallError('tooLarge', `the limit minds of ${LIMITS.minds} is reached`);
  if (party.minds.some(([known]) => known === name)) return;
  compileOrRefuse(code.definition, map.frame, `mind ${quote(name)}`);
  party.minds.push([name, code.definition]);
}

function mostBytesOf(from: HostedWorld, items: readonly Item[]): number {
  const boardBytes = new Map<Mind, number>();
  let bytes = items.length * PASSENGER_BYTES;
  for (const { id } of items) {
    const slot = from.world.agents.slotOf(id);
    const mind = slot === undefined ? undefined : mindOf(from, slot);
    if (mind === undefined) continue;
    if (!boardBytes.has(mind)) {
      // A key's description in a mind is longer than any value of it.
      boardBytes.set(mind, encode([mind.name, mind.code.keys]).length);
      bytes += encode(mind.code.definition).length;
    }
    bytes += boardBytes.get(mind) as number;
  }
  return bytes;
}

/** Each world must replay without the other, so its journal gets the outcome in place of the call. */
function writeDown(
  from: HostedWorld,
  to: HostedWorld,
  party: Party,
  voucher: Voucher | undefined,
  result: BatchResult,
): BatchResult {
  const [leaving, arriving] = [from, to].map((hosted) => ({ id: hosted.id, transfers: ++hosted.transfers }));
  const receipt = voucher && { voucher, result };
  // Or a crash could leave the entry in one journal, and the other without the calls before it.
  from.journal?.write();
  for (const { journal, world } of [to, from])
    journal?.add({ type: 'transfer', tick: world.tick, from: leaving, to: arriving, party, receipt });
  return result;
}
