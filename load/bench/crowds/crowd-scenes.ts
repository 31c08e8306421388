// The crowds that are timed, judged and drawn, as plain data.
import { type Random, seededRandom } from '../../../src/core/random.js';
import type { Point } from '../../../src/protocol/fields.js';

export interface SceneAgent {
  readonly id: number;
  readonly at: Point;
  readonly radius: number;
  readonly speed: number;
}

export interface SceneOrder {
  readonly agents: number[];
  readonly to: Point;
  /** An agent leaves the scene on crossing this x, so that only the passage is judged and not the arrival. */
  readonly exitX?: number;
}

export interface Scene {
  readonly name: string;
  readonly rows: string[];
  readonly agents: SceneAgent[];
  readonly orders: SceneOrder[];
  /** How near its goal everyone can get. */
  readonly goalRadius: number;
  /** Well past what a good crowd needs. */
  readonly limitSeconds: number;
}

export const TICK_RATE = 20;
export const RADIUS = 0.4;
export const SPEED = 3;
const BLOCK_PITCH = 1.2;
/** Breaks the symmetry, which no game has and which would decide the outcome. */
const BLOCK_SHAKE = 0.05;
const MARCH = { pitch: 1.4, shake: 0.2, speedSpread: 0.3, distance: 60, margin: 3, bandColumns: 10 };

export const SCENES = {
  circle,
  door,
  'counterflow-10': (seed = 1) => counterflow(10, 8, seed),
  'counterflow-6': (seed = 1) => counterflow(6, 5, seed),
  point,
  'point-50-orders': pointByManyOrders,
  giant,
  march: (seed = 1) => march(900, seed),
  clash: (seed = 1) => clash(900, seed),
} satisfies Record<string, (seed?: number) => Scene>;

export type SceneName = keyof typeof SCENES;

function circle(seed = 1): Scene {
  const count = 250;
  const onRim = (turns: number): Point => [
    60 + 50 * Math.cos(2 * Math.PI * turns),
    60 + 50 * Math.sin(2 * Math.PI * turns),
  ];
  const agents = standing(
    listOf(count, (id) => onRim(id / count)),
    seed,
  );
  const orders = agents.map(({ id }) => ({ agents: [id], to: onRim(id / count + 0.5) }));
  return { name: 'circle', rows: ground(120, 120), agents, orders, goalRadius: 1, limitSeconds: 120 };
}

function door(seed = 1): Scene {
  const rows = ground(90, 40, (x, y) => x === 40 && (y < 18 || y > 21));
  const agents = standing(block([24.1, 20], 20, 25), seed);
  const orders = [{ agents: agents.map(({ id }) => id), to: [75, 20], exitX: 50 }];
  return { name: 'door', rows, agents, orders, goalRadius: 15, limitSeconds: 150 };
}

function counterflow(width: number, rows: number, seed: number): Scene {
  const columns = 200 / rows;
  const fromMiddle = 10 + (BLOCK_PITCH * (columns - 1)) / 2;
  const agents = standing(
    [-1, 1].flatMap((side) => block([60 + side * fromMiddle, width / 2], columns, rows)),
    seed,
  );
  const orders = agents.map(({ id, at: [x, y] }) => {
    const heading = Math.sign(60 - x);
    return { agents: [id], to: [60 + 58 * heading, y], exitX: 60 + 45 * heading };
  });
  return { name: `counterflow-${width}`, rows: ground(120, width), agents, orders, goalRadius: 1, limitSeconds: 180 };
}

function point(seed = 1): Scene {
  const agents = standing(block([28.6, 60], 20, 25), seed);
  const orders = [{ agents: agents.map(({ id }) => id), to: [60, 60] }];
  return { name: 'point', rows: ground(120, 120), agents, orders, goalRadius: 15, limitSeconds: 70 };
}

function pointByManyOrders(seed = 1): Scene {
  const agents = standing(block([5.6, 20], 5, 10), seed);
  const orders = agents.map(({ id }) => ({ agents: [id], to: [25, 20] }));
  return { name: 'point-50-orders', rows: ground(40, 40), agents, orders, goalRadius: 7, limitSeconds: 50 };
}

function giant(seed = 1): Scene {
  const friends = standing(block([30.4, 20], 10, 10), seed);
  const walker = { id: friends.length, at: [6, 20], radius: 2.4, speed: SPEED };
  const orders = [{ agents: [walker.id], to: [54, 20] }];
  return {
    name: 'giant',
    rows: ground(60, 40),
    agents: [...friends, walker],
    orders,
    goalRadius: 2.4,
    limitSeconds: 60,
  };
}

/** A square lattice heading east, with an order for each agent. */
export function march(count: number, seed = 1): Scene {
  return lattice('march', count, seed, () => 1);
}

/** The same, with every other band of columns heading west. */
export function clash(count: number, seed = 1): Scene {
  return lattice('clash', count, seed, (column) => (Math.floor(column / MARCH.bandColumns) % 2 === 0 ? 1 : -1));
}

function lattice(name: string, count: number, seed: number, headingOf: (column: number) => number): Scene {
  const { pitch, shake, speedSpread, distance, margin } = MARCH;
  const random = seededRandom(seed);
  const side = Math.ceil(Math.sqrt(count));
  const reached = listOf(side, (column) => [pitch * column, pitch * column + distance * headingOf(column)]).flat();
  const west = margin - Math.min(...reached);
  // Shuffled, because in a game neighbours on the ground are not neighbours in memory.
  const indexes = listOf(count, (index) => ({ index, key: random() })).sort((first, second) => first.key - second.key);
  const agents = indexes.map(({ index }, id) => ({
    id,
    at: shaken([west + pitch * (index % side), margin + pitch * Math.floor(index / side)], shake, random),
    radius: RADIUS,
    speed: SPEED + speedSpread * (2 * random() - 1),
  }));
  const orders = agents.map(({ id, at: [x, y] }) => ({
    agents: [id],
    to: [x + distance * headingOf(indexes[id].index % side), y],
  }));
  const [width, height] = [Math.ceil(west + Math.max(...reached) + margin), Math.ceil(pitch * (side - 1) + 2 * margin)];
  const rows = ground(width, height, (x, y) => x === 0 || y === 0 || x === width - 1 || y === height - 1);
  return { name, rows, agents, orders, goalRadius: 1, limitSeconds: 120 };
}

function ground(width: number, height: number, isWall = (_x: number, _y: number): boolean => false): string[] {
  return listOf(height, (y) => listOf(width, (x) => (isWall(x, y) ? '#' : '.')).join(''));
}

function block([middleX, middleY]: Point, columns: number, rows: number): Point[] {
  return listOf(columns * rows, (index) => [
    middleX + BLOCK_PITCH * (Math.floor(index / rows) - (columns - 1) / 2),
    middleY + BLOCK_PITCH * ((index % rows) - (rows - 1) / 2),
  ]);
}

function standing(places: readonly Point[], seed: number): SceneAgent[] {
  const random = seededRandom(seed);
  return places.map((at, id) => ({ id, at: shaken(at, BLOCK_SHAKE, random), radius: RADIUS, speed: SPEED }));
}

function shaken(at: Point, reach: number, random: Random): Point {
  return at.map((value) => value + reach * (2 * random() - 1));
}

function listOf<Item>(count: number, itemAt: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => itemAt(index));
}
