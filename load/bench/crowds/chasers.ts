// One thread: a pack after one target that runs, beside as many agents on one move order.
import type { Order } from '../../../src/protocol/orders.js';
import { table } from '../../table.js';
import { Rig } from '../engine-rig.js';
import { figure, millisecondsUntil } from '../measure.js';
import type { GridCase } from '../paths/grid-cases.js';
import { groupAcross, moveOf } from './armies.js';
import { checkAccepted } from './crowd-contender.js';

const PACK = 1000;
const TARGET = PACK;
/** The ticks by which the target sets off before the pack: one that it has at its heels, and one that is well ahead. */
const HEAD_STARTS = { 'at its heels': 140, 'far behind it': 800 };
const TICKS_PER_RUN = 20;
const RUNS = 60;

export async function benchChasers(game: GridCase): Promise<string> {
  const rig = await Rig.start(0);
  await rig.open(game);
  const rows = [
    [`${figure(PACK)} agents on ${game.name}, mean ms a tick`, 'chasing', 'on a move order', 'ratio', 'routes planned'],
  ];
  // The first pass only warms the code up.
  await compare(rig, game, 'warm', HEAD_STARTS['at its heels']);
  for (const [name, headStart] of Object.entries(HEAD_STARTS))
    rows.push([name, ...(await compare(rig, game, name, headStart)).map(figure)]);
  await rig.stop();
  return table(rows);
}

/** Every tick counts from the order on, planning included. */
async function compare(rig: Rig, game: GridCase, name: string, headStart: number): Promise<number[]> {
  const group = groupAcross(game, PACK);
  const move = moveOf(group);
  const orders: Order[] = [{ type: 'chase', agents: move.agents, target: TARGET }, move];
  const worlds = orders.map(({ type }) => `${type} ${name}`);
  for (const [index, world] of worlds.entries()) {
    await rig.call('world.create', { world, map: game.name });
    checkAccepted(await rig.call('agents.spawn', { world, agents: [{ id: TARGET, at: group.agents[0].at, team: 1 }] }));
    checkAccepted(await rig.call('orders.submit', { world, orders: [{ ...move, agents: [TARGET] }] }));
    await rig.call('world.step', { world, ticks: headStart });
    checkAccepted(await rig.call('agents.spawn', { world, agents: group.agents }));
    checkAccepted(await rig.call('orders.submit', { world, orders: [orders[index]] }));
  }
  const totals = [0, 0];
  for (let run = 0; run < RUNS; run++) {
    for (const [index, world] of worlds.entries())
      totals[index] += await millisecondsUntil(() => rig.call('world.step', { world, ticks: TICKS_PER_RUN }));
  }
  const { routes, awakeAgents } = await rig.call('world.stats', { world: worlds[0] });
  if (awakeAgents < 0.9 * PACK) throw new Error(`only ${awakeAgents} chasers are still on the move`);
  return [...totals.map((total) => total / (RUNS * TICKS_PER_RUN)), totals[0] / totals[1], routes.planned];
}
