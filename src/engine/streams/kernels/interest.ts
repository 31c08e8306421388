// Finds who is in a view now, in order of id. It goes by id, because a slot may pass to another agent between two updates.
import { AreaOfInterest, SIGHT } from './area-of-interest.js';
import type { RoundInput } from './input.js';
import { CIRCLE, EVERY_TEAM, hasMember, MEMBER, NO_TEAM, VIEW } from './layout.js';
import { addTeamSight } from './team-sight.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { id: ID, slot: SLOT, size: SIZE } = MEMBER;
const { none: NONE, enters: ENTERS } = SIGHT;

const area = new AreaOfInterest();
/** Pairs of a slot and an id. As one little-endian number, each sorts by its id. */
let newcomers = new Uint32Array(0);
/** Fewer are sorted by insertion, which is faster than a call of `sort`. */
const MIN_NATIVE_SORT = 24;

/** A view with more in sight than its capacity gets only their count, and has to be run again with more. */
export function updateView(input: RoundInput, index: number): void {
  const { views } = input.workspace;
  const view = index * VIEW.size;
  const before = views[view + VIEW.before] | 0;
  const beforeCount = views[view + VIEW.beforeCount] | 0;
  const now = views[view + VIEW.now] | 0;
  let count = beforeCount;
  if (views[view + VIEW.team] !== EVERY_TEAM || !keepWholeWorld(input, before, beforeCount, now)) {
    findInSight(input, view);
    views[view + VIEW.count] = area.count;
    if (area.count > views[view + VIEW.capacity]) return;
    count = listMembers(input, before, beforeCount, now);
  }
  if (input.plan.hasGroups) recordGroups(input, now, count, views[view + VIEW.groups] >> 1);
  if (views[view + VIEW.team] >= 0) recordTeams(input, now, count, views[view + VIEW.teams] | 0);
  views[view + VIEW.count] = count;
  views[view + VIEW.notedCount] = noteOwners(input, view, count);
}

/** Returns false if any agent has been spawned or removed since the update before. */
function keepWholeWorld({ arena: { words }, world }: RoundInput, before: number, count: number, now: number): boolean {
  const { id, alive } = world.agents.columns;
  if (count !== world.agents.count) return false;
  for (let member = before; member < before + count * SIZE; member += SIZE)
    if (id[words[member + SLOT]] !== words[member + ID] || alive[words[member + SLOT]] === 0) return false;
  words.copyWithin(now, before, before + count * SIZE);
  return true;
}

/** From those in sight. Returns how many. */
function listMembers(input: RoundInput, before: number, beforeCount: number, now: number): number {
  const keptCount = keepThoseStillSeen(input, before, beforeCount, now);
  const newcomerCount = findNewcomers(input, before, keptCount < beforeCount ? beforeCount : 0);
  sortNewcomers(newcomerCount);
  mergeNewcomers(input.arena.words, now, keptCount, newcomerCount);
  return keptCount + newcomerCount;
}

function findInSight(input: RoundInput, view: number): void {
  const { views } = input.workspace;
  area.clear(input.world.agents.slotCount);
  if (views[view + VIEW.team] === EVERY_TEAM) area.addAll(input);
  else if (views[view + VIEW.team] === NO_TEAM) addCircles(input, view);
  else addTeamSight(input, view, area);
}

function addCircles(input: RoundInput, view: number): void {
  const { views, circles } = input.workspace;
  for (let at = views[view + VIEW.firstCircle] | 0; at < views[view + VIEW.endCircle]; at += CIRCLE.size) {
    const enter = circles[at + CIRCLE.enter];
    area.addCircle(input, circles[at + CIRCLE.x], circles[at + CIRCLE.y], enter, circles[at + CIRCLE.leave]);
  }
}

/** It takes them out of sight, so that only newcomers are left there. Returns how many it kept. */
function keepThoseStillSeen(
  { arena: { words }, world }: RoundInput,
  before: number,
  beforeCount: number,
  now: number,
): number {
  const { id } = world.agents.columns;
  const { sight } = area;
  let kept = now;
  for (let member = before; member < before + beforeCount * SIZE; member += SIZE) {
    const slot = words[member + SLOT];
    if (sight[slot] === NONE || id[slot] !== words[member + ID]) continue;
    sight[slot] = NONE;
    words[kept + ID] = words[member + ID];
    words[kept + SLOT] = slot;
    kept += SIZE;
  }
  return (kept - now) / SIZE;
}

/** One that was spawned again in another slot is among them, and need not come as near as a stranger. */
function findNewcomers({ arena: { words }, world }: RoundInput, before: number, beforeCount: number): number {
  const { id } = world.agents.columns;
  const { sight, seen, count: seenCount } = area;
  if (newcomers.length < 2 * seenCount) newcomers = new Uint32Array(4 * seenCount);
  const pairs = newcomers;
  let count = 0;
  for (let index = 0; index < seenCount; index++) {
    const slot = seen[index];
    if (sight[slot] === NONE) continue;
    if (sight[slot] !== ENTERS && !hasMember(id[slot], words, before, beforeCount)) continue;
    pairs[2 * count] = slot;
    pairs[2 * count++ + 1] = id[slot];
  }
  return count;
}

/** Only newcomers need sorting, and after the first update they are few. */
function sortNewcomers(count: number): void {
  const pairs = newcomers;
  if (count >= MIN_NATIVE_SORT) {
    new BigUint64Array(pairs.buffer, 0, count).sort();
    return;
  }
  for (let next = 2; next < 2 * count; next += 2) {
    const slot = pairs[next];
    const id = pairs[next + 1];
    let at = next;
    for (; at > 0 && pairs[at - 1] > id; at -= 2) {
      pairs[at] = pairs[at - 2];
      pairs[at + 1] = pairs[at - 1];
    }
    pairs[at] = slot;
    pairs[at + 1] = id;
  }
}

/** From the back, so that it can be done in place. */
function mergeNewcomers(words: Uint32Array, now: number, keptCount: number, count: number): void {
  const pairs = newcomers;
  let kept = now + (keptCount - 1) * SIZE;
  for (let newcomer = count - 1; newcomer >= 0; newcomer--) {
    const id = pairs[2 * newcomer + 1];
    const shift = (newcomer + 1) * SIZE;
    for (; kept >= now && words[kept + ID] > id; kept -= SIZE) {
      words[kept + shift + ID] = words[kept + ID];
      words[kept + shift + SLOT] = words[kept + SLOT];
    }
    words[kept + shift + ID] = id;
    words[kept + shift + SLOT] = pairs[2 * newcomer];
  }
}

function recordGroups(
  { arena: { words, doubles }, world }: RoundInput,
  now: number,
  count: number,
  groups: number,
): void {
  const { group } = world.agents.columns;
  for (let place = 0; place < count; place++) doubles[groups + place] = group[words[now + place * SIZE + SLOT]];
}

function recordTeams({ arena: { words }, world }: RoundInput, now: number, count: number, teams: number): void {
  const { team } = world.agents.columns;
  for (let place = 0; place < count; place++) words[teams + place] = team[words[now + place * SIZE + SLOT]];
}

/** Lists once each id that may have an event, and is in view now or was before. Returns how many. */
function noteOwners({ arena: { words }, plan, workspace }: RoundInput, view: number, count: number): number {
  if (plan.eventMarks === 0) return 0;
  const { views, mayHaveEvent } = workspace;
  const mask = plan.eventMarks - 1;
  const now = views[view + VIEW.now] | 0;
  const before = views[view + VIEW.before] | 0;
  const beforeEnd = before + (views[view + VIEW.beforeCount] | 0) * SIZE;
  const noted = views[view + VIEW.noted] | 0;
  let end = noted;
  for (let member = now; member < now + count * SIZE; member += SIZE)
    if (mayHaveEvent[words[member + ID] & mask] === 1) words[end++] = words[member + ID];
  const notedNow = end - noted;
  for (let member = before, next = noted; member < beforeEnd; member += SIZE) {
    const id = words[member + ID];
    if (mayHaveEvent[id & mask] === 0) continue;
    while (next < noted + notedNow && words[next] < id) next++;
    if (next === noted + notedNow || words[next] !== id) words[end++] = id;
  }
  return end - noted;
}
