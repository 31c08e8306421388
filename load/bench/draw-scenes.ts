// The command behind `npm run scenes`.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Argument, Command, Option } from 'commander';
import { messageOf } from '../../src/core/errors.js';
import { table } from '../table.js';
import { drawContactSheet, hueOfDirection } from './crowds/contact-sheet.js';
import { type OurOptions, ours, ROUTINGS } from './crowds/crowd-contender.js';
import { detourCrowd } from './crowds/crowd-detour.js';
import { RESULT_HEADINGS, resultCells } from './crowds/crowd-quality.js';
import { type Frame, playScene } from './crowds/crowd-runner.js';
import { SCENES, type Scene, type SceneName } from './crowds/crowd-scenes.js';
import { Rig } from './engine-rig.js';

interface Options {
  readonly out: string;
  readonly mesh?: true;
  readonly routing?: OurOptions['routing'];
  readonly peer?: true;
}

const NAMES = Object.keys(SCENES) as SceneName[];
/** Green, for those who have no order. */
const BYSTANDER_HUE = 1 / 3;

async function drawScenes(names: readonly SceneName[], { out, mesh, routing, peer }: Options): Promise<string> {
  const rows = [['Picture', ...RESULT_HEADINGS]];
  const rig = await Rig.start(0);
  const contender = peer ? detourCrowd : ours(rig, { as: mesh && 'mesh', routing });
  mkdirSync(out, { recursive: true });
  for (const name of names) {
    const scene = SCENES[name]();
    const frames: Frame[] = [];
    const result = await playScene(scene, contender, (frame) => frames.push(frame));
    const file = join(out, `${[name, mesh && 'mesh', routing, peer && 'detour'].filter(Boolean).join('-')}.png`);
    writeFileSync(file, drawContactSheet(scene.rows, frames, { hueOf: huesByGoal(scene) }));
    rows.push([file, ...resultCells(result)]);
  }
  await rig.stop();
  return table(rows);
}

/** By the direction from each agent's start to its goal, which shows who is against whom, and how a group mixes. */
function huesByGoal({ agents, orders }: Scene): (id: number) => number {
  const goals = new Map(orders.flatMap(({ agents, to }) => agents.map((id) => [id, to] as const)));
  const hues = new Map<number, number>();
  for (const { id, at } of agents) {
    const to = goals.get(id);
    if (to !== undefined) hues.set(id, hueOfDirection(to[0] - at[0], to[1] - at[1]));
  }
  return (id) => hues.get(id) ?? BYSTANDER_HUE;
}

const command = new Command('npm run scenes --')
  .description('Plays crowd scenes, and draws six moments of each to a PNG.')
  .addArgument(new Argument('[names...]', 'the scenes to draw').choices(NAMES).default(NAMES, 'all'))
  .option('--out <folder>', 'where to write the pictures', 'pictures')
  .option('--mesh', 'play on a navmesh made from the grid')
  .addOption(new Option('--routing <routing>', 'the routing of every order').choices(ROUTINGS))
  .addOption(new Option('--peer', 'play DetourCrowd in place of ours').conflicts(['mesh', 'routing']))
  .parse();

try {
  console.log(await drawScenes(command.processedArgs[0], command.opts<Options>()));
} catch (error) {
  console.error(`error: ${messageOf(error)}`);
  process.exit(1);
}
