// Checks a position query, and takes from the world all that its evaluation needs.

import { type Box, distanceToBox, enclose } from '../../../core/geometry.js';
import { LIMITS, MAX_BODY_RADIUS } from '../../../core/limits.js';
import { baseLayerOf } from '../../../nav/obstacles/weightings.js';
import { DEFAULT_SNAP } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import type { PositionQuerySpec } from '../../../protocol/position-queries.js';
import { currentPosition } from '../../body/pose.js';
import type { InfluenceContext } from '../../influence/system.js';
import { collidesWith, DOMAIN, domainOf } from '../../state/collisions.js';
import type { SimState } from '../../state/sim-state.js';
import { MindError, type Path } from '../compiler/mind-error.js';
import { countOf, extentOf } from './generators.js';
import {
  type Asker,
  BODY_ROW,
  type Place,
  type PlacedTest,
  type Position,
  type PositionQuery,
  roomReachOf,
} from './query.js';

/** Who asks, and what the query's names stand for now. */
export interface Asking {
  readonly asker: Asker;
  /** The agent that asks, if one does. */
  readonly slot?: number;
  /** Whether an agent goes with the asker, and so takes none of its room. */
  isFellow?(slot: number): boolean;
  /** By what the query says for them. */
  readonly places: ReadonlyMap<unknown, Place>;
  readonly spots: readonly Position[];
  readonly best: number;
}

const NO_BODIES = new Float64Array(0);
const position = new Vector3();

/** Throws a `MindError` for what a schema cannot check. */
export function checkPositionQuery({ points, tests }: PositionQuerySpec, path: Path): void {
  const refuse = (within: Path, reason: string): never => {
    throw new MindError([...path, ...within], reason);
  };
  if (countOf(points) > LIMITS.queryPoints)
    refuse(['points'], `it makes ${countOf(points)} points, over the limit queryPoints of ${LIMITS.queryPoints}`);
  if (points.type === 'ring' && (points.innerRadius ?? 0) > points.radius)
    refuse(['points', 'innerRadius'], 'it is greater than radius');
  if (points.type === 'ring' && points.innerRadius !== undefined && points.rings === 1)
    refuse(['points', 'innerRadius'], 'it is for 2 or more rings');
  for (const [index, test] of tests.entries()) {
    const within = ['tests', index];
    if (test.type !== 'sight' && (test.min ?? -Infinity) > (test.max ?? Infinity))
      refuse(within, 'min is greater than max');
    if (test.type === 'room' && (test.min ?? 0) > (test.within ?? Infinity))
      refuse(within, 'min is greater than within');
    if (test.type !== 'sight' && test.type !== 'pathCost' && test.type !== 'direction') continue;
    const ends = Number(test.from !== undefined) + Number(test.to !== undefined);
    if (test.type === 'direction' && ends === 0) refuse(within, 'give from, to or both');
    if (test.type === 'sight' && ends !== 1) refuse(within, 'give one of from and to');
    if (test.type === 'pathCost' && ends === 2) refuse(within, 'give from or to, and not both');
  }
}

/** Each place that a query names, and where. */
export function placesIn({ points, tests }: PositionQuerySpec, path: Path): [input: unknown, path: Path][] {
  const named = (fields: object, within: Path): [unknown, Path][] =>
    ['around', 'from', 'to'].map((key) => [Reflect.get(fields, key), [...path, ...within, key]]);
  return [named(points, ['points']), ...tests.map((test, index) => named(test, ['tests', index]))]
    .flat()
    .filter(([input]) => input !== undefined);
}

/** Each layer of influence that a query names, and where. */
export function layersIn({ tests }: PositionQuerySpec, path: Path): [layer: string, path: Path][] {
  return tests.flatMap((test, index): [string, Path][] =>
    test.type === 'influence' ? [[test.layer, [...path, 'tests', index, 'layer']]] : [],
  );
}

/** On its own ground, without the weights of the order that it happens to have. */
export function askerOf(world: SimState, slot: number): Asker {
  const { height, team, layer, radius } = world.agents.columns;
  const at = currentPosition(world, slot, position).toTuple();
  return { at, height: height[slot], team: team[slot], layer: baseLayerOf(layer[slot]), radius: radius[slot] };
}

/** Its ground is valid until the next edit, and its influence until the next tick, unless they are leased and copied. */
export function preparePositionQuery(world: InfluenceContext, spec: PositionQuerySpec, asking: Asking): PositionQuery {
  const { asker, places, spots, best } = asking;
  const { scale } = world.dynamicMap.staticMap.transform;
  const placeAt = (fields: object, key: string): Place | undefined => places.get(Reflect.get(fields, key));
  const tests = spec.tests.map(
    (test): PlacedTest => ({ spec: test, from: placeAt(test, 'from'), to: placeAt(test, 'to') }),
  );
  const centre = (placeAt(spec.points, 'around') ?? asker).at;
  const snap = spec.snap ?? DEFAULT_SNAP * scale;
  const reaches = spec.tests.flatMap((test) =>
    test.type === 'room' && test.of !== 'walls' ? roomReachOf(test, scale) : [],
  );
  const covered = spec.points.type === 'spots' ? spots : [centre];
  const margin = (extentOf(spec.points) + snap + Math.max(0, ...reaches)) / scale + 2 * asker.radius;
  const around = ([x, y]: Position): Box => ({
    minX: x - margin,
    minY: y - margin,
    maxX: x + margin,
    maxY: y + margin,
  });
  const needsBodies = reaches.length > 0 && covered.length > 0;
  return {
    asker,
    ground: world.dynamicMap.view(asker.layer, asker.team),
    scale,
    generator: spec.points,
    centre,
    spots,
    snap,
    tests,
    influence: new Map(layersIn(spec, []).map(([layer]) => [layer, world.influence.view(layer)])),
    bodies: needsBodies ? bodiesIn(world, enclose(covered.map(around)), asking) : NO_BODIES,
    best,
  };
}

/** Those that the asker would collide with. */
function bodiesIn(world: SimState, box: Box, { slot, isFellow }: Asking): Float64Array {
  const { columns } = world.agents;
  const { spatialHash } = world;
  const { minX, minY, maxX, maxY } = box;
  const count = spatialHash.search(
    minX - MAX_BODY_RADIUS,
    minY - MAX_BODY_RADIUS,
    maxX + MAX_BODY_RADIUS,
    maxY + MAX_BODY_RADIUS,
  );
  const bodies: number[][] = [];
  for (const other of spatialHash.found.subarray(0, count)) {
    const collides =
      slot === undefined
        ? columns.hasBody[other] === 1 && domainOf(columns, other) === DOMAIN.ground
        : other !== slot && collidesWith(columns, slot, other);
    if (!collides || isFellow?.(other)) continue;
    const { x, y, height } = currentPosition(world, other, position);
    const radius = columns.radius[other];
    if (distanceToBox(x, y, box) <= radius) bodies.push([x, y, height, height + columns.height[other], radius]);
  }
  const packed = new Float64Array(bodies.length * BODY_ROW.size);
  for (const [index, body] of bodies.sort(([first], [second]) => first - second).entries())
    packed.set(body, index * BODY_ROW.size);
  return packed;
}
