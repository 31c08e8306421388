import { describe, expect, it } from 'vitest';
import { runSliced } from '../../../src/engine/dispatch/time-slicing.js';
import { prepareSnapshot, takeSnapshot } from '../../../src/engine/persistence/snapshots/snapshot.js';
import { move, startEngine } from '../../support/engine.js';
import { range } from '../../support/oracle.js';

describe("a snapshot's buffer", () => {
  it('serves again until the world outgrows it, and leaves no trace in the bytes', async () => {
    const engine = await startEngine();
    const world = await engine.world({ rows: range(200).map(() => '.'.repeat(200)) });
    const hosted = engine.context.worlds.get(world.name);
    const spawn = (first, count) =>
      world.spawn(...range(count).map((index) => ({ id: first + index, at: [1 + (index % 190), 1 + index / 190] })));
    const bytesWith = async (buffer) =>
      Buffer.concat(await runSliced(await runSliced(takeSnapshot(hosted, buffer, true))));
    await spawn(1, 10_000);
    const first = await runSliced(prepareSnapshot(hosted));
    await bytesWith(first);
    expect(hosted.snapshotBytes).toBeGreaterThan(0);

    await world.order(move([1, 2, 3], [100, 150]));
    await world.step(10);
    await spawn(20_000, 1000);
    new Uint8Array(first).fill(0xff);
    expect(await runSliced(prepareSnapshot(hosted, first))).toBe(first);
    expect((await bytesWith(first)).equals(await bytesWith(await runSliced(prepareSnapshot(hosted))))).toBe(true);

    await spawn(30_000, 20_000);
    expect((await runSliced(prepareSnapshot(hosted, first))).byteLength).toBeGreaterThan(first.byteLength);
  });
});
