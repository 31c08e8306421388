// The keep: a small level of three storeys, with y up. North is towards z = 0.
import { ObjWriter, type Point } from './obj-writer.js';

type Plan = readonly [west: number, north: number, east: number, south: number];

interface Slab {
  readonly plan: Plan;
  readonly heightAt: (x: number, z: number) => number;
}

const STOREY = 4;
const SLAB_THICKNESS = 0.4;
const WALL_HEIGHT = 5;
const DOORWAY_HEIGHT = 3;
/** Over its own width. A top as steep as this is no floor. */
const COPING_RISE = 1.5;

const COURTYARD: Plan = [0, 0, 60, 60];
const MUD: Plan = [14, 28, 30, 36];

const SLABS: Record<string, Slab> = {
  'lower-ramp': { plan: [4, 24, 11, 40], heightAt: (_, z) => (STOREY * (40 - z)) / 16 },
  gallery: { plan: [4, 4, 24, 24], heightAt: () => STOREY },
  bridge: { plan: [24, 17, 40, 24], heightAt: () => STOREY },
  terrace: { plan: [40, 4, 56, 24], heightAt: () => STOREY },
  'upper-ramp': { plan: [24, 4, 40, 11], heightAt: (x) => STOREY + (STOREY * (40 - x)) / 16 },
  roof: { plan: [4, 4, 24, 16], heightAt: () => 2 * STOREY },
  platform: { plan: [44, 28, 54, 36], heightAt: () => STOREY },
};

/** They stand in the courtyard and carry the slabs. */
const PIERS: Plan[] = [
  [4, 4],
  [23, 4],
  [4, 23],
  [23, 23],
  [40, 4],
  [55, 4],
  [40, 23],
  [55, 23],
  [48.5, 31.5],
].map(([x, z]) => [x, z, x + 1, z + 1]);
/** They stand on the gallery and carry the roof. */
const POSTS: Plan[] = [
  [4, 4],
  [23, 4],
  [4, 15],
  [23, 15],
].map(([x, z]) => [x, z, x + 1, z + 1]);
const PILLARS: Plan[] = [
  [7, 46],
  [15, 46],
  [7, 53],
  [15, 53],
  [35, 31],
].map(([x, z]) => [x, z, x + 2, z + 2]);

/** They close off the hall in the south-east corner, but for the two doorways. */
const WALLS: Plan[] = [
  [24, 42, 30, 43],
  [31.6, 42, 50, 43],
  [56, 42, 60, 43],
  [24, 43, 25, 60],
];
const DOORWAYS: Plan[] = [
  [30, 42, 31.6, 43],
  [50, 42, 56, 43],
];

export function keepObj(): string {
  const writer = new ObjWriter('The keep, made for marchfield by `npm run maps -- --kind keep`. Metres, y up.');
  writer.startObject('courtyard');
  addCourtyard(writer, [...PIERS, ...PILLARS, ...WALLS]);
  for (const [name, slab] of Object.entries(SLABS)) {
    writer.startObject(name);
    addSlab(writer, slab);
  }
  writer.startObject('supports');
  for (const plan of PIERS) addSides(writer, ringAt(plan, 0), ringAt(plan, STOREY - SLAB_THICKNESS));
  for (const plan of POSTS) addSides(writer, ringAt(plan, STOREY), ringAt(plan, 2 * STOREY - SLAB_THICKNESS));
  writer.startObject('walls');
  for (const plan of [...PILLARS, ...WALLS]) addWall(writer, plan, 0);
  for (const plan of DOORWAYS) addWall(writer, plan, DOORWAY_HEIGHT);
  return writer.toString();
}

/** The ground leaves out the solids, inside which it would be baked into islands. */
function addCourtyard(writer: ObjWriter, solids: readonly Plan[]): void {
  const plans = [COURTYARD, MUD, ...solids];
  for (const [north, south] of spansBetween(plans.flatMap((plan) => [plan[1], plan[3]]))) {
    const crossed = plans.filter((plan) => plan[1] <= north && south <= plan[3]);
    for (const [west, east] of spansBetween(crossed.flatMap((plan) => [plan[0], plan[2]]))) {
      const covering = crossed.filter((plan) => plan[0] <= west && east <= plan[2]);
      if (covering.some((plan) => solids.includes(plan))) continue;
      writer.addFace(ringAt([west, north, east, south], 0), covering.includes(MUD) ? 'mud' : 'stone');
    }
  }
}

function spansBetween(lines: readonly number[]): [number, number][] {
  const sorted = [...new Set(lines)].sort((first, second) => first - second);
  return sorted.slice(1).map((end, index) => [sorted[index], end]);
}

function addSlab(writer: ObjWriter, { plan, heightAt }: Slab): void {
  const top = ringAt(plan, 0).map(([x, , z]): Point => [x, heightAt(x, z), z]);
  const bottom = top.map(([x, height, z]): Point => [x, height - SLAB_THICKNESS, z]);
  writer.addFace(top, 'stone');
  writer.addFace(bottom.toReversed(), 'stone');
  addSides(writer, bottom, top);
}

function addWall(writer: ObjWriter, plan: Plan, foot: number): void {
  const [west, north, east, south] = plan;
  const width = Math.min(east - west, south - north);
  const ridge: Plan = [west + width / 2, north + width / 2, east - width / 2, south - width / 2];
  if (foot > 0) writer.addFace(ringAt(plan, foot).reverse(), 'stone');
  addSides(writer, ringAt(plan, foot), ringAt(plan, WALL_HEIGHT));
  addSides(writer, ringAt(plan, WALL_HEIGHT), ringAt(ridge, WALL_HEIGHT + COPING_RISE * width));
}

/** Where the top narrows to a point, a side is a triangle. */
function addSides(writer: ObjWriter, bottom: readonly Point[], top: readonly Point[]): void {
  for (const corner of bottom.keys()) {
    const next = (corner + 1) % bottom.length;
    const isPointed = String(top[corner]) === String(top[next]);
    writer.addFace([bottom[corner], bottom[next], top[next], ...(isPointed ? [] : [top[corner]])], 'stone');
  }
}

/** Counter-clockwise from above. */
function ringAt([west, north, east, south]: Plan, height: number): Point[] {
  return [
    [west, height, north],
    [west, height, south],
    [east, height, south],
    [east, height, north],
  ];
}
