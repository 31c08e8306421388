import { distance, range, rowsWhere } from './oracle.js';

export const GROUNDS = { grid: {}, navmesh: { as: 'mesh' } };

export const idsOf = (agents) => agents.map(({ id }) => id);

/** Agents in rows of `columns`, numbered from `firstId`. `traits` may be a function of the index. */
export const block = (firstId, count, columns, [x, y], pitch = 1.2, traits = {}) =>
  range(count).map((index) => ({
    id: firstId + index,
    at: [x + pitch * (index % columns), y + pitch * Math.floor(index / columns)],
    ...(typeof traits === 'function' ? traits(index) : traits),
  }));

/** 40 by 20, with a wall at x = 20 whose door begins at y = 10. */
export const doorRows = (width) => rowsWhere(40, 20, (x, y) => (x === 20 && (y < 10 || y >= 10 + width) ? '#' : '.'));

/** Steps until `count` orders have ended, and counts their outcomes. */
export async function outcomes(world, count, seconds, watch?) {
  const counts = {};
  for (const { outcome } of await world.finish(count, 20 * seconds, watch))
    counts[outcome] = (counts[outcome] ?? 0) + 1;
  return counts;
}

/** As a share of the smaller radius. `spawned` gives the radii, in the order of `agents`. */
export function worstOverlap(agents, spawned = []) {
  const radii = agents.map((_, index) => spawned[index]?.radius ?? 0.4);
  let worst = 0;
  for (let first = 0; first < agents.length; first++) {
    for (let second = 0; second < first; second++) {
      const touching = radii[first] + radii[second];
      if (Math.abs(agents[first].at[0] - agents[second].at[0]) > touching) continue;
      const overlap = touching - distance(agents[first].at, agents[second].at);
      worst = Math.max(worst, overlap / Math.min(radii[first], radii[second]));
    }
  }
  return worst;
}
