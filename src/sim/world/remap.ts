// Sets a world's agents down on a map that has changed since its snapshot.

import { lengthOf } from '../../core/geometry.js';
import type { Steps } from '../../core/steps.js';
import type { PieceTreesView } from '../../nav/geometry/piece-trees.js';
import { toGamePoint } from '../../nav/map-transform.js';
import { EnclosedIslands } from '../../nav/query/enclosed-islands.js';
import { DEFAULT_SNAP, SAME_STOREY } from '../../nav/terrain.js';
import { Vector3 } from '../../nav/vector.js';
import { isOnGround } from '../body/covered.js';
import { restartHistory } from '../history/system.js';
import { teleportAndReplan } from '../navigation/crossings.js';
import { regroup } from '../navigation/transitions.js';
import { replanQueuedMoves } from '../orders/system.js';
import { DESTINATION, RIDING } from '../state/columns.js';
import type { Remapping } from '../state/remapping.js';
import { scaleSettings } from '../state/settings.js';
import { SYSTEMS, type World } from './world.js';

/** A new bake may move a wall by this much where nothing has changed. */
const UNNOTICED_SHIFT = 0.01;
/** Far more than rounding takes an agent off the ground. */
const OFF_GROUND = 1e-3;
const SLOTS_PER_STEP = 1024;

/** The pockets of each layer of a world's bare map. */
class MapPockets {
  private readonly world: World;
  private readonly byLayer = new Map<number, EnclosedIslands>();
  private trees: PieceTreesView | undefined;

  constructor(world: World) {
    this.world = world;
  }

  of(slot: number): EnclosedIslands {
    const layer = this.world.agents.columns.layer[slot];
    if (!this.byLayer.has(layer))
      this.byLayer.set(layer, new EnclosedIslands(this.world.dynamicMap.bareTerrain(layer)));
    return this.byLayer.get(layer) as EnclosedIslands;
  }

  /** For after the world may have ticked, and put other geometry into effect. */
  refresh(): void {
    const { trees } = this.world.dynamicMap.geometry;
    if (trees !== this.trees) this.byLayer.clear();
    this.trees = trees;
  }
}

/** The ids of the agents that are in a pocket by the game's own wish, such as prisoners. The world may tick meanwhile. */
export function* findEnclosed(world: World): Steps<number[]> {
  const { agents } = world;
  const [pockets, vector] = [new MapPockets(world), new Vector3()];
  const ids: number[] = [];
  for (let slot = 0; slot < agents.slotCount; slot++) {
    if (slot % SLOTS_PER_STEP === 0) {
      yield;
      pockets.refresh();
    }
    const { id, alive } = agents.columns;
    if (alive[slot] === 1 && isOnGround(world, slot) && pockets.of(slot).contains(agents.storedPosition(slot, vector)))
      ids.push(id[slot]);
  }
  return ids;
}

/** Converts every length and class. It reads no terrain, so the new layers need not be built yet. */
export function convertWorld(world: World, remapping: Remapping): void {
  for (const system of SYSTEMS) system.remap(world, remapping);
  world.settings = scaleSettings(world.settings, remapping.scale);
}

export function hasLostGround(world: World): boolean {
  const { agents } = world;
  const { radius } = agents.columns;
  const [pockets, at, found] = [new MapPockets(world), new Vector3(), new Vector3()];
  const lacksGround = (slot: number): boolean =>
    !pockets.of(slot).terrain.nearest(agents.storedPosition(slot, at), radius[slot], DEFAULT_SNAP, undefined, found) ||
    found.distanceTo(at) > OFF_GROUND;
  return agents.liveSlots().some((slot) => isOnGround(world, slot) && lacksGround(slot));
}

/** Puts every agent on ground, and plans every order again. It stops at one that has none, whose id is `homeless`. */
export function resettleWorld(
  world: World,
  enclosed: ReadonlySet<number> | undefined,
  mayHaveNewRock: boolean,
): { displaced: number[]; homeless?: number } {
  const { agents, dynamicMap } = world;
  const { id, radius, order, destinationState } = agents.columns;
  const [pockets, before, after] = [new MapPockets(world), new Vector3(), new Vector3()];
  const displaced: number[] = [];
  /** A level's new rock is hollow, and has a floor inside. With no list of the enclosed, only its roof tells it from a tower's top. */
  const mayBeInRock = (slot: number): boolean =>
    dynamicMap.staticMap.transform.up !== undefined && (enclosed !== undefined || pockets.of(slot).isRoofed(after));
  const findGround = (slot: number): boolean => {
    const terrain = world.terrainOf(slot);
    if (!terrain.nearest(before, radius[slot], Infinity, undefined, after)) return false;
    if (!mayHaveNewRock || enclosed?.has(id[slot]) || !pockets.of(slot).contains(after)) return true;
    if (!hasMoved(before, after) && !mayBeInRock(slot)) return true;
    pockets.of(slot).nearestOutside(before, radius[slot], after);
    return terrain.nearest(new Vector3().copy(after), radius[slot], Infinity, undefined, after);
  };
  for (const slot of agents.liveSlots()) {
    if (agents.columns.riding[slot] !== RIDING.no) continue;
    agents.storedPosition(slot, before);
    if (!findGround(slot)) return { displaced, homeless: id[slot] };
    if (hasMoved(before, after)) {
      displaced.push(id[slot]);
      const at = toGamePoint(dynamicMap.staticMap.transform, after.toTuple(), 0);
      world.events.raiseWith('displaced', world.tick, { agent: id[slot], at });
    }
    teleportAndReplan(world, slot, after);
  }
  const grouped = agents.liveSlots().filter((slot) => order[slot] !== 0 && destinationState[slot] !== DESTINATION.goal);
  regroup(world, grouped);
  replanQueuedMoves(world);
  restartHistory(world);
  return { displaced };
}

function hasMoved(from: Vector3, to: Vector3): boolean {
  return lengthOf(to.x - from.x, to.y - from.y) > UNNOTICED_SHIFT || Math.abs(from.height - to.height) > SAME_STOREY;
}
