// Chooses the few cells of a sector's border at which the hierarchy may cross it.
import { lowestBit } from '../../../core/bits.js';
import { SECTOR_SIDE } from '../tile.js';

/** Stands for a crossing cost where a wall on either side closes the border. */
export const CLOSED_BORDER = 0;

/** In cells. An open border gets three portals; a fourth would nearly double the links and gain little. */
const WIDEST_SHARE = 11;
/** In cells of its own cost. A crossing further than this from every portal is cut off by costly ground, as a second ford is. */
const MAX_DETOUR = 24;

/**
 * A bit for each cell of a border that is a portal. A crossing cost is the sum of the costs on the two sides, so both
 * sectors choose alike. Every open run gets at least one.
 */
export function placePortals(crossingCosts: Int32Array): number {
  let portals = 0;
  for (let begin = 0, end = 0; begin < SECTOR_SIDE; begin = ++end) {
    while (end < SECTOR_SIDE && crossingCosts[end] !== CLOSED_BORDER) end++;
    if (end > begin) portals |= addCutOffCrossings(crossingCosts, begin, end, shareOutRun(crossingCosts, begin, end));
  }
  return portals;
}

/** Each share of a run gets its cheapest cell. Of equals it is the middle one, or that beside a wall, which short paths hug. */
function shareOutRun(crossingCosts: Int32Array, begin: number, end: number): number {
  const shares = Math.ceil((end - begin) / WIDEST_SHARE);
  let portals = 0;
  for (let share = 0; share < shares; share++) {
    const first = begin + Math.floor((share * (end - begin)) / shares);
    const last = begin + Math.floor(((share + 1) * (end - begin)) / shares) - 1;
    const wallBefore = first === begin && begin > 0;
    const wallAfter = last === end - 1 && end < SECTOR_SIDE;
    const favourite = wallBefore === wallAfter ? (first + last) >> 1 : wallBefore ? first : last;
    portals |= 1 << cheapestNear(crossingCosts, first, last, favourite);
  }
  return portals;
}

function cheapestNear(crossingCosts: Int32Array, first: number, last: number, favourite: number): number {
  let best = favourite;
  for (let along = first; along <= last; along++) {
    const isNearer = Math.abs(along - favourite) < Math.abs(best - favourite);
    if (crossingCosts[along] < crossingCosts[best] || (crossingCosts[along] === crossingCosts[best] && isNearer))
      best = along;
  }
  return best;
}

function addCutOffCrossings(crossingCosts: Int32Array, begin: number, end: number, chosen: number): number {
  let portals = chosen;
  let fromPrevious = Infinity;
  for (let along = begin; along < end; along++) {
    const budget = MAX_DETOUR * crossingCosts[along];
    if (fromPrevious > budget && costToNextPortal(crossingCosts, along, portals) > budget) portals |= 1 << along;
    fromPrevious = ((portals >> along) & 1) === 1 ? 0 : fromPrevious + crossingCosts[along];
  }
  return portals;
}

function costToNextPortal(crossingCosts: Int32Array, along: number, portals: number): number {
  if (portals >>> along === 0) return Infinity;
  let sum = 0;
  for (let between = along + lowestBit(portals >>> along) - 1; between > along; between--)
    sum += crossingCosts[between];
  return sum;
}
