// Detours and the repairs of fields are jobs, so they must not depend on who runs them, nor on a snapshot or a death while they are in flight.
import { describe, expect, it } from 'vitest';
import { readSnapshot } from '../../../src/engine/persistence/snapshots/format.js';
import { block, idsOf } from '../../support/crowd.js';
import { move, startEngine } from '../../support/engine.js';
import { startFaultyEngine } from '../../support/faults.js';
import { openRows, range } from '../../support/oracle.js';

const rows = openRows(64, 48);
const LINE = block(100, 24, 1, [30, 10], 0.85, { team: 1 });
const WALKERS = block(0, 4, 1, [26, 18]);
const HOUSES = range(20).map((id) => ({
  id,
  circle: { at: [36 + 5 * (id % 5), 4 + 3 * Math.floor(id / 5)], radius: 1 },
}));

const hasDetours = (data) => readSnapshot(data).sections.planner.batches.some(({ header }) => header.detours);
const finish = async (world) => ({ events: await world.step(300), hash: await world.hash() });

describe.each([
  ['a grid', { rows }],
  ['a navmesh', { rows, as: 'mesh', radii: [0.5] }],
])('a detour on %s', (_, source) => {
  async function begin(engine) {
    const world = await engine.world(source);
    await world.add(...HOUSES);
    await world.spawn(...LINE, ...WALKERS);
    await world.order({ type: 'hold', agents: idsOf(LINE) }, ...WALKERS.map(({ id, at }) => move([id], [36, at[1]])));
    await world.step(2);
    return world;
  }

  it('leaves the ground as it is, and is the same after a snapshot and after a worker dies in it', async () => {
    const calm = await startEngine();
    const alone = await begin(calm);
    const groundNow = () => calm.worldNamed(alone.name).terrainOf(0);
    const ground = groundNow();
    let [ticks, data] = [0, undefined];
    for (; ticks < 200 && !(data && hasDetours(data)); ticks++) {
      await alone.step();
      ({ data } = await alone.call('world.snapshot'));
    }
    const expected = await finish(alone);
    expect(groundNow()).toBe(ground);
    expect(expected.events.filter(({ outcome }) => outcome === 'arrived')).toHaveLength(WALKERS.length);

    const { faults, ...engine } = await startFaultyEngine();
    const faulty = await begin(engine);
    await faulty.step(ticks - 1);
    await faults.recovered();
    faults.arm('exits', 'plan');
    await faulty.step();
    await faults.recovered();
    expect(faults.count()).toBe(1);
    expect(await finish(faulty)).toEqual(expected);

    const restored = engine.attach('restored');
    await restored.call('world.restore', { data });
    expect(await finish(restored)).toEqual(expected);
  });
});

it('the repair of a field is the same after a snapshot, after a worker dies in it, and with an edit in every tick', async () => {
  const army = block(0, 48, 8, [3, 18]);
  const house = (tick) => ({ id: tick, circle: { at: [20 + 6 * tick, 20 + (tick % 3)], radius: 1.5 } });
  async function play(world, first, before = async (_tick) => {}) {
    for (let tick = first; tick < 5; tick++) {
      await before(tick);
      await world.add(house(tick));
      await world.step();
    }
    return { events: await world.step(600), hash: await world.hash() };
  }
  async function march(engine) {
    const world = await engine.world({ rows });
    await world.spawn(...army);
    await world.order(move(idsOf(army), [58, 22], { routing: 'flow' }));
    await world.step(5);
    return world;
  }
  const alone = await march(await startEngine());
  const snapshots = [];
  const expected = await play(alone, 0, async () => void snapshots.push((await alone.call('world.snapshot')).data));
  expect(expected.events.filter(({ outcome }) => outcome === 'arrived')).toHaveLength(army.length);
  const [{ repairs }] = readSnapshot(snapshots[1]).sections.flows.planner.repairs;
  expect(repairs[0].rebuilt.tiles.length).toBeGreaterThan(0);

  const { faults, pool, ...engine } = await startFaultyEngine();
  const faulty = await march(engine);
  faults.arm('exits', 'betweenJobs');
  expect(await play(faulty, 0, () => faults.recovered())).toEqual(expected);
  expect([faults.count(), pool.measures().failed]).toEqual([1, 0]);
  expect(pool.measures().redone).toBeGreaterThan(0);

  for (const tick of [1, 3]) {
    const restored = engine.attach(`restored${tick}`);
    await restored.call('world.restore', { data: snapshots[tick] });
    expect(await play(restored, tick)).toEqual(expected);
  }
});
