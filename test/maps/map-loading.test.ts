import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { checkUnits } from '../../src/maps/loading/level-units.js';
import { readMap } from '../../src/maps/loading/read-map.js';
import { checkerFor } from '../../src/protocol/check.js';
import { face, floor } from '../support/baking.js';
import { startEngine } from '../support/engine.js';
import { filesIn, storedEngine } from '../support/stored.js';

const ROWS = Array.from({ length: 20 }, () => '.'.repeat(20));
const level = (obj, more = {}) => ({ name: 'big', data: Buffer.from(obj), format: 'obj', ...more });
/** Its bake outlasts any test. */
const VAST = level(floor(0, 0, 3900, 3900));

describe.each([0, 1])('a long load, with %i workers,', (workers) => {
  it("holds up neither another world's new layer, nor the load or unload of another map", async () => {
    const engine = await startEngine({ workers });
    const world = await engine.world({ rows: ROWS });
    const load = engine.call('map.load', VAST).catch((error) => error.message);
    await world.spawn({ id: 1, at: [10, 10], radius: 2 });
    await engine.call('map.load', { name: 'small', rows: ROWS });
    await engine.call('map.unload', { name: 'small' });
    expect(await Promise.race([load, 'still loading'])).toBe('still loading');
  });

  it('is cancelled by map.unload, and leaves nothing behind', async () => {
    const server = await storedEngine({ workers });
    const load = server.call('map.load', VAST).catch((error) => error.message);
    while (!server.logged.some(({ msg }) => msg.includes('scale'))) await nextTurn();
    expect(await server.call('map.unload', { name: 'big' })).toEqual({});
    expect(await load).toBe('badState: the load of map "big" was cancelled by map.unload');
    expect(Object.keys(filesIn(server.data))).not.toContainEqual(expect.stringContaining('big'));
    const { loader } = server.engine.context;
    while (loader.loads.free < 4) await nextTurn();
    expect(await server.call('map.load', { name: 'big', rows: ROWS })).toMatchObject({ area: 400 });
  });

  it('is cancelled by a stop', async () => {
    const { call, engine } = await storedEngine({ workers });
    const load = call('map.load', VAST).catch((error) => error.message);
    await engine.stop();
    expect(await load).toBe('busy: the server is stopping, so the map was not loaded');
  });
});

it('a layer is built while every loading thread is in work that never yields', async () => {
  const engine = await startEngine({ workers: 1 });
  const world = await engine.world({ rows: ROWS });
  const stuck = Array.from({ length: 6 }, () => engine.context.loader.load(() => new Promise(() => {})));
  void Promise.allSettled(stuck);
  expect(await world.spawn({ id: 1, at: [10, 10], radius: 2 })).toEqual({ errors: [] });
});

it('a repeat of an earlier keyed unload cancels no new load', async () => {
  const { call } = await startEngine();
  const unload = () => call('map.unload', { name: 'm', requestKey: 'once' });
  await call('map.load', { name: 'm', rows: ROWS });
  await unload();
  await Promise.all([call('map.load', { name: 'm', rows: ROWS }), unload()]);
  expect((await call('map.list')).maps).toHaveLength(1);
});

describe('the unit of a level', () => {
  const wall = (x, z, length, height) => face([x, 0, z], [x + length, 0, z], [x + length, height, z], [x, height, z]);
  const walls = (count, length, height) =>
    Array.from({ length: count }, (_, index) => wall(10 * index, 20 * index, length, height)).join('');
  const HALL = floor(0, 0, 3000, 2000) + walls(6, 1500, 300) + walls(10, 120, 18);

  async function noticeFor(obj, more = {}) {
    const params = checkerFor('map.load')(level(obj, more));
    return checkUnits(await readMap(params, { landmarkMegabytes: 1 }), params);
  }

  it('is refused before the bake if its walls show centimetres', async () => {
    const { call } = await startEngine();
    await expect(call('map.load', level(HALL))).rejects.toThrow(/^badMap: .*walls 300 high.*set scale to 0\.01/);
    expect((await call('map.load', level(HALL, { scale: 0.01 }))).area).toBeCloseTo(570, -2);
  });

  it('is not questioned if the call has said it, or the bake is short', async () => {
    expect(await noticeFor(HALL, { scale: 1 })).toBeUndefined();
    expect(await noticeFor(HALL, { bake: { cellSize: 20, bodyHeight: 200 } })).toBeUndefined();
    expect(await noticeFor(floor(0, 0, 300, 300) + walls(4, 300, 200))).toBeUndefined();
  });

  it('is not questioned if most walls are as high as a house in metres', async () => {
    expect(await noticeFor(floor(0, 0, 3000, 2000) + walls(90, 60, 3) + walls(2, 10, 40))).toBeUndefined();
  });

  it.each([
    ['open ground', ''],
    ['a city', walls(50, 30, 45) + walls(5, 40, 200)],
    ['a village within a high boundary', walls(4, 3000, 200) + walls(30, 8, 4)],
    ['a canyon', face([0, 0, 0], [3000, 0, 0], [3000, 400, 60], [0, 400, 60])],
  ])('gets only a notice for %s in metres', async (_, more) => {
    expect(await noticeFor(floor(0, 0, 3000, 2000) + more)).toMatch(/long to bake; .*scale/);
  });
});
