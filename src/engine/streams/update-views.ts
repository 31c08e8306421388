// Brings views up to the present: first the poses that they may need, and then the members of each.
import type { Interest } from './interest-filters.js';
import { FIND_INTEREST, POSE } from './kernels/kernels.js';
import { CIRCLE, rowWords, VIEW } from './kernels/layout.js';
import { type RunKernel, runnerFor, type Scene } from './scene.js';
import { planSurvey } from './survey.js';
import type { View } from './view.js';
import { reserve } from './workspace.js';

interface Update {
  readonly view: View;
  readonly interest: Interest;
  readonly count: number;
}

/**
 * It leaves their members' rows in the workspace, and returns how to run further kernels over those. The views note
 * the members whose ids are marked in the first `eventMarks` of the workspace's `mayHaveEvent`.
 */
export function updateViews(scene: Scene, views: readonly View[], eventMarks: number): RunKernel {
  const { world, transform } = scene;
  if (views.length === 0) return () => {};
  let updates = views.map((view): Update => ({ view, interest: view.filter(), count: view.count }));
  const { isListed, count, partSize, watched, bins, isSearched } = planSurvey(world, updates);
  const hasGroups = world.groups.byId.size > 0;
  const run = runnerFor(scene, { isListed, count, partSize, watched, bins, isSearched, hasGroups, eventMarks });
  reserve('rows', world.agents.slotCount * rowWords(transform.origin.length));
  run(POSE, bins.partCount);
  while (updates.length > 0) updates = findMembers(run, updates, hasGroups);
  return run;
}

/** Returns the updates whose views were too small, and have been grown for another try. */
function findMembers(run: RunKernel, updates: Update[], hasGroups: boolean): Update[] {
  const records = writeRecords(updates);
  run(FIND_INTEREST, updates.length);
  return updates.filter(({ view }, index) => {
    const count = records[index * VIEW.size + VIEW.count];
    const isTooSmall = count > view.capacity;
    if (isTooSmall) view.growTo(count);
    else view.advance(count, records[index * VIEW.size + VIEW.notedCount], hasGroups);
    return isTooSmall;
  });
}

function writeRecords(updates: readonly Update[]): Float64Array {
  const records = reserve('views', updates.length * VIEW.size);
  const circleCount = updates.reduce((sum, { interest }) => sum + interest.circles.length, 0);
  const circles = reserve('circles', circleCount * CIRCLE.size);
  let [at, circleAt] = [0, 0];
  for (const { view, interest } of updates) {
    records[at + VIEW.firstCircle] = circleAt;
    for (const { x, y, enter, leave } of interest.circles) {
      circles[circleAt + CIRCLE.x] = x;
      circles[circleAt + CIRCLE.y] = y;
      circles[circleAt + CIRCLE.enter] = enter;
      circles[circleAt + CIRCLE.leave] = leave;
      circleAt += CIRCLE.size;
    }
    records[at + VIEW.endCircle] = circleAt;
    records[at + VIEW.team] = interest.team;
    records[at + VIEW.enter] = interest.enter;
    records[at + VIEW.leave] = interest.leave;
    view.describeUpdate(records, at);
    at += VIEW.size;
  }
  return records;
}
