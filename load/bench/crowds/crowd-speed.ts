// One thread: a tick of our crowd beside one of Detour's, and what ours allocates.
import { GCProfiler, getHeapStatistics } from 'node:v8';
import { table } from '../../table.js';
import { Rig } from '../engine-rig.js';
import { figure } from '../measure.js';
import { DETOUR_SETUP, detourCrowd, leanDetourCrowd } from './crowd-detour.js';
import { clash, march, type Scene } from './crowd-scenes.js';
import { closeWhileMoving, nanosecondsEach, oursAtOnce, raceTicks, TIMED_TICKS, underWay } from './crowd-timing.js';

const AGENTS = 10_000;
const ALLOCATION_COUNTS = [1000, AGENTS];
const ALLOCATION_TICKS = 100;

export async function benchCrowdSpeed(): Promise<string> {
  const speeds = [
    [
      `${figure(AGENTS)} agents, ${TIMED_TICKS}`,
      'ours ns an agent a tick',
      'DetourCrowd',
      'ratio',
      'lean DetourCrowd',
      'ratio',
    ],
  ];
  const allocations = [['Heap bytes a tick', ...ALLOCATION_COUNTS.map((count) => `${figure(count)} agents`)]];
  const rig = await Rig.start(0);
  for (const sceneOf of [march, clash]) {
    const scene = sceneOf(AGENTS);
    const [own, ...peers] = await raceTicks([scene, oursAtOnce(rig)], [scene, detourCrowd], [scene, leanDetourCrowd]);
    const figures = [
      nanosecondsEach(own, AGENTS),
      ...peers.flatMap((peer) => [nanosecondsEach(peer, AGENTS), peer / own]),
    ];
    speeds.push([scene.name, ...figures.map(figure)]);
    // After the race, because code that is not yet optimised boxes its numbers.
    const bytes: number[] = [];
    for (const count of ALLOCATION_COUNTS) bytes.push(await bytesPerTick(rig, sceneOf(count)));
    allocations.push([scene.name, ...bytes.map(figure)]);
  }
  await rig.stop();
  return `${table(speeds)}\n${DETOUR_SETUP}\n\n${table(allocations)}`;
}

/** What the heap grew by, and what was collected meanwhile. */
async function bytesPerTick(rig: Rig, scene: Scene): Promise<number> {
  const crowd = await underWay(scene, oursAtOnce(rig));
  const profiler = new GCProfiler();
  profiler.start();
  const before = getHeapStatistics().used_heap_size;
  await crowd.step(ALLOCATION_TICKS);
  const grown = getHeapStatistics().used_heap_size - before;
  const collected = profiler
    .stop()
    .statistics.map(
      ({ beforeGC, afterGC }) => beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize,
    );
  await closeWhileMoving(scene, crowd);
  return collected.reduce((sum, bytes) => sum + bytes, grown) / ALLOCATION_TICKS;
}
