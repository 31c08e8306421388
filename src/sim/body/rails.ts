// Moves the far agents, a share of them in each tick, as far along their routes as they have come since their last turn.
import { lowestBit } from '../../core/bits.js';
import { cosine } from '../../core/geometry.js';
import { RayHit } from '../../nav/terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import { approachEnds } from '../orders/end-orders.js';
import { DESTINATION, UPDATE_MODE } from '../state/columns.js';
import * as routeLayout from '../state/routes.js';
import { BLOCK_SLOTS } from '../state/settings.js';
import type { World } from '../world/world.js';
import { catchUp } from './catch-up.js';
import { noteUpdate, noteWalk } from './move.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { LENGTH_BEYOND } = routeLayout;
const BLOCK_WORDS = BLOCK_SLOTS / 32;
/** The share of the ground that those cover who have come to one goal by separate orders. */
const PACKING = 0.5;
const GOLDEN_TURN = (3 - Math.sqrt(5)) / 2;

const position = new Vector3();
const aside = new Vector3();
const hit = new RayHit();

export function moveFarAgents(world: World): void {
  const { size, bits } = world.agents.awakeIn(UPDATE_MODE.onRails);
  if (size === 0) return;
  const period = world.settings.lod.farPeriod;
  const nearEnd: number[] = [];
  // Each block jumps in the tick before its tiers are looked at.
  for (let first = ((world.tick + 1) % period) * BLOCK_WORDS; first < bits.length; first += period * BLOCK_WORDS)
    jumpBlock(world, bits, first, nearEnd);
  if (nearEnd.length > 0) approachEnds(world, nearEnd, standAside);
}

function jumpBlock(world: World, bits: Int32Array, firstWord: number, nearEnd: number[]): void {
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
  } = agents.columns;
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
      // Most jumps end on the leg that they began on.
      if (length < distance && (isFlat || length < clearance[slot]) && !hasTriggers && slowedByCost[slot] === 0) {
        if (!isFlat) clearance[slot] -= length;
        const share = length / distance;
        positions[3 * slot] += towardX * share;
        positions[3 * slot + 1] += towardY * share;
        movedAt[slot] = movedTick;
        bestRemaining[slot] = distance - length + points[at + LENGTH_BEYOND];
        if (spatialHash.isKept) spatialHash.file(slot);
      } else {
        jumpRoundBends(world, slot);
      }
      if (bestRemaining[slot] <= claimsWithin[slot]) nearEnd.push(slot);
    }
  }
}

function jumpRoundBends(world: World, slot: number): void {
  const { agents } = world;
  catchUp(world, slot);
  agents.columns.bestRemaining[slot] = agents.routes.lengthFrom(slot, agents.storedPosition(slot, position));
  if (world.dynamicMap.staticMap.isFlat) return;
  const { clearance, speed } = agents.columns;
  const { lod, tickRate } = world.settings;
  if (clearance[slot] * tickRate <= speed[slot] * lod.farPeriod)
    clearance[slot] = world.terrainOf(slot).clearanceAt(position);
}

function stand({ agents }: World, slot: number): void {
  const { order, isCrossing, isFacing, isCoasting, heading, facing } = agents.columns;
  if (order[slot] !== 0 || isCrossing[slot] === 1) return;
  if (isFacing[slot] === 1) heading.set(facing.subarray(2 * slot, 2 * slot + 2), 2 * slot);
  isFacing[slot] = 0;
  isCoasting[slot] = 0;
  agents.putToSleep(slot);
}

/** Those who come to one goal by separate orders have no places, and nothing else would keep them from being a heap. */
function standAside(world: World, slot: number): void {
  const { agents } = world;
  const { isSettled, destinationState, goalKey, radius, hasBody, position: positions } = agents.columns;
  if (isSettled[slot] === 0 || destinationState[slot] !== DESTINATION.goal || hasBody[slot] === 0) return;
  const count = agents.settledAt(goalKey[slot]);
  if (count === 1) return;
  // Like the seeds of a sunflower, which lie evenly however many there are.
  const angle = (((count * GOLDEN_TURN) % 1) - 0.5) * 2 * Math.PI;
  const x = cosine(Math.abs(angle));
  const y = Math.sign(angle) * Math.sqrt(Math.max(0, 1 - x * x));
  const scale = radius[slot] * Math.sqrt(count / PACKING);
  agents.storedPosition(slot, position);
  aside.set(position.x + x * scale, position.y + y * scale, position.height);
  world.terrainOf(slot).raycast(position, aside, radius[slot], hit);
  hit.at.write(positions, slot * VECTOR_SIZE);
  agents.columns.clearance[slot] = 0;
  noteWalk(world, slot, position, hit.at);
  noteUpdate(world, slot);
}
