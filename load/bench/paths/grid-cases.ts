// The maps and queries that the grid benchmarks run on.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { generateRows, type MapKind } from '../../../maps/generators.js';
import { seededRandom } from '../../../src/core/random.js';
import { gridFromRows } from '../../../src/maps/formats/text/letter-grid.js';
import { readMovingAi } from '../../../src/maps/formats/text/moving-ai.js';
import type { GridSource } from '../../../src/nav/grid/grid-source.js';
import { WALL } from '../../../src/nav/obstacles/obstacle.js';

export interface CellQuery {
  readonly from: readonly [number, number];
  readonly to: readonly [number, number];
  /** The published length, where there is one. */
  readonly optimum?: number;
}

export interface GridCase {
  readonly name: string;
  readonly source: GridSource;
  readonly queries: readonly CellQuery[];
}

const GENERATED: readonly [MapKind, number][] = [
  ['dungeon', 512],
  ['battlefield', 1024],
  ['maze', 512],
];
const RANDOM_QUERIES = 2000;

export function generatedCase(kind: MapKind, size: number): GridCase {
  const source = gridFromRows(generateRows(kind, size, 1), {});
  return { name: `${kind}-${size}`, source, queries: randomQueries(source) };
}

export function generatedCases(): GridCase[] {
  return GENERATED.map(([kind, size]) => generatedCase(kind, size));
}

export function filesIn(folder: string, extension: string, names: readonly string[] | undefined): string[] {
  const files = readdirSync(folder).filter(
    (file) => file.endsWith(extension) && (names?.includes(basename(file, extension)) ?? true),
  );
  if (files.length === 0) throw new Error(`there is no such ${extension} file in ${folder}`);
  return files;
}

/** Each `.map` file of a folder, with the queries of its `.map.scen` file or else random ones. */
export function casesIn(folder: string, names: readonly string[] | undefined): GridCase[] {
  return filesIn(folder, '.map', names).map((file) => {
    const source = readMovingAi(readFileSync(join(folder, file)), {});
    const scenario = join(folder, `${file}.scen`);
    return {
      name: basename(file, '.map'),
      source,
      queries: existsSync(scenario) ? readScenario(scenario) : randomQueries(source),
    };
  });
}

export function randomOpenCells({ width, costs }: GridSource, count: number, seed: number): [number, number][] {
  if (costs.every((cost) => cost === WALL)) throw new Error('the map has no open cell');
  const random = seededRandom(seed);
  const cells: [number, number][] = [];
  while (cells.length < count) {
    const cell = Math.floor(random() * costs.length);
    if (costs[cell] !== WALL) cells.push([cell % width, Math.floor(cell / width)]);
  }
  return cells;
}

function randomQueries(source: GridSource): CellQuery[] {
  const goals = randomOpenCells(source, RANDOM_QUERIES, 2);
  const span = ({ from, to }: CellQuery): number => Math.hypot(from[0] - to[0], from[1] - to[1]);
  // In order of length, as scenario files are, so that an even sample is a fair one.
  return randomOpenCells(source, RANDOM_QUERIES, 1)
    .map((from, index) => ({ from, to: goals[index] }))
    .sort((first, second) => span(first) - span(second));
}

export function readScenario(file: string): CellQuery[] {
  return readFileSync(file, 'utf8')
    .split('\n')
    .map((line) => line.trim().split(/\s+/).slice(-5).map(Number))
    .filter((numbers) => numbers.length === 5)
    .map(([fromX, fromY, toX, toY, optimum]) => ({ from: [fromX, fromY], to: [toX, toY], optimum }));
}
