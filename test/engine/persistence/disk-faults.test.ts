// The system's calls are made to fail here. test/cli/data.test.ts has a real process meet a real limit.
import { afterEach, describe, expect, it, vi } from 'vitest';
import { openRows, range } from '../../support/oracle.js';
import { storedEngine } from '../../support/stored.js';

const disk = vi.hoisted(() => ({
  isFull: false,
  isFaulty: false,
  isRenameRefused: false,
  syncs: undefined,
  open: new Map(),
  synced: [],
}));

// As on Windows.
vi.mock('node:fs/promises', async (original) => {
  const fs = await original();
  const rename = async (from, to) => {
    if ([...disk.open.values()].some((path) => path.startsWith(`${from}/`))) throw new Error('a file in it is open');
    if (disk.isRenameRefused) throw new Error('another program has it open');
    return fs.rename(from, to);
  };
  return { ...fs, rename };
});

vi.mock('node:fs', async (original) => {
  const fs = await original();
  return {
    ...fs,
    statfsSync: (path) => ({ ...fs.statfsSync(path), ...(disk.isFull && { bavail: 0 }) }),
    writeSync(...given) {
      if (disk.isFaulty) throw Object.assign(new Error('input/output error'), { code: 'EIO', syscall: 'write' });
      return fs.writeSync(...given);
    },
    openSync(path, ...rest) {
      const descriptor = fs.openSync(path, ...rest);
      disk.open.set(descriptor, path);
      return descriptor;
    },
    closeSync(descriptor) {
      disk.open.delete(descriptor);
      fs.closeSync(descriptor);
    },
    fdatasync(descriptor, done) {
      disk.synced.push(disk.open.get(descriptor).split('worlds/')[1]);
      return disk.syncs ? disk.syncs.push(done) : fs.fdatasync(descriptor, done);
    },
  };
});

afterEach(() =>
  Object.assign(disk, { isFull: false, isFaulty: false, isRenameRefused: false, syncs: undefined, synced: [] }),
);

const world = 'zone';
const spawn = (server, id) => server.call('agents.spawn', { world, agents: [{ id, at: [1 + (id % 28), 9] }] });

async function zone(settings = {}, options = {}) {
  const server = await storedEngine(settings);
  await server.call('map.load', { name: 'yard', rows: openRows(30, 20) });
  await server.call('world.create', { world, map: 'yard', ...options });
  await spawn(server, 0);
  return server;
}

describe('a full disk', () => {
  it('refuses changes whole, serves reads, loses nothing, and is got over', async () => {
    const server = await zone();
    disk.isFull = true;
    let count = 1;
    const fill = async () => {
      for (; count < 10_000; count++) await spawn(server, count);
    };
    await expect(fill()).rejects.toThrow(/^busy: the disk is full/);
    await expect(server.call('world.create', { world: 'more', map: 'yard' })).rejects.toThrow(
      /^busy: the disk is full/,
    );
    await expect(server.call('map.load', { name: 'more', rows: ['.'] })).rejects.toThrow(/^busy: the disk is full/);
    await server.snapshot();
    expect((await server.call('map.list')).maps).toMatchObject([{ name: 'yard', worlds: [world] }]);
    expect((await server.call('agents.get', { world })).agents.map(({ id }) => id)).toEqual(range(count));
    expect(await (await server.afterCrash()).hash(world)).toBe(await server.hash(world));

    disk.isFull = false;
    await spawn(server, count);
    await server.snapshot();
    expect(server.engine.measures().snapshots).toMatchObject({ failed: 1, written: 1 });
    expect(await (await server.afterCrash()).hash(world)).toBe(await server.hash(world));
  });

  it('holds a clock whose ticks it cannot mark, and lets a world be destroyed', async () => {
    const server = await zone({}, { clock: 'realtime', tickRate: 1000 });
    const tick = async () => (await server.call('world.stats', { world })).tick;
    const waitFor = (check) => vi.waitFor(check, { interval: 1, timeout: 30_000 });
    const waitForRefusals = (count) =>
      waitFor(async () => (await tick()) && expect(server.engine.measures().journal.refusals).toBeGreaterThan(count));
    disk.isFull = true;
    await waitFor(() =>
      expect(tick().then(() => server.engine.measures().journal.refusals)).resolves.toBeGreaterThan(0),
    );
    const heldAt = await tick();
    await waitForRefusals(1);
    expect(await tick()).toBe(heldAt);
    disk.isFull = false;
    await waitFor(async () => expect(await tick()).toBeGreaterThan(heldAt));
    disk.isFull = true;
    await server.call('world.destroy', { world });
    expect((await (await server.afterCrash()).call('world.list')).worlds).toEqual([]);
  });
});

describe('a failing disk', () => {
  it('has nothing more acknowledged', async () => {
    const server = await zone();
    disk.isFaulty = true;
    await expect(spawn(server, 1)).rejects.toThrow('input/output error');
    disk.isFaulty = false;
    await expect(spawn(server, 2)).rejects.toThrow('input/output error');
    expect(await server.engine.broken).toMatchObject({ code: 'EIO' });
    expect((await (await server.afterStop()).call('world.stats', { world })).agents).toBe(1);
  });
});

describe('world.destroy', () => {
  it('does not let an earlier change be acknowledged unsynced', async () => {
    const server = await zone({ sync: 'always' });
    disk.synced = [];
    disk.isRenameRefused = true;
    server.engine.call('agents.spawn', { world, agents: [{ id: 1, at: [5, 5] }] });
    await expect(server.engine.call('world.destroy', { world })).rejects.toThrow();
    await server.engine.commit();
    expect(disk.synced).toContain('2-zone/1.journal');
  });

  it('renames no folder that has an open file, also just after a snapshot', async () => {
    const server = await zone({ sync: 'always' });
    await server.snapshot();
    await spawn(server, 1);
    await server.call('world.destroy', { world });
    expect([...disk.open.values()].filter((path) => path.startsWith(`${server.data}/worlds`))).toEqual([]);
    expect((await (await server.afterCrash()).call('world.list')).worlds).toEqual([]);
  });
});

describe('a realtime world that nobody reads', () => {
  it("is neither written nor synced for another's reply, and is both for its own", async () => {
    const server = await zone({ sync: 'always' }, { clock: 'realtime', tickRate: 1000 });
    const { store, worlds } = server.engine.context;
    clearInterval(store.timer);
    const ticked = () => {
      const { tick } = worlds.get(world).world;
      return vi.waitFor(() => expect(worlds.get(world).world.tick).toBeGreaterThan(tick));
    };
    await ticked();
    const { bytes } = store.groupCommit.counts;
    disk.synced = [];
    await server.call('hello');
    expect([store.groupCommit.counts.bytes, disk.synced]).toEqual([bytes, []]);
    store.runPeriodicWork();
    await server.call('hello');
    expect([store.groupCommit.counts.bytes > bytes, disk.synced]).toEqual([true, []]);
    for (const [method, params] of [
      ['agents.get', { world }],
      ['world.list', {}],
    ]) {
      await ticked();
      disk.synced = [];
      const { tick, worlds: listed } = await server.call(method, params);
      expect(disk.synced).toEqual(['2-zone/1.journal']);
      const again = await server.afterCrash({ sync: 'never' });
      expect((await again.call('world.stats', { world })).tick).toBeGreaterThanOrEqual(tick ?? listed[0].tick);
    }
  });
});

describe('sync always', () => {
  it("syncs a quiet world's new journal, after the old one", async () => {
    const server = await zone({ sync: 'always' });
    disk.synced = [];
    await server.snapshot();
    expect(disk.synced).toEqual(['2-zone/1.journal', '2-zone/2.journal']);
  });

  it('answers only after a sync that began after the change, and shares that among calls', async () => {
    const server = await zone({ sync: 'always' });
    const answered = [];
    const start = (id) => spawn(server, id).then(() => answered.push(id));
    const syncs = [];
    disk.syncs = syncs;
    const first = start(1);
    await vi.waitFor(() => expect(syncs).toHaveLength(1));
    const others = [start(2), start(3)];
    await new Promise(setImmediate);
    expect(answered).toEqual([]);
    syncs[0]();
    await first;
    await vi.waitFor(() => expect(syncs).toHaveLength(2));
    expect(answered).toEqual([1]);
    syncs[1]();
    await Promise.all(others);
    expect(syncs).toHaveLength(2);
  });
});
