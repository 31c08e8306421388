// Whatever comes and goes must leave nothing behind.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { describe, expect, it } from 'vitest';
import { MEBIBYTE } from '../../src/core/limits.js';
import { move } from '../support/engine.js';
import { range, rowsWhere } from '../support/oracle.js';
import { storedEngine } from '../support/stored.js';

const TIMES = process.env.MARCHFIELD_SOAK ? 10 : 1;
const rows = rowsWhere(40, 40, (x, y) => (x === 20 && y > 5 ? '#' : '.'));

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

/** Buffers are freed a moment after the collection that finds them. */
async function heldMegabytes() {
  for (const _ of range(3)) await sleep(20, collectGarbage());
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return (heapUsed + arrayBuffers) / MEBIBYTE;
}

async function yard(source = {}) {
  // The build, since the sources run several times slower under the test runner.
  const server = await storedEngine({ isBuilt: true, tileCacheMegabytes: 0.25 });
  await server.call('map.load', { name: 'yard', rows, ...source });
  return server;
}

async function playRound({ call }, world, round) {
  const ids = range(3).map((index) => 3 * round + index);
  await call('agents.spawn', { world, agents: ids.map((id) => ({ id, at: [2 + (id % 7), 30] })) });
  await call('orders.submit', {
    world,
    orders: [move(ids, [25 + (round % 13), 20], { routing: round % 8 ? 'auto' : 'flow' })],
  });
  await call('obstacles.add', {
    world,
    obstacles: [{ id: round, circle: { at: [10 + (round % 23), 12], radius: 1 } }],
  });
  await call('world.step', { world, ticks: round % 4 });
  await call('obstacles.remove', { world, ids: [round] });
  await call('agents.remove', { world, ids });
}

describe('counts and memory are back where they began', { timeout: 120_000 * TIMES }, () => {
  it.each([
    ['grid', {}],
    ['navmesh', { as: 'mesh' }],
  ])('after 10,000 rounds of spawn, order, obstacle and remove on a %s', async (_, source) => {
    const server = await yard(source);
    const world = 'zone';
    await server.call('world.create', { world, map: 'yard' });
    const play = async (first, end) => {
      for (let round = first; round < end; round++) await playRound(server, world, round);
      await server.call('world.step', { world, ticks: 40 });
      const { agents, awakeAgents, obstacles, flowFields, routes, events } = await server.call('world.stats', {
        world,
      });
      expect([agents, awakeAgents, obstacles, flowFields, routes.waiting, routes.inFlight, events.kept]).toEqual(
        range(7).fill(0),
      );
      const { data } = await server.call('world.snapshot', { world });
      return { saved: data.length, shared: server.engine.measures().maps[0].bytes, held: await heldMegabytes() };
    };
    // Compiled code is on the heap too, and most of it is there after 4,000 rounds.
    const before = await play(0, 5000);
    const after = await play(5000, 5000 + 10_000 * TIMES);
    // Counters take a few more bytes as they grow.
    expect(after.saved - before.saved).toBeLessThan(32);
    expect(after.shared).toBeLessThanOrEqual(1.05 * before.shared);
    expect(after.held - before.held).toBeLessThan(1);
  });

  it('after 1,000 worlds have been made and destroyed', async () => {
    const server = await yard();
    const play = async (first, end) => {
      for (let round = first; round < end; round++) {
        const world = `instance ${round}`;
        await server.call('world.create', { world, map: 'yard' });
        await server.call('subscribe', { world, expireSeconds: 0.1 });
        await playRound(server, world, round);
        await server.call('obstacles.add', { world, obstacles: [{ id: 1, circle: { at: [9, 9], radius: 2 } }] });
        await server.call('world.destroy', { world });
      }
      await sleep(150);
      const handles =
        process.getActiveResourcesInfo().length +
        (process.platform === 'linux' ? readdirSync('/proc/self/fd').length : 0);
      return { handles, shared: server.engine.measures().maps[0].bytes, held: await heldMegabytes() };
    };
    // Compiled code is on the heap too, and a longer run compiles more.
    const warmed = 300 * TIMES;
    const before = await play(0, warmed);
    const after = await play(warmed, warmed + 1000 * TIMES);
    expect(readdirSync(join(server.data, 'worlds'))).toEqual([]);
    expect(after.handles).toBeLessThanOrEqual(before.handles + 2);
    expect(after.shared).toBeLessThanOrEqual(1.05 * before.shared);
    expect(after.held - before.held).toBeLessThan(1.5);
  });
});

it('1,000 small worlds run in one process, and come back after a crash', { timeout: 120_000 }, async () => {
  const server = await yard();
  const worlds = range(1000).map((index) => `instance ${index}`);
  const before = await heldMegabytes();
  for (const world of worlds) {
    await server.call('world.create', { world, map: 'yard' });
    await server.call('agents.spawn', { world, agents: range(5).map((id) => ({ id, at: [2, 2 + id], speed: 6 })) });
    await server.call('orders.submit', { world, orders: [move(range(5), [5, 4])] });
  }
  expect(((await heldMegabytes()) - before) / worlds.length).toBeLessThan(0.25);
  await server.quiet();
  const again = await server.afterCrash();
  const steps = await Promise.all(worlds.map((world) => again.call('world.step', { world, ticks: 50 })));
  expect(steps.flatMap(({ events }) => events).filter(({ outcome }) => outcome === 'arrived')).toHaveLength(5000);
});
