// Agents with an order each that meet in a gap narrower than their bodies, on a ready-made navmesh.
import { block } from '../crowd.js';
import { move } from '../engine.js';

export const ROUNDS = 2;

/** Two rooms, joined from x = 20 to 24 by a gap of this width that begins at y = 10. */
export function slitMesh(width) {
  const boxes = [
    [0, 0, 20, 20],
    [20, 10, 24, 10 + width],
    [24, 0, 44, 20],
  ];
  const vertices = boxes.flatMap(([west, north, east, south]) => [
    [west, north],
    [east, north],
    [east, south],
    [west, south],
  ]);
  return { mesh: { vertices, polygons: boxes.map((_, box) => [0, 1, 2, 3].map((corner) => 4 * box + corner)) } };
}

export const SOURCE = slitMesh(0.3);

const AGENTS = [...block(0, 9, 3, [13, 6], 3), ...block(10, 4, 2, [26, 8], 3)];

export async function command(world, round) {
  if (round === 0) await world.spawn(...AGENTS);
  await world.order(...AGENTS.map(({ id, at }) => move([id], round === 0 ? [44 - at[0], at[1]] : at)));
}
