import { describe, expect, it } from 'vitest';
import { block, doorRows, GROUNDS, idsOf, outcomes, worstOverlap } from '../support/crowd.js';
import { move, startEngine, worldOn } from '../support/engine.js';
import { distance, Oracle, openRows, rowsWhere } from '../support/oracle.js';

const IN_DOOR = [20.5, 10.5];
const BEYOND_DOOR = [32, 10.5];
const hold = (agents) => ({ type: 'hold', agents });

/** A watcher that keeps the worst overlap that it is shown. */
function overlapWatch(spawned?) {
  const watch = (agents) => {
    watch.worst = Math.max(watch.worst, worstOverlap(agents, spawned));
  };
  watch.worst = 0;
  return watch;
}

describe.each(Object.keys(GROUNDS))('on a %s', (ground) => {
  async function worldWith(rows, agents, options = {}) {
    const world = await worldOn({ rows, ...GROUNDS[ground] }, options);
    await world.spawn(...agents);
    return world;
  }

  describe('somebody in the door', () => {
    it('makes way if it is an idle friend, and stays where it was pushed', async () => {
      const world = await worldWith(doorRows(1), [
        { id: 0, at: [15, 8] },
        { id: 1, at: IN_DOOR },
      ]);
      await world.order(move([0], BEYOND_DOOR));
      expect(await outcomes(world, 1, 20)).toEqual({ arrived: 1 });
      const { at } = await world.agent(1);
      expect(at[0]).toBeGreaterThan(21);
      await world.step(100);
      expect((await world.agent(1)).at).toEqual(at);
    });

    it.each([
      ['is of another team', { team: 1 }, 'stop'],
      ['is on hold', {}, 'hold'],
      ['has no speed', { speed: 0 }, 'stop'],
    ])('never moves if it %s, and the mover is stuck after the set time', async (_, traits, type) => {
      const agents = [
        { id: 0, at: [18, 10.5], mass: 1000 },
        { id: 1, at: IN_DOOR, ...traits },
      ];
      const world = await worldWith(doorRows(1), agents, { stuckSeconds: 4 });
      await world.order({ type, agents: [1] }, move([0], BEYOND_DOOR));
      const [{ outcome, tick }] = await world.finish(1, 160);
      expect(outcome).toBe('stuck');
      expect(tick).toBeGreaterThan(80);
      expect((await world.stats()).routes.planned).toBeGreaterThan(1);
      expect((await world.agent(1)).at).toEqual(IN_DOOR);
    });

    it('is not moved by an idle enemy that is pushed into it', async () => {
      const world = await worldWith(
        rowsWhere(40, 20, (_, y) => (y === 10 ? '.' : '#')),
        [
          { id: 0, at: [15, 10.5] },
          { id: 1, at: [19.5, 10.5] },
          { id: 2, at: IN_DOOR, team: 1 },
        ],
      );
      await world.order(move([0], BEYOND_DOOR));
      expect(await outcomes(world, 1, 40)).toEqual({ stuck: 1 });
      expect(distance((await world.agent(2)).at, IN_DOOR)).toBeLessThan(0.05);
    });

    it('makes a whole crowd give up, however it churns', async () => {
      const crowd = block(0, 40, 8, [8, 7]);
      const world = await worldWith(doorRows(1), [...crowd, { id: 99, at: IN_DOOR }]);
      await world.order(hold([99]), move(idsOf(crowd), BEYOND_DOOR));
      expect(await outcomes(world, 40, 150)).toEqual({ stuck: 40 });
      expect((await world.agent(99)).at).toEqual(IN_DOOR);
    });
  });

  describe('a line', () => {
    async function sendPast(count, team, type) {
      const [group, line] = [block(0, count, 10, [8, 14]), block(1000, 30, 1, [30, 6], 0.9, { team })];
      const world = await worldWith(openRows(60, 40), [...group, ...line]);
      await world.order({ type, agents: idsOf(line) }, move(idsOf(group), [48, 20]));
      expect(await outcomes(world, count, 90)).toEqual({ arrived: count });
      expect((await world.agents()).slice(count).map(({ at }) => at)).toEqual(line.map(({ at }) => at));
    }

    it('of holders is routed round', () => sendPast(1, 0, 'hold'));
    it('of enemies is routed round', () => sendPast(1, 1, 'stop'));
    it('is routed round by all of a crowd', () => sendPast(100, 1, 'stop'));
  });

  it.each([
    ['stay there', 'arrived'],
    ['hold', 'stuck'],
  ])('an agent that strangers have settled round, who then %s, ends as %s', async (stance, outcome) => {
    const strangers = block(1, 81, 9, [16, 16], 0.9, { team: 1 });
    const [caught] = strangers.splice(40, 1);
    const world = await worldWith(openRows(40, 40), [...strangers, { id: 0, at: caught.at }]);
    await world.order(...strangers.map(({ id, at }) => move([id], at)));
    await world.finish(80, 20);
    if (stance === 'hold') await world.order(hold(idsOf(strangers)));
    await world.order(move([0], [35, 20]));
    expect(await outcomes(world, 1, 40)).toEqual({ [outcome]: 1 });
  });

  it('strangers who have settled across a passage are not pushed through', async () => {
    const strangers = block(1, 20, 4, [20, 8.6], 0.95, { team: 1 });
    const rows = rowsWhere(40, 20, (_, y) => (y >= 8 && y < 13 ? '.' : '#'));
    const crowd = block(100, 20, 4, [8, 8.6], 0.95);
    const world = await worldWith(rows, [...strangers, ...crowd], { stuckSeconds: 5 });
    await world.order(...strangers.map(({ id, at }) => move([id], at)));
    await world.finish(20, 20);
    await world.order(move(idsOf(crowd), BEYOND_DOOR));
    expect(await outcomes(world, 20, 200)).toEqual({ stuck: 20 });
  });

  it('nobody in a moving queue is stuck, though the last wait many times the set time', async () => {
    const crowd = block(0, 60, 10, [6, 7]);
    const world = await worldWith(doorRows(1), crowd, { stuckSeconds: 5 });
    await world.order(move(idsOf(crowd), BEYOND_DOOR));
    expect(await outcomes(world, 60, 90)).toEqual({ arrived: 60 });
    expect((await world.stats()).tick).toBeGreaterThan(500);
  });

  it.each([5, 20, 60])('two who meet exactly head-on pass without touching, at %i Hz', async (tickRate) => {
    const agents = block(0, 2, 2, [5, 10], 10);
    const world = await worldWith(openRows(20, 20), agents, { tickRate });
    await world.order(move([0], agents[1].at), move([1], agents[0].at));
    const watch = overlapWatch();
    const done = await world.finish(2, 6 * tickRate, watch);
    expect(done.map(({ outcome }) => outcome)).toEqual(['arrived', 'arrived']);
    expect(watch.worst).toBeLessThan(0.05);
  });

  it.each([1, 4])('%i against as many get through a long passage one body wide', async (count) => {
    const rows = rowsWhere(40, 15, (x, y) => (x >= 14 && x < 26 && y !== 7 ? '#' : '.'));
    const [west, east] = [block(0, count, 2, [8, 7.5]), block(10, count, 2, [31, 7.5])];
    const world = await worldWith(rows, [...west, ...east]);
    await world.order(move(idsOf(west), [36, 7]), move(idsOf(east), [4, 7]));
    expect(await outcomes(world, 2 * count, 60)).toEqual({ arrived: 2 * count });
  });

  // It creeps along the wall, which counts as progress, and only one that waits in a crowd looks for its waypoint.
  it('one that is pushed behind a wall and left alone plans again', async () => {
    const rows = rowsWhere(50, 20, (x, y) => (x === 10 && y < 10 ? '#' : '.'));
    const world = await worldWith(rows, [{ id: 0, at: [6, 11.6] }]);
    await world.order(move([0], [46, 4.5]));
    await world.step(3);
    await world.spawn({ id: 1, at: [6.2, 12], radius: 2.4, speed: 0 });
    await world.step(8);
    await world.call('agents.remove', { ids: [1] });
    expect(await outcomes(world, 1, 20)).toEqual({ arrived: 1 });
  });

  it('of two that overlap, the lighter gives way', async () => {
    const agents = block(0, 2, 2, [10, 10], 0.6, (index) => ({ mass: index === 0 ? 9 : 1 }));
    const world = await worldWith(openRows(20, 20), agents);
    await world.step(20);
    const [heavy, light] = (await world.agents()).map(({ id, at }) => distance(at, agents[id].at));
    expect(light / heavy).toBeCloseTo(9, 0);
  });

  it.each([
    ['masses', 2, 1.2, (index) => ({ mass: index % 2 === 0 ? 1 : 50 })],
    ['sizes and speeds', 3, 1.9, (index) => ({ radius: [0.25, 0.4, 0.9][index % 3], speed: [5, 3, 2][index % 3] })],
  ])('mixed %s pass a door uncrushed, clear of the walls, and gather at the goal', async (_, width, pitch, traits) => {
    const crowd = block(0, 54, 9, [2, 5], pitch, traits);
    const oracle = new Oracle(doorRows(width));
    const world = await worldWith(oracle.rows, crowd);
    await world.order(move(idsOf(crowd), BEYOND_DOOR));
    const watch = overlapWatch(crowd);
    let leastClearance = 1;
    const counts = await outcomes(world, 54, 90, (agents) => {
      watch(agents);
      for (const { id, at } of agents) {
        const { radius = 0.4 } = crowd[id];
        leastClearance = Math.min(leastClearance, oracle.clearance(at, radius) / radius);
      }
    });
    expect(counts).toEqual({ arrived: 54 });
    expect(watch.worst).toBeLessThan(0.55);
    expect(leastClearance).toBeGreaterThan(0.9);
    expect(Math.max(...(await world.agents()).map(({ at }) => distance(at, BEYOND_DOOR)))).toBeLessThan(9.5);
  });

  it('a heap against a wall comes apart on its own side, no faster than its speed allows', async () => {
    const oracle = new Oracle(doorRows(0));
    const world = await worldWith(oracle.rows, block(0, 60, 1, [19.5, 1], 0));
    let before = await world.agents();
    for (let tick = 0; tick < 300 && (await world.stats()).awakeAgents > 0; tick++) {
      await world.step();
      const now = await world.agents();
      expect(now.filter(({ at }) => at[0] > 20 || oracle.clearance(at, 0.4) < 0.36)).toEqual([]);
      expect(Math.max(...now.map(({ id, at }) => distance(at, before[id].at)))).toBeLessThan((1.5 * 3) / 20);
      before = now;
    }
    expect((await world.stats()).awakeAgents).toBe(0);
    expect(worstOverlap(before)).toBeLessThan(0.15);
  });

  it.each(['one order', 'an order each'])('a crowd sent by %s comes to exact rest, and sleeps', async (how) => {
    const crowd = block(0, 80, 10, [3, 5]);
    const world = await worldWith(openRows(40, 20), crowd);
    const groups = how === 'one order' ? [idsOf(crowd)] : crowd.map(({ id }) => [id]);
    await world.order(...groups.map((ids) => move(ids, [30, 10])));
    expect(await outcomes(world, 80, 40)).toEqual({ arrived: 80 });
    await world.step(40);
    const rested = await world.agents();
    expect(rested.map(({ velocity }) => velocity)).toEqual(crowd.map(() => [0, 0]));
    expect(worstOverlap(rested)).toBeLessThan(0.1);
    expect((await world.stats()).awakeAgents).toBe(0);

    await world.spawn({ id: 99, at: [2, 1] });
    await world.order(move([99], [15, 1]));
    await world.step(40);
    expect((await world.stats()).awakeAgents).toBe(1);
    expect((await world.agents()).slice(0, 80)).toEqual(rested);
  });

  it.each([{ solid: false }, { class: 'air' }])('an agent with %o goes straight through a holder', async (traits) => {
    const world = await worldWith(openRows(20, 20), [
      { id: 0, at: [5, 10], ...traits },
      { id: 1, at: [10, 10] },
    ]);
    await world.order(hold([1]), move([0], [15, 10]));
    expect(await outcomes(world, 1, 5, ([{ at }]) => expect(at[1]).toBeCloseTo(10, 6))).toEqual({ arrived: 1 });
  });
});

it('a deep crowd does not hold an arch up across a narrow navmesh door', async () => {
  const crowd = block(0, 270, 18, [1, 2], 1.05);
  const world = await worldOn({ rows: doorRows(1), as: 'mesh' });
  await world.spawn(...crowd);
  await world.order(move(idsOf(crowd), BEYOND_DOOR));
  const events = await world.step(1800);
  expect(events.filter(({ outcome }) => outcome === 'stuck')).toEqual([]);
  expect(events.length).toBeGreaterThan(45);
});

it.each([
  ['on the storey above', 4, 2, false],
  ['on its own storey', 0, 2, true],
  ['above, if it is tall enough to reach it', 4, 5, true],
])('in the keep, whether an agent swerves for one %s', async (_, floor, height, swerves) => {
  const world = await (await startEngine({ maps: 'maps' })).world({ file: 'keep.obj', radii: [0.4] });
  await world.spawn({ id: 0, at: [9, 0, 12], height }, { id: 1, at: [14, floor, 12] });
  await world.order(hold([1]), move([0], [19, 0, 12]));
  let widest = 0;
  const counts = await outcomes(world, 1, 10, ([{ at }]) => {
    widest = Math.max(widest, Math.abs(at[2] - 12));
  });
  expect(counts).toEqual({ arrived: 1 });
  expect(widest > 0.01).toBe(swerves);
});
