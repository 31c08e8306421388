import { z } from 'zod';
import { lengthOf } from '../../core/geometry.js';
import { addToList, fillMap } from '../../core/lists.js';
import { savedCount } from '../../core/saved.js';
import { eachInSteps, type Steps } from '../../core/steps.js';
import { classOfLayer } from '../../nav/nav-map.js';
import { VECTOR_SIZE } from '../../nav/vector.js';
import { RIDING, UPDATE_MODE } from '../state/columns.js';
import { savedOffMesh } from '../state/off-mesh.js';
import type { Remapping } from '../state/remapping.js';
import { restoreAgents, saveAgents, savedAgents } from '../state/saved-agents.js';
import { type Check, type SimState, type System, savedCrossing, section, sectionOf } from '../state/sim-state.js';
import { readTraits, scaleTraits } from '../state/traits.js';
import { savedTriggers } from '../state/triggers.js';
import { catchUpOnRails } from './catch-up.js';
import { bodyColumns } from './columns.js';
import { removeBody, writeTraits } from './lifecycle.js';
import { listRider, validateSeats } from './seats.js';
import { putToSleep, setAwake, setSettled, unlist, unsettle } from './sleep.js';

const savedCrossings = z.object({ version: z.literal(1), bySlot: z.array(z.tuple([savedCount, savedCrossing])) });
const savedOffMeshes = z
  .object({ version: z.literal(1), bySlot: z.array(z.tuple([savedCount, savedOffMesh])) })
  .optional();

export const BODY = {
  sections: {
    agents: section(savedAgents, ({ agents }: SimState) => saveAgents(agents), restoreBodies),
    crossings: section(
      savedCrossings,
      ({ crossings }: SimState) => ({ version: 1 as const, bySlot: [...crossings] }),
      ({ crossings }, { bySlot }) => fillMap(crossings, bySlot),
    ),
    offMesh: section(
      savedOffMeshes,
      ({ offMesh }: SimState) => (offMesh.size === 0 ? undefined : { version: 1 as const, bySlot: [...offMesh] }),
      ({ offMesh }, saved) => fillMap(offMesh, saved?.bySlot ?? []),
    ),
    triggers: sectionOf(savedTriggers, ({ triggers }: SimState) => triggers),
  },
  remap,
  removeAgent: removeBody,
  validate,
} satisfies System<SimState>;

function* restoreBodies(world: SimState, saved: z.output<typeof savedAgents>): Steps<void> {
  const { agents } = world;
  yield;
  restoreAgents(agents, saved);
  const { id, isAwake, isSettled, riding, hasBody, layer, inVolume } = bodyColumns(world);
  const { staticMap } = world.dynamicMap;
  // Backward, so that each sleeper goes to the front of its block.
  yield* eachInSteps(agents.liveSlots().reverse(), (slot) => {
    const [wasAwake, wasSettled] = [isAwake[slot] === 1, isSettled[slot] === 1];
    isAwake[slot] = 0;
    isSettled[slot] = 0;
    agents.slotsById.add(id[slot], slot);
    // In a snapshot from before flyers had bodies, they have none. In one from before volumes, nobody is in one.
    const lacksBody = hasBody[slot] === 0 && staticMap.classes[classOfLayer(layer[slot])]?.flies;
    if (lacksBody || (inVolume[slot] === 0 && staticMap.isVolume(layer[slot])))
      writeTraits(world, slot, readTraits(agents.columns, slot), layer[slot]);
    setSettled(world, slot, wasSettled);
    if (riding[slot] !== RIDING.no) listRider(world, slot);
    else if (wasAwake) setAwake(world, slot, 1);
    else putToSleep(world, slot);
  });
}

function remap(world: SimState, remapping: Remapping): void {
  const { agents, dynamicMap, triggers } = world;
  const columns = bodyColumns(world);
  const slots = agents.liveSlots();
  for (const slot of slots) {
    // The old ground is gone, so only a walk that asks nothing of it can be made up.
    if (dynamicMap.staticMap.isFlat && columns.slowedByCost[slot] === 0) catchUpOnRails(world, slot);
    unlist(world, slot);
    columns.updateMode[slot] = UPDATE_MODE.full;
    unsettle(world, slot);
    const old = scaleTraits(readTraits(columns, slot), remapping.scale);
    const traits = { ...old, classIndex: remapping.classIndexes[old.classIndex] };
    writeTraits(world, slot, traits, dynamicMap.staticMap.layerOf(traits.classIndex, traits.radius));
    for (let at = slot * VECTOR_SIZE; columns.riding[slot] !== RIDING.no && at < (slot + 1) * VECTOR_SIZE; at++)
      columns.seatOffset[at] *= remapping.scale;
  }
  // One that is on a link is put down at its far end.
  for (const [slot, { exit }] of world.crossings) columns.position.set(exit, slot * VECTOR_SIZE);
  remapping.positions(columns.position, slots);
  for (const trigger of triggers.all()) {
    triggers.delete(trigger.id);
    triggers.add({ ...trigger, ...remapping.extent(trigger) });
  }
}

function validate(world: SimState, check: Check): void {
  const { agents, crossings, movedTick } = world;
  const { id, position, velocity, heading, clearance, isAwake, isSettled, isOffGround, goalKey } = agents.columns;
  const { updateMode, movedAt, hasBody, riding, cruisesUntil } = agents.columns;
  const slots = agents.liveSlots();
  const settled = new Map<number, number[]>();
  for (const slot of slots) {
    const numbers = [position, velocity].flatMap((column) => [
      ...column.subarray(slot * VECTOR_SIZE, (slot + 1) * VECTOR_SIZE),
    ]);
    check(agents.slotOf(id[slot]) === slot, 'its id leads to its slot', slot);
    check(numbers.every(Number.isFinite), 'its position and velocity are finite', slot);
    check(
      Math.abs(lengthOf(heading[2 * slot], heading[2 * slot + 1]) - 1) < 1e-4,
      'its heading is a unit vector',
      slot,
    );
    check(clearance[slot] >= 0, 'its clearance is not negative', slot);
    check(
      cruisesUntil[slot] <= movedTick ||
        (isAwake[slot] === 1 && updateMode[slot] === UPDATE_MODE.full && !isOffGround[slot]),
      'it cruises only while it walks with full updates',
      slot,
    );
    check(movedAt[slot] <= movedTick, 'its latest update is not in the future', slot);
    check(agents.awakeIn(updateMode[slot]).has(slot) === (isAwake[slot] === 1), 'it is listed if it is awake', slot);
    const ways = Number(crossings.has(slot)) + Number(world.offMesh.has(slot));
    check(ways === isOffGround[slot], 'it is on a link or off the navmesh exactly if it is marked so', slot);
    check(isAwake[slot] === 1 || isOffGround[slot] === 0, 'it is awake on a link', slot);
    check(
      !world.spatialHash.isKept || riding[slot] === RIDING.inside || world.spatialHash.holds(slot),
      'the spatial hash has it where it is',
      slot,
    );
    if (isSettled[slot] === 1) addToList(settled, goalKey[slot], slot);
  }
  validateSeats(world, check);
  const sleepers = slots.filter((slot) => !isAwake[slot] && hasBody[slot] && updateMode[slot] !== UPDATE_MODE.onRails);
  check(
    agents.count === slots.length && slots.length + agents.freeSlots.length === agents.slotCount,
    'every slot is live or free',
  );
  check(agents.awakeCount === slots.filter((slot) => isAwake[slot] === 1).length, 'the awake are counted');
  check(agents.sleepers.count === sleepers.length, 'the sleepers with a body are listed');
  check(
    settled.size === agents.settledCounts.size &&
      [...settled].every(([key, { length }]) => agents.settledAt(key) === length),
    'the settled are counted at their goals',
  );
}
