// The command behind `npm run bench`.

import { availableParallelism, cpus } from 'node:os';
import { Command, InvalidArgumentError, Option } from 'commander';
import { messageOf } from '../../src/core/errors.js';
import { benchCalls } from './calls/calls.js';
import { benchSmallWorlds, benchZone } from './cores.js';
import { gameCase } from './crowds/armies.js';
import { benchArmySpeed } from './crowds/army-speed.js';
import { benchChasers } from './crowds/chasers.js';
import { benchCrowdQuality } from './crowds/crowd-quality.js';
import { benchCrowdScale } from './crowds/crowd-scale.js';
import { benchCrowdSpeed } from './crowds/crowd-speed.js';
import { benchFlowOrders } from './flow-orders.js';
import { benchFog } from './fog.js';
import { benchFrames } from './frames.js';
import { benchGuards } from './guards.js';
import { benchInfluence } from './influence.js';
import { benchLoading } from './loading.js';
import { benchMillion } from './million.js';
import { casesIn, type GridCase, generatedCase, generatedCases } from './paths/grid-cases.js';
import { benchGridSearch } from './paths/grid-search.js';
import { benchGridWorkers } from './paths/grid-workers.js';
import { benchGridWorlds } from './paths/grid-worlds.js';
import { benchHierarchy } from './paths/hierarchy.js';
import { generatedMeshCases, meshCasesIn } from './paths/mesh-cases.js';
import { benchMeshSearch } from './paths/mesh-search.js';
import { benchSetCells } from './paths/set-cells.js';
import { benchWholeField } from './paths/whole-field.js';
import { benchSight, generatedLevels, levelsIn } from './sight.js';
import { benchSnapshots } from './snapshots.js';
import { benchStreams } from './streams.js';
import { benchThoughts } from './thoughts.js';
import { benchTiers } from './tiers.js';
import { benchBaking } from './zones/baking.js';
import { benchEdits } from './zones/edits.js';
import { benchFlights } from './zones/flights.js';
import { benchPlayers } from './zones/players.js';
import { benchRoutes } from './zones/routes.js';

interface Options {
  readonly maps?: string;
  readonly meshes?: string;
  readonly levels?: string;
  readonly names?: string[];
  readonly only: Part[];
  readonly calls?: string[];
  readonly items: number;
  readonly figureMilliseconds: number;
  readonly peerSample: number;
  readonly zoneSide: number;
  readonly zoneFile?: string;
}

const PARTS = {
  search: (options) => benchGridSearch(gridCases(options), options.peerSample),
  worlds: (options) => benchGridWorlds(gridCases(options)),
  workers: (options) => benchGridWorkers(gridCases(options)),
  mesh: async ({ meshes, names }) =>
    benchMeshSearch(meshes === undefined ? generatedMeshCases() : await meshCasesIn(meshes, names)),
  sight: ({ levels, names }) => benchSight(levels === undefined ? generatedLevels() : levelsIn(levels, names)),
  armies: ({ maps, names }) => benchArmySpeed(gameCase(maps, names)),
  crowd: benchCrowdSpeed,
  scale: ({ maps, names }) => benchCrowdScale(gameCase(maps, names)),
  scenes: benchCrowdQuality,
  flow: ({ maps, names }) => benchFlowOrders(gameCase(maps, names)),
  field: (options) => benchWholeField(gridCases(options)),
  hierarchy: (options) => benchHierarchy(gridCases(options)),
  cells: (options) => benchSetCells(gridCases(options)),
  tiers: ({ maps, names }) => benchTiers(gameCase(maps, names)),
  streams: benchStreams,
  frames: benchFrames,
  fog: ({ maps, names }) => benchFog(gameCase(maps, names)),
  influence: ({ maps, names }) => benchInfluence(gameCase(maps, names)),
  thoughts: benchThoughts,
  guards: ({ maps, names }) => benchGuards(gameCase(maps, names)),
  chasers: ({ maps, names }) => benchChasers(gameCase(maps, names)),
  snapshots: ({ maps, names }) => benchSnapshots(gameCase(maps, names)),
  zone: ({ maps, names }) => benchZone(gameCase(maps, names)),
  instances: ({ maps, names }) => benchSmallWorlds(gameCase(maps, names)),
  baking: ({ zoneSide }) => benchBaking(zoneSide),
  flights: benchFlights,
  players: benchPlayers,
  routes: ({ zoneSide, zoneFile }) => benchRoutes(zoneSide, zoneFile),
  edits: ({ zoneSide }) => benchEdits([500, zoneSide]),
  calls: (options) => benchCalls(gameCase(options.maps, options.names), options),
  loading: benchLoading,
  million: benchMillion,
  largest: () => benchGridWorlds([generatedCase('battlefield', 4096)]),
} satisfies Record<string, (options: Options) => Promise<string>>;

function gridCases({ maps, names }: Options): GridCase[] {
  return maps === undefined ? generatedCases() : casesIn(maps, names);
}

type Part = keyof typeof PARTS;

function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(text);
}

const options = new Command('npm run bench --')
  .description('Times marchfield and its peers in one process, checks their answers, and prints the ratios.')
  .option('--maps <folder>', 'a folder of Moving AI .map and .map.scen files, in place of generated maps')
  .option('--meshes <folder>', 'a folder of Polyanya .mesh and .scen files, in place of generated meshes')
  .option('--levels <folder>', 'a folder of .obj and .glb levels, in place of generated levels')
  .option('--names <names...>', 'only those of these files that each folder has, without the extension')
  .addOption(
    new Option('--only <parts...>', 'the parts to run')
      .choices(Object.keys(PARTS))
      .default([
        'search',
        'worlds',
        'workers',
        'mesh',
        'sight',
        'armies',
        'crowd',
        'scale',
        'scenes',
        'flow',
        'field',
        'hierarchy',
        'cells',
        'tiers',
        'streams',
        'frames',
        'fog',
        'influence',
        'thoughts',
        'guards',
        'chasers',
        'baking',
        'edits',
        'routes',
        'calls',
      ]),
  )
  .option('--calls <prefixes...>', 'for the part `calls`: only the calls that begin so, or `commands`')
  .option('--items <count>', 'of the large batches of the part `calls`', wholeNumber, 10_000)
  .option(
    '--figure-milliseconds <count>',
    'spent on each figure of that part; more warms the code up further',
    wholeNumber,
    150,
  )
  .option('--peer-sample <count>', 'how many of the queries the slow peers run', wholeNumber, 50)
  .option('--zone-side <metres>', 'the side of the generated zone', wholeNumber, 1000)
  .option('--zone-file <file>', 'a baked zone for the part `routes`, in place of a generated one')
  .parse()
  .opts<Options>();

try {
  console.log(`Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model}`);
  for (const part of options.only) console.log(`\n${await PARTS[part](options)}`);
} catch (error) {
  console.error(`error: ${messageOf(error)}`);
  process.exit(1);
}
