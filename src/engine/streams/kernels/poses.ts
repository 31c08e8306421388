// Works out each pose that may be in a view, once for all views: as a row for the frames, and as a point to search.
import { grown } from '../../../core/arrays.js';
import { type FrozenWorld, Pose, poseOf, RIDING } from '../../../sim/world/jobs.js';
import { cellCountOf, strideOf } from './grid.js';
import type { RoundInput } from './input.js';
import { type Memory, ROW, rowWords } from './layout.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { id: ID, team: TEAM, tier: TIER, position: POSITION, velocity: VELOCITY, heading: HEADING } = ROW;
const { thirdPosition: THIRD_POSITION, thirdVelocity: THIRD_VELOCITY, thirdHeading: THIRD_HEADING } = ROW;
const { inside: INSIDE } = RIDING;

const pose = new Pose();
let slots = new Int32Array(0);
let cells = new Int32Array(0);
let points = new Float64Array(0);

export function posePart(input: RoundInput, part: number): void {
  const { world, plan, rows } = input;
  const begin = part * plan.partSize;
  const end = Math.min(begin + plan.partSize, plan.count);
  if (slots.length < end - begin) {
    slots = grown(slots, end - begin);
    cells = new Int32Array(slots.length);
    points = new Float64Array(2 * slots.length);
  }
  const count = chooseAgents(input, begin, end);
  writeRows(world, rows, count);
  if (plan.isSearched) sortIntoBins(input, part, begin, count);
}

/** It counts without a branch, which would be mispredicted for every other agent. */
function chooseAgents({ world, plan, workspace }: RoundInput, begin: number, end: number): number {
  const { alive, position, riding } = world.agents.columns;
  const { listed, watched } = workspace;
  const { isListed, watched: grid } = plan;
  const { sideBits = 0, cellsPerUnit = 0 } = grid ?? {};
  const mask = (1 << sideBits) - 1;
  const chosen = slots;
  let count = 0;
  for (let index = begin; index < end; index++) {
    const slot = isListed ? listed[index] : index;
    chosen[count] = slot;
    if (grid === undefined) {
      count += alive[slot];
      continue;
    }
    const row = Math.floor(position[3 * slot + 1] * cellsPerUnit) & mask;
    const cell = (row << sideBits) | (Math.floor(position[3 * slot] * cellsPerUnit) & mask);
    // The spatial hash does not know how far one that is inside a carrier may have drifted.
    count += alive[slot] & (watched[cell] | +(riding[slot] === INSIDE));
  }
  return count;
}

function writeRows(world: FrozenWorld, { words, singles, doubles }: Memory, count: number): void {
  const { origin, scale, up } = world.dynamicMap.staticMap.transform;
  const { id, team, tier } = world.agents.columns;
  const [chosen, posed] = [slots, points];
  const [originX, originY, originZ = 0] = origin;
  const size = rowWords(origin.length);
  const isYUp = up === 'y';
  for (let index = 0; index < count; index++) {
    const slot = chosen[index];
    const { at, velocity, headingX, headingY } = poseOf(world, slot, pose);
    const row = slot * size;
    posed[2 * index] = at.x;
    posed[2 * index + 1] = at.y;
    words[row + ID] = id[slot];
    words[row + ID + 1] = 0;
    words[row + TEAM] = team[slot];
    words[row + TIER] = tier[slot];
    doubles[(row + POSITION) >> 1] = at.x * scale + originX;
    doubles[((row + POSITION) >> 1) + 1] = (isYUp ? at.height : at.y) * scale + originY;
    singles[row + VELOCITY] = narrowed(velocity.x * scale);
    singles[row + VELOCITY + 1] = narrowed((isYUp ? velocity.height : velocity.y) * scale);
    singles[row + HEADING] = narrowed(headingX);
    singles[row + HEADING + 1] = isYUp ? 0 : narrowed(headingY);
    if (size === THIRD_POSITION) continue;
    doubles[(row + THIRD_POSITION) >> 1] = (isYUp ? at.y : at.height) * scale + originZ;
    singles[row + THIRD_VELOCITY] = narrowed((isYUp ? velocity.y : velocity.height) * scale);
    singles[row + THIRD_HEADING] = isYUp ? narrowed(headingY) : 0;
  }
}

/** Adding 0 turns -0 into 0, so that an agent does not change by the sign of a zero. */
function narrowed(value: number): number {
  return Math.fround(value) + 0;
}

/** A counting sort. The part's entries begin at `first`. Those inside a carrier come last, where no search finds them. */
function sortIntoBins(
  { world, plan: { bins }, workspace }: RoundInput,
  part: number,
  first: number,
  count: number,
): void {
  const { sideBits, cellsPerUnit } = bins;
  const { binStarts: starts, binSlots, binPoints } = workspace;
  const [chosen, posed, cellOf] = [slots, points, cells];
  const cellCount = cellCountOf(bins);
  const mask = (1 << sideBits) - 1;
  const { riding } = world.agents.columns;
  const base = part * strideOf(bins);
  const partEnd = base + strideOf(bins);
  starts.fill(0, base, partEnd);
  for (let index = 0; index < count; index++) {
    const row = Math.floor(posed[2 * index + 1] * cellsPerUnit) & mask;
    const column = Math.floor(posed[2 * index] * cellsPerUnit) & mask;
    const cell = base + (riding[chosen[index]] === INSIDE ? cellCount : (row << sideBits) | column);
    cellOf[index] = cell;
    starts[cell]++;
  }
  for (let cell = base, end = first; cell < partEnd; cell++) {
    end += starts[cell];
    starts[cell] = end;
  }
  for (let index = count - 1; index >= 0; index--) {
    const entry = --starts[cellOf[index]];
    binSlots[entry] = chosen[index];
    binPoints[2 * entry] = posed[2 * index];
    binPoints[2 * entry + 1] = posed[2 * index + 1];
  }
}
