// One thread: armies of three sizes that cross a game map, beside DetourCrowd at its lean settings.
import { lengthOf } from '../../../src/core/geometry.js';
import { WALL } from '../../../src/nav/obstacles/obstacle.js';
import type { Point } from '../../../src/protocol/fields.js';
import { table } from '../../table.js';
import { Rig } from '../engine-rig.js';
import { figure, race } from '../measure.js';
import type { GridCase } from '../paths/grid-cases.js';
import type { Body } from './crowd-contender.js';
import { leanDetourOnLargeMap } from './crowd-detour.js';
import { RADIUS, type Scene, type SceneOrder, SPEED, TICK_RATE } from './crowd-scenes.js';
import { nanosecondsEach, oursAtOnce, TICKS_PER_RUN, timeRun } from './crowd-timing.js';

const GROUPS = 50;
const GROUP_SIZE = 200;
const CAMP_RADIUS = 16;
/** A little over the largest body's, so that all fit at every point. */
const ROOMY_RADIUS = 1.3;
const LEAD_IN_TICKS = 100;
const RUNS = 7;
const LAST_TICK = LEAD_IN_TICKS + TICKS_PER_RUN * (RUNS + 1);
/** Twice what anyone walks before the last tick. */
const LEG_LENGTH = (2 * SPEED * LAST_TICK) / TICK_RATE;

const SETUP = [
  'One in 20 has a radius of 1.25, three in 20 have 0.875, and the rest 0.4. Each group is sent to the furthest camp.',
  `DetourCrowd's path queue is slow with whole routes, so it is sent only to the point ${LEG_LENGTH} along each.`,
  'It has one navmesh, for the smallest body. The mean speeds show that both crowds are under way.',
].join('\n');

export async function benchArmySpeed(gridCase: GridCase): Promise<string> {
  const rig = await Rig.start(0);
  const { scene, firstLegs } = await armiesOn(rig, gridCase);
  const crowds = [await oursAtOnce(rig)(scene), await leanDetourOnLargeMap({ ...scene, orders: firstLegs })];
  for (const crowd of crowds) await crowd.step(LEAD_IN_TICKS);
  const starts = await Promise.all(crowds.map((crowd) => crowd.bodies()));
  const { own, peer } = await race({ own: () => timeRun(crowds[0]), peer: () => timeRun(crowds[1]) }, RUNS);
  const ends = await Promise.all(crowds.map((crowd) => crowd.bodies()));
  for (const crowd of crowds) await crowd.close();
  await rig.stop();
  const rowOf = (name: string, side: number, milliseconds: number): string[] => [
    name,
    ...[
      nanosecondsEach(milliseconds, scene.agents.length),
      milliseconds / own,
      meanSpeed(starts[side], ends[side]),
    ].map(figure),
  ];
  const title = `${GROUPS} groups of ${GROUP_SIZE} on ${gridCase.name}, ticks ${LEAD_IN_TICKS + TICKS_PER_RUN} to ${LAST_TICK}`;
  const rows = [
    [title, 'ns an agent a tick', 'ratio', 'mean speed'],
    rowOf('ours', 0, own),
    rowOf('lean DetourCrowd', 1, peer),
  ];
  return `${table(rows)}\n${SETUP}`;
}

async function armiesOn(rig: Rig, gridCase: GridCase): Promise<{ scene: Scene; firstLegs: SceneOrder[] }> {
  const { name: world, source } = gridCase;
  await rig.open(gridCase);
  const scatter = async (count: number, query: { around?: Point; within?: number }): Promise<Point[]> => {
    const queries = Array.from({ length: count }, () => query);
    return (await rig.call('points.random', { world, radius: ROOMY_RADIUS, queries })).points as Point[];
  };
  const camps = await scatter(GROUPS, {});
  const scene: Scene = { name: 'armies', rows: [], agents: [], orders: [], goalRadius: 0, limitSeconds: Infinity };
  const firstLegs: SceneOrder[] = [];
  for (const around of camps) {
    const first = scene.agents.length;
    for (const [index, at] of (await scatter(GROUP_SIZE, { around, within: CAMP_RADIUS })).entries())
      scene.agents.push({
        id: first + index,
        at,
        radius: index % 20 === 0 ? 1.25 : index % 5 === 0 ? 0.875 : RADIUS,
        speed: SPEED,
      });
    const agents = scene.agents.slice(first).map(({ id }) => id);
    const to = camps.reduce((best, camp) => (distance(camp, around) > distance(best, around) ? camp : best));
    const { paths } = await rig.call('paths.find', { world, radius: ROOMY_RADIUS, queries: [{ from: around, to }] });
    scene.orders.push({ agents, to });
    firstLegs.push({ agents, to: pointAlong(paths[0].points as Point[], LEG_LENGTH) });
  }
  for (let at = 0; at < source.costs.length; at += source.width)
    scene.rows.push(
      Array.from(source.costs.subarray(at, at + source.width), (cost) => (cost === WALL ? '#' : '.')).join(''),
    );
  return { scene, firstLegs };
}

function distance([x, y]: Point, [otherX, otherY]: Point): number {
  return lengthOf(otherX - x, otherY - y);
}

function pointAlong([from, to, ...rest]: readonly Point[], length: number): Point {
  if (to === undefined) return from;
  const leg = distance(from, to);
  if (leg <= length) return pointAlong([to, ...rest], length - leg);
  return [from[0] + ((to[0] - from[0]) * length) / leg, from[1] + ((to[1] - from[1]) * length) / leg];
}

function meanSpeed(starts: readonly Body[], ends: readonly Body[]): number {
  const total = starts.reduce((sum, { x, y }, index) => sum + lengthOf(ends[index].x - x, ends[index].y - y), 0);
  return ((total / starts.length) * TICK_RATE) / (LAST_TICK - LEAD_IN_TICKS);
}
