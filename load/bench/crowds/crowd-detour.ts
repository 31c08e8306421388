// DetourCrowd as a contender, on a navmesh that Recast bakes from the scene's ground.
import * as recast from 'recast-navigation';
import { generateSoloNavMesh } from 'recast-navigation/generators';
import { lengthOf } from '../../../src/core/geometry.js';
import { loadRecast } from '../../../src/maps/baking/recast-tile.js';
import type { Point } from '../../../src/protocol/fields.js';
import type { Body, Contender, Crowd } from './crowd-contender.js';
import { RADIUS, type Scene, TICK_RATE } from './crowd-scenes.js';

const FLAGS = { anticipateTurns: 1, obstacleAvoidance: 2, separation: 4 };
/** The library's default of 0 would pay for separation and get none. This is the weight in Recast's demo. */
const SEPARATION_WEIGHT = 2;
/** `sight` is the query range past the body. The demo's 12 radii would overflow the 32 neighbours that a query holds. */
const TUNINGS = {
  default: { sight: 2.1, avoidance: {} },
  // The demo's medium avoidance, and a sight so short that a dense crowd overflows less often.
  lean: { sight: 0.8, avoidance: { velBias: 0.5, adaptiveDivs: 5, adaptiveRings: 2, adaptiveDepth: 2 } },
};
const TARGET_VALID = 2;
/** The side of a voxel, and how many an edge may be off by. */
const BAKES = {
  // At the default error, a door comes out wider than it is.
  fine: { voxel: 0.2, edgeError: 0.5 },
  // The demo's error, which gives Detour fewer polygons to walk.
  coarse: { voxel: 0.5, edgeError: 1.3 },
};
/** Keeps a floor's edge out of the next voxel. */
const FLOOR_INSET = 0.001;

export const DETOUR_SETUP = [
  `DetourCrowd anticipates turns, avoids obstacles and separates with weight ${SEPARATION_WEIGHT}. Its raw update is called.`,
  `Its avoidance and query range (${RADIUS + TUNINGS.default.sight}) are the library's defaults.`,
  `Lean, it has the demo's medium avoidance and a range of ${(RADIUS + TUNINGS.lean.sight).toFixed(1)}, which cost less.`,
].join('\n');

export const detourCrowd: Contender = (scene) => openDetour(scene, 'default');
export const leanDetourCrowd: Contender = (scene) => openDetour(scene, 'lean');
export const leanDetourOnLargeMap: Contender = (scene) => openDetour(scene, 'lean', BAKES.coarse);

/** Detour has no arrival. An agent counts as arrived once it has been within the goal radius, and keeps its target. */
async function openDetour(
  { rows, agents, orders, goalRadius }: Scene,
  tuning: keyof typeof TUNINGS,
  bake = BAKES.fine,
): Promise<Crowd> {
  const { sight, avoidance } = TUNINGS[tuning];
  await loadRecast();
  const mesh = bakeGround(rows, bake);
  const maxAgentRadius = agents.reduce((most, { radius }) => Math.max(most, radius), 0);
  const crowd = new recast.Crowd(mesh, { maxAgents: agents.length, maxAgentRadius });
  Object.assign(crowd.raw.getObstacleAvoidanceParams(0), avoidance);
  const members = new Map(
    agents.map(({ id, at, radius, speed }) => [
      id,
      crowd.addAgent(upright(at), {
        radius,
        maxSpeed: speed,
        collisionQueryRange: radius + sight,
        separationWeight: SEPARATION_WEIGHT,
        updateFlags: FLAGS.anticipateTurns | FLAGS.obstacleAvoidance | FLAGS.separation,
      }),
    ]),
  );
  const goals = new Map(orders.flatMap(({ agents, to }) => agents.map((id) => [id, to] as const)));
  for (const [id, to] of goals) {
    if (!members.get(id)?.requestMoveTarget(upright(to))) throw new Error(`Detour refused the goal of agent ${id}`);
  }
  const bodyOf = ([id, member]: [number, recast.CrowdAgent]): Body => {
    const { x, z: y } = member.position();
    const goal = goals.get(id);
    if (goal !== undefined && lengthOf(goal[0] - x, goal[1] - y) <= goalRadius) goals.delete(id);
    return { id, x, y, radius: member.radius, state: goals.has(id) ? 'moving' : 'idle' };
  };
  return {
    async step(ticks) {
      for (let tick = 0; tick < ticks; tick++) crowd.raw.update(1 / TICK_RATE, undefined);
    },
    bodies: async () => Array.from(members, bodyOf),
    unplanned: async () =>
      [...members].filter(([id, { raw }]) => goals.has(id) && raw.targetState !== TARGET_VALID).length,
    async remove(ids) {
      for (const id of ids) {
        const member = members.get(id);
        if (member !== undefined) crowd.removeAgent(member);
        members.delete(id);
      }
    },
    async close() {
      crowd.destroy();
      mesh.destroy();
    },
  };
}

function upright([x, y]: Point): recast.Vector3 {
  return { x, y: 0, z: y };
}

/** With no limit on an edge's length, open ground is one polygon, which is the cheapest for Detour. */
function bakeGround(rows: readonly string[], { voxel, edgeError }: typeof BAKES.fine): recast.NavMesh {
  const corners = rows.flatMap((row, y) =>
    [...row.matchAll(/[^#]+/g)].flatMap(({ 0: run, index: x }) => {
      const [left, right] = [x + FLOOR_INSET, x + run.length - 2 * FLOOR_INSET];
      const [top, bottom] = [y + FLOOR_INSET, y + 1 - 2 * FLOOR_INSET];
      return [left, 0, top, left, 0, bottom, right, 0, bottom, left, 0, top, right, 0, bottom, right, 0, top];
    }),
  );
  const indexes = Array.from({ length: corners.length / 3 }, (_, index) => index);
  // Recast drops the outermost voxel of a floor as a ledge, before it erodes.
  const walkableRadius = Math.round(RADIUS / voxel) - 1;
  const settings = { cs: voxel, ch: voxel, walkableRadius, maxEdgeLen: 0, maxSimplificationError: edgeError };
  const baked = generateSoloNavMesh(corners, indexes, settings);
  if (!baked.success) throw new Error(`Recast could not bake the scene: ${baked.error}`);
  return baked.navMesh;
}
