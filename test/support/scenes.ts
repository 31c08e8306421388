import { worldOn } from './engine.js';

export const GROUNDS = { grid: {}, navmesh: { as: 'mesh' } };
/** Each kind of ground, and each tier. */
export const SETTINGS = [
  ['grid', 'near'],
  ['navmesh', 'far'],
  ['grid', 'mid'],
];
/** It shuts the only gap in the yard's wall. */
export const GATE = {
  id: 1,
  box: [
    [20, 0],
    [21, 4],
  ],
};

/** 40 by 24, with a wall at x = 20 that leaves a gap from y = 0 to 4. */
export const YARD = Array.from({ length: 24 }, (_, y) => `${'.'.repeat(20)}${y < 4 ? '.' : '#'}${'.'.repeat(19)}`);

export const yard = (ground = 'grid', tier = 'near') =>
  worldOn({ rows: YARD, ...GROUNDS[ground] }, { lod: { unobserved: tier } });

export const box = (...corners) => [corners.slice(0, corners.length / 2), corners.slice(corners.length / 2)];
export const apart = (first, second) => Math.hypot(...first.map((value, axis) => value - second[axis]));
export const named = (events) => events.map(({ type, outcome }) => outcome ?? type);
export const outcomes = (events) => named(events.filter(({ type }) => type === 'done'));
export const placeOf = async (world, id) => (await world.agent(id)).at;

/** Where an agent stands after each of so many steps. */
export async function trailOf(world, id, steps, ticks = 1) {
  const trail = [];
  for (let step = 0; step < steps; step++) {
    await world.step(ticks);
    trail.push(await placeOf(world, id));
  }
  return trail;
}
