// From where a lane should cross each station to a route with few bends, every leg of which can be walked.
import { distanceToSegment, lengthOf } from '../../../core/geometry.js';
import { RayHit } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import { pitchFor } from '../formations/blob.js';
import type { Corridor } from './corridor.js';
import type { Entry, LaneDraft } from './lanes.js';
import { isPlainWalk } from './open-ground.js';
import type { Station } from './stations.js';

/** Where a lane should cross a station's line, and what is left to go from there. */
export interface Mark {
  readonly station: Station;
  readonly at: Vector3;
  readonly beyond: number;
}

/** In pitches: how far a leg may pass from the marks that it leaves out, and its length differ from what it counts for. */
const MAX_STRAY = 0.3;
const MAX_MISCOUNT = 0.75;
/** A way round what stands between two marks may be this many pitches longer than the straight line. Further, the lane gives way. */
const MAX_WAY_ROUND = 6;
/** It leads at least so many marks further. */
const MARKS_ROUND_OBSTACLE = 3;

/** In pitches, ahead and to the left of where a leg meets an obstacle. The nearest come first. */
const BENDS = [0.5, 1, 2, 3.5].flatMap((aside) => [
  [aside, aside],
  [aside, -aside],
]);

const hit = new RayHit();
const bend = new Vector3();

/** Draws a lane through the marks, with legs of at most so many pitches, and then to `end`. */
export function drawLane(
  draft: LaneDraft,
  corridor: Corridor,
  wanted: readonly Mark[],
  end: Vector3,
  longestLeg: number,
): Entry {
  const { terrain, radius, stations } = corridor;
  const pitch = pitchFor(radius);
  const marks = withoutLoops(wanted);
  let here = marks.length > 0 ? inSightOfStation(corridor, marks[0]) : end;
  draft.line.pushVector(here);
  draft.measure(marks[0]?.beyond ?? 0);
  if (marks.length === 0) return draft.close();
  for (let from = 0; from < marks.length - 1; ) {
    let to = furthestStraight(marks, from, pitch, longestLeg * pitch);
    let there = onGround(corridor, marks[to]);
    if (isPlainWalk(terrain, here, there, radius, baseCostOf(corridor, marks[from], marks[to]))) {
      draft.line.pushVector(there);
    } else {
      // A way to a mark just behind an obstacle would hook round it, across the other lanes.
      to = Math.min(Math.max(to, from + MARKS_ROUND_OBSTACLE), marks.length - 1);
      there = goRound(draft, corridor, here, onGround(corridor, marks[to]), marks[to]);
    }
    here = there;
    draft.measure(marks[to].beyond);
    from = to;
  }
  if (isPlainWalk(terrain, here, end, radius, terrain.costAt(stations[stations.length - 1].at)))
    draft.line.pushVector(end);
  else appendRoute(draft, corridor, here, end);
  draft.measure(0);
  return draft.close();
}

/** On the inside of a bend the stations' lines may cross, and a lane would double back. */
function withoutLoops(marks: readonly Mark[]): Mark[] {
  let latest: Mark | undefined;
  return marks.filter((mark) => {
    const { at, station, beyond } = mark;
    if (latest && (at.x - latest.at.x) * station.leftY - (at.y - latest.at.y) * station.leftX <= 0) return false;
    if (latest && beyond >= latest.beyond) return false;
    latest = mark;
    return true;
  });
}

function furthestStraight(marks: readonly Mark[], from: number, pitch: number, longest: number): number {
  const start = marks[from].at;
  for (let to = from + 2; to < marks.length; to++) {
    const alongX = marks[to].at.x - start.x;
    const alongY = marks[to].at.y - start.y;
    const length = lengthOf(alongX, alongY);
    if (length > longest || Math.abs(marks[from].beyond - marks[to].beyond - length) > MAX_MISCOUNT * pitch)
      return to - 1;
    for (let between = from + 1; between < to; between++) {
      const { x, y } = marks[between].at;
      if (distanceToSegment(x - start.x, y - start.y, alongX, alongY) > MAX_STRAY * pitch) return to - 1;
    }
  }
  return marks.length - 1;
}

function baseCostOf({ terrain }: Corridor, from: Mark, to: Mark): number {
  return Math.max(terrain.costAt(from.station.at), terrain.costAt(to.station.at));
}

function inSightOfStation({ terrain, radius }: Corridor, { station, at }: Mark): Vector3 {
  terrain.raycast(station.at, at, radius, hit);
  return new Vector3().copy(hit.at);
}

/** A mark may lie in or beyond a small obstacle. */
function onGround(corridor: Corridor, mark: Mark): Vector3 {
  const { terrain, radius } = corridor;
  const point = inSightOfStation(corridor, mark);
  if (hit.fraction === 1) return point;
  const beyond = new Vector3(mark.at.x, mark.at.y, point.height);
  return terrain.nearest(beyond, radius, pitchFor(radius), mark.station.at, beyond) ? beyond : point;
}

/** Returns where the lane then is. */
function goRound(draft: LaneDraft, corridor: Corridor, from: Vector3, to: Vector3, mark: Mark): Vector3 {
  const { line } = draft;
  const count = line.count;
  if (bendRound(draft, corridor, from, to, corridor.terrain.costAt(mark.station.at))) return to;
  for (const end of [to, inSightOfStation(corridor, mark)]) {
    appendRoute(draft, corridor, from, end);
    if (line.lengthFrom(count - 1) <= from.distanceTo(end) + MAX_WAY_ROUND * pitchFor(corridor.radius)) return end;
    line.cutTo(count);
  }
  appendRoute(draft, corridor, from, mark.station.at);
  return mark.station.at;
}

/** Most obstacles between two marks are small, and a few rays find a bend past one for far less than a search. */
function bendRound(
  { line }: LaneDraft,
  { terrain, radius }: Corridor,
  from: Vector3,
  to: Vector3,
  baseCost: number,
): boolean {
  if (terrain.raycast(from, to, radius, hit)) {
    if (!isPlainWalk(terrain, from, to, radius, baseCost)) return false;
    line.pushVector(to);
    return true;
  }
  const obstacle = new Vector3().copy(hit.at);
  const scale = pitchFor(radius) / (from.distanceTo(to) || 1);
  const [aheadX, aheadY] = [(to.x - from.x) * scale, (to.y - from.y) * scale];
  for (const [ahead, left] of BENDS) {
    bend.set(obstacle.x + ahead * aheadX - left * aheadY, obstacle.y + ahead * aheadY + left * aheadX, obstacle.height);
    terrain.raycast(from, bend, radius, hit);
    if (hit.fraction < 1) continue;
    bend.copy(hit.at);
    if (!isPlainWalk(terrain, bend, to, radius, baseCost) || !isPlainWalk(terrain, from, bend, radius, baseCost))
      continue;
    line.pushVector(bend);
    line.pushVector(to);
    return true;
  }
  return false;
}

/** The latest point must be at `from`. */
function appendRoute({ line }: LaneDraft, { terrain, radius }: Corridor, from: Vector3, to: Vector3): void {
  line.count--;
  terrain.route(from, to, radius, 'walking', line);
}
