// Moves the agents that are on rails, a share of them in each tick, as far along their routes as they have come since their last turn.

import { lowestBit } from '../../core/bits.js';
import { Vector3 } from '../../nav/vector.js';
import { UPDATE_MODE } from '../state/columns.js';
import * as routeLayout from '../state/routes.js';
import { BLOCK_SLOTS } from '../state/settings.js';
import type { SimState } from '../state/sim-state.js';
import { catchUp } from './catch-up.js';
import { bodyColumns } from './columns.js';
import { putToSleep } from './sleep.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { LENGTH_BEYOND } = routeLayout;
const BLOCK_WORDS = BLOCK_SLOTS / 32;

const position = new Vector3();

/** Returns those who have come near the end of their route. */
export function advanceOnRails(world: SimState): number[] {
  const { size, bits } = world.agents.awakeIn(UPDATE_MODE.onRails);
  if (size === 0) return [];
  const period = world.settings.lod.farPeriod;
  const nearEnd: number[] = [];
  // Each block moves in the tick before its tiers are swept.
  for (let first = ((world.tick + 1) % period) * BLOCK_WORDS; first < bits.length; first += period * BLOCK_WORDS)
    advanceBlock(world, bits, first, nearEnd);
  return nearEnd;
}

function advanceBlock(world: SimState, bits: Int32Array, firstWord: number, nearEnd: number[]): void {
  const { agents, movedTick, spatialHash } = world;
  const {
    position: positions,
    speed,
    movedAt,
    marchSpeed,
    slowing,
    slowedByCost,
    bestRemaining,
    claimsWithin,
    clearance,
  } = bodyColumns(world);
  const { points, next, end } = agents.routes;
  const tickSeconds = 1 / world.settings.tickRate;
  const { isFlat } = world.dynamicMap.staticMap;
  const hasTriggers = world.triggers.size > 0;
  for (let word = firstWord; word < Math.min(firstWord + BLOCK_WORDS, bits.length); word++) {
    for (let left = bits[word]; left !== 0; left &= left - 1) {
      const slot = 32 * word + lowestBit(left);
      const at = next[slot];
      if (at >= end[slot]) {
        stand(world, slot);
        continue;
      }
      const towardX = points[at] - positions[3 * slot];
      const towardY = points[at + 1] - positions[3 * slot + 1];
      const distance = Math.sqrt(towardX * towardX + towardY * towardY);
      const pace = marchSpeed[slot] > 0 && marchSpeed[slot] < speed[slot] ? marchSpeed[slot] : speed[slot];
      const length = pace * (1 - slowing[slot]) * (movedTick - movedAt[slot]) * tickSeconds;
      // Most moves end on the leg that they began on.
      if (length < distance && (isFlat || length < clearance[slot]) && !hasTriggers && slowedByCost[slot] === 0) {
        if (!isFlat) clearance[slot] -= length;
        const share = length / distance;
        positions[3 * slot] += towardX * share;
        positions[3 * slot + 1] += towardY * share;
        movedAt[slot] = movedTick;
        bestRemaining[slot] = distance - length + points[at + LENGTH_BEYOND];
        if (spatialHash.isKept) spatialHash.file(slot);
      } else {
        advanceRoundBends(world, slot);
      }
      if (bestRemaining[slot] <= claimsWithin[slot]) nearEnd.push(slot);
    }
  }
}

function advanceRoundBends(world: SimState, slot: number): void {
  const { agents } = world;
  catchUp(world, slot);
  bodyColumns(world).bestRemaining[slot] = agents.routes.lengthFrom(slot, agents.storedPosition(slot, position));
  if (world.dynamicMap.staticMap.isFlat) return;
  const { clearance, speed } = bodyColumns(world);
  const { lod, tickRate } = world.settings;
  if (clearance[slot] * tickRate <= speed[slot] * lod.farPeriod)
    clearance[slot] = world.terrainOf(slot).clearanceAt(position);
}

function stand(world: SimState, slot: number): void {
  const { order, isCrossing, isFacing, isCoasting, heading, facing } = bodyColumns(world);
  if (order[slot] !== 0 || isCrossing[slot] === 1) return;
  if (isFacing[slot] === 1) heading.set(facing.subarray(2 * slot, 2 * slot + 2), 2 * slot);
  isFacing[slot] = 0;
  isCoasting[slot] = 0;
  putToSleep(world, slot);
}
