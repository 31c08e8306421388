// Bodies leaving the navmesh of a 3D map, and coming back to it.
import { toGamePoint } from '../../nav/map-transform.js';
import type { NavMap } from '../../nav/nav-map.js';
import { type Character, CharacterController, metreOf } from '../../nav/sight/character-controller.js';
import { SAME_STOREY } from '../../nav/terrain.js';
import { Vector3 } from '../../nav/vector.js';
import { type OffMesh, raised, standingAt } from '../state/off-mesh.js';
import type { SimState } from '../state/sim-state.js';
import type { Traits } from '../state/traits.js';
import { bodyColumns } from './columns.js';
import { moveTo, teleport } from './move.js';
import { OffMeshMove } from './off-mesh-move.js';
import { currentPosition, unweightedTerrainOf } from './pose.js';
import { unsettle } from './sleep.js';

/** In map units. To be put down further off than this, or a storey up or down, is more than a nudge. */
const NUDGE = { distance: 5, height: 2 };

const before = new Vector3();

function hasFloors({ transform, scenery }: NavMap): boolean {
  return transform.up !== undefined && scenery.occluders.kind !== 'cells';
}

/** Whether the agent is held up by ground that has heights. */
export function canFall({ agents, dynamicMap }: SimState, slot: number): boolean {
  return agents.columns.inVolume[slot] === 0 && hasFloors(dynamicMap.staticMap);
}

/** From now until it is teleported, only `moveTo` moves the agent. The caller drops its route. */
export function leaveMesh(world: SimState, slot: number, state: OffMesh): void {
  unsettle(world, slot);
  bodyColumns(world).isOffGround[slot] = 1;
  world.offMesh.set(slot, state);
}

/**
 * The state of a body that is to appear off the navmesh, if it may. One that was falling in another world goes on, and a
 * player may come back in the water or on a roof.
 */
export function offMeshAt(
  { dynamicMap }: SimState,
  character: Character & Pick<Traits, 'jumpHeight'>,
  at: Vector3,
  isNearMesh: boolean,
  carried?: OffMesh | null,
): OffMesh | undefined {
  const { staticMap } = dynamicMap;
  if (!(carried || (character.jumpHeight > 0 && !isNearMesh)) || !hasFloors(staticMap)) return undefined;
  const layer = staticMap.layerOf(character.classIndex, character.radius);
  if (staticMap.isVolume(layer)) return undefined;
  const terrain = dynamicMap.terrain(layer, character.team);
  const controller = new CharacterController(dynamicMap.sight(), terrain, character);
  const floor = controller.floorUnder(at, controller.climb);
  const isInWater = !Number.isNaN(controller.waterAt(at, controller.stride));
  const isHeld = carried ? floor.height > -Infinity : at.height - floor.height <= controller.climb;
  if (floor.kind === 'covered' || !(isHeld || isInWater)) return undefined;
  return carried ? raised(carried, at.height) : { ...standingAt(at.height), mode: isInWater ? 'swimming' : 'walking' };
}

export function applyMove(world: SimState, slot: number, { at, state, landings }: OffMeshMove): void {
  const { id } = world.agents.columns;
  const { scale } = world.dynamicMap.staticMap.transform;
  leaveMesh(world, slot, state);
  if (at.distanceTo(currentPosition(world, slot, before)) > 0) moveTo(world, slot, at);
  for (const { height, isInWater } of landings)
    world.events.raise('landed', world.tick, Number(isInWater), id[slot], height * scale);
}

/** The agent's own ground at a position that a solid floor holds, or at most `below` under it. */
export function meshUnder(world: SimState, slot: number, at: Vector3, below = 0): Vector3 | undefined {
  const error = SAME_STOREY * metreOf(world.dynamicMap.staticMap.scenery);
  const ground = new Vector3(at.x, at.y, at.height + error);
  const radius = world.agents.columns.radius[slot];
  return unweightedTerrainOf(world, slot).groundBelow(ground, radius, error + Math.max(error, below), ground)
    ? ground
    : undefined;
}

/** For an agent that has caught up and has no ground any more. Returns false if a floor still holds it. */
export function fallIfUnsupported(world: SimState, slot: number): boolean {
  if (!canFall(world, slot)) return false;
  const move = new OffMeshMove(world, slot, { swims: false, isDaring: true });
  const { at, controller } = move;
  if (at.height - controller.floorUnder(at, controller.climb).height <= controller.climb) return false;
  move.launch(at.height);
  world.events.raise('fell', world.tick, 0, world.agents.columns.id[slot]);
  applyMove(world, slot, move);
  return true;
}

/** Teleports an agent that has to be elsewhere, and tells the game unless that is only a nudge. */
export function displace(world: SimState, slot: number, to: Vector3): void {
  currentPosition(world, slot, before);
  if (before.distanceTo(to) > NUDGE.distance || Math.abs(before.height - to.height) > NUDGE.height) {
    const at = toGamePoint(world.dynamicMap.staticMap.transform, to.toTuple(), 0);
    world.events.raiseWith('displaced', world.tick, { agent: world.agents.columns.id[slot], at });
  }
  teleport(world, slot, to);
}
