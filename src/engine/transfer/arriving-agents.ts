import { z } from 'zod';
import { quote } from '../../core/errors.js';
import { savedCount, savedVector } from '../../core/saved.js';
import { runToEnd } from '../../core/steps.js';
import { keyOfWeighting } from '../../nav/obstacles/weightings.js';
import { Vector3 } from '../../nav/vector.js';
import { dictionary } from '../../protocol/dictionary.js';
import { TIERS } from '../../protocol/frames.js';
import { type TaskSpec, type TravelKeys, taskSpec } from '../../protocol/tasks.js';
import { commands, savedOffMesh, type WorldView } from '../../sim/world/index.js';
import { compileOrRefuse } from '../handlers/params/read-minds.js';

const number = z.number();

/** Its lengths, its position and its class are those of the world that it goes to. */
const arrivingAgent = z.object({
  id: savedCount,
  newId: savedCount,
  at: savedVector,
  traits: z.object({
    radius: number,
    speed: number,
    acceleration: number,
    turnRate: number,
    turnRadius: number.default(0),
    reverseSpeed: number.default(0),
    collisionLayer: savedCount.default(0),
    ignoredLayers: savedCount.default(0),
    jumpHeight: number.default(0),
    swimSpeed: number.default(0),
    mass: number,
    height: number,
    solid: z.boolean(),
    classIndex: savedCount,
    slowedByCost: z.boolean(),
    sight: number,
    fieldOfView: number,
    hearing: number,
    memory: number,
    visibleWithin: number.default(0),
    range: number.default(0),
    minRange: number.default(0),
    kind: number.default(0),
    targetPriority: number.default(0),
    sparedDomains: number.default(0),
    sparedKinds: number.default(0),
    preferredKinds: number.default(0),
  }),
  team: savedCount,
  pin: savedCount,
  heading: z.tuple([number, number]),
  velocity: savedVector.nullish(),
  isAvatar: z.boolean().nullish(),
  /** Its heights are above the agent's own. */
  offMesh: savedOffMesh.nullish(),
  /** The current one and then its queue. */
  orders: z.array(taskSpec).nullish(),
  mind: z
    .object({
      name: z.string(),
      values: dictionary(z.string(), z.union([number, z.boolean(), z.array(number), z.array(z.array(number))])),
      isPaused: z.boolean(),
    })
    .nullish(),
  /** Set if it stays aboard a carrier that has arrived before it. */
  seat: z.object({ carrier: savedCount, offset: savedVector, isInside: z.boolean() }).nullish(),
});

/** `minds` are the definitions, by name, that the other world lacked. */
export const arrivalBatch = z.object({
  passengers: z.array(arrivingAgent),
  minds: z.array(z.tuple([z.string(), z.unknown()])),
});

export type ArrivingAgent = z.output<typeof arrivingAgent>;
export type ArrivalBatch = z.output<typeof arrivalBatch>;

/** Returns whether there was ground or a seat for it. */
export function spawnArriving(
  world: WorldView,
  { newId, at, traits, team, pin, heading, mind, seat, velocity, isAvatar, offMesh }: ArrivingAgent,
  minds: ArrivalBatch['minds'],
): boolean {
  const change = { traits, team, pin: TIERS[pin - 1], heading };
  const momentum = { velocity: new Vector3(...(velocity ?? [])), isAvatar: isAvatar === true, offMesh };
  const carrier = seat ? world.agents.slotOf(seat.carrier) : undefined;
  const hasArrived =
    seat && carrier !== undefined
      ? commands.spawnRider(world, newId, { ...seat, carrier, offset: new Vector3(...seat.offset) }, change)
      : commands.spawnAgent(world, newId, new Vector3(...at), change, momentum);
  if (!hasArrived) return false;
  if (!mind) return true;
  if (world.minds.numberOf(mind.name) === 0) {
    const [, definition] = minds.find(([name]) => name === mind.name) ?? [];
    commands.defineMind(
      world,
      compileOrRefuse(definition, world.dynamicMap.staticMap.transform, `mind ${quote(mind.name)}`),
    );
  }
  const slot = world.agents.slotOf(newId) as number;
  commands.setMind(world, slot, world.minds.numberOf(mind.name));
  commands.writeAgentValues(world, slot, Object.entries(mind.values));
  if (mind.isPaused) commands.setPaused(world, slot, true);
  return true;
}

/** Once all have arrived, since an order may have one of the others for its target. Returns the ids of the agent's orders. */
export function resumeOrders(world: WorldView, { newId, orders }: ArrivingAgent): number[] {
  // One with weights past the world's limit is dropped, or it would walk on what it bars.
  const hasWeighting = (spec: TaskSpec): boolean =>
    commands.reserveWeighting(world, keyOfWeighting(spec as TravelKeys)) !== undefined;
  const slot = world.agents.slotOf(newId);
  return slot === undefined
    ? []
    : (orders ?? []).flatMap((spec, index) =>
        hasWeighting(spec) ? runToEnd(commands.giveOrder(world, spec, [slot], index > 0)) : [],
      );
}

export function removeDeparted(world: WorldView, id: number): void {
  const slot = world.agents.slotOf(id);
  if (slot !== undefined) commands.removeAgent(world, slot);
}
