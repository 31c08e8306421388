// How well our crowd and Detour's get through the hard scenes.
import { table } from '../../table.js';
import { Rig } from '../engine-rig.js';
import { figure } from '../measure.js';
import { ours } from './crowd-contender.js';
import { DETOUR_SETUP, detourCrowd, leanDetourCrowd } from './crowd-detour.js';
import { playScene, type SceneResult } from './crowd-runner.js';
import { SCENES, type SceneName } from './crowd-scenes.js';

const JUDGED: readonly SceneName[] = ['circle', 'door', 'counterflow-10', 'counterflow-6', 'point', 'point-50-orders'];
export const RESULT_HEADINGS = ['seconds', 'worst overlap', 'mean', 'rest'];

export async function benchCrowdQuality(): Promise<string> {
  const rows = [['Scenes', 'crowd', ...RESULT_HEADINGS]];
  const rig = await Rig.start(0);
  const contenders = { ours: ours(rig), DetourCrowd: detourCrowd, 'lean DetourCrowd': leanDetourCrowd };
  for (const scene of JUDGED) {
    for (const [name, contender] of Object.entries(contenders)) {
      rows.push([scene, name, ...resultCells(await playScene(SCENES[scene](), contender))]);
    }
  }
  await rig.stop();
  return [
    table(rows),
    'Overlaps are in radii. Rest is the largest move in a tick, some seconds after the end.',
    "Detour has no arrival: its agents count once they have been within the scene's goal radius, and keep their target.",
    DETOUR_SETUP,
  ].join('\n');
}

export function resultCells({ seconds, left, worstOverlap, meanOverlap, rest }: SceneResult): string[] {
  return [
    left === 0 ? figure(seconds) : `${left} left at ${figure(seconds)}`,
    worstOverlap.toFixed(2),
    meanOverlap.toFixed(3),
    rest === undefined ? '-' : rest.toFixed(4),
  ];
}
