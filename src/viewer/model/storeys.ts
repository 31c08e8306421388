// A navmesh names no storeys, so they are found: the heights at which much of it lies.
import type { Mesh } from './mesh.js';

/** The usual body's height. Floors that are closer are one storey. */
export const HEADROOM = 2;
/** A polygon that rises more is a ramp, and belongs to each storey that it reaches. */
const LEVEL_RISE = 1;
const MIN_SHARE = 0.005;
const MAX_STOREYS = 32;

export interface Storey {
  level: number;
  from: number;
  to: number;
}

export const ALL_STOREYS: Storey = { level: 0, from: -Infinity, to: Infinity };

export function holds({ from, to }: Storey, height: number): boolean {
  return height >= from && height < to;
}

/** From the bottom up. Together they hold every height. */
export function storeysOf(mesh: Mesh): Storey[] {
  const areas = levelAreas(mesh);
  const total = areas.reduce((sum, [, area]) => sum + area, 0);
  const levels: number[] = [];
  for (const [level, area] of areas.sort((first, second) => second[1] - first[1])) {
    if (area < MIN_SHARE * total || levels.length === MAX_STOREYS) break;
    if (levels.every((other) => Math.abs(other - level) >= HEADROOM)) levels.push(level);
  }
  levels.sort((first, second) => first - second);
  const startOf = (index: number): number => (index === 0 ? -Infinity : (levels[index] ?? Infinity) - HEADROOM / 2);
  return levels.map((level, index) => ({ level, from: startOf(index), to: startOf(index + 1) }));
}

/** Which of `storeys` stands for one that was found on an earlier version of the ground. */
export function storeyLike(earlier: Storey, storeys: Storey[]): Storey {
  if (earlier === ALL_STOREYS || storeys.length < 2) return ALL_STOREYS;
  return storeys.find((storey) => holds(storey, earlier.level)) ?? ALL_STOREYS;
}

function levelAreas(mesh: Mesh): [level: number, area: number][] {
  const areas = new Map<number, number>();
  for (let polygon = 0; polygon < mesh.count; polygon++) {
    if (mesh.highest[polygon] - mesh.lowest[polygon] > LEVEL_RISE) continue;
    // The middle height, to the nearest half.
    const level = Math.round(mesh.lowest[polygon] + mesh.highest[polygon]) / 2;
    areas.set(level, (areas.get(level) ?? 0) + mesh.areaOf(polygon));
  }
  return [...areas];
}
