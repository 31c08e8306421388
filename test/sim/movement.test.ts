import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { move, worldOn } from '../support/engine.js';
import { brokenGround, distance, Oracle, openRows, range } from '../support/oracle.js';

const SEEDS = range(Number(process.env.TEST_SEEDS ?? 3));
const speedOf = ({ velocity }) => Math.hypot(...velocity);
const angleBetween = (a, b) => Math.abs(Math.atan2(a[0] * b[1] - a[1] * b[0], a[0] * b[0] + a[1] * b[1]));

async function track(world, ticks) {
  const frames = [await world.agent(1)];
  const done = await world.finish(1, ticks, ([agent]) => frames.push(agent));
  return { done: done[0], frames, steps: frames.slice(1).map((frame, before) => [frames[before], frame]) };
}

describe('an agent', () => {
  it('speeds up and brakes within its acceleration, and stops exactly on its goal', async () => {
    const world = await worldOn(openRows(30, 3));
    await world.spawn({ id: 1, at: [1, 1.5], speed: 4, acceleration: 2 });
    await world.order(move([1], [21, 1.5]));
    const { done, frames, steps } = await track(world, 200);
    for (const [before, after] of steps) expect(distance(before.velocity, after.velocity)).toBeLessThan(2 / 20 + 1e-9);
    expect(Math.max(...frames.map(speedOf))).toBeCloseTo(4, 9);
    expect(done.tick / 20).toBeCloseTo(7.3, 0);
    expect(frames.at(-1)).toMatchObject({ at: [21, 1.5], velocity: [0, 0], heading: [1, 0] });
  });

  it('turns within its turn rate, and does not back toward a goal behind it', async () => {
    const world = await worldOn(openRows(30, 30));
    await world.spawn({ id: 1, at: [15, 15], heading: [0, 5], turnRate: 1 });
    await world.order(move([1], [15.5, 5]));
    const { done, frames, steps } = await track(world, 300);
    for (const [before, after] of steps)
      expect(angleBetween(before.heading, after.heading)).toBeLessThan(1 / 20 + 1e-9);
    expect(frames[25].at).toEqual([15, 15]);
    expect(done.outcome).toBe('arrived');
  });

  it('is not stuck while it turns for longer than the time allowed', async () => {
    const world = await worldOn(openRows(10, 10), { stuckSeconds: 1 });
    await world.spawn({ id: 1, at: [5, 5], turnRate: 0.5 });
    await world.order(move([1], [2, 5]));
    expect((await track(world, 400)).done.outcome).toBe('arrived');
  });

  it('is slowed by cost only if its profile says so', async () => {
    const world = await worldOn(['3333333333333'], { profiles: { wader: { slowedByCost: true, speed: 6 } } });
    await world.spawn({ id: 1, at: [0.5, 0.5], speed: 6 }, { id: 2, at: [0.5, 0.5], profile: 'wader', solid: false });
    await world.order(move([1], [12.5, 0.5]), move([2], [12.5, 0.5]));
    await world.step(15);
    expect((await world.agents()).map(speedOf)).toEqual([expect.closeTo(6, 6), expect.closeTo(2, 6)]);
  });

  it('brakes to rest when stopped, and then sleeps', async () => {
    const world = await worldOn(openRows(30, 3));
    await world.spawn({ id: 1, at: [1, 1.5] });
    await world.order(move([1], [29, 1.5]));
    await world.step(20);
    await world.order({ type: 'hold', agents: [1] });
    await world.step(6);
    expect(await world.agent(1)).toMatchObject({ velocity: [0, 0], state: 'holding', order: null, route: [] });
    expect((await world.stats()).awakeAgents).toBe(0);
  });

  it('that cannot move ends as stuck, after the set time', async () => {
    const world = await worldOn(openRows(10, 3), { stuckSeconds: 3 });
    await world.spawn({ id: 1, at: [1, 1.5], speed: 0 });
    await world.order(move([1], [9, 1.5]));
    const { done } = await track(world, 100);
    expect(done.outcome).toBe('stuck');
    expect(done.tick).toBeGreaterThanOrEqual(60);
  });

  it.each([5, 20, 60].flatMap((tickRate) => SEEDS.map((seed) => [tickRate, seed])))(
    'of any build gets through broken ground at %i Hz, and never enters a wall (seed %i)',
    async (tickRate, seed) => {
      const random = seededRandom(seed, tickRate);
      const pick = (items) => items[Math.floor(random() * items.length)];
      const oracle = new Oracle(brokenGround(random, 50, 50, '###4', seed % 2 ? 0.06 : 0));
      const world = await worldOn(oracle.rows, { tickRate });
      const agents = range(40).map((id) => {
        const [radius, speed] = [pick([0, 0.1, 0.4, 0.5, 0.51, 1, 1.3]), pick([4, 9, 40])];
        const traits = {
          solid: false,
          radius,
          speed,
          acceleration: pick([undefined, speed, 1000 * speed]),
          turnRate: pick([undefined, undefined, 4]),
        };
        return { id, at: pick(oracle.stands(Math.max(1, Math.ceil(2 * radius)))), ...traits };
      });
      const goals = agents.map(() => [50 * random(), 50 * random()]);
      const paths = await Promise.all(agents.map(({ id, at, radius }) => world.path(at, goals[id], { radius })));
      await world.spawn(...agents);
      await world.order(...agents.map(({ id }) => move([id], goals[id])));

      const last = agents.map(({ at }) => at);
      const done = await world.finish(40, 120 * tickRate, (now) => {
        for (const { id, at } of now.filter((agent) => distance(agent.at, last[agent.id]) > 0)) {
          if (!oracle.fits(at, agents[id].radius)) expect.fail(`agent ${id} is in a wall at ${at}`);
          if (distance(at, last[id]) > (1.5 * agents[id].speed) / tickRate) expect.fail(`agent ${id} leapt to ${at}`);
          last[id] = at;
        }
      });
      for (const { agent, outcome, tick } of done) {
        const { status, points, length } = paths[agent];
        const about = JSON.stringify(agents[agent]);
        expect(outcome, about).toBe(status === 'complete' ? 'arrived' : 'partial');
        expect(distance(last[agent], points.at(-1)), about).toBeLessThan(0.01);
        expect(tick / tickRate, about).toBeLessThan(length / agents[agent].speed + 3 + 2 * points.length);
      }
    },
  );
});

describe('agents.set', () => {
  it('changes only what it is given, and the order goes on', async () => {
    const world = await worldOn(openRows(40, 10), { profiles: { giant: { radius: 2, speed: 1 } } });
    await world.spawn({ id: 1, at: [1, 1], speed: 8, team: 3, turnRate: 9 });
    const [order] = await world.order(move([1], [35, 5]));
    await world.step(10);
    await world.set({ id: 1, profile: 'giant', speed: 2 });
    const agent = await world.agent(1);
    expect(agent).toMatchObject({ radius: 2, speed: 2, team: 3, turnRate: 9, order });
    expect(agent.at[1]).toBe(2);
    await world.set({ id: 1, at: [33, 5] });
    expect(await world.finish(1, 40)).toMatchObject([{ order, outcome: 'arrived' }]);
  });

  it('holds an agent to a lower speed at once', async () => {
    const world = await worldOn(openRows(60, 3));
    await world.spawn({ id: 1, at: [1, 1], speed: 20 });
    await world.order(move([1], [59, 1]));
    await world.step(10);
    await world.set({ id: 1, speed: 1 });
    await world.step();
    expect(speedOf(await world.agent(1))).toBeCloseTo(1, 6);
  });

  it('refuses items one by one, and leaves those agents as they were', async () => {
    const world = await worldOn(openRows(4, 4));
    await world.spawn(...range(5).map((id) => ({ id, at: [2, 2] })));
    const before = await world.hash();
    const agents = [
      { id: 9 },
      { id: 0, radius: 3 },
      { id: 1, radius: 99 },
      { id: 2, class: 'mole' },
      { id: 3, profile: 'elf' },
      { id: 4, at: [9, 9], team: 1 },
      { id: 4 },
    ];
    const { errors } = await world.call('agents.set', { agents });
    expect(errors.map(({ error }) => error.split(':')[0])).toEqual([
      'unknownAgent',
      'offMap',
      'tooLarge',
      'unknownClass',
      'unknownProfile',
      'offMap',
      'duplicateId',
    ]);
    expect(await world.hash()).toBe(before);
  });
});
