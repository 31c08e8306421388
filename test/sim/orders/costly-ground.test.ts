import { describe, expect, it } from 'vitest';
import { move, worldOn } from '../../support/engine.js';
import { range } from '../../support/oracle.js';
import { GROUNDS, named, outcomes } from '../../support/scenes.js';

/** How far into a lake of lava, from x = 20 to 30 and y = 12 to 28. */
const depthOf = ({ at: [x, y] }) => Math.min(x - 20, 30 - x, y - 12, 28 - y);
const rows = range(40).map((y) =>
  range(40)
    .map((x) => (depthOf({ at: [x + 0.5, y + 0.5] }) > 0 ? 'L' : '.'))
    .join(''),
);
const SIX = range(6);

describe.each(Object.keys(GROUNDS))('beside lava on a %s', (ground) => {
  async function start(x) {
    const world = await worldOn({ rows, legend: { L: { type: 'lava', cost: 254 } }, ...GROUNDS[ground] });
    await world.spawn(...SIX.map((id) => ({ id, at: [x + (id % 2), 19 + (id >> 1)], speed: 6 })));
    return world;
  }

  /** Returns the events, and the furthest that any of the six went in. */
  async function run(world, steps) {
    const [events, depths] = [[], []];
    for (const _ of range(steps)) {
      events.push(...(await world.step(4)));
      depths.push(...(await world.agents()).slice(0, 6).map(depthOf));
    }
    return { events, depth: Math.max(...depths) };
  }

  it.each([
    [{ type: 'wander', pause: [0, 0.2] }, 0],
    [{ type: 'flee', from: [12, 20], distance: 12 }, 6],
  ])('a $0.type keeps out', async (order, arrivals) => {
    const world = await start(16);
    await world.order({ ...order, agents: SIX });
    const { events, depth } = await run(world, 60);
    expect(outcomes(events)).toEqual(range(arrivals).map(() => 'arrived'));
    expect(depth).toBeLessThan(0.4);
  });

  it('a crowd cuts no corner across it', async () => {
    const world = await start(8);
    await world.order(...SIX.map((id) => move([id], [34, 20])));
    expect((await run(world, 40)).depth).toBeLessThan(1);
  });

  it('archers stand on the bank, round a target that is in it', async () => {
    const world = await start(8);
    await world.spawn({ id: 9, at: [27, 20], team: 1 });
    await world.order({ type: 'chase', agents: SIX, target: 9, range: 5 });
    const names = named(await world.step(300));
    expect(2 * names.filter((name) => name === 'inRange').length - names.length).toBe(6);
    expect((await run(world, 1)).depth).toBeLessThan(0.4);
  });
});
