import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pino } from 'pino';
import { expect, it, onTestFinished, vi } from 'vitest';
import { replay } from '../../../src/engine/persistence/replay.js';
import { engineSettings } from '../../../src/engine/settings.js';
import { move } from '../../support/engine.js';
import { openRows, range } from '../../support/oracle.js';
import { temporaryFolder } from '../../support/process.js';
import { storedEngine } from '../../support/stored.js';

it('a world goes on while a long hash is worked out, and its recording replays to that hash', async () => {
  const [record, world] = [temporaryFolder(), 'zone'];
  const { call, engine } = await storedEngine({ record, hashTicks: 4 });
  await call('map.load', { name: 'yard', rows: openRows(64, 64) });
  await call('world.create', { world, map: 'yard' });
  await call('agents.spawn', { world, agents: range(400).map((id) => ({ id, at: [2 + (id % 20), 2 + id / 20] })) });
  // Every step of work seems to use up its time slice.
  let now = performance.now();
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => {
    now += 10;
    return now;
  });
  onTestFinished(() => clock.mockRestore());
  let ticksWhileHashing = 0;
  for (const id of range(14)) {
    await call('orders.submit', { world, orders: [move([id], [60, 60])] });
    await call('world.step', { world, ticks: 1 });
    if (engine.context.worlds.get(world).journal.hashing) ticksWhileHashing++;
  }
  clock.mockRestore();
  await engine.stop();
  expect(ticksWhileHashing).toBeGreaterThan(3);
  const settings = engineSettings.parse({ workers: 0 });
  const report = await replay(join(record, readdirSync(record)[0]), settings, pino({ level: 'silent' }), () => {});
  expect(report).toMatchObject({ lastTick: 14, matches: 4, difference: undefined });
});
