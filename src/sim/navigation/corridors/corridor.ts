// A corridor is a leader's path with a width, after Kamphuis and Overmars (2004). It lies wide of corners by as much as the group
// needs, narrows ahead of a choke and opens out after it.
import { clamp } from '../../../core/geometry.js';
import type { Polyline } from '../../../nav/polyline.js';
import { RayHit, type Terrain } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import { pitchFor } from '../formations/blob.js';
import { openGroundBeside } from './open-ground.js';
import { pointBeside, type Station, stationBetween, stationsAlong } from './stations.js';

/** The ground that the centres of bodies of one size may use. The lists have an entry for each station. */
export interface Corridor {
  readonly terrain: Terrain;
  readonly radius: number;
  readonly stations: readonly Station[];
  /** How far to the left of the station its middle lies. */
  readonly middles: readonly number[];
  readonly halfWidths: readonly number[];
}

/** The open ground to each side of a station. */
interface Span {
  readonly station: Station;
  left: number;
  right: number;
}

/** Each side closes in by at most this for each unit of length, so that a group narrows before it is at a choke. */
const FUNNEL_SLOPE = 0.35;
/** Stations are at least this many pitches apart, and in a wide corridor this share of its half-width. */
const MIN_SPACING = 2.5;
const SPACING_PER_HALF_WIDTH = 0.5;
/** A bound on the work for a long path of small bodies. */
const MAX_STATIONS = 1000;
/** Where there is space, the outer lanes keep this share of a radius from the walls. */
const WALL_MARGIN = 0.25;
/** Of the ground on a side. */
const MAX_MARGIN_SHARE = 0.1;
/** Of a leg. A station is added this far beyond where an edge meets a wall, so that its own line meets that wall too. */
const INTO_WALL = 0.05;

const hit = new RayHit();
const from = new Vector3();
const to = new Vector3();

export function corridorAlong(terrain: Terrain, radius: number, line: Polyline, halfWidth: number): Corridor {
  const spacing = Math.max(
    MIN_SPACING * pitchFor(radius),
    SPACING_PER_HALF_WIDTH * halfWidth,
    line.lengthFrom(0) / MAX_STATIONS,
  );
  const stations = stationsAlong(terrain, radius, line, spacing, Math.max(halfWidth, spacing));
  const spans = new Map(stations.map((station) => [station, spanAt(terrain, radius, station, halfWidth)]));
  const through = (all: readonly Station[]): Corridor =>
    corridorWithin(
      terrain,
      radius,
      halfWidth,
      all.map((station) => spans.get(station) ?? spanAt(terrain, radius, station, halfWidth)),
    );
  const first = through(stations);
  const all = stations.flatMap((station, index) => {
    const share = index + 1 < stations.length ? clearShareOfLeg(first, index) + INTO_WALL : 1;
    return share < 1 ? [station, stationBetween(terrain, radius, station, stations[index + 1], share)] : [station];
  });
  return all.length > stations.length ? through(all) : first;
}

/** The stations may be those of a wider body's corridor. */
export function corridorOn(
  terrain: Terrain,
  radius: number,
  stations: readonly Station[],
  halfWidth: number,
): Corridor {
  return corridorWithin(
    terrain,
    radius,
    halfWidth,
    stations.map((station) => spanAt(terrain, radius, station, halfWidth)),
  );
}

function spanAt(terrain: Terrain, radius: number, station: Station, halfWidth: number): Span {
  const usableOn = (side: 1 | -1): number => {
    const open = openGroundBeside(terrain, radius, station, side, 2 * halfWidth + WALL_MARGIN * radius);
    return open - Math.min(WALL_MARGIN * radius, MAX_MARGIN_SHARE * open);
  };
  return { station, left: usableOn(1), right: usableOn(-1) };
}

/** It narrows the spans into funnels. */
function corridorWithin(terrain: Terrain, radius: number, halfWidth: number, spans: readonly Span[]): Corridor {
  const stations = spans.map(({ station }) => station);
  for (let index = 1; index < spans.length; index++) funnel(spans[index], spans[index - 1]);
  for (let index = spans.length - 2; index >= 0; index--) funnel(spans[index], spans[index + 1]);
  const halfWidths = spans.map(({ left, right }) => Math.min(halfWidth, (left + right) / 2));
  const taut = pullTaut(
    stations.map(({ along }) => along),
    spans.map(({ station, right }, index) => halfWidths[index] - right - station.rounding),
    spans.map(({ station, left }, index) => left - halfWidths[index] - station.rounding),
  );
  return {
    terrain,
    radius,
    stations,
    halfWidths,
    middles: taut.map((offset, index) => offset + stations[index].rounding),
  };
}

/** `share` is how far to the left the point lies, from -1 to 1. Its height is only the station's. */
export function pointOn(
  { stations, middles, halfWidths }: Corridor,
  index: number,
  share: number,
  out: Vector3,
): Vector3 {
  return pointBeside(stations[index], middles[index] + share * halfWidths[index], out);
}

/** For each station, the length of the corridor's middle beyond it. Each leg counts for the share that `weightOf` gives. */
export function lengthsBeyond(corridor: Corridor, weightOf = (_index: number): number => 1): number[] {
  const lengths = corridor.stations.map(() => 0);
  for (let index = lengths.length - 2; index >= 0; index--) {
    const leg = pointOn(corridor, index, 0, from).distanceTo(pointOn(corridor, index + 1, 0, to));
    lengths[index] = lengths[index + 1] + leg * weightOf(index);
  }
  return lengths;
}

/** A thin wall with a door in it may stand between two stations, where neither sees it. */
function clearShareOfLeg(corridor: Corridor, index: number): number {
  const { terrain, radius, stations } = corridor;
  let least = 1;
  for (const edge of [-1, 1]) {
    terrain.raycast(stations[index].at, pointOn(corridor, index, edge, to), radius, hit);
    if (hit.fraction < 1) continue;
    terrain.raycast(from.copy(hit.at), pointOn(corridor, index + 1, edge, to), radius, hit);
    least = Math.min(least, hit.fraction);
  }
  return least;
}

function funnel(span: Span, neighbour: Span): void {
  const widening = FUNNEL_SLOPE * Math.abs(span.station.along - neighbour.station.along);
  span.left = Math.min(span.left, neighbour.left + widening);
  span.right = Math.min(span.right, neighbour.right + widening);
}

/** The shortest line between two rows of bounds, which starts and ends as near to 0 as they allow. */
function pullTaut(alongs: readonly number[], lows: number[], highs: number[]): number[] {
  const last = alongs.length - 1;
  const offsets = alongs.map((_, index) => clamp(0, lows[index], highs[index]));
  lows[last] = offsets[last];
  highs[last] = offsets[last];
  for (let apex = 0; apex < last; ) {
    let [least, most, lowAt, highAt] = [-Infinity, Infinity, last, last];
    let [next, slope] = [last, 0];
    for (let index = apex + 1; index <= last; index++) {
      const run = alongs[index] - alongs[apex] || 1;
      const low = (lows[index] - offsets[apex]) / run;
      const high = (highs[index] - offsets[apex]) / run;
      if (low > most || high < least) {
        [next, slope] = low > most ? [highAt, most] : [lowAt, least];
        break;
      }
      if (low >= least) [least, lowAt] = [low, index];
      if (high <= most) [most, highAt] = [high, index];
      slope = low;
    }
    for (let index = apex + 1; index <= next; index++)
      offsets[index] = offsets[apex] + slope * (alongs[index] - alongs[apex]);
    apex = next;
  }
  return offsets;
}
