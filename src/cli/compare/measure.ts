// Checks every answer of each representation, and then times them.

import { Polyline } from '../../nav/polyline.js';
import { PathFinder, type PathStatus } from '../../nav/query/paths.js';
import { DEFAULT_SNAP, RayHit, type Terrain } from '../../nav/terrain.js';
import { Vector3 } from '../../nav/vector.js';
import type { PathQuery } from './queries.js';
import type { Representation } from './representations.js';

/** The time, the length and the nodes expanded are means over the queries. */
export interface Row {
  readonly representation: Representation['name'];
  readonly smoothed: boolean;
  readonly microseconds: number;
  readonly length: number;
  readonly expanded: number;
  readonly bytes: number;
  readonly parts: number;
  /** What was wrong with each answer that failed its check. */
  readonly faults: string[];
}

/** The rows take turns, so that a busy spell of the machine falls on them all. Each keeps its fastest pass. */
const ROUNDS = 5;
/** A scenario gives lengths to a few decimals. */
const OPTIMUM_TOLERANCE = 0.01;
/** In the map's own units. */
const EPSILON = 1e-4;

const finder = new PathFinder();
const line = new Polyline();
const hit = new RayHit();

export function measure(
  representations: readonly Representation[],
  queries: readonly PathQuery[],
  seconds: number,
): Row[] {
  const cases = representations.flatMap((each) => [false, true].map((smoothed) => ({ each, smoothed })));
  const rows = cases.map(({ each, smoothed }) =>
    check(each, smoothed, queries, representations[0].linkedTerrain.terrain),
  );
  const times = cases.map(() => Infinity);
  for (let round = 0; round < (seconds > 0 ? ROUNDS : 1); round++) {
    for (const [index, { each, smoothed }] of cases.entries())
      times[index] = Math.min(times[index], fastestPass(each, smoothed, queries, seconds / ROUNDS));
  }
  return rows.map((row, index) => ({ ...row, microseconds: (1000 * times[index]) / queries.length }));
}

/** In milliseconds. */
function fastestPass(
  { linkedTerrain, optionsFor }: Representation,
  smoothed: boolean,
  queries: readonly PathQuery[],
  seconds: number,
): number {
  const options = optionsFor(smoothed);
  const until = performance.now() + 1000 * seconds;
  let fastest = Infinity;
  do {
    const startedAt = performance.now();
    for (const { from, to } of queries) {
      line.clear();
      finder.find(linkedTerrain, from, to, options, line);
    }
    fastest = Math.min(fastest, performance.now() - startedAt);
  } while (performance.now() < until);
  return fastest;
}

function check(
  { name, map, linkedTerrain, optionsFor, bytes, parts }: Representation,
  smoothed: boolean,
  queries: readonly PathQuery[],
  reference: Terrain,
): Omit<Row, 'microseconds'> {
  const faults: string[] = [];
  let [length, expanded] = [0, 0];
  for (const query of queries) {
    line.clear();
    const status = finder.find(linkedTerrain, query.from, query.to, optionsFor(smoothed), line);
    length += (line.lengthFrom(0) * map.transform.scale) / queries.length;
    expanded += finder.expanded / queries.length;
    const fault = faultOf(status, line, query, reference) ?? (name === 'grid' && missedOptimum(query, smoothed));
    if (fault) faults.push(`${query.name}: ${fault}`);
  }
  return { representation: name, smoothed, length, expanded, bytes, parts, faults };
}

export function faultOf(
  status: PathStatus,
  path: Polyline,
  { from, to }: PathQuery,
  reference: Terrain,
): string | undefined {
  if (status !== 'complete') return `it is ${status}`;
  const [at, next] = [new Vector3(), new Vector3()];
  // Steps run between centres, which may be half a cell from the ends.
  if (Math.max(path.read(0, at).distanceTo(from), path.read(path.count - 1, at).distanceTo(to)) > DEFAULT_SNAP)
    return 'it does not join the two ends';
  for (let point = 1; point < path.count; point++) {
    const isClear = reference.raycast(path.read(point - 1, at), path.read(point, next), 0, hit);
    if (!isClear && hit.at.distanceTo(next) > EPSILON) return `its leg ${point} goes through a wall`;
  }
  return undefined;
}

function missedOptimum({ optimum }: PathQuery, smoothed: boolean): string | undefined {
  const excess = finder.cost - (optimum ?? finder.cost);
  if ((smoothed ? excess : Math.abs(excess)) <= OPTIMUM_TOLERANCE) return undefined;
  return `it costs ${finder.cost.toFixed(3)}, and the scenario says ${optimum}`;
}
