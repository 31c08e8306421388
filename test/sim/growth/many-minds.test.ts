import { expect, it } from 'vitest';
import { worldOn } from '../../support/engine.js';
import { openRows, range } from '../../support/oracle.js';

it('a zone of new minds starts over several ticks', async () => {
  const world = await worldOn(openRows(200, 200));
  await world.call('minds.define', { minds: [{ name: 'caller', root: { type: 'ask', action: 'report' } }] });
  const spawn = (ids) =>
    world.spawn(...ids.map((id) => ({ id, at: [1 + 2 * (id % 90), 1 + id / 45], mind: 'caller' })));
  const asks = async () => (await world.step()).filter(({ type }) => type === 'action').length;
  await spawn(range(2500));
  expect([await asks(), await asks(), await asks(), await asks()]).toEqual([1000, 1000, 500, 0]);
});
