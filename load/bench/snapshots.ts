// How long a snapshot for the data folder holds the main thread, and how long a restart takes.
import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MEBIBYTE } from '../../src/core/limits.js';
import { table } from '../table.js';
import { moveOf, scatteredGroups } from './crowds/armies.js';
import { Rig } from './engine-rig.js';
import { figure, median } from './measure.js';
import type { GridCase } from './paths/grid-cases.js';

const GROUPS = 200;
const GROUP_SIZE = 500;
const LEAD_IN_TICKS = 60;
const SNAPSHOTS = 9;

const SCENES = {
  'in groups of 500': { mind: undefined },
  'guards, each with a mind and a patrol': { mind: 'guard' },
};

export async function benchSnapshots(game: GridCase): Promise<string> {
  const rows = [[`100,000 agents on ${game.name}`, 'hold p50 ms', 'longest', 'snapshot MB', 'restart ms']];
  for (const [name, { mind }] of Object.entries(SCENES)) {
    const data = mkdtempSync(join(tmpdir(), 'marchfield-bench-'));
    try {
      rows.push([name, ...(await measure(game, data, mind)).map(figure)]);
    } finally {
      rmSync(data, { recursive: true, force: true });
    }
  }
  return table(rows);
}

async function measure(game: GridCase, data: string, mind: string | undefined): Promise<number[]> {
  const world = game.name;
  const rig = await Rig.start(1, { data, snapshotSeconds: 1 });
  const groups = scatteredGroups(game, GROUPS, GROUP_SIZE);
  await rig.open(game);
  await rig.call('minds.define', { world, files: ['guard.yaml'] });
  await rig.call('agents.spawn', {
    world,
    agents: groups.flatMap(({ agents }) => agents.map((each) => ({ ...each, mind }))),
  });
  if (mind === undefined) await rig.call('orders.submit', { world, orders: groups.map(moveOf) });
  await rig.call('world.step', { world, ticks: LEAD_IN_TICKS });
  const holds = new Map<number, number>();
  const before = rig.engine.measures().snapshots.written + 1;
  while (holds.size < SNAPSHOTS) {
    await rig.call('world.step', { world });
    const { written, holdMilliseconds } = rig.engine.measures().snapshots;
    if (written > before && !holds.has(written)) holds.set(written, holdMilliseconds);
  }
  const { hash } = await rig.call('world.hash', { world });
  await rig.stop();
  const startedAt = performance.now();
  const again = await Rig.start(1, { data });
  const restart = performance.now() - startedAt;
  if ((await again.call('world.hash', { world })).hash !== hash) throw new Error('the world came back changed');
  await again.stop();
  const sizes = readdirSync(data, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.snapshot'))
    .map((path) => statSync(join(data, path)).size);
  return [median([...holds.values()]), Math.max(...holds.values()), Math.max(...sizes) / MEBIBYTE, restart];
}
