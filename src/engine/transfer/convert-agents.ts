// An agent as its own world describes it, and how another world takes it in.

import { quote, refusal } from '../../core/errors.js';
import { checkPoint, toMapSpace } from '../../nav/map-transform.js';
import { Vector3 } from '../../nav/vector.js';
import type { Checked } from '../../protocol/calls.js';
import {
  type MindView,
  Pose,
  queries,
  raised,
  readTraits,
  scaleOffMesh,
  scaleTraits,
  type Traits,
} from '../../sim/world/index.js';
import type { Retry } from '../dispatch/call-queues.js';
import { offMap, orRefusal, overLimit, requireWithinLimit } from '../dispatch/wire.js';
import { compileOrRefuse } from '../handlers/params/read-minds.js';
import type { HostedWorld } from '../hosting/hosted-world.js';
import type { LoadedMap } from '../hosting/loaded-map.js';
import { type ArrivalBatch, type ArrivingAgent, spawnArriving } from './arriving-agents.js';

/** One item of `agents.transfer`. */
export type TransferItem = Checked<'agents.transfer'>['agents'][number];

/** Its lengths, its class and its carrier's id are still those of the world that it leaves. */
export type DepartingAgent = Omit<ArrivingAgent, 'id' | 'newId' | 'at'>;

/** What another world must know of that one to convert a departing agent. */
export interface Origin {
  readonly scale: number;
  readonly classes: readonly string[];
  readonly minds: ArrivalBatch['minds'];
}

export function originOf({ map, world }: HostedWorld): Origin {
  return {
    scale: map.transform.scale,
    classes: map.nav.classes.map(({ name }) => name),
    minds: world.minds.list.map(({ name, code }) => [name, code.definition]),
  };
}

export function mindOf({ world }: HostedWorld, slot: number): MindView | undefined {
  return world.minds.list[world.agents.columns.mind[slot] - 1];
}

export function departingAgentOf(from: HostedWorld, { id, keepOrders }: TransferItem): DepartingAgent | undefined {
  const { agents } = from.world;
  const slot = agents.slotOf(id);
  if (slot === undefined) return undefined;
  const { team, pin, heading, isMindPaused, isAvatar } = agents.columns;
  const { at, velocity } = queries.poseOf(from.world, slot, new Pose());
  const offMesh = from.world.offMesh.get(slot);
  const mind = mindOf(from, slot);
  return {
    traits: readTraits(agents.columns, slot),
    team: team[slot],
    pin: pin[slot],
    heading: [heading[2 * slot], heading[2 * slot + 1]],
    velocity: velocity.toTuple(),
    isAvatar: isAvatar[slot] === 1,
    offMesh: offMesh && raised(offMesh, -at.height),
    orders: keepOrders ? queries.remainingOrdersOf(from.world, slot) : undefined,
    mind: mind && {
      name: mind.name,
      values: queries.agentValues(from.world, slot),
      isPaused: isMindPaused[slot] === 1,
    },
    seat: departingSeatOf(from, id),
  };
}

export function departingSeatOf({ world }: HostedWorld, id: number): DepartingAgent['seat'] {
  const slot = world.agents.slotOf(id);
  const seat = slot === undefined ? undefined : queries.seatOf(world, slot);
  return seat && { ...seat, carrier: world.agents.columns.id[seat.carrier], offset: seat.offset.toTuple() };
}

/** The traits of one agent of each class and size among them. */
export function bodiesOf({ world: { agents } }: HostedWorld, items: readonly TransferItem[]): Traits[] {
  const { layer, radius } = agents.columns;
  const slots = new Map<string, number>();
  let last = -1;
  for (const { id } of items) {
    const slot = agents.slotOf(id);
    // Most are like the one before.
    if (slot === undefined || (last >= 0 && layer[slot] === layer[last] && radius[slot] === radius[last])) continue;
    slots.set(`${layer[slot]} ${radius[slot]}`, slot);
    last = slot;
  }
  return Array.from(slots.values(), (slot) => readTraits(agents.columns, slot));
}

/** Throws if the call is wrong as a whole, and builds what the map lacks for these bodies. */
export function prepareFor(
  { map }: HostedWorld,
  items: readonly TransferItem[],
  bodies: readonly Traits[],
  origin: Origin,
): Retry | undefined {
  for (const [index, { at }] of items.entries()) checkPoint(map.transform, at, () => `agents[${index}].at`);
  const fitting = bodies.map((body) => orRefusal(() => traitsOn(map, body, origin)));
  return map.requestLayers(
    fitting.flatMap((each) => (typeof each === 'string' ? [] : map.layerOf(each.classIndex, each.radius))),
  );
}

/** Puts it in the world and the batch, or says why not. `newIds` has those who have arrived, by their old ids. */
export function receive(
  to: HostedWorld,
  { id, at, newId = id }: TransferItem,
  departing: DepartingAgent,
  origin: Origin,
  batch: ArrivalBatch,
  newIds: Map<number, number>,
): string | undefined {
  const { agents } = to.world;
  if (agents.slotOf(newId) !== undefined)
    return refusal('duplicateId', `there is an agent ${newId} in ${quote(to.name)} already`);
  const convert = (): ArrivingAgent & Record<keyof ArrivingAgent, unknown> => {
    const traits = traitsOn(to.map, departing.traits, origin);
    if (departing.mind) bringMind(departing.mind.name, origin, to, batch);
    const seat = seatOn(to.map, departing, origin, newIds);
    const { velocity, offMesh } = motionOn(to.map, departing, origin);
    const position = toMapSpace(to.map.transform, at, new Vector3()).toTuple();
    // By name, since a spread that adds keys takes several microseconds.
    const { team, pin, heading, isAvatar, orders, mind } = departing;
    return { id, newId, at: position, traits, team, pin, heading, velocity, isAvatar, offMesh, orders, mind, seat };
  };
  const arriving = overLimit('agents', agents.count + 1) ?? orRefusal(convert);
  if (typeof arriving === 'string') return arriving;
  if (!spawnArriving(to.world, arriving, batch.minds)) return offMap(id, at);
  batch.passengers.push(arriving);
  newIds.set(id, newId);
  return undefined;
}

function motionOn(
  { transform }: LoadedMap,
  { velocity, offMesh }: DepartingAgent,
  origin: Origin,
): Pick<ArrivingAgent, 'velocity' | 'offMesh'> {
  const scale = origin.scale / transform.scale;
  const [x, y, height] = (velocity ?? [0, 0, 0]).map((value) => value * scale);
  return {
    velocity: [x, y, transform.up === undefined ? 0 : height],
    offMesh: offMesh && scaleOffMesh(offMesh, scale),
  };
}

function seatOn(
  map: LoadedMap,
  { seat }: DepartingAgent,
  { scale }: Origin,
  newIds: ReadonlyMap<number, number>,
): ArrivingAgent['seat'] {
  const carrier = seat ? newIds.get(seat.carrier) : undefined;
  if (!seat || carrier === undefined) return undefined;
  const [x, y, height] = seat.offset.map((value) => (value * scale) / map.transform.scale);
  return { carrier, offset: [x, y, map.transform.up === undefined ? 0 : height], isInside: seat.isInside };
}

function traitsOn(map: LoadedMap, given: Traits, { scale, classes }: Origin): Traits {
  const traits = scaleTraits(given, scale / map.transform.scale);
  const classIndex = map.classIndexOf(classes[traits.classIndex]);
  map.layerOf(classIndex, traits.radius);
  return { ...traits, classIndex };
}

/** The other world's own of that name serves if it has one. Otherwise it gets a copy, which must fit its map. */
function bringMind(name: string, origin: Origin, { world: { minds }, map }: HostedWorld, batch: ArrivalBatch): void {
  if (minds.numberOf(name) > 0) return;
  requireWithinLimit('minds', minds.list.length + 1);
  if (batch.minds.some(([known]) => known === name)) return;
  const [, definition] = origin.minds.find(([known]) => known === name) ?? [];
  compileOrRefuse(definition, map.transform, `mind ${quote(name)}`);
  batch.minds.push([name, definition]);
}
