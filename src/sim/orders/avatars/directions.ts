// Inputs by direction on a 3D map. The server works out each jump, fall and stroke, over the input's own seconds.
import { lengthOf } from '../../../core/geometry.js';
import { Vector3 } from '../../../nav/vector.js';
import { OffMeshMove } from '../../body/off-mesh-move.js';
import { toleranceOf } from '../../state/settings.js';
import type { OrdersContext } from '../system.js';
import { budgetOf, jumpHeightOf, shortOfBudget, slowedSpeedOf, swimmingCostOf } from './budget.js';
import type { InputOutcome, Push } from './input.js';
import { pushOnTerrain } from './on-terrain.js';

/** An avatar with no `jumpHeight` keeps to the navmesh. Any other does for as long as that takes it where it wants to go. */
export function pushOnLevel(world: OrdersContext, slot: number, push: Push): InputOutcome {
  if (world.offMesh.has(slot)) return pushOffMesh(world, slot, push);
  const walked = pushOnTerrain(world, slot, push);
  if (world.agents.columns.jumpHeight[slot] === 0) return push.jumps ? { ...walked, reason: 'jumpHeight' } : walked;
  const { x, y, height } = walked.at;
  const waist = new Vector3(x, y, height + world.agents.columns.height[slot] / 2);
  const isUnderWater = !Number.isNaN(world.dynamicMap.sight().waterSurfaceAt(waist));
  return push.jumps || walked.reason === 'wall' || isUnderWater ? pushOffMesh(world, slot, push) : walked;
}

function pushOffMesh(world: OrdersContext, slot: number, { direction, seconds, jumps }: Push): InputOutcome {
  const move = new OffMeshMove(world, slot, { swims: true, isDaring: world.agents.columns.jumpHeight[slot] > 0 });
  const { at, state } = move;
  const start = new Vector3().copy(at);
  const swims = state.mode === 'swimming';
  const [rise, cost] = swims ? [direction.height, swimmingCostOf(world, slot)] : [0, 1];
  const length = lengthOf(lengthOf(direction.x, direction.y), rise);
  const wanted = slowedSpeedOf(world, slot) * seconds * Math.min(length, 1);
  const allowed = Math.min(wanted, budgetOf(world, slot));
  const scale = length > 0 ? allowed / cost / length : 0;
  const offset = new Vector3(direction.x * scale, direction.y * scale, rise * scale);
  state.isClaimed = false;
  if (jumps && jumpHeightOf(world, slot) > 0) move.jump(jumpHeightOf(world, slot));
  move.advance(offset, seconds);

  const { distance } = toleranceOf(world);
  const deflection = lengthOf(start.x + offset.x - at.x, start.y + offset.y - at.y);
  const isHeldBack = wanted - allowed > distance || ((length > 0 || jumps) && slowedSpeedOf(world, slot) === 0);
  const reason = deflection > distance ? 'wall' : isHeldBack ? shortOfBudget(world, slot) : undefined;
  const moved = swims ? at.distanceTo(start) : lengthOf(at.x - start.x, at.y - start.y);
  return { at, effort: moved * cost, reason, move };
}
