// A node dies between the effect of a keyed call and the storing of its result.
import { expect, it } from 'vitest';
import { describeCluster, startCluster } from '../support/cluster/cluster.js';
import { openStore } from '../support/cluster/store.js';
import { openRows } from '../support/oracle.js';

const YARD = { name: 'yard', rows: openRows(8, 8) };
const ZONE = { world: 'zone', map: 'yard' };

async function begin() {
  const { nats, nodes } = await startCluster({ names: ['a', 'b'] });
  const store = await openStore(nats);
  const { call } = nodes[1];
  return {
    call,
    worlds: async () => (await call('world.list')).worlds.map(({ world }) => world),
    /** Makes the call, and takes back the last thing that it stored. The function repeats it at the other node. */
    async cutShort(method, given) {
      const params = { ...given, requestKey: method };
      const result = await nodes[0].call(method, params);
      const { state } = await store.streams.info('KV_marchfield-keys');
      const { subject } = await store.streams.getMessage('KV_marchfield-keys', { seq: state.last_seq });
      await store.streams.purge('KV_marchfield-keys', { filter: subject });
      return async () => expect(await call(method, params)).toEqual(result);
    },
  };
}

describeCluster('the repeat of a keyed call whose result was not stored', () => {
  it('ends no new world or map of that name', async () => {
    const { call, worlds, cutShort } = await begin();
    await call('map.load', YARD);
    await call('world.create', ZONE);
    const destroyAgain = await cutShort('world.destroy', { world: 'zone' });
    const unloadAgain = await cutShort('map.unload', { name: 'yard' });
    await call('map.load', YARD);
    await unloadAgain();
    await call('world.create', ZONE);
    await destroyAgain();
    expect(await worlds()).toEqual(['zone']);
  });

  it('gets the first result of a call that made something', async () => {
    const { call, cutShort } = await begin();
    const repeats = [await cutShort('map.load', YARD), await cutShort('world.create', ZONE)];
    await call('world.step', { world: 'zone', ticks: 3 });
    const { data } = await call('world.snapshot', { world: 'zone' });
    repeats.push(await cutShort('world.restore', { world: 'copy', data }));
    await call('world.step', { world: 'copy' });
    for (const repeat of repeats) await repeat();
  });

  it('makes nothing again that has been ended since', async () => {
    const { call, cutShort } = await begin();
    const repeats = [await cutShort('map.load', YARD), await cutShort('world.create', ZONE)];
    await call('world.destroy', { world: 'zone' });
    await call('map.unload', { name: 'yard' });
    for (const repeat of repeats) await repeat();
    expect((await call('map.list')).maps).toEqual([]);
  });

  it('moves no new world of that name', async () => {
    const { call, cutShort } = await begin();
    await call('map.load', YARD);
    await call('world.create', ZONE);
    const moveAgain = await cutShort('world.migrate', { world: 'zone' });
    await call('world.destroy', { world: 'zone' });
    await call('world.create', ZONE);
    await expect(moveAgain()).rejects.toThrow(/^unknownWorld/);
    expect((await call('cluster.status')).worlds[0].epoch).toBe(1);
  });

  it('leaves the key of a refused call free', async () => {
    const { call, worlds } = await begin();
    await call('map.load', YARD);
    await call('world.create', ZONE);
    await expect(call('map.unload', { name: 'yard', requestKey: 'key' })).rejects.toThrow(/^badState/);
    await expect(call('world.destroy', { world: 'none', requestKey: 'key' })).rejects.toThrow(/^unknownWorld/);
    await call('world.destroy', { world: 'zone', requestKey: 'key' });
    await expect(call('world.create', { ...ZONE, requestKey: 'key' })).rejects.toThrow(/used for another call/);
    expect(await worlds()).toEqual([]);
  });
});
