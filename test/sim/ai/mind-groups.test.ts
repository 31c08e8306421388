import { describe, expect, it } from 'vitest';
import { move } from '../../support/engine.js';
import { ask, goTo, guard, ofType, once, order, sequence, set, signal, stage, use, wait } from '../../support/minds.js';

const MEMBERS = [1, 2, 3];

async function grouped(root?) {
  const world = await stage();
  await (root ? world.define(root) : world.call('minds.define', { files: ['squad.yaml'] }));
  await world.spawn(...MEMBERS.map((id) => ({ id, at: [5, 4 + id] })));
  await world.group({ id: 9, agents: MEMBERS, mind: root ? 'm' : 'squad' });
  const furthestFrom = async (point, ids = MEMBERS) =>
    Math.max(...(await Promise.all(ids.map((id) => world.gap(id, point)))));
  return Object.assign(world, { furthestFrom });
}

describe("a group's mind", () => {
  it('gives its order to all members, and waits for the last', async () => {
    const world = await grouped(once(goTo([15, 6])));
    await world.set({ id: 3, speed: 1.5 });
    expect(await world.step(90)).toEqual([]);
    expect(await world.step(110)).toMatchObject([{ type: 'signal', signal: 'success', group: 9 }]);
    expect(await world.furthestFrom([15, 6])).toBeLessThan(2);
  });

  it("overrides its members' minds, which go on afterward", async () => {
    const world = await grouped(guard('group.isOn', order('hold')));
    await world.call('minds.define', { minds: [{ name: 'own', root: sequence(signal('own'), wait()) }] });
    await world.set({ id: 1, mind: 'own' });
    await world.write({ isOn: true }, { group: 9 });
    expect(await world.signals(20)).toEqual([]);
    await world.write({ isOn: null }, { group: 9 });
    expect(await world.signals(20)).toEqual(['own']);
  });

  it('orders a member that has finished a direct order, and one that joins late', async () => {
    const world = await grouped(once(goTo([30, 6])));
    await world.step(10);
    await world.order(move([1], [6, 2]));
    await world.spawn({ id: 4, at: [5, 12] });
    await world.group({ id: 9, agents: [...MEMBERS, 4] });
    expect(await world.finish(1, 60)).toMatchObject([{ agent: 1, outcome: 'arrived' }]);
    expect(await world.signals(260)).toEqual(['success']);
    expect(await world.furthestFrom([30, 6], [1, 2, 3, 4])).toBeLessThan(2.5);
  });

  it('shares a blackboard with its members', async () => {
    const world = await grouped(once(goTo('group.found')));
    await world.call('minds.define', { minds: [{ name: 'scout', root: once(set('group.found', 'here')) }] });
    await world.set({ id: 2, mind: 'scout' });
    await world.step();
    expect(await world.read({ group: 9 })).toEqual({ found: [5, 6] });
  });

  it('lets go of one that moves to another group, and of one that is removed', async () => {
    const world = await grouped(sequence(goTo([12, 6]), set('group.size', 'groupSize'), wait()));
    await world.step(5);
    await world.group({ id: 0xffff_ffff, agents: [1] });
    await world.batch('agents.remove', { ids: [2] });
    await world.spawn({ id: 5, at: [5, 20] });
    await world.step(100);
    expect(await world.explain(1)).toMatchObject({ order: null, group: { id: 0xffff_ffff } });
    expect(await world.gap(5, [5, 20])).toBe(0);
    expect(await world.read({ group: 9 })).toEqual({ size: 1 });
  });

  it('takes the answer to its request', async () => {
    const world = await grouped(once(ask('volley')));
    const [asked] = await world.step(5);
    expect(asked).toMatchObject({ type: 'action', group: 9 });
    await world.answer(asked.request);
    expect(await world.signals(1)).toEqual(['success']);
  });

  it.each([
    ['paused', (world) => world.batch('minds.pause', { groups: [9] })],
    ['removed', (world) => world.batch('groups.remove', { ids: [9] })],
    ['emptied', (world) => world.batch('agents.remove', { ids: MEMBERS })],
    ['left with no mind', (world) => world.group({ id: 9, mind: false })],
    ['given a new definition', (world) => world.define(wait())],
  ])('lets go of its offer when it is %s', async (_, disturb) => {
    const world = await grouped(use('camp'));
    await world.call('minds.define', { minds: [{ name: 'next', root: use('camp') }] });
    await world.offer({ id: 1, action: 'camp', at: [30, 6] });
    await world.spawn({ id: 8, at: [31, 6], mind: 'next' });
    expect(await world.step(20)).toEqual([]);
    await disturb(world);
    expect(ofType(await world.step(50), 'action')).toMatchObject([{ agent: 8, offer: 1 }]);
    expect((await world.agents()).filter(({ id, at }) => id !== 8 && at[0] > 10)).toEqual([]);
  });

  it('is refused whole for an unknown member or mind', async () => {
    const world = await grouped(wait());
    const { errors } = await world.call('groups.set', {
      groups: [
        { id: 9, agents: [1, 77] },
        { id: 9, agents: [1], mind: 'none' },
      ],
    });
    expect(errors.map(({ error }) => error.split(':')[0])).toEqual(['unknownAgent', 'unknownMind']);
    expect((await world.explain(3)).group.id).toBe(9);
  });
});

describe('the shipped squad', () => {
  it('follows a rally that moves, and then stands', async () => {
    const world = await grouped();
    await world.write({ rally: [35, 6] }, { group: 9 });
    await world.step(40);
    await world.write({ rally: [10, 15] }, { group: 9 });
    await world.step(120);
    expect(await world.furthestFrom([10, 15])).toBeLessThan(2);
    expect((await world.explain()).order).toBeNull();
  });

  it('attacks what one member sees, returns to its rally, and retreats when few', async () => {
    const world = await grouped();
    await world.write({ rally: [12, 6], least: 3 }, { group: 9 });
    await world.step(80);
    await world.set({ id: 3, sight: 20 });
    await world.spawn({ id: 7, at: [26, 6], team: 1 });
    await world.step(140);
    expect(await world.furthestFrom((await world.agent(7)).at)).toBeLessThan(2);
    await world.batch('agents.remove', { ids: [7] });
    await world.step(160);
    expect(await world.furthestFrom([12, 6])).toBeLessThan(2);
    await world.batch('agents.remove', { ids: [3] });
    await world.step(100);
    expect(await world.furthestFrom([5, 5], [1, 2])).toBeLessThan(2);
  });
});
