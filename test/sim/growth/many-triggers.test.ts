import { expect, it } from 'vitest';
import { Span } from '../../../src/sim/state/clip.js';
import { worldOn } from '../../support/engine.js';
import { openRows, range } from '../../support/oracle.js';
import { callsOf } from '../../support/work.js';

const transits = (events) => events.map(({ type, agent, trigger }) => `${type} ${agent} ${trigger}`);
const box = (west, north, side) => [
  [west, north],
  [west + side, north + side],
];

it('tests an agent against a trigger that is added or removed, and not against the others that it is in', async () => {
  const world = await worldOn(openRows(40, 40));
  await world.spawn({ id: 1, at: [10, 10] }, { id: 2, at: [20, 20] });
  const triggers = range(200).map((id) => ({ id, box: box(5, 5, id % 2 === 0 ? 10 : 30) }));
  const inside = triggers.flatMap(({ id }) => (id % 2 === 0 ? [`1 ${id}`] : [`1 ${id}`, `2 ${id}`]));

  const edgesTested = await callsOf(Span.prototype, 'keep', async () => {
    await world.batch('triggers.add', { triggers });
    await world.batch('triggers.remove', { ids: range(200) });
  });
  expect(edgesTested).toBeLessThanOrEqual(4 * 2 * 200);
  expect(transits(await world.step())).toEqual([
    ...inside.map((pair) => `triggerEntered ${pair}`),
    ...inside.map((pair) => `triggerLeft ${pair}`),
  ]);
});

it('finds who is in a removed trigger without going through those who are in others', async () => {
  const world = await worldOn(openRows(128, 128));
  const agents = range(400).map((id) => ({ id, at: [4 + 6 * (id % 20), 4 + 6 * Math.floor(id / 20)] }));
  await world.spawn(...agents);
  await world.batch('triggers.add', { triggers: agents.map(({ id, at }) => ({ id, circle: { at, radius: 1 } })) });
  await world.step();

  const entriesRead = await callsOf(Object.getPrototypeOf(new Map().keys()), 'next', () =>
    world.batch('triggers.remove', { ids: range(400) }),
  );
  expect(entriesRead).toBeLessThan(400);
  expect(transits(await world.step())).toEqual(range(400).map((id) => `triggerLeft ${id} ${id}`));
});
