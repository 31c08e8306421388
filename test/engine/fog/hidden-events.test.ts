import { expect, it } from 'vitest';
import { startEngine } from '../../support/engine.js';

const FIELD = Array(100).fill('.'.repeat(100));
const MINDS = [
  { name: 'ambush', root: { type: 'signal', signal: 'ready', at: 'here' } },
  { name: 'waiting', root: { type: 'ask', action: 'dig' } },
];

/** Agent 1 of team 1 is far from agent 2 of team 2, and observer 1 follows agent 1. */
async function twoTeams(options = {}) {
  const engine = await startEngine();
  const world = await engine.world({ rows: FIELD });
  await world.call('minds.define', { minds: MINDS });
  await world.spawn({ id: 1, team: 1, at: [5, 5] }, { id: 2, team: 2, at: [90, 90] });
  await world.batch('observers.set', { observers: [{ id: 1, agent: 1 }] });
  const views = {
    first: { team: 1, enter: 12 },
    observer: { observer: 1, enter: 12 },
    second: { team: 2, enter: 12 },
    whole: {},
  };
  const streams = [];
  for (const [name, view] of Object.entries(views))
    streams.push([name, (await world.call('subscribe', { ...view, ...options, push: false })).subscription]);
  /** The names of the streams that have had an event of this type since they were last asked. */
  const whoGot = async (type) => {
    const names = [];
    for (const [name, subscription] of streams) {
      const { events } = await engine.call('frames.pull', { subscription });
      if (events.some((event) => event.type === type && event.group === 0)) names.push(name);
    }
    return names;
  };
  const group = (agents, mind) => world.batch('groups.set', { groups: [{ id: 0, agents, mind }] });
  return { engine, world, whoGot, group };
}

it.each([{}, { rate: 1 }, { agents: false }])(
  "shows a group's events only to its team, and to observers who see a member: %j",
  async (options) => {
    const { world, whoGot, group } = await twoTeams(options);
    await group([2], 'ambush');
    await world.step(20);
    expect(await whoGot('signal')).toEqual(['second', 'whole']);
    await world.batch('agents.force', { forces: [{ type: 'teleport', agent: 2, to: [10, 5] }] });
    await world.step(20);
    expect(await whoGot('signal')).toEqual(['observer', 'second', 'whole']);
  },
);

it('tells its own team of the action that a removed group has given up', async () => {
  const { world, whoGot, group } = await twoTeams();
  await group([2], 'waiting');
  await world.step(20);
  expect(await whoGot('action')).toEqual(['second', 'whole']);
  await world.batch('groups.remove', { ids: [0] });
  expect(await whoGot('actionCancelled')).toEqual(['second', 'whole']);
});

it("hides a group's events at once when its id passes to hidden agents", async () => {
  const { world, whoGot, group } = await twoTeams({ rate: 1 });
  await group([1], 'ambush');
  await world.step(20);
  expect(await whoGot('signal')).toEqual(['first', 'observer', 'whole']);
  await group([2], 'ambush');
  await world.step(20);
  expect(await whoGot('signal')).toEqual(['second', 'whole']);
});

it('filters the events that a new stream catches up on', async () => {
  const { engine, world, group } = await twoTeams();
  await group([2], 'waiting');
  await world.step(20);
  const after = (await world.stats()).events.lastSeq;
  await group([2], false);
  const typesFor = async (team) => {
    const { subscription } = await world.call('subscribe', { team, enter: 12, after, push: false });
    return (await engine.call('frames.pull', { subscription })).events.map(({ type }) => type);
  };
  expect([await typesFor(1), await typesFor(2)]).toEqual([[], ['actionCancelled']]);
});
