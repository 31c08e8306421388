import { describe, expect, it, onTestFinished } from 'vitest';
import { spawnServer } from '../../../dist/src/client/index.js';
import { LIMITS } from '../../../src/core/limits.js';
import { decode, encode } from '../../../src/protocol/codec.js';
import { startEngine } from '../../support/engine.js';
import { openRows, range } from '../../support/oracle.js';
import { resealSnapshot } from '../../support/stored.js';

async function saved() {
  const engine = await startEngine();
  const world = await engine.world({ rows: openRows(20, 20) });
  await world.spawn(...range(10).map((id) => ({ id, at: [2 + id, 5] })));
  const { data } = await world.call('world.snapshot');
  const upload = (offset, end) =>
    engine.call('world.upload', { world: 'copy', offset, data: data.subarray(offset, end) });
  return { engine, world, data, upload, restore: () => engine.call('world.restore', { world: 'copy' }) };
}

describe('a snapshot in parts', () => {
  it('comes back as the same world, with no waiting between the calls, and is then let go of', async () => {
    const { engine, world, data, upload, restore } = await saved();
    const replies = await Promise.all([upload(0, 10), upload(10, 900), upload(900), restore()]);
    expect(replies).toEqual([{ bytes: 10 }, { bytes: 900 }, { bytes: data.length }, { world: 'copy', tick: 0 }]);
    expect(await engine.attach('copy').hash()).toBe(await world.hash());
    await engine.call('world.destroy', { world: 'copy' });
    await expect(restore()).rejects.toThrow('badParams: data: give it, or upload a snapshot for world "copy" first');
  });

  it('waits for a map that was sent ahead of it', async () => {
    const { world, data } = await saved();
    const engine = await startEngine();
    const [, , restored] = await Promise.all([
      engine.call('map.load', { name: world.name, rows: openRows(20, 20) }),
      engine.call('world.upload', { world: 'copy', offset: 0, data }),
      engine.call('world.restore', { world: 'copy' }),
    ]);
    expect(restored).toEqual({ world: 'copy', tick: 0 });
  });

  it('is what the Node client makes of one that is over the limit of a message', async () => {
    const client = await spawnServer({ workers: 0 });
    onTestFinished(() => client.destroy());
    const { world, data } = await saved();
    await client.map.load({ name: world.name, rows: openRows(20, 20) });
    const sectionsAt = 44 + data.readUInt32LE(40);
    const sections = { ...decode(data.subarray(sectionsAt)), padding: Buffer.alloc(LIMITS.messageBytes) };
    const padded = resealSnapshot(Buffer.concat([data.subarray(0, sectionsAt), encode(sections)]));
    expect(await client.world.restore({ world: 'copy', data: padded })).toEqual({ world: 'copy', tick: 0 });
    expect((await client.world.hash({ world: 'copy' })).hash).toBe(await world.hash());
  });

  it('names a gap, and can be finished after a restore that came too soon', async () => {
    const { upload, restore } = await saved();
    await upload(0, 500);
    await expect(upload(600)).rejects.toThrow('badParams: offset: 500 bytes have come');
    await expect(restore()).rejects.toThrow(/^badSnapshot: .*cut short/);
    await upload(500);
    expect(await restore()).toEqual({ world: 'copy', tick: 0 });
  });
});
