// A team's view: its own and its allies' agents, and the strangers that one of those sees.
import { grown } from '../../../core/arrays.js';
import { Vector3 } from '../../../nav/vector.js';
import {
  Alliance,
  currentPosition,
  type FrozenWorld,
  hasInView,
  isLookingOut,
  sightOf,
  visibilityOf,
} from '../../../sim/world/jobs.js';
import { type AreaOfInterest, SIGHT } from './area-of-interest.js';
import { Centres, NO_CENTRE } from './centres.js';
import { strideOf } from './grid.js';
import type { RoundInput } from './input.js';
import { CIRCLE, OWN_SIGHT, VIEW } from './layout.js';

const { none: NONE, stays: STAYS, enters: ENTERS } = SIGHT;
/** In place of a viewer's slot: the team's observer reveals a circle, whatever is in the way. */
const OBSERVER = -1;

const alliance = new Alliance();
/** The viewers, each with the distance past which it loses an agent. */
const centres = new Centres();
/** By centre: its slot, and the distance within which an agent comes into view. */
let viewers = new Int32Array(1);
let enters = new Float64Array(1);
/** The entries of the bins that are not of the alliance, and for each entry how many of those come before it. */
let strangers = new Int32Array(0);
let strangersBefore = new Int32Array(0);
const [from, to] = [new Vector3(), new Vector3()];

/** `view` is the offset of its record. */
export function addTeamSight(input: RoundInput, view: number, area: AreaOfInterest): void {
  const { views, circles } = input.workspace;
  centres.clear();
  addAlliance(input, view, area);
  for (let at = views[view + VIEW.firstCircle] | 0; at < views[view + VIEW.endCircle]; at += CIRCLE.size) {
    const [x, y] = [circles[at + CIRCLE.x], circles[at + CIRCLE.y]];
    addViewer(OBSERVER, x, y, circles[at + CIRCLE.enter], circles[at + CIRCLE.leave]);
  }
  for (const first of centres.group()) addSeenByGroup(input, first, area);
}

/** Shows its agents, and sorts the entries into viewers and strangers. */
function addAlliance({ world, hostility, plan, workspace }: RoundInput, view: number, area: AreaOfInterest): void {
  const { views, binStarts: starts, binSlots: slots, binPoints: points } = workspace;
  const { columns } = world.agents;
  const [enter, leave] = [views[view + VIEW.enter], views[view + VIEW.leave]];
  const widening = 1 + world.settings.lod.hysteresis;
  const stride = strideOf(plan.bins);
  if (strangers.length <= plan.count) {
    strangers = grown(strangers, plan.count + 1);
    strangersBefore = new Int32Array(strangers.length);
  }
  alliance.begin(hostility, views[view + VIEW.team]);
  let strangerCount = 0;
  for (let base = 0; base < plan.bins.partCount * stride; base += stride) {
    const end = starts[base + stride - 1];
    for (let entry = starts[base]; entry < end; entry++) {
      const slot = slots[entry];
      strangersBefore[entry] = strangerCount;
      if (!alliance.has(columns.team[slot])) {
        strangers[strangerCount++] = entry;
        continue;
      }
      area.see(slot, ENTERS);
      if (!isLookingOut(columns, slot)) continue;
      const sight = enter === OWN_SIGHT ? sightOf(columns, slot) : enter;
      addViewer(slot, points[2 * entry], points[2 * entry + 1], sight, enter === OWN_SIGHT ? sight * widening : leave);
    }
    strangersBefore[end] = strangerCount;
  }
}

function addViewer(slot: number, x: number, y: number, enter: number, leave: number): void {
  const centre = centres.add(x, y, leave);
  if (centre === viewers.length) [viewers, enters] = [grown(viewers), grown(enters)];
  viewers[centre] = slot;
  enters[centre] = enter;
}

function addSeenByGroup(input: RoundInput, first: number, area: AreaOfInterest): void {
  const { box, leave } = centres.areaOf(first);
  const { minX, minY, maxX, maxY } = box;
  const rangesEnd = area.findRanges(input, minX - leave, minY - leave, maxX + leave, maxY + leave);
  const { ranges, sight } = area;
  const { binSlots: slots, binPoints: points } = input.workspace;
  for (let range = 0; range < rangesEnd; range += 2) {
    for (let each = strangersBefore[ranges[range]], end = strangersBefore[ranges[range + 1]]; each < end; each++) {
      const entry = strangers[each];
      const slot = slots[entry];
      if (sight[slot] === ENTERS) continue;
      const x = points[2 * entry];
      const y = points[2 * entry + 1];
      const outsideX = Math.max(minX - x, 0, x - maxX);
      const outsideY = Math.max(minY - y, 0, y - maxY);
      if (outsideX * outsideX + outsideY * outsideY > leave * leave) continue;
      const level = levelSeenByGroup(input.world, first, slot, currentPosition(input.world, slot, to), sight[slot]);
      if (level !== NONE) area.see(slot, level);
    }
  }
}

/** How well a stranger is seen, given how well it is already. A ray is cast only where it could better that. */
function levelSeenByGroup(world: FrozenWorld, first: number, target: number, at: Vector3, known: number): number {
  const { x, y, radius: leaves, next } = centres;
  const within = visibilityOf(world.agents.columns, target);
  let level = known;
  for (let centre = first; centre !== NO_CENTRE; centre = next[centre]) {
    const reach = Math.min(level === NONE ? leaves[centre] : enters[centre], within);
    let squared = (x[centre] - at.x) * (x[centre] - at.x) + (y[centre] - at.y) * (y[centre] - at.y);
    if (squared > reach * reach) continue;
    const viewer = viewers[centre];
    if (viewer !== OBSERVER) {
      const rise = currentPosition(world, viewer, from).height - at.height;
      squared += rise * rise;
      if (squared > reach * reach || !hasInView(world, viewer, from, target, at)) continue;
    }
    if (squared <= enters[centre] * enters[centre]) return ENTERS;
    level = STAYS;
  }
  return level;
}
