import { range } from './oracle.js';

const TICKS_BETWEEN_LOOKS = 10;

/** Open ground, with boxes `[left, top, right, bottom, letter = '#']` drawn on it in order. */
export function ground(width, height, ...boxes) {
  const letterAt = (x, y) => {
    const box = boxes.findLast(([left, top, right, bottom]) => x >= left && x < right && y >= top && y < bottom);
    return box ? (box[4] ?? '#') : '.';
  };
  return range(height).map((y) =>
    range(width)
      .map((x) => letterAt(x, y))
      .join(''),
  );
}

/** Spawns a square block from a corner, and returns the ids. `traits` may be a function of the id. */
export async function muster(world, count, [left, top], traits = {}, { firstId = 0, pitch = 1 } = {}) {
  const side = Math.ceil(Math.sqrt(count));
  const agents = range(count).map((index) => ({
    id: firstId + index,
    at: [left + 0.5 + pitch * (index % side), top + 0.5 + pitch * Math.floor(index / side)],
    speed: 10,
    ...(typeof traits === 'function' ? traits(firstId + index) : traits),
  }));
  await world.spawn(...agents);
  return agents.map(({ id }) => id);
}

export const details = async (world) => (await world.call('agents.get', { detail: true })).agents;

export const followers = async (world) => (await details(world)).filter(({ onField }) => onField).length;

export function tally(events) {
  const counts = {};
  for (const { type, outcome } of events) if (type === 'done') counts[outcome] = (counts[outcome] ?? 0) + 1;
  return counts;
}

/** Steps until nobody has an order. `crossings` has each agent's y when it was first seen past x = `line`, and whether on a field. */
export async function march(world, line = Infinity, mostTicks = 2000) {
  const events = [];
  const crossings = new Map();
  for (let ticks = 0; ticks < mostTicks; ticks += TICKS_BETWEEN_LOOKS) {
    events.push(...(await world.step(TICKS_BETWEEN_LOOKS)));
    const agents = await details(world);
    for (const { id, at, onField } of agents) {
      if (at[0] >= line && !crossings.has(id)) crossings.set(id, { y: at[1], onField });
    }
    if (agents.every(({ order }) => order === null))
      return { outcomes: tally(events), events, agents, crossings: [...crossings.values()] };
  }
  throw new Error(`the march was not over in ${mostTicks} ticks`);
}
