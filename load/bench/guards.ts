// A zone of guards with players walking among them: the whole tick, and its share for perception and minds.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { seededRandom } from '../../src/core/random.js';
import type { WorldEvent } from '../../src/protocol/worlds.js';
import { percentiles } from '../drive/sample.js';
import { table } from '../table.js';
import { checkAccepted } from './crowds/crowd-contender.js';
import { centreOf, Rig } from './engine-rig.js';
import { figure } from './measure.js';
import { type GridCase, randomOpenCells } from './paths/grid-cases.js';

const GUARDS = 50_000;
const PLAYERS = 500;
const PLAYER_SPEED = 5;
const LEAD_IN_TICKS = 200;
const TIMED_TICKS = 400;
/** A player turns when it meets a wall, and otherwise about this often. */
const TICKS_BETWEEN_TURNS = 100;

export async function benchGuards(game: GridCase): Promise<string> {
  const rig = await Rig.start(1);
  const { name } = game;
  await populate(rig, game);
  const movePlayers = playersOf(rig, name);
  const times: Record<string, number[]> = { 'perception and minds': [], 'their orders': [], 'the whole tick': [] };
  const counts = new Map<string, number>();
  for (let tick = 0; tick < LEAD_IN_TICKS + TIMED_TICKS; tick++) {
    await movePlayers();
    const { events } = await rig.call('world.step', { world: name });
    const { ticks = [] } = await rig.call('world.stats', { world: name, ticksAfter: tick });
    times['perception and minds'].push(ticks[0].phaseMs.minds);
    times['their orders'].push(ticks[0].phaseMs.tasks);
    times['the whole tick'].push(ticks[0].ms);
    for (const { type } of events) counts.set(type, (counts.get(type) ?? 0) + 1);
    await rig.call('minds.answer', { world: name, answers: events.flatMap(answerTo) });
    await nextTurn();
  }
  const { tiers } = await rig.call('world.stats', { world: name });
  await rig.stop();
  if (!counts.has('action') || !counts.has('forgot')) throw new Error('no guard both attacked and lost a player');
  const rows = Object.entries(times).map(([part, all]) => [
    part,
    ...percentiles(all.slice(LEAD_IN_TICKS), [0.5, 0.99]).map(figure),
  ]);
  const title = `${figure(GUARDS)} guards and ${PLAYERS} players on ${name}, 1 worker`;
  const tally = [...Object.entries(tiers), ...counts].map(([key, count]) => `${figure(count)} ${key}`);
  return `${table([[title, 'p50 ms', 'p99 ms'], ...rows])}\nTiers and events: ${tally.join(', ')}.`;
}

async function populate(rig: Rig, game: GridCase): Promise<void> {
  const world = game.name;
  await rig.open(game);
  await rig.call('minds.define', { world, files: ['guard.yaml'] });
  const agents = randomOpenCells(game.source, PLAYERS + GUARDS, 7).map((cell, id) => ({
    id,
    at: centreOf(cell),
    ...(id < PLAYERS ? { team: 1, speed: PLAYER_SPEED } : { mind: 'guard' }),
  }));
  checkAccepted(await rig.call('agents.spawn', { world, agents }));
  checkAccepted(
    await rig.call('observers.set', {
      world,
      observers: agents.slice(0, PLAYERS).map(({ id }) => ({ id, agent: id })),
    }),
  );
}

/** The function sends each player's input for one tick. */
function playersOf(rig: Rig, world: string): () => Promise<void> {
  const random = seededRandom(PLAYERS);
  const anyDirection = (): number[] => {
    const angle = 2 * Math.PI * random();
    return [Math.cos(angle), Math.sin(angle)];
  };
  const directions = Array.from({ length: PLAYERS }, anyDirection);
  let number = 0;
  return async () => {
    number++;
    const { results } = await rig.call('avatars.input', {
      world,
      inputs: directions.map((direction, agent) => ({ agent, number, direction })),
    });
    for (const [agent, result] of results.entries())
      if (result?.status !== 'accepted' || random() * TICKS_BETWEEN_TURNS < 1) directions[agent] = anyDirection();
  };
}

function answerTo(event: WorldEvent): { request: number }[] {
  return event.type === 'action' ? [{ request: event.request }] : [];
}
