import { expect, it, vi } from 'vitest';
import { MEBIBYTE } from '../../src/core/limits.js';
import { ground } from '../support/armies.js';
import { startEngine } from '../support/engine.js';

it('the memory of maps that workers have searched comes back once they are unloaded', async () => {
  const engine = await startEngine({ workers: 1 });
  const rows = ground(256, 256, [100, 0, 102, 200]);
  async function loadAndDrop(megabytes) {
    for (let bytes = 0; bytes < megabytes * MEBIBYTE; ) {
      const world = await engine.world({ rows });
      expect((await world.path([1, 1], [250, 1])).status).toBe('complete');
      await world.call('world.destroy');
      await engine.call('map.unload', { name: world.name });
      bytes += world.map.bytes;
    }
  }
  await loadAndDrop(40);
  const before = process.memoryUsage.rss();
  await loadAndDrop(120);
  await vi.waitFor(() => expect(process.memoryUsage.rss() - before).toBeLessThan(60 * MEBIBYTE), 20_000);
});
