import { describe, expect, it } from 'vitest';
import { move, startEngine, worldOn } from '../../support/engine.js';
import { range } from '../../support/oracle.js';
import { apart, GATE, named, outcomes, placeOf, SETTINGS, YARD, yard } from '../../support/scenes.js';

const force = (world, ...forces) =>
  world.batch('agents.force', { forces: forces.map((each) => ({ agent: 1, ...each })) });

/** An agent at full speed, on its way east through the gap. */
async function walker(ground = 'grid', tier = 'near') {
  const world = await yard(ground, tier);
  await world.spawn({ id: 1, at: [1, 2], pin: tier });
  await world.order(move([1], [38, 2]));
  await world.step(30);
  return world;
}

async function wayIn(world, ticks) {
  const from = await placeOf(world, 1);
  await world.step(ticks);
  return apart(from, await placeOf(world, 1));
}

describe.each(SETTINGS)('on a %s at the %s tier, an order goes on after', (ground, tier) => {
  const expectArrival = async (world) => {
    expect(named(await world.step(400))).toEqual(['arrived']);
    expect(await placeOf(world, 1)).toEqual([38, 2]);
  };

  it('a teleport', async () => {
    const world = await walker(ground, tier);
    await force(world, { type: 'teleport', to: [10, 20] });
    expect(await placeOf(world, 1)).toEqual([10, 20]);
    await expectArrival(world);
  });

  it('a knock-back', async () => {
    const world = await walker(ground, tier);
    const [x, y] = await placeOf(world, 1);
    await force(world, { type: 'knockBack', by: [-2, 6], seconds: 0.5 });
    expect(await wayIn(world, 5)).toBeCloseTo(Math.hypot(1, 3));
    await world.step(5);
    expect(apart(await placeOf(world, 1), [x - 2, y + 6])).toBeLessThan(0.01);
    await expectArrival(world);
  });

  it('a root that outlasts the time to be stuck', async () => {
    const world = await walker(ground, tier);
    await force(world, { type: 'root', seconds: 15 });
    expect(await wayIn(world, 300)).toBe(0);
    await expectArrival(world);
  });

  it('a slow', async () => {
    const world = await walker(ground, tier);
    await force(world, { type: 'slow', factor: 0.25, seconds: 4 });
    expect(Math.abs((await wayIn(world, 80)) - 3)).toBeLessThan(0.6);
    await expectArrival(world);
  });

  it('a knock-back into a shut gate, which no teleport passes either', async () => {
    const world = await walker(ground, tier);
    await world.add(GATE);
    await force(world, { type: 'knockBack', by: [1000, 0], seconds: 0 });
    await world.step();
    expect((await placeOf(world, 1))[0]).toBeCloseTo(19.6, 1);
    await expect(force(world, { type: 'teleport', to: [30, 2] })).rejects.toThrow('offMap');
    await world.clear(GATE.id);
    await expectArrival(world);
  });
});

describe('forces', () => {
  it('let the strongest slow hold, and then the next', async () => {
    const world = await walker();
    await force(
      world,
      { type: 'slow', factor: 0.5, seconds: 6 },
      { type: 'slow', factor: 0.1, seconds: 2 },
      { type: 'slow', factor: 0.9, seconds: 1 },
    );
    const paces = [];
    for (const ticks of [30, 60, 60]) {
      await world.step(ticks);
      paces.push(Math.hypot(...(await world.agent(1)).velocity).toFixed(1));
    }
    expect(paces).toEqual(['0.3', '1.5', '3.0']);
  });

  it('lift a root with a time of 0, and leave the slow', async () => {
    const world = await walker();
    await force(
      world,
      { type: 'root', seconds: 60 },
      { type: 'slow', factor: 0.5, seconds: 30 },
      { type: 'root', seconds: 0 },
    );
    expect(Math.abs((await wayIn(world, 40)) - 3)).toBeLessThan(0.3);
  });

  it('keep a rooted agent from being pushed', async () => {
    const world = await yard();
    const crowd = range(12).map((index) => ({ id: 2 + index, at: [2 + (index % 4), 11 + index / 4] }));
    await world.spawn({ id: 1, at: [10, 12] }, ...crowd);
    await force(world, { type: 'root', seconds: 20 });
    await world.order(
      move(
        crowd.map(({ id }) => id),
        [10, 12],
      ),
    );
    expect(await wayIn(world, 120)).toBe(0);
  });

  it('bring a group on a field to its goal though all are knocked off it', async () => {
    const world = await yard();
    await world.spawn(...range(20).map((id) => ({ id, at: [2 + (id % 5), 10 + id / 5] })));
    await world.order(move(range(20), [32, 14], { routing: 'flow' }));
    await world.step(30);
    await force(world, ...range(20).map((agent) => ({ type: 'knockBack', agent, by: [-2, 5] })));
    expect(outcomes(await world.step(700))).toEqual(range(20).map(() => 'arrived'));
  });

  it('keep an agent near while it is in a fight', async () => {
    const world = await yard('grid', 'far');
    await world.spawn({ id: 1, at: [5, 5] });
    await force(world, { type: 'fight', seconds: 3 });
    await world.step(50);
    expect((await world.agent(1)).tier).toBe('near');
    await world.step(40);
    expect((await world.agent(1)).tier).toBe('far');
  });

  it("measure in the game's units", async () => {
    const world = await worldOn({ rows: YARD, cellSize: 10, origin: [-100, 0] });
    await world.spawn({ id: 1, at: [0, 100] });
    await force(world, { type: 'knockBack', by: [30, -40] });
    await world.step(20);
    expect(apart(await placeOf(world, 1), [30, 60])).toBeLessThan(0.01);
  });

  it('knock nobody off a storey', async () => {
    const world = await (await startEngine({ maps: 'maps' })).world({ file: 'keep.obj', radii: [0.4] });
    await world.spawn({ id: 1, at: [32, 0, 20] });
    await force(world, { type: 'teleport', to: [32, 4, 20] }, { type: 'knockBack', by: [0, 0, 10] });
    await world.step(10);
    const [, height, south] = await placeOf(world, 1);
    expect([Math.round(height), Math.floor(south)]).toEqual([4, 23]);
  });

  it('are refused one by one for unknown agents, and whole for a bad shape', async () => {
    const world = await walker();
    const root = { type: 'root', agent: 1, seconds: 1 };
    await expect(force(world, root, { type: 'knockBack', by: [1, 1, 1] })).rejects.toThrow('forces[1].by');
    expect(await wayIn(world, 1)).toBeGreaterThan(0);
    const { errors } = await world.call('agents.force', { forces: [{ ...root, agent: 7 }, root] });
    expect(errors).toEqual([{ index: 0, error: expect.stringContaining('unknownAgent') }]);
    expect(await wayIn(world, 5)).toBe(0);
  });
});
