import { describe, expect, it } from 'vitest';
import { runToEnd } from '../../../src/core/steps.js';
import { commands } from '../../../src/sim/world/index.js';
import { move, worldOn } from '../../support/engine.js';
import { range } from '../../support/oracle.js';
import { GROUNDS } from '../../support/scenes.js';

const FIELD = range(64).map(() => '.'.repeat(100));
const [START, TOWER, GOAL, RANGE] = [[10, 32], [50, 32], [90, 32], 10];
const THREAT = { layer: 'threat', agents: [{ teams: [2], radius: RANGE + 6 }] };
const distance = (first, second) => Math.hypot(first[0] - second[0], first[1] - second[1]);
const army = (count, more = {}) =>
  range(count).map((id) => ({ id, team: 1, speed: 6, at: [5 + (id % 7), 28 + Math.floor(id / 7)], ...more }));
const tower = (id, at) => ({ id, team: 2, at, speed: 2, solid: false });

/** How many of team 1 are in the range of team 2. */
function countInRange(agents) {
  const towers = agents.filter(({ id }) => id >= 100);
  return agents.filter(({ id, at }) => id < 100 && towers.some((each) => distance(at, each.at) < RANGE)).length;
}

describe.each(Object.entries(GROUNDS))('on a %s', (_, ground) => {
  const field = async () => {
    const world = await worldOn({ rows: FIELD, ...ground });
    await world.spawn(tower(100, TOWER));
    await world.call('influence.set', THREAT);
    return world;
  };

  it('a path goes round a threat only if it is asked to, and changes nothing', async () => {
    const world = await field();
    const hash = await world.hash();
    const { points } = await world.path(START, GOAL, { avoid: { threat: 20 } });
    expect(Math.max(...points.map(([, y]) => Math.abs(y - TOWER[1])))).toBeGreaterThan(RANGE);
    expect([(await world.path(START, GOAL)).cost, await world.hash()]).toEqual([80, hash]);
  });

  it.each([1, 12, 49])('an army of %i goes round a threat that comes after it has set off', async (count) => {
    const world = await field();
    await world.set({ id: 100, at: [50, 2] });
    await world.spawn(...army(count));
    await world.step(10);
    await world.order(move(range(count), GOAL, { avoid: { threat: 20 } }));
    await world.step(10);
    await world.set({ id: 100, at: [60, 34] });
    // So that the stamps go on changing, also while the army arrives.
    await world.order({
      type: 'patrol',
      agents: [100],
      points: [
        [60, 38],
        [60, 34],
      ],
      speed: 1,
    });
    let exposed = 0;
    const done = await world.finish(count, 700, (agents) => {
      exposed += countInRange(agents);
    });
    expect([exposed, new Set(done.map(({ outcome }) => outcome))]).toEqual([0, new Set(['arrived'])]);
  });
});

it('new stamps are written before the tick that takes them up', async () => {
  const world = await worldOn({ rows: FIELD });
  const posts = range(12).map((index) => tower(100 + index, [20 + 6 * index, 10 + ((index * 17) % 44)]));
  await world.spawn(...posts, ...army(1, { speed: 0.5 }));
  await world.call('influence.set', THREAT);
  await world.step(10);
  await world.order(move([0], GOAL, { avoid: { threat: 20 } }));
  await world.step(10);
  await world.set({ id: 100, at: [50, 2] });
  await world.step(29);
  const sim = world.engine.worldNamed(world.name);
  const { agents, dynamicMap } = sim;
  const layer = agents.columns.layer[agents.slotOf(0)];
  runToEnd(commands.stageStamps(sim) ?? [].values());
  const before = new Set(dynamicMap.viewsInUse().values().next().value.keys());
  await world.step(1);
  expect(agents.columns.layer[agents.slotOf(0)]).not.toBe(layer);
  expect(before).toContain(agents.columns.layer[agents.slotOf(0)]);
});

it('an order goes on avoiding for longer than the ids of weightings last', async () => {
  const world = await worldOn({ rows: FIELD }, { tickRate: 5 });
  await world.spawn(...army(1));
  const threatAt = (x) => world.call('influence.set', { layer: 'threat', points: [{ at: [x, 32], radius: 16 }] });
  await threatAt(30);
  await world.order({ type: 'patrol', agents: [0], points: [START, GOAL], avoid: { threat: 20 } });
  for (let x = 30; x < 70; x++) {
    await threatAt(x);
    for (let tick = 0; tick < 10; tick++) {
      await world.step();
      expect(distance((await world.agent(0)).at, [x, 32])).toBeGreaterThan(RANGE);
    }
  }
});

it('the shipped raider reaches its target unhurt, and the same mind with an empty layer does not', async () => {
  const raid = async (threat) => {
    const world = await worldOn({ rows: FIELD });
    await world.spawn(tower(100, TOWER), tower(101, GOAL));
    await world.call('influence.set', threat);
    await world.call('minds.define', { files: ['raider.yaml'] });
    await world.call('blackboard.set', { boards: [{ values: { target: GOAL } }] });
    await world.spawn(...army(6, { mind: 'raider' }));
    let [hurt, raids] = [0, 0];
    for (let second = 0; second < 45; second++) {
      if (second === 20) await world.batch('agents.remove', { ids: [101] });
      raids += (await world.step(20)).filter(({ type }) => type === 'signal').length;
      hurt += countInRange(await world.agents());
    }
    return { hurt, raids };
  };
  const [wary, blind] = [await raid(THREAT), await raid({ layer: 'threat' })];
  expect([wary, blind.raids]).toEqual([{ hurt: 0, raids: 6 }, 6]);
  expect(blind.hurt).toBeGreaterThan(40);
});

it('routes through heavy stamps are spread over more ticks than those past them, since each takes far longer', async () => {
  async function longestWait(towerAt) {
    const world = await worldOn({ rows: FIELD });
    await world.spawn(tower(100, towerAt), ...army(49));
    await world.call('influence.set', THREAT);
    await world.order(...range(49).map((id) => move([id], [90, 28 + id / 7], { avoid: { threat: 20 } })));
    await world.step(20);
    return (await world.call('world.stats')).routeWaits.near.findLastIndex((count) => count > 0);
  }
  const [past, through] = [await longestWait([50, 2]), await longestWait(TOWER)];
  expect(past).toBeLessThanOrEqual(2);
  expect(through).toBeGreaterThan(past + 2);
});
