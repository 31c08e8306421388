import { describe, expect, it } from 'vitest';
import { block, doorRows, GROUNDS, idsOf, outcomes, worstOverlap } from '../support/crowd.js';
import { move, worldOn } from '../support/engine.js';
import { distance, openRows, rowsWhere } from '../support/oracle.js';

async function worldWith(source, agents, options = {}) {
  const world = await worldOn(source, options);
  await world.spawn(...agents);
  return world;
}

describe('response', () => {
  it.each(['from rest', 'from the other way'])('sets a packed group off as fast as one agent, %s', async (start) => {
    const advanceOf = async (count) => {
      const agents = block(0, count, 7, [40, 12], 0.9, { acceleration: 1000 });
      const world = await worldWith({ rows: openRows(60, 30) }, agents);
      const sendBy = (x) => world.order(...agents.map(({ id, at }) => move([id], [at[0] + x, at[1]])));
      if (start !== 'from rest') await sendBy(10);
      await world.step(20);
      const before = await world.agents();
      await sendBy(-30);
      await world.step(10);
      return Math.min(...(await world.agents()).map(({ at }, id) => before[id].at[0] - at[0]));
    };
    expect(await advanceOf(49)).toBeGreaterThan(0.9 * (await advanceOf(1)));
  });

  it.each([
    ['a teammate', 1, true],
    ['an ally', 2, true],
    ['one whose friendship is not returned', 3, false],
  ])('has %s step aside untouched: %i, %s', async (_, team, stepsAside) => {
    const agents = [
      { id: 0, team: 1, at: [5, 10] },
      { id: 1, team, at: [12, 10.1] },
    ];
    const world = await worldWith({ rows: openRows(30, 20) }, agents);
    const teams = [
      { team: 1, friendly: [2] },
      { team: 2, friendly: [1] },
      { team: 3, friendly: [1] },
    ];
    await world.call('teams.set', { teams });
    await world.order(move([0], [20, 10]));
    const watch = (now) => expect(worstOverlap(now)).toBeLessThan(0.01);
    expect(await outcomes(world, 1, 8, watch)).toEqual({ arrived: 1 });
    expect((await world.agent(1)).at[1] > 10.2).toBe(stepsAside);
  });
});

describe('collision layers', () => {
  const WORKER = { collisionLayer: 1, ignoredLayers: [1] };
  it.each([
    ['a worker passes a worker', WORKER, WORKER, 'arrived'],
    ['a worker is stopped by a soldier', WORKER, {}, 'stuck'],
    ['it is enough that one ignores the other', { collisionLayer: 7 }, { ignoredLayers: [7] }, 'arrived'],
    ['a walker passes under a flyer', {}, { class: 'air' }, 'arrived'],
  ])('%s', async (_, mover, blocker, outcome) => {
    const agents = [
      { id: 0, at: [17, 10.5], ...mover },
      { id: 1, at: [20.5, 10.5], ...blocker },
    ];
    const world = await worldWith({ rows: doorRows(1) }, agents, { stuckSeconds: 2 });
    await world.order({ type: 'hold', agents: [1] }, move([0], [24, 10.5]));
    expect(await outcomes(world, 1, 10)).toEqual({ [outcome]: 1 });
  });

  it('keeps flyers apart from each other', async () => {
    const world = await worldWith({ rows: openRows(20, 20) }, block(0, 9, 3, [10, 10], 0.1, { class: 'air' }));
    await world.step(100);
    expect(worstOverlap(await world.agents())).toBeLessThan(0.1);
  });
});

it.each([
  ['mid', 100],
  ['far', 290],
])('stops %s agents at a line of enemies on hold', async (tier, observerX) => {
  const rows = rowsWhere(300, 20, (x, y) => (x === 20 && y !== 10 && y !== 11 ? '#' : '.'));
  const [movers, line] = [block(0, 30, 6, [4, 8]), block(50, 2, 1, [20.5, 10.5], 1, { team: 2, radius: 0.5 })];
  const world = await worldWith({ rows }, [...movers, ...line]);
  await world.call('observers.set', { observers: [{ id: 1, at: [observerX, 10] }] });
  await world.order({ type: 'hold', agents: idsOf(line) });
  await world.step(20);
  expect((await world.agent(0)).tier).toBe(tier);
  await world.order(move(idsOf(movers), [30, 10]));
  await world.step(300);
  expect(Math.max(...(await world.agents()).map(({ at }) => at[0]))).toBe(20.5);
});

const CAR = { radius: 0.8, speed: 6, turnRadius: 3 };
/** A street 6 wide, with two right angles. */
const STREET = rowsWhere(60, 60, (x, y) => {
  const isAcross = x > 2 && x < 50 && ((y >= 8 && y < 14) || (y >= 44 && y < 50));
  return isAcross || (x >= 44 && x < 50 && y >= 8 && y < 50) ? '.' : '#';
});

describe.each(Object.keys(GROUNDS))('a vehicle on a %s', (ground) => {
  it.each([
    ['turns about on its circle', openRows(60, 60), { at: [30, 30], heading: [1, 0] }, [15, 30], 7],
    ['drives clear of a goal inside its circle', openRows(60, 60), { at: [30, 30], heading: [1, 0] }, [30, 32], 8],
    ['swings out for the corners of a street', STREET, { at: [8, 11], heading: [1, 0] }, [14, 47], 20],
    ['backs and fills where it has no room', STREET, { at: [20, 11], heading: [-1, 0], reverseSpeed: 2 }, [14, 47], 32],
  ])('%s', async (_, rows, start, to, seconds) => {
    const source = { rows, ...GROUNDS[ground], radii: ground === 'navmesh' ? [0, 0.8] : undefined };
    const world = await worldWith(source, [{ id: 0, ...CAR, ...start }]);
    await world.order(move([0], to));
    let before = await world.agent(0);
    const watch = ([now]) => {
      const [[x, y], [velocityX, velocityY]] = [now.heading, now.velocity];
      expect(distance(before.heading, now.heading)).toBeLessThan(distance(before.at, now.at) / CAR.turnRadius + 1e-3);
      expect(Math.abs(x * velocityY - y * velocityX)).toBeLessThan(1e-3);
      expect(x * velocityX + y * velocityY).toBeGreaterThan(-('reverseSpeed' in start ? start.reverseSpeed : 0) - 1e-3);
      before = now;
    };
    expect(await outcomes(world, 1, seconds, watch)).toEqual({ arrived: 1 });
    await world.step(20);
    expect(distance((await world.agent(0)).at, to)).toBeLessThan(CAR.radius / 2);
  });
});
