import { expect, it } from 'vitest';
import { startEngine } from '../../support/engine.js';
import { openRows, range } from '../../support/oracle.js';

it('members leave a group without a pass over it for each, and the rest keep their order', async () => {
  const engine = await startEngine();
  const world = await engine.world({ rows: openRows(40, 40) });
  await world.spawn(...range(400).map((id) => ({ id, at: [1 + (id % 20), 1 + Math.floor(id / 20)] })));
  await world.batch('groups.set', { groups: [{ id: 1, agents: range(400) }] });
  const { groups, agents } = engine.context.worlds.get(world.name).world;
  const group = groups.byId.get(1);
  let reads = 0;
  group.members = new Proxy(group.members, {
    get(list, key) {
      reads++;
      return list[key];
    },
  });

  await world.batch('groups.set', { groups: [{ id: 2, agents: range(100).map((id) => 4 * id) }] });
  await world.batch('agents.remove', { ids: range(100).map((id) => 4 * id + 1) });
  expect(group.members.map((slot) => agents.columns.id[slot])).toEqual(range(400).filter((id) => id % 4 > 1));
  expect(reads).toBeLessThan(2 * 400);

  await world.batch('groups.set', {
    groups: [
      { id: 2, agents: [2] },
      { id: 1, agents: [3, 2] },
    ],
  });
  expect(group.members.map((slot) => agents.columns.id[slot])).toEqual([3, 2]);
  expect(groups.byId.get(2).members).toEqual([]);
});
