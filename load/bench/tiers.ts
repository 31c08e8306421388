// One thread: what a moving agent costs at each tier, with the choosing of tiers.
import type { Tier } from '../../src/protocol/observers.js';
import { table } from '../table.js';
import { type Group, moveOf, scatteredGroups } from './crowds/armies.js';
import { checkAccepted } from './crowds/crowd-contender.js';
import { nanosecondsEach } from './crowds/crowd-timing.js';
import { centreOf, Rig } from './engine-rig.js';
import { figure, millisecondsUntil, race } from './measure.js';
import { type GridCase, randomOpenCells } from './paths/grid-cases.js';

const GROUPS = 100;
const GROUP_SIZE = 500;
const AGENTS = GROUPS * GROUP_SIZE;
const OBSERVERS = 10;
const LEAD_IN_TICKS = 140;
/** A whole number of every period. */
const TICKS_PER_RUN = 10;
const RUNS = 15;

export async function benchTiers(game: GridCase): Promise<string> {
  const rig = await Rig.start(0);
  await rig.open(game);
  const groups = scatteredGroups(game, GROUPS, GROUP_SIZE);
  const timerFor = async (tier: Tier): Promise<() => Promise<number>> => {
    await startMarch(rig, game, groups, tier);
    return async () =>
      (await millisecondsUntil(() => rig.call('world.step', { world: tier, ticks: TICKS_PER_RUN }))) / TICKS_PER_RUN;
  };
  const times = await race(
    { near: await timerFor('near'), mid: await timerFor('mid'), far: await timerFor('far') },
    RUNS,
  );
  for (const world of Object.keys(times)) await checkAllMove(rig, world);
  await rig.stop();
  return table([
    [`${figure(AGENTS)} agents on ${game.name}`, 'ns an agent a tick', 'near over it'],
    ...Object.entries(times).map(([tier, time]) => [
      tier,
      figure(nanosecondsEach(time, AGENTS)),
      figure(times.near / time),
    ]),
  ]);
}

/** A pin overrides the tier that the observers give, which is still computed. */
async function startMarch(rig: Rig, game: GridCase, groups: readonly Group[], tier: Tier): Promise<void> {
  const world = tier;
  await rig.call('world.create', { world, map: game.name });
  const observers = randomOpenCells(game.source, OBSERVERS, 4).map((cell, id) => ({ id, at: centreOf(cell) }));
  checkAccepted(await rig.call('observers.set', { world, observers }));
  const agents = groups.flatMap((group) => group.agents.map((agent) => ({ ...agent, pin: tier })));
  checkAccepted(await rig.call('agents.spawn', { world, agents }));
  checkAccepted(await rig.call('orders.submit', { world, orders: groups.map(moveOf) }));
  await rig.call('world.step', { world, ticks: LEAD_IN_TICKS });
  await checkAllMove(rig, world);
}

async function checkAllMove(rig: Rig, world: string): Promise<void> {
  const { agents } = await rig.call('agents.get', { world });
  const standing = agents.filter(({ velocity: [x, y] }) => x === 0 && y === 0).length;
  if (standing > AGENTS / 100) throw new Error(`${standing} of the ${world} agents stand still`);
}
