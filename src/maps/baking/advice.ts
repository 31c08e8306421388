// Says why a bake has no ground, or has lost floors that the level's author probably meant.
import { heightOf } from '../../nav/surface/shape.js';
import { areaFacing, findFloors, type Level } from './level.js';
import { findShells, isFlipped } from './winding.js';

/** A level that is the right way up never has this many times more floor when it is turned. */
const SUSPICIOUS_AREA_RATIO = 10;

export function adviseOn(level: Level, radius: number, isEmpty: boolean): string[] {
  const lead = isEmpty ? 'nothing is walkable' : 'floors may be missing';
  const { slope, bodyHeight, minIslandArea } = level.settings;
  const upright = areaFacing(level, [0, 0, 1]);
  const turned = areaFacing(level, [0, 1, 0]);
  const flipped = flippedArea(level);
  const hasMoreTurned = turned > upright * (isEmpty ? 2 : SUSPICIOUS_AREA_RATIO);
  if (turned >= flipped && (hasMoreTurned || liesOnItsSide(level, upright, turned)))
    return [`${lead}: the level seems to lie on its side; try up "${level.transform.up === 'y' ? 'z' : 'y'}"`];
  if (flipped > minIslandArea) {
    const area = Number(flipped.toPrecision(3));
    return [
      `${lead}: ${area} square units of faces point down, as if flipped; a floor is counter-clockwise from above`,
    ];
  }
  if (!isEmpty) return [];
  if (upright === 0) return [`${lead}: no face points up within the slope of ${slope} degrees`];
  return [
    `${lead} at radius ${radius}: no floor has ${minIslandArea} square units with ${bodyHeight} of headroom; check scale`,
  ];
}

/** Solids face up and down alike, so it is open ground that shows which way is up. With none, a level is wider than high. */
function liesOnItsSide(level: Level, upright: number, turned: number): boolean {
  const openUpright = Math.abs(upright - areaFacing(level, [0, 0, -1]));
  const openTurned = turned - areaFacing(level, [0, -1, 0]);
  if (openTurned > 4 * openUpright && 4 * openTurned > upright) return true;
  return 4 * openUpright < upright && turned > upright && extentOf(level, 2) > 2 * extentOf(level, 1);
}

function extentOf({ vertices }: Level, axis: number): number {
  let [least, most] = [Infinity, -Infinity];
  for (let at = axis; at < vertices.length; at += 3) {
    least = Math.min(least, vertices[at]);
    most = Math.max(most, vertices[at]);
  }
  return most - least;
}

/** Of the faces that point down and are no sky or ceiling, because they continue a floor or have none below them. */
function flippedArea(level: Level): number {
  const { climb, bodyHeight } = level.settings;
  const { shells } = findShells(level);
  if (shells.length === 0) return 0;
  const floors = findFloors(level);
  const lowestFloor = level.triangles.reduce(
    (lowest, vertex, corner) =>
      floors[Math.floor(corner / 3)] ? Math.min(lowest, heightOf(level.vertices, vertex)) : lowest,
    Infinity,
  );
  return shells
    .filter((shell) => isFlipped(shell, bodyHeight) && (shell.continuesFloor || shell.lowest <= lowestFloor + climb))
    .reduce((sum, { downArea }) => sum + downArea, 0);
}
