// Detours are jobs, so they must not depend on who runs them, nor on a snapshot or a death while they are in flight.
import { describe, expect, it } from 'vitest';
import { readSnapshot } from '../../../src/engine/persistence/snapshots/snapshot.js';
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
