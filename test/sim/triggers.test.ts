import { describe, expect, it } from 'vitest';
import { move, startEngine, worldOn } from '../support/engine.js';
import { openRows } from '../support/oracle.js';

const box = (west, east) => [
  [west, 0],
  [east, 9],
];
const addTriggers = (world, ...triggers) => world.batch('triggers.add', { triggers });
/** "+3" for entering trigger 3, and "-3" for leaving it. */
const crossings = (events) =>
  events.flatMap(({ type, trigger }) =>
    trigger === undefined ? [] : `${type === 'triggerLeft' ? '-' : '+'}${trigger}`,
  );

async function runner(unobserved, more = {}) {
  const world = await worldOn(openRows(100, 9), { lod: { unobserved, ...more } });
  await world.spawn({ id: 1, at: [2, 4.5], speed: 20, team: 2 });
  return world;
}

describe.each(['near', 'mid', 'far'])('a %s agent', (tier) => {
  it('enters and leaves each trigger on its way, in order, however thin', async () => {
    const world = await runner(tier, { farPeriod: 60 });
    await addTriggers(
      world,
      { id: 3, box: box(30, 30.01) },
      { id: 2, circle: { at: [33, 4.6], radius: 0.2 } },
      { id: 1, polygon: [...box(35, 40), [40, 0]], teams: [2] },
      { id: 4, circle: { at: [50, 6], radius: 1 } },
      { id: 5, box: box(60, 70), teams: [1] },
      { id: 6, box: box(90, 99) },
    );
    await world.order(move([1], [95, 4.5]));
    expect(crossings(await world.step(200))).toEqual(['+3', '-3', '+2', '-2', '+1', '-1', '+6']);
  });

  it('enters a trigger that is put on it, and not one that is put just behind it', async () => {
    const world = await runner(tier);
    await world.order(move([1], [95, 4.5]));
    await world.step(28);
    const [x] = (await world.agent(1)).at;
    await addTriggers(world, { id: 1, box: box(x - 0.6, x - 0.3) }, { id: 2, box: box(x - 0.1, x + 0.1) });
    expect(crossings(await world.step(30))).toEqual(['+2', '-2']);
  });

  it('is told of a trigger that is removed just after it came in', async () => {
    const world = await runner(tier);
    await addTriggers(world, { id: 1, box: box(25, 90) });
    await world.order(move([1], [95, 4.5]));
    const events = [];
    while ((await world.agent(1)).at[0] < 25) events.push(...(await world.step()));
    await world.batch('triggers.remove', { ids: [1] });
    expect(crossings([...events, ...(await world.step(30))])).toEqual(['+1', '-1']);
  });

  it('leaves when it is put elsewhere, changes team or is removed, and passes nothing between', async () => {
    const world = await runner(tier);
    await addTriggers(
      world,
      { id: 1, box: box(0, 5) },
      { id: 2, box: box(40, 50) },
      { id: 3, box: box(80, 90), teams: [2] },
      { id: 4, box: box(80, 90), teams: [7] },
    );
    await world.set({ id: 1, at: [85, 4] });
    await world.set({ id: 1, team: 7 });
    await world.batch('agents.remove', { ids: [1] });
    expect(crossings(await world.step())).toEqual(['+1', '-1', '+3', '-3', '+4', '-4']);
  });

  it('passes nothing between the ends of a teleporter', async () => {
    const world = await runner(tier);
    await addTriggers(world, { id: 1, box: box(8, 12) }, { id: 2, box: box(40, 50) }, { id: 3, box: box(78, 82) });
    await world.batch('links.add', { links: [{ id: 1, kind: 'teleporter', from: [10, 4], to: [80, 4], cost: 0 }] });
    await world.order(move([1], [95, 4.5]));
    expect(crossings(await world.step(100))).toEqual(['+1', '-1', '+3', '-3']);
  });

  it('sets off only the trigger on its own storey', async () => {
    const engine = await startEngine({ maps: 'maps' });
    const world = await engine.world({ file: 'keep.obj', radii: [0.4] }, { lod: { unobserved: tier } });
    await world.spawn({ id: 1, at: [14, 4, 20.5], speed: 10 });
    await addTriggers(world, ...[0, 4, 8].map((id) => ({ id, circle: { at: [32, id, 20.5], radius: 2 } })));
    await world.order(move([1], [48, 4, 20.5]));
    expect(crossings(await world.step(120))).toEqual(['+4', '-4']);
  });
});

it('refuses a trigger whose id is taken, and the removal of an unknown one', async () => {
  const world = await runner('near');
  const trigger = { id: 1, box: box(8, 12) };
  const added = await world.call('triggers.add', { triggers: [trigger, trigger] });
  expect(added.errors).toEqual([{ index: 1, error: expect.stringMatching(/^duplicateId/) }]);
  const removed = await world.call('triggers.remove', { ids: [2, 1] });
  expect(removed.errors).toEqual([{ index: 0, error: expect.stringMatching(/^unknownTrigger/) }]);
});
