import { describe, expect, it } from 'vitest';
import { runSliced } from '../../../src/engine/dispatch/time-slicing.js';
import { CopyMemory } from '../../../src/engine/persistence/snapshots/copy-memory.js';
import { prepareSnapshot, takeSnapshot } from '../../../src/engine/persistence/snapshots/snapshot.js';
import { move, startEngine } from '../../support/engine.js';
import { range } from '../../support/oracle.js';

describe("a snapshot's memory", () => {
  it('gives the same bytes however much was reserved, and is given back without a collection', async () => {
    const engine = await startEngine();
    const world = await engine.world({ rows: range(200).map(() => '.'.repeat(200)) });
    const hosted = engine.context.worlds.get(world.name);
    await world.spawn(...range(10_000).map((id) => ({ id, at: [1 + (id % 190), 1 + id / 190] })));
    await world.order(move([1, 2, 3], [100, 150]));
    await world.step(10);

    const memories = [await runSliced(prepareSnapshot(hosted)), await runSliced(CopyMemory.reserve(300_001))];
    const snapshots = [];
    for (const memory of [...memories, new CopyMemory()]) {
      const pieces = await runSliced(await runSliced(takeSnapshot(hosted, memory, true)));
      snapshots.push(Buffer.concat(pieces));
      await runSliced(memory.release());
      expect(hosted.snapshotBytes).toBeGreaterThan(snapshots[0].length / 2);
      expect(pieces.reduce((sum, { length }) => sum + length, 0)).toBeLessThan(snapshots[0].length / 2);
    }
    for (const snapshot of snapshots) expect(snapshot.equals(snapshots[0])).toBe(true);
  });
});
