// Times the same ticks of several crowds, once their routes are planned and before anyone arrives.

import type { Rig } from '../engine-rig.js';
import { millisecondsUntil, race } from '../measure.js';
import { type Contender, type Crowd, ours } from './crowd-contender.js';
import type { Scene } from './crowd-scenes.js';

/** Long enough for planning, and for everyone to reach full speed. */
const LEAD_IN_TICKS = 20;
export const TICKS_PER_RUN = 10;
/** With the lead-in and the run that warms up, 9 s: before anyone on March can arrive, or on Clash give up. */
const RUNS = 15;
/** Plans every route at once, so that the same ticks are timed at every head count. */
const AMPLE_ROUTE_BUDGET = 1e9;

export const TIMED_TICKS = `ticks ${LEAD_IN_TICKS + TICKS_PER_RUN} to ${LEAD_IN_TICKS + TICKS_PER_RUN * (RUNS + 1)}`;

export function oursAtOnce(rig: Rig): Contender {
  return ours(rig, { routeBudget: AMPLE_ROUTE_BUDGET });
}

/** Each entry's milliseconds a tick, in its median run. */
export async function raceTicks(...entries: readonly [Scene, Contender][]): Promise<number[]> {
  const crowds: Crowd[] = [];
  for (const [scene, contender] of entries) crowds.push(await underWay(scene, contender));
  const timers = crowds.map((crowd, index) => [index, () => timeRun(crowd)] as const);
  const times = await race(Object.fromEntries(timers), RUNS);
  for (const [index, crowd] of crowds.entries()) await closeWhileMoving(entries[index][0], crowd);
  return crowds.map((_, index) => times[index]);
}

export async function underWay(scene: Scene, contender: Contender): Promise<Crowd> {
  const crowd = await contender(scene);
  await crowd.step(LEAD_IN_TICKS);
  const unplanned = await crowd.unplanned();
  if (unplanned > 0) throw new Error(`${unplanned} routes of ${scene.name} were not planned before the timing`);
  return crowd;
}

/** An agent that has stopped costs less, and would flatter the figure. */
export async function closeWhileMoving({ name, orders }: Scene, crowd: Crowd): Promise<void> {
  const ordered = orders.reduce((sum, { agents }) => sum + agents.length, 0);
  const stopped = ordered - (await crowd.bodies()).filter(({ state }) => state === 'moving').length;
  if (stopped > 0) throw new Error(`${stopped} agents of ${name} stopped during the timing`);
  await crowd.close();
}

export function nanosecondsEach(tickMilliseconds: number, agents: number): number {
  return (1e6 * tickMilliseconds) / agents;
}

export async function timeRun(crowd: Crowd): Promise<number> {
  const total = await millisecondsUntil(async () => {
    for (let tick = 0; tick < TICKS_PER_RUN; tick++) await crowd.step(1);
  });
  return total / TICKS_PER_RUN;
}
