// Pushed frames, which a round makes together and writes as bytes.
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Mirror } from '../../src/client/mirror.js';
import { seededRandom } from '../../src/core/random.js';
import { InPlaceWriter } from '../../src/engine/streams/kernels/in-place-writer.js';
import { encode } from '../../src/protocol/codec.js';
import { move, startEngine } from '../support/engine.js';
import { range } from '../support/oracle.js';
import { recordingReader } from '../support/readers.js';

const open = (side) => ({ rows: Array(side).fill('.'.repeat(side)) });
const lattice = (count) => range(count).map((id) => ({ id, at: [2 + 2 * (id % 60), 2 + 2 * Math.floor(id / 60)] }));
const slope = {
  mesh: {
    vertices: [
      [0, 0, 0],
      [130, 9, 0],
      [130, 9, 130],
      [0, 0, 130],
    ],
    polygons: [[0, 1, 2, 3]],
  },
};

describe('the bytes of a pushed frame', () => {
  it.each([
    ['a flat map', open(130), ([x, y]) => [x, y]],
    ['a slope', slope, ([x, y]) => [x, (9 * x) / 130, y]],
  ])('are those of the pulled one on %s, at each width of a header', async (_, source, point) => {
    const engine = await startEngine();
    const world = await engine.world(source);
    const reader = recordingReader();
    const agents = lattice(2900).map(({ id, at }) => ({ id, at: point(at) }));
    for (const params of [{}, { agents: false }]) await world.call('subscribe', params, { reader });
    const pulled = [await world.call('subscribe'), await world.call('subscribe', { agents: false })];
    const expectSameBytes = async () => {
      const messages = [];
      for (const [index, { subscription }] of pulled.entries()) {
        const frame = await engine.call('frames.pull', { subscription });
        messages.push(encode([2, 'frame', [{ ...frame, subscription: index + 1 }]]));
      }
      expect(Buffer.concat(reader.parcels.splice(0)).equals(Buffer.concat(messages))).toBe(true);
    };
    await expectSameBytes();
    for (const count of [1, 11, 16, 32, 64, 128, 256, 2900]) {
      const some = agents.slice(0, count);
      const ids = some.map(({ id }) => id);
      for (const change of [
        () => world.spawn(...some),
        () => world.order(...ids.slice(0, 20).map((id) => move([id], point([100, 120])))),
        () => world.set(...ids.map((id) => ({ id, team: 70_000 }))),
        () => world.batch('agents.remove', { ids }),
      ]) {
        await change();
        await world.step();
        await expectSameBytes();
      }
    }
  });

  it('have any value of an event as the codec writes it', () => {
    const texts = ['', 'x'.repeat(31), 'x'.repeat(32), 'café', '進め'];
    for (const value of [
      0,
      127,
      128,
      255,
      256,
      65_535,
      65_536,
      2 ** 32 - 1,
      2n ** 32n,
      -1,
      0.5,
      true,
      null,
      [1, 2.5],
      ...texts,
    ]) {
      const writer = new InPlaceWriter();
      writer.bytes = new Uint8Array(64);
      writer.writeRecord({ value, next: false });
      expect([...writer.bytes.subarray(0, writer.end)]).toEqual([...encode({ value, next: false })]);
    }
  });
});

describe('a round', () => {
  it.each([
    ['are searched for', 2, 12],
    ['are swept for', 40, 30],
  ])('shows just those in range, of every tier, when they %s', async (how, observers, enter) => {
    const random = seededRandom(observers);
    const anywhere = () => [1 + 598 * random(), 1 + 598 * random()];
    const engine = await startEngine();
    const world = await engine.world(open(600), { lod: { near: 4, far: 8 }, routeBudget: 1e9 });
    const teamOf = (id) => (id % 1000 === 999 ? 1 : 2);
    await world.spawn(...range(3000).map((id) => ({ id, at: anywhere(), speed: 1 + 19 * random(), team: teamOf(id) })));
    await world.batch('observers.set', { observers: range(observers).map((id) => ({ id, agent: id })) });
    await world.order(...range(3000).map((id) => move([id], anywhere())));
    const reader = recordingReader();
    const streams = [...range(observers).map((observer) => ({ observer })), { team: 1 }];
    for (const params of streams) await world.call('subscribe', { ...params, enter, leave: enter + 3 }, { reader });
    const mirrors = streams.map(() => new Mirror());
    const searches = vi.spyOn(engine.context.worlds.get(world.name).world.spatialHash, 'search');
    let shown = streams.map(() => new Set());
    let leftCount = 0;
    for (let tick = 0; tick < 30; tick++) {
      if (tick > 0) await world.step();
      for (const frame of reader.takeFrames()) leftCount += mirrors[frame.subscription - 1].apply(frame).left.length;
      const agents = await world.agents();
      shown = streams.map(({ observer }, index) => {
        const centres = agents.filter(({ id }) => (observer === undefined ? teamOf(id) === 1 : id === observer));
        const seen = agents.filter(({ id, at: [x, y] }) =>
          centres.some(
            ({ at }) => (at[0] - x) ** 2 + (at[1] - y) ** 2 <= (enter + (shown[index].has(id) ? 3 : 0)) ** 2,
          ),
        );
        expect(new Map([...mirrors[index].agents].map(([id, { at }]) => [id, at]))).toEqual(
          new Map(seen.map(({ id, at }) => [id, at])),
        );
        return new Set(seen.map(({ id }) => id));
      });
    }
    expect(leftCount).toBeGreaterThan(10);
    expect(searches.mock.calls.length > 30 * observers).toBe(how === 'are searched for');
  });

  it('keeps an agent that is spawned again in another slot, between the two radii', async () => {
    const world = await (await startEngine()).world(open(64));
    await world.spawn({ id: 0, at: [25, 20] });
    await world.batch('observers.set', { observers: [{ id: 1, at: [20, 20] }] });
    const reader = recordingReader();
    await world.call('subscribe', { observer: 1, enter: 10, leave: 14, format: 'plain' }, { reader });
    await world.batch('agents.remove', { ids: [0] });
    await world.spawn({ id: 5, at: [20, 32] }, { id: 0, at: [32, 20] });
    await world.step();
    expect(reader.takeFrames()[1]).toMatchObject({ entered: [], changed: [{ id: 0, at: [32, 20] }], left: [] });
  });

  it.each([0, 2000])(
    'shows one inside a carrier only to its team and the whole world, among %i others',
    async (count) => {
      const world = await (await startEngine()).world(open(200));
      await world.spawn(...lattice(count).map(({ id, at }) => ({ id: 10 + id, at, team: 3 })));
      await world.spawn(
        { id: 1, at: [150, 150], team: 1 },
        { id: 2, at: [152, 150], team: 1 },
        { id: 3, at: [155, 150], team: 2 },
      );
      await world.batch('observers.set', { observers: [{ id: 1, agent: 3 }] });
      await world.batch('agents.mount', { riders: [{ agent: 2, carrier: 1, inside: true }] });
      const seen = [];
      for (const params of [{}, { team: 1 }, { team: 2 }, { observer: 1 }]) {
        const reader = recordingReader();
        await world.call('subscribe', { ...params, format: 'plain' }, { reader });
        seen.push(reader.takeFrames()[0].entered.flatMap(({ id }) => (id < 10 ? [id] : [])));
      }
      expect(seen).toEqual([
        [1, 2, 3],
        [1, 2, 3],
        [1, 3],
        [1, 3],
      ]);
    },
  );

  it("gives a connection all its frames in one piece, and another connection's apart", async () => {
    const world = await (await startEngine()).world(open(130));
    await world.spawn(...lattice(100));
    const readers = [recordingReader(), recordingReader()];
    for (const index of range(6)) await world.call('subscribe', {}, { reader: readers[index % 2] });
    for (const reader of readers) reader.takeFrames();
    await world.step();
    expect(readers.map(({ parcels }) => parcels.length)).toEqual([1, 1]);
    expect(readers[1].takeFrames().map(({ subscription }) => subscription)).toEqual([2, 4, 6]);
  });

  it('stops at the backlog, and the frames that wait take turns, lose nothing and count in the next tick', async () => {
    const world = await (await startEngine()).world(open(130));
    const agents = lattice(100);
    await world.spawn(...agents);
    const reader = recordingReader();
    for (const _ of range(5)) await world.call('subscribe', {}, { reader });
    const mirrors = reader.takeFrames().map((frame) => {
      const mirror = new Mirror();
      mirror.apply(frame);
      return mirror;
    });
    const take = () =>
      reader.takeFrames().map((frame) => {
        const { changed, left } = mirrors[frame.subscription - 1].apply(frame);
        return `${frame.subscription} at ${frame.tick}: ${changed.length} ${left.length}`;
      });
    await world.set(...agents.map(({ id }) => ({ id, team: 3 })));
    // A frame of 100 agents has about 4,300 bytes.
    reader.drain(5000);
    await world.step();
    expect(take()).toEqual(['1 at 1: 100 0', '2 at 1: 100 0']);
    await world.batch('agents.remove', { ids: [7] });
    await world.step();
    expect(take()).toEqual([]);
    reader.drain(5000);
    expect(take()).toEqual(['3 at 2: 99 1', '4 at 2: 99 1']);

    const realNow = performance.now.bind(performance);
    let added = 0;
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => realNow() + added);
    onTestFinished(() => clock.mockRestore());
    const { pushEncoded } = reader;
    reader.pushEncoded = (messages) => {
      added = 1e6;
      pushEncoded(messages);
    };
    reader.drain(Infinity);
    expect(take()).toEqual(['5 at 2: 99 1', '1 at 2: 0 1', '2 at 2: 0 1']);
    await world.step(2);
    const { ticks } = await world.call('world.stats', { ticksAfter: 2 });
    expect(ticks.map(({ phaseMs }) => phaseMs.streams >= 1e6)).toEqual([true, false]);
  });
});
