// Agents on their way between two worlds, as plain data that a journal can hold.
import { z } from 'zod';
import { quote } from '../../core/errors.js';
import { savedCount, savedVector } from '../../core/saved.js';
import { Vector3 } from '../../nav/vector.js';
import { dictionary } from '../../protocol/dictionary.js';
import { TIERS } from '../../protocol/frames.js';
import { defineMind, setMind, setPaused, writeValues } from '../../sim/ai/assignment.js';
import { removeAgent, spawnAgent } from '../../sim/world/lifecycle.js';
import type { World } from '../../sim/world/world.js';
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
    mass: number,
    height: number,
    solid: z.boolean(),
    classIndex: savedCount,
    slowedByCost: z.boolean(),
    sight: number,
    fieldOfView: number,
    hearing: number,
    memory: number,
  }),
  team: savedCount,
  pin: savedCount,
  heading: z.tuple([number, number]),
  mind: z
    .object({
      name: z.string(),
      values: dictionary(z.string(), z.union([number, z.boolean(), z.array(number)])),
      isPaused: z.boolean(),
    })
    .nullish(),
});

/** `minds` are the definitions, by name, that the other world lacked. */
export const arrivalBatch = z.object({
  passengers: z.array(arrivingAgent),
  minds: z.array(z.tuple([z.string(), z.unknown()])),
});

export type ArrivingAgent = z.output<typeof arrivingAgent>;
export type ArrivalBatch = z.output<typeof arrivalBatch>;

/** Returns whether there was ground for it. */
export function spawnArriving(
  world: World,
  { newId, at, traits, team, pin, heading, mind }: ArrivingAgent,
  minds: ArrivalBatch['minds'],
): boolean {
  if (!spawnAgent(world, newId, new Vector3(...at), { traits, team, pin: TIERS[pin - 1], heading })) return false;
  if (!mind) return true;
  if (world.minds.numberOf(mind.name) === 0) {
    const [, definition] = minds.find(([name]) => name === mind.name) ?? [];
    defineMind(world, compileOrRefuse(definition, world.dynamicMap.staticMap.transform, `mind ${quote(mind.name)}`));
  }
  const [slot, number] = [world.agents.slotOf(newId) as number, world.minds.numberOf(mind.name)];
  setMind(world, slot, number);
  writeValues(world.minds.list[number - 1], world.agents.columns.mindRow[slot], mind.values);
  if (mind.isPaused) setPaused(world, slot, true);
  return true;
}

export function removeDeparted(world: World, id: number): void {
  const slot = world.agents.slotOf(id);
  if (slot !== undefined) removeAgent(world, slot);
}
