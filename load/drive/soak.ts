// A zone under steady churn, with the journal on. It is clean if every order ends once and memory stays flat.
import { setTimeout as sleep } from 'node:timers/promises';
import type { BatchResult, StreamFrame } from '../../src/client/index.js';
import { MEBIBYTE } from '../../src/core/limits.js';
import { table } from '../table.js';
import { checkPaths, insist } from './checks.js';
import { median } from './sample.js';
import type { Rig } from './scenarios.js';
import { MAP, WORLD } from './scene.js';

const ROUND_MILLISECONDS = 100;
/** In each round. */
const SQUAD_ORDERS = 20;
const LARGEST_SQUAD = 60;
const PATHS = 16;
const STANDING_OBSTACLES = 50;
const PLAYERS = 20;
const GUESTS = 20;
const ROUNDS_OF_AN_INSTANCE = 10;
const PARTS = 5;
/** Caches and the heap grow to their size in the first minutes, so a short run says nothing of leaks. */
const FLAT = { fromSeconds: 300, maxGrowth: 1.1 };

interface Reading {
  readonly resident: number;
  readonly heap: number;
  readonly tick: number;
}

/** The agents of each order that have yet to end it. */
class OpenOrders {
  ended = 0;
  readonly open = new Map<number, Set<number>>();
  /** An event may come before the reply that tells of its order, so they are settled between calls. */
  private frames: StreamFrame[] = [];

  readonly take = (frame: StreamFrame): void => void this.frames.push(frame);

  settle(): void {
    for (const { events, missed } of this.frames.splice(0)) {
      insist(missed === 0, `${missed} events were missed`);
      for (const event of events) {
        if (event.type !== 'done') continue;
        const agents = this.open.get(event.order);
        insist(agents?.delete(event.agent) === true, `order ${event.order} ended twice for agent ${event.agent}`);
        if (agents?.size === 0) this.open.delete(event.order);
        this.ended++;
      }
    }
  }
}

export async function soak(rig: Rig): Promise<string> {
  const { client, scene, seconds } = rig;
  const world = WORLD;
  const orders = new OpenOrders();
  await client.call('world.create', { world, map: MAP, clock: 'realtime' });
  requireAll(await client.call('agents.spawn', scene.army()));
  const events = await client.subscribe({ world, agents: false }, orders.take);
  const observers = Array.from({ length: Math.min(PLAYERS, scene.agentCount) }, (_, id) => ({ id, agent: id }));
  requireAll(await client.call('observers.set', { world, observers }));
  for (const { id } of observers) await client.subscribe({ world, observer: id, rate: 10 });

  const parts = Array.from({ length: PARTS }, (): Reading[] => []);
  const startedAt = performance.now();
  for (let round = 0, part = 0; part < PARTS; round++) {
    await Promise.all([playRound(rig, round, orders), sleep(ROUND_MILLISECONDS)]);
    orders.settle();
    if (round % ROUNDS_OF_AN_INSTANCE === 0 || parts[part].length === 0) parts[part].push(await read(rig));
    if (performance.now() - startedAt > ((part + 1) * 1000 * seconds) / PARTS) part++;
  }

  await client.call('orders.submit', {
    world,
    orders: [{ type: 'stop', agents: scene.army().agents.map(({ id }) => id) }],
  });
  await client.call('frames.keyframe', { subscription: events.id });
  await client.call('world.stats', { world });
  orders.settle();
  insist(orders.open.size === 0, `${orders.open.size} orders never ended`);
  return reportOn(parts, orders.ended, seconds, await metricsOf(rig));
}

async function playRound({ client, scene }: Rig, round: number, orders: OpenOrders): Promise<void> {
  const world = WORLD;
  const moves = scene.moves(SQUAD_ORDERS, LARGEST_SQUAD);
  const { ids, errors } = await client.call('orders.submit', { ...moves, requestKey: `round ${round}` });
  requireAll({ errors });
  for (const [index, id] of ids.entries()) orders.open.set(id as number, new Set(moves.orders[index].agents));

  const journeys = scene.journeys(PATHS);
  const [{ from }] = journeys.queries;
  // A stamp and not a wall, so that every path stays complete and can be checked.
  requireAll(
    await client.call('obstacles.add', { world, obstacles: [{ id: round, circle: { at: from, radius: 3 }, cost: 9 }] }),
  );
  if (round >= STANDING_OBSTACLES)
    requireAll(await client.call('obstacles.remove', { world, ids: [round - STANDING_OBSTACLES] }));

  const instance = `instance ${Math.floor(round / ROUNDS_OF_AN_INSTANCE)}`;
  if (round % ROUNDS_OF_AN_INSTANCE === 0) {
    await client.call('world.create', { world: instance, map: MAP, clock: 'realtime' });
    await client.call('minds.define', { world: instance, files: ['critter.yaml'] });
  }
  const guests = scene
    .journeys(GUESTS)
    .queries.map(({ to }, index) => ({ id: scene.agentCount + round * GUESTS + index, at: to }));
  requireAll(await client.call('agents.spawn', { world, agents: guests }));
  requireAll(await client.call('agents.transfer', { world, toWorld: instance, agents: guests }));
  requireAll(
    await client.call('agents.set', { world: instance, agents: guests.map(({ id }) => ({ id, mind: 'critter' })) }),
  );
  checkPaths(scene.rows, journeys, await client.call('paths.find', { ...journeys, world: instance }));
  if ((round + 1) % ROUNDS_OF_AN_INSTANCE === 0) await client.call('world.destroy', { world: instance });
}

function requireAll({ errors }: BatchResult): void {
  insist(errors.length === 0, `an item was refused: ${errors[0]?.error}`);
}

async function metricsOf({ server }: Rig): Promise<(name: string) => number> {
  const lines = (await (await fetch(`${server.url}/metrics`)).text()).split('\n');
  return (name) => Number(lines.find((line) => line.startsWith(`${name} `))?.slice(name.length));
}

async function read(rig: Rig): Promise<Reading> {
  const [metric, stats] = await Promise.all([metricsOf(rig), rig.client.call('world.stats', { world: WORLD })]);
  return {
    resident: metric('process_resident_memory_bytes') / MEBIBYTE,
    heap: metric('nodejs_heap_size_used_bytes') / MEBIBYTE,
    tick: stats.tickMs.median,
  };
}

function reportOn(parts: Reading[][], ended: number, seconds: number, metric: (name: string) => number): string {
  const medians = (key: keyof Reading): number[] => parts.map((part) => median(part.map((reading) => reading[key])));
  const resident = medians('resident');
  const growth = resident[PARTS - 1] / resident[1];
  const report = table([
    ['Medians up to second', ...parts.map((_, part) => `${Math.round(((part + 1) * seconds) / PARTS)}`)],
    ['resident MB', ...resident.map((value) => value.toFixed(0))],
    ['main heap MB', ...medians('heap').map((value) => value.toFixed(0))],
    ['tick ms', ...medians('tick').map((value) => value.toFixed(1))],
  ]);
  for (const name of ['marchfield_worlds_stopped', 'marchfield_snapshots_total{outcome="failed"}'])
    insist(metric(name) === 0, `${name} is ${metric(name)}`);
  insist(seconds < FLAT.fromSeconds || growth <= FLAT.maxGrowth, `memory grew ${growth.toFixed(2)} times\n${report}`);
  const snapshots = metric('marchfield_snapshots_total{outcome="written"}');
  return `${report}\n\n${ended.toLocaleString('en-US')} orders of an agent ended, each once. ${snapshots} snapshots were written.`;
}
