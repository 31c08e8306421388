// Which heights a user means, who sees a level only from above: those of the ground that is shown.
import type { Box, Position, Position3 } from './plane.js';
import type { Scene } from './scene.js';
import { ALL_STOREYS, HEADROOM, holds } from './storeys.js';

/** In cells: how far beside the ground a click may fall, as on a wall, and still take that ground's height. */
const MISSES = [0.5, 1, 2, 4, 8, 16];
const BEARINGS = 8;
/** In cells. No ground that a body fits on is narrower. */
const SAMPLE_SPACING = 0.5;
const MAX_SAMPLES_A_SIDE = 256;

/** Undefined where no ground is shown, and on a grid. */
export function floorAt({ ground, storey }: Scene, position: Position): number | undefined {
  return ground.kind === 'mesh' ? ground.mesh.floorAt(position, storey)?.height : undefined;
}

/** The ground that a user means by pointing at a position. */
export function groundAt(scene: Scene, { x, y }: Position): Position3 {
  const height = floorAt(scene, { x, y }) ?? floorBeside(scene, { x, y }) ?? scene.storeys[0]?.level ?? 0;
  return { x, y, height };
}

function floorBeside(scene: Scene, { x, y }: Position): number | undefined {
  for (const miss of MISSES)
    for (let bearing = 0; bearing < BEARINGS; bearing++) {
      const angle = (2 * Math.PI * bearing) / BEARINGS;
      const height = floorAt(scene, { x: x + miss * Math.cos(angle), y: y + miss * Math.sin(angle) });
      if (height !== undefined) return height;
    }
  return undefined;
}

/** The bottom and the top of an obstacle that blocks all the ground that is shown in a box. */
export function heightsToBlock(scene: Scene, { left, top, right, bottom }: Box): [number, number] {
  const spacing = (length: number): number => Math.max(SAMPLE_SPACING, length / MAX_SAMPLES_A_SIDE);
  const [across, down] = [spacing(right - left), spacing(bottom - top)];
  let [lowest, highest] = [Infinity, -Infinity];
  for (let y = top + down / 2; y < bottom; y += down)
    for (let x = left + across / 2; x < right; x += across) {
      const height = floorAt(scene, { x, y });
      if (height !== undefined) [lowest, highest] = [Math.min(lowest, height), Math.max(highest, height)];
    }
  if (lowest > highest) lowest = highest = groundAt(scene, { x: (left + right) / 2, y: (top + bottom) / 2 }).height;
  // A slope goes on between two samples.
  const margin = Math.max(across, down);
  // As high as a body, unless that would cut the hidden storey above.
  return [lowest - margin, Math.max(highest + margin, Math.min(highest + HEADROOM, scene.storey.to))];
}

/** Whether a position is on the ground that is shown and, while a storey is chosen, on the same one as `clicked`. */
export function isShownWith(scene: Scene, clicked: Position3, position: Position3): boolean {
  const storey = scene.storey === ALL_STOREYS ? undefined : scene.storeys.find((each) => holds(each, clicked.height));
  const floor = floorAt(scene, position) ?? position.height;
  return holds(storey ?? ALL_STOREYS, position.height) && floor - position.height < HEADROOM / 2;
}
