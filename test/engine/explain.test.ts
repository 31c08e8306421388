import { describe, expect, it } from 'vitest';
import { move } from '../support/engine.js';
import { goTo, minded, order, sequence, signal, stage } from '../support/minds.js';

describe('agents.explain', () => {
  it('lists unknown agents apart, and has little to say of an idle one', async () => {
    const world = await stage();
    await world.spawn({ id: 1, at: [5, 5] });
    expect(await world.call('agents.explain', { ids: [2, 1] })).toMatchObject({
      agents: [
        { id: 1, summary: 'It has no order.', order: null, route: null, blocked: null, mind: null, group: null },
      ],
      errors: [{ index: 0 }],
    });
  });

  it('gives the order and the route, and says when the goal cannot be reached', async () => {
    const world = await stage({ rows: ['..........#..'] });
    await world.spawn({ id: 1, at: [0.5, 0.5] });
    const [id] = await world.order(move([1], [12.5, 0.5]));
    await world.step(10);
    const told = await world.explain();
    expect(told).toMatchObject({
      order: { id, type: 'move', from: 'game' },
      route: { by: 'waypoints', reachesGoal: false },
    });
    expect(told.summary).toContain('cannot be reached');
  });

  it('names who is in the way, and changes nothing', async () => {
    const world = await stage({ rows: ['............'] });
    await world.spawn({ id: 1, at: [0.5, 0.5] }, { id: 2, at: [4.5, 0.5], team: 1 });
    await world.order({ type: 'hold', agents: [2] }, move([1], [11.5, 0.5]));
    await world.step(80);
    const hash = await world.hash();
    expect((await world.explain()).blocked).toMatchObject({ agents: [2] });
    expect((await world.explain(2)).order.type).toBe('hold');
    expect(await world.hash()).toBe(hash);
  });

  it('gives the active nodes from the root down, and why there are none', async () => {
    const world = await minded(sequence(signal('a'), { ...goTo([30, 5]), name: 'march' }));
    await world.step(5);
    expect(await world.explain()).toMatchObject({
      order: { id: null, from: 'mind' },
      mind: {
        name: 'm',
        state: 'running',
        active: [
          { path: 'root', type: 'sequence', name: null },
          { path: 'root.children[1]', type: 'order', name: 'march' },
        ],
      },
    });
    await world.order(move([1], [5, 20]));
    expect((await world.explain()).mind).toMatchObject({ state: 'overridden', active: [] });
    await world.batch('minds.pause', { agents: [1] });
    expect((await world.explain()).mind.state).toBe('paused');
  });

  it("tells of a group's order, the enemy, the tier and forces", async () => {
    const world = await stage(undefined, { lod: { unobserved: 'far' } });
    await world.define(order('chase', { target: 'enemy' }));
    await world.spawn({ id: 1, at: [5, 5] }, { id: 2, at: [12, 5], team: 1 }, { id: 3, at: [35, 25] });
    await world.group({ id: 4, agents: [1], mind: 'm' });
    await world.batch('agents.force', { forces: [{ type: 'root', agent: 1, seconds: 5 }] });
    await world.step(5);
    expect(await world.explain()).toMatchObject({
      order: { type: 'chase', from: 'group', target: 2 },
      enemy: { id: 2, at: [12, 5], isSeen: true },
      tier: 'near',
      tierReason: 'fight',
      forces: ['root'],
      group: { id: 4, mind: 'm', active: [{ path: 'root' }] },
    });
    expect(await world.explain(3)).toMatchObject({ tier: 'far', tierReason: 'unobserved' });
  });
});
