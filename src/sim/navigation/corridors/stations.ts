// A leader's path as a row of stations, each with a line across it on which the lanes lie side by side.
import { clamp, lengthOf } from '../../../core/geometry.js';
import type { Polyline } from '../../../nav/polyline.js';
import { DEFAULT_SNAP, type Terrain } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';

export interface Station {
  /** On the leader's path, and on the ground. */
  readonly at: Vector3;
  /** The length of the path up to here. */
  readonly along: number;
  /** A unit vector to the left. It turns gradually through a bend. */
  leftX: number;
  leftY: number;
  /** How far to the left the path would lie here if its bends were rounded. */
  rounding: number;
}

/** Bends that are nearer together than this share of the spacing are one corner, which gets one station. */
const SAME_CORNER = 0.3;
/** Enough that the lanes go round a hairpin in four or five legs. */
const TURNING_PASSES = 3;
/** A bend is rounded to the mean of the path at these shares of the rounding length, before and after. */
const ROUNDING_SAMPLES = [-1, -0.5, 0, 0.5, 1];

/** The path's bends, and points at most `spacing` apart between them. Bends are rounded over `roundingLength` each way. */
export function stationsAlong(
  terrain: Terrain,
  radius: number,
  line: Polyline,
  spacing: number,
  roundingLength: number,
): Station[] {
  const stations: Station[] = [];
  const [bend, walker] = [new Vector3(), line.read(0, new Vector3())];
  let along = 0;
  for (let index = 0; index < line.count; index++) {
    const length = line.read(index, bend).distanceTo(walker);
    const legs = Math.max(1, Math.ceil(length / spacing));
    for (let left = legs; left > 0; left--) {
      if (left === 1) walker.copy(bend);
      else terrain.slide(walker, (bend.x - walker.x) / left, (bend.y - walker.y) / left, radius);
      // A bend may lie on the ground's very edge.
      if (left === 1) terrain.nearest(walker, radius, DEFAULT_SNAP, stations[0]?.at, walker);
      along += length / legs;
      const isSameCorner = stations.length > 0 && along - stations[stations.length - 1].along < SAME_CORNER * spacing;
      if (isSameCorner && index < line.count - 1) continue;
      stations.push({ at: new Vector3().copy(walker), along, leftX: 0, leftY: 1, rounding: 0 });
    }
  }
  orient(stations, roundingLength);
  return stations;
}

/** A further station, that share of the way from one to the next. */
export function stationBetween(terrain: Terrain, radius: number, from: Station, to: Station, share: number): Station {
  const mix = (first: number, second: number): number => first + share * (second - first);
  const at = new Vector3().copy(from.at);
  terrain.slide(at, share * (to.at.x - at.x), share * (to.at.y - at.y), radius);
  const station = {
    at,
    along: mix(from.along, to.along),
    leftX: from.leftX,
    leftY: from.leftY,
    rounding: mix(from.rounding, to.rounding),
  };
  turnTo(station, mix(from.leftX, to.leftX), mix(from.leftY, to.leftY));
  return station;
}

/** Its height is only the station's. */
export function pointBeside({ at, leftX, leftY }: Station, offset: number, out: Vector3): Vector3 {
  return out.set(at.x + leftX * offset, at.y + leftY * offset, at.height);
}

function orient(stations: readonly Station[], roundingLength: number): void {
  const last = stations.length - 1;
  const rounded = stations.map(({ along }, index) =>
    meanAround(stations, index, Math.min(roundingLength, along, stations[last].along - along)),
  );
  for (const [index, station] of stations.entries()) {
    const [before, after] = [rounded[Math.max(index - 1, 0)], rounded[Math.min(index + 1, last)]];
    turnTo(station, before.y - after.y, after.x - before.x);
  }
  for (let pass = 0; pass < TURNING_PASSES; pass++) {
    let { leftX: beforeX, leftY: beforeY } = stations[0];
    for (let index = 1; index < last; index++) {
      const { leftX, leftY } = stations[index];
      const after = stations[index + 1];
      turnTo(stations[index], beforeX + leftX + after.leftX, beforeY + leftY + after.leftY);
      beforeX = leftX;
      beforeY = leftY;
    }
  }
  for (const [index, station] of stations.entries()) {
    const { at, leftX, leftY } = station;
    station.rounding = (rounded[index].x - at.x) * leftX + (rounded[index].y - at.y) * leftY;
  }
}

function turnTo(station: Station, leftX: number, leftY: number): void {
  const length = lengthOf(leftX, leftY);
  if (length === 0) return;
  station.leftX = leftX / length;
  station.leftY = leftY / length;
}

function meanAround(stations: readonly Station[], middle: number, reach: number): Vector3 {
  const mean = new Vector3();
  let index = Math.min(middle, stations.length - 2);
  for (const sample of ROUNDING_SAMPLES) {
    const along = stations[middle].along + sample * reach;
    while (index > 0 && stations[index].along > along) index--;
    while (index < stations.length - 2 && stations[index + 1].along < along) index++;
    const from = stations[index];
    const to = stations[index + 1];
    const share = clamp((along - from.along) / (to.along - from.along || 1), 0, 1);
    mean.x += (from.at.x + share * (to.at.x - from.at.x)) / ROUNDING_SAMPLES.length;
    mean.y += (from.at.y + share * (to.at.y - from.at.y)) / ROUNDING_SAMPLES.length;
  }
  return mean;
}
