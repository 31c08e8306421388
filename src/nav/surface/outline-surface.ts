// Flat ground given by its outlines. Clipper unites and shrinks them, in whole steps.
import { difference, EndType, FillRule, inflatePaths, JoinType, type Path64, union } from 'clipper2-ts';
import { CallError } from '../../core/errors.js';
import type { Soup } from '../mesh/soup.js';
import { type BuiltSurface, buildSurface, type SurfaceOptions } from './build-surface.js';
import { packRings } from './draft-mesh.js';
import { fillRings } from './rings.js';
import { mapPointOf, Plane } from './shape.js';

/** Points of x and y, in either winding. */
type Loop = readonly (readonly number[])[];
type Describe = SurfaceOptions['describe'];

export interface Outline {
  /** What an error calls it. */
  readonly name: string;
  readonly boundary: Loop;
  readonly holes: readonly Loop[];
}

/** Outlines united. It is plain data. */
export interface FlatGround {
  /** In steps: counter-clockwise round ground and clockwise round holes. */
  readonly paths: Path64[];
  readonly stepsPerUnit: number;
}

/** A power of ten, so that coordinates typed as decimals are whole steps. */
const FINEST_STEPS_PER_UNIT = 1_000_000;
/** Clipper finds crossings in floating point, which up to here is good to far less than a step. */
const MAX_STEPS = 1e10;
/** A vertex is rounded as it is read, united, offset and united again, by less than a step each time. */
const ROUNDING_STEPS = 4;
/** Rounding a crossing can make another, a step wide. Uniting the paths again mends that. */
const MAX_MENDS = 3;

export function uniteOutlines(outlines: readonly Outline[], describe: Describe): FlatGround {
  const coordinates = outlines.flatMap(({ boundary, holes }) => [boundary, ...holes].flat(2));
  const reach = coordinates.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  let stepsPerUnit = FINEST_STEPS_PER_UNIT;
  while (reach * stepsPerUnit > MAX_STEPS) stepsPerUnit /= 10;
  const parts = outlines.flatMap(({ name, boundary, holes }) => {
    const outer = checkedPath(boundary, `${name}.boundary`, stepsPerUnit, describe);
    const inner = holes.map((hole, index) => checkedPath(hole, `${name}.holes[${index}]`, stepsPerUnit, describe));
    const left = difference([outer], inner, FillRule.NonZero);
    if (left.length === 0) throw new CallError('badMap', `${name} is empty: its holes cover all of it`);
    return left;
  });
  return { paths: union(parts, FillRule.NonZero), stepsPerUnit };
}

/** The loop in steps, counter-clockwise. */
function checkedPath(loop: Loop, name: string, stepsPerUnit: number, describe: Describe): Path64 {
  const path = loop.map(([x, y]) => ({ x: Math.round(x * stepsPerUnit), y: Math.round(y * stepsPerUnit) }));
  const { vertices, rings } = ringsOf([path]);
  if (new Plane(vertices, rings[0]).area < 0) {
    rings[0].reverse();
    path.reverse();
  }
  const triangles = fillRings(vertices, rings);
  if ('tangledAt' in triangles) {
    const [x, y] = loop[triangles.tangledAt];
    throw new CallError('badMap', `${name} crosses itself near ${describe(x, y, 0)}`);
  }
  if (triangles.length === 0) throw new CallError('badMap', `${name} is empty: it encloses no area`);
  return path;
}

export function surfaceOfGround(
  ground: FlatGround,
  radius: number,
  options: Pick<SurfaceOptions, 'weld' | 'polygons' | 'describe'>,
): BuiltSurface {
  const soup = soupOf(shrunk(ground, radius), options.describe);
  const [costs, types] = [new Uint8Array(soup.groups.length).fill(1), new Uint8Array(soup.groups.length)];
  return buildSurface(soup, { ...options, costs, types, flat: true });
}

/** A square join cuts a corner off at the radius, so it is never nearer than a round one, and needs no trigonometry. */
function shrunk(ground: FlatGround, radius: number): FlatGround {
  if (radius === 0) return ground;
  const steps = radius * ground.stepsPerUnit + ROUNDING_STEPS;
  const paths = steps > MAX_STEPS ? [] : inflatePaths(ground.paths, -steps, JoinType.Square, EndType.Polygon);
  return { ...ground, paths };
}

function soupOf({ paths, stepsPerUnit }: FlatGround, describe: Describe, mends = 0): Soup {
  const { vertices: steps, rings } = ringsOf(paths);
  const vertices = steps.map((value) => value / stepsPerUnit);
  const near = (vertex: number): string => `near ${describe(...mapPointOf(vertices, vertex))}`;
  const triangles = fillRings(steps, rings);
  if ('tangledAt' in triangles) {
    if (mends === MAX_MENDS) throw new CallError('badMap', `the outlines tangle ${near(triangles.tangledAt)}`);
    return soupOf({ paths: union(paths, FillRule.Positive), stepsPerUnit }, describe, mends + 1);
  }
  const locationOf = (face: number): string => near(triangles[face][0]);
  return { vertices, ...packRings(triangles), groups: new Int32Array(triangles.length), groupNames: [''], locationOf };
}

function ringsOf(paths: readonly Path64[]): { vertices: Float64Array; rings: number[][] } {
  let count = 0;
  return {
    vertices: Float64Array.from(paths.flat().flatMap(({ x, y }) => [x, y, 0])),
    rings: paths.map((path) => path.map(() => count++)),
  };
}
