// A transfer whose other world is destroyed, stopped or lost while the first is waiting for its answer.
import { expect, it } from 'vitest';
import { unavailable } from '../../src/cluster/failures.js';
import { Peers } from '../../src/cluster/routing/peers.js';
import { describeCluster, eventually, Nats, surely } from '../support/cluster/cluster.js';
import { intercept, joinInside } from '../support/cluster/inside.js';
import { openStore } from '../support/cluster/store.js';
import { openRows, range } from '../support/oracle.js';

const COUNT = 50;
const agents = range(COUNT).map((id) => ({ id, at: [2 + id, 5] }));
const TRANSFER = { world: 'a', toWorld: 'b', agents, requestKey: 'transfer' };

function signal() {
  const made = {};
  made.promise = new Promise((resolve) => {
    made.resolve = resolve;
  });
  return made;
}

/** Node `one` has `a`, with the agents, and `c`. Node `two` has `b`. The transfer is held before or after its arrival. */
async function begin(hasArrived) {
  const nats = await new Nats().start();
  const [one, two] = [await joinInside(nats, 'one'), await joinInside(nats, 'two')];
  const call = (method, params) => surely(one, method, params);
  await call('map.load', { name: 'yard', rows: openRows(60, 10) });
  for (const [world, node] of Object.entries({ a: 'one', b: 'two', c: 'one' })) {
    await call('world.create', { world, map: 'yard' });
    await call('world.migrate', { world, node });
  }
  await call('agents.spawn', { world: 'a', agents });
  const [reached, released] = [signal(), signal()];
  const hold = intercept(Peers, 'ask', async (ask, _, name, request) => {
    if (name !== 'arrive' || request.world !== 'b') return ask();
    hold.mockRestore();
    if (hasArrived) await ask();
    reached.resolve(request);
    await released.promise;
    throw unavailable('the answer was lost');
  });
  const first = one.call('agents.transfer', TRANSFER).catch(({ code }) => code);
  const request = await reached.promise;
  const store = await openStore(nats);
  return {
    one,
    two,
    call,
    store,
    counts: (...worlds) => Promise.all(worlds.map(async (world) => (await call('world.stats', { world })).agents)),
    goOn: () => call('agents.transfer', { ...TRANSFER, world: 'b', toWorld: 'c' }),
    finish() {
      released.resolve();
      return first;
    },
    /** As a former owner of `a` would, who was frozen with it in hand. */
    askAgain: () => one.askOwner('arrive', request, true),
    /** Its next owner cannot restore `b`. The function gives its snapshots back. */
    async fail({ losesJournal = false } = {}) {
      await two.context.store.checkpointers.get(two.hosted('b')).saveLast();
      const { id } = await store.recordOf('b');
      const names = await store.objectNames(`world-${id}`);
      const snapshots = await Promise.all(names.map((name) => store.objects.getBlob(name)));
      await store.loseSnapshots('b');
      if (losesJournal) await store.streams.purge(store.names.journal, { filter: `marchfield.journal.${id}` });
      await two.stop();
      await eventually(async () => expect((await store.recordOf('b')).fault).toBeDefined());
      return () => Promise.all(names.map((name, index) => store.objects.putBlob({ name }, snapshots[index])));
    },
  };
}

describeCluster('a transfer whose answer is lost', () => {
  it('finds the answer of a destroyed world however long it takes, and the janitor removes that only afterwards', async () => {
    const { one, call, store, counts, goOn, finish } = await begin(true);
    await goOn();
    await call('world.destroy', { world: 'b' });
    for (const _ of range(2)) await store.sweep();
    expect(await finish()).toEqual({ errors: [] });
    expect(await counts('a', 'c')).toEqual([0, COUNT]);
    await one.context.store.checkpointers.get(one.hosted('a')).saveLast();
    await store.sweep();
    expect(await store.objectNames('answers-')).toEqual([]);
  });

  it('gives its result to a keyed repeat that comes while it is open and the other world is gone', async () => {
    const { one, call, goOn, finish } = await begin(true);
    await goOn();
    await call('world.destroy', { world: 'b' });
    const repeat = one.call('agents.transfer', TRANSFER);
    // By the time of its own refusal, the repeat has found that the world is gone.
    await expect(one.call('agents.transfer', { ...TRANSFER, world: 'c' })).rejects.toThrow(/^unknownWorld/);
    expect(await Promise.all([repeat, finish()])).toEqual([{ errors: [] }, { errors: [] }]);
  });

  it.each([
    ['its journal tells', false],
    ['its journal is lost too', true],
  ])('lets go of agents who went on through a world that was destroyed as failed, when %s', async (_, losesJournal) => {
    const { call, store, counts, goOn, fail, finish } = await begin(true);
    await goOn();
    await fail({ losesJournal });
    await call('world.destroy', { world: 'b' });
    await store.sweep();
    expect(await finish()).toEqual({ errors: [] });
    expect(await counts('a', 'c')).toEqual([0, COUNT]);
  });

  it('keeps agents who never reached a world that was destroyed as failed', async () => {
    const { call, counts, fail, finish } = await begin(false);
    await fail();
    await call('world.destroy', { world: 'b' });
    expect(await finish()).toBe('unknownWorld');
    expect(await counts('a')).toEqual([COUNT]);
  });

  it.each([
    [true, { errors: [] }, [0, COUNT]],
    [false, 'badState', [COUNT, 0]],
  ])(
    'ends while the other world is failed, and holds when that is back (arrived: %s)',
    async (hasArrived, end, split) => {
      const { counts, fail, finish, askAgain } = await begin(hasArrived);
      const mend = await fail();
      expect(await finish()).toEqual(end);
      await mend();
      await counts('b');
      await askAgain();
      expect(await counts('a', 'b')).toEqual(split);
    },
  );

  it('stays refused by a stopped world once that is revived', async () => {
    const { two, call, counts, finish, askAgain } = await begin(false);
    two.hosted('b').stop(new Error('a broken invariant'));
    expect(await finish()).toBe('badState');
    await call('world.migrate', { world: 'b', node: 'one' });
    expect((await askAgain()).refusal.code).toBe('badState');
    expect(await counts('a', 'b')).toEqual([COUNT, 0]);
    expect(await call('agents.transfer', TRANSFER)).toEqual({ errors: [] });
    expect(await counts('a', 'b')).toEqual([0, COUNT]);
  });
});
