import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { move, worldOn } from '../support/engine.js';
import { brokenGround, distance, range, rowsWhere } from '../support/oracle.js';

const closeTo = (point) => point.map((value) => expect.closeTo(value, 4));

describe.each([undefined, 'mesh'])('as %s', (as) => {
  describe('a door', () => {
    const rows = rowsWhere(20, 9, (x, y) => (x === 10 && y !== 4 ? '#' : '.'));
    const withDoor = async (open) => {
      const world = await worldOn({ rows, as });
      await world.add({
        id: 1,
        box: [
          [10, 4],
          [11, 5],
        ],
        open,
      });
      return world;
    };
    const statuses = (world) =>
      Promise.all([undefined, 1, 2].map(async (team) => (await world.path([2, 2], [18, 2], { team })).status));

    it('opens and shuts, for all or for some teams', async () => {
      const world = await withDoor([1]);
      expect(await statuses(world)).toEqual(['partial', 'complete', 'partial']);
      for (const [open, status] of [
        [true, 'complete'],
        [false, 'partial'],
      ]) {
        await world.batch('doors.set', { doors: [{ id: 1, open }] });
        expect(await statuses(world)).toEqual([status, status, status]);
      }
      await world.batch('doors.set', { doors: [{ id: 1, open: [2] }] });
      expect(await statuses(world)).toEqual(['partial', 'partial', 'complete']);
      expect((await world.call('doors.set', { doors: [{ id: 5, open: true }] })).errors[0].error).toMatch(
        /^unknownObstacle: .*5/,
      );
    });

    it('lets through only those of a group that are of its team', async () => {
      const world = await withDoor([1]);
      await world.spawn(...range(4).map((id) => ({ id, at: [2, 2 + id], team: id % 2 })));
      await world.order(move(range(4), [17, 4]));
      for (const { agent, outcome } of await world.finish(4, 300))
        expect(outcome).toBe(agent % 2 ? 'arrived' : 'partial');
    });

    it('that is shut is not passed by an agent that a building moves', async () => {
      const world = await withDoor(false);
      await world.spawn({ id: 1, at: [9.5, 4.5] });
      await world.step();
      await world.add({
        id: 2,
        box: [
          [6, 0],
          [10, 9],
        ],
      });
      await world.step();
      expect((await world.agent(1)).at[0]).toBeCloseTo(5.6, 4);
    });

    it('that opens is taken by an agent that had set off the long way round', async () => {
      const world = await worldOn({
        rows: rowsWhere(20, 60, (x, y) => (x === 10 && y !== 4 && y !== 58 ? '#' : '.')),
        as,
      });
      await world.add({
        id: 1,
        box: [
          [10, 4],
          [11, 5],
        ],
      });
      await world.spawn({ id: 1, at: [2, 4.5] });
      await world.order(move([1], [18, 4.5]));
      await world.step(5);
      await world.batch('doors.set', { doors: [{ id: 1, open: true }] });
      expect(await world.finish(1, 150)).toMatchObject([{ outcome: 'arrived' }]);
    });

    it('that shuts on the way stops an agent, unless it changes sides', async () => {
      const world = await withDoor(true);
      await world.spawn({ id: 1, at: [2, 4.5] }, { id: 2, at: [2, 4.5] });
      await world.order(move([1], [18, 4.5]), move([2], [18, 4.5]));
      await world.step(10);
      await world.batch('doors.set', { doors: [{ id: 1, open: [7] }] });
      await world.step(10);
      await world.set({ id: 2, team: 7 });
      expect(await world.finish(2, 300)).toMatchObject([
        { agent: 1, outcome: 'partial' },
        { agent: 2, outcome: 'arrived' },
      ]);
    });
  });

  describe('a link', () => {
    /** Three islands side by side. */
    const rows = rowsWhere(32, 10, (x) => (x % 11 === 10 ? '#' : '.'));
    const JUMP = { id: 5, from: [8.5, 5.5], to: [12.5, 5.5] };
    const linked = async (...links) => {
      const world = await worldOn({ rows, as });
      await world.batch('links.add', { links });
      return world;
    };

    it('is one-way unless it says otherwise, and shows in the path with its cost', async () => {
      const world = await linked({ ...JUMP, cost: 7 }, { id: 6, from: [24.5, 5.5], to: [18.5, 5.5], twoWay: true });
      const path = await world.path([2.5, 5.5], [30.5, 5.5]);
      expect(path).toMatchObject({
        status: 'complete',
        cost: expect.closeTo(6 + 7 + 6 + 6 + 6, 4),
        links: [
          { link: 5, point: 1 },
          { link: 6, point: 3 },
        ],
      });
      const back = await world.path([30.5, 5.5], [2.5, 5.5]);
      expect([back.status, back.points.at(-1)]).toEqual(['partial', closeTo([11, 5.5])]);
      const queries = [
        { from: [2, 2], to: [30, 2] },
        { from: [30, 2], to: [2, 2] },
      ];
      expect((await world.call('paths.reachable', { queries })).reachable).toEqual([true, false]);
      expect((await world.path([2.5, 2.5], [30.5, 5.5], { smooth: 'spline' })).links).toHaveLength(2);
    });

    it('serves only its teams and classes, and not while an end is built over', async () => {
      const world = await linked(
        { ...JUMP, teams: [1] },
        { id: 6, from: [8.5, 2.5], to: [12.5, 2.5], classes: ['air'] },
      );
      const status = async (team) => (await world.path([2, 2], [15, 2], { team })).status;
      expect([await status(0), await status(1)]).toEqual(['partial', 'complete']);
      await world.add({
        id: 1,
        box: [
          [11, 3],
          [15, 8],
        ],
      });
      expect(await status(1)).toBe('partial');
    });

    it('at a ledge serves a big body, and is not entered through a shut door', async () => {
      const world = await linked({ id: 5, from: [9.5, 5], to: [11.5, 5] });
      expect((await world.path([4, 5], [16, 5], { radius: 2.4 })).status).toBe('complete');
      await world.add({
        id: 1,
        box: [
          [8.9, 0],
          [9.2, 10],
        ],
      });
      expect((await world.path([4, 5], [16, 5], { radius: 0.4 })).status).toBe('partial');
    });

    it('is refused where an end has no ground, or its id is taken', async () => {
      const { errors } = await (await linked(JUMP)).call('links.add', {
        links: [JUMP, { id: 6, from: [2, 2], to: [2, 50] }],
      });
      expect(errors.map(({ error }) => error)).toEqual([
        expect.stringMatching(/^duplicateId: /),
        expect.stringMatching(/^offMap: .*"to" of link 6/),
      ]);
    });

    it.each([
      [{ duration: 2 }, 40, 10.5],
      [{ kind: 'ladder' }, 20, 10.5],
      [{ kind: 'teleporter', duration: 1 }, 20, 8.5],
    ])('%j takes %i ticks, with an event at each end', async (settings, ticks, halfwayX) => {
      const world = await linked({ ...JUMP, ...settings });
      await world.spawn({ id: 1, at: [2, 2], speed: 4 });
      const [order] = await world.order(move([1], [18, 2]));
      const events = [];
      while (events.length === 0) events.push(...(await world.step()));
      await world.step(ticks / 2);
      expect(await world.agent(1)).toMatchObject({ at: closeTo([halfwayX, 5.5]), state: 'crossing' });
      events.push(...(await world.step(200)));
      expect(events).toMatchObject([
        { type: 'linkEntered', link: 5, agent: 1, order },
        { type: 'linkLeft', link: 5, tick: events[0].tick + ticks },
        { outcome: 'arrived' },
      ]);
    });

    it('is crossed to its end whatever is ordered meanwhile', async () => {
      const world = await linked({ ...JUMP, duration: 2 });
      await world.spawn({ id: 1, at: [8, 5.5] }, { id: 2, at: [8, 5.5] });
      await world.order(move([1], [18, 2]), move([2], [18, 2]));
      await world.step(30);
      await world.batch('links.remove', { ids: [5] });
      await world.order({ type: 'stop', agents: [1] });
      await world.batch('agents.remove', { ids: [2] });
      expect((await world.step(60)).map(({ agent, type }) => `${agent} ${type}`)).toEqual([
        '1 done',
        '2 linkLeft',
        '2 done',
        '1 linkLeft',
      ]);
      expect((await world.agent(1)).at).toEqual(closeTo([12.5, 5.5]));
    });

    it('that comes or goes on the way changes the plan at once', async () => {
      const world = await linked(JUMP);
      await world.spawn({ id: 1, at: [0.5, 0.5], speed: 1 });
      await world.order(move([1], [18, 0.5]));
      await world.step(5);
      await world.batch('links.remove', { ids: [5] });
      await world.step(3);
      expect((await world.agent(1)).route.at(-1)).toEqual(closeTo([9.6, 0.5]));
      await world.batch('links.add', { links: [JUMP] });
      expect(await world.finish(1, 600)).toMatchObject([{ outcome: 'arrived' }]);
    });

    it('takes a group across to places of its own, even if it is ordered anew every tick', async () => {
      const world = await linked(JUMP);
      await world.spawn(...range(6).map((id) => ({ id, at: [2, 2 + id] })), { id: 9, at: [2, 9] });
      await world.order(move(range(6), [17, 5]));
      for (const _ of range(200)) await Promise.all([world.order(move([9], [19, 9])), world.step()]);
      const agents = await world.agents();
      expect(new Set(agents.map(({ at }) => String(at))).size).toBe(7);
      for (const { id, at } of agents) expect(distance(at, id === 9 ? [19, 9] : [17, 5])).toBeLessThan(1.5);
    });
  });

  it('of many links, a path takes the cheapest chain', async () => {
    const random = seededRandom(2);
    const source = { rows: brokenGround(random, 60, 60, '#', 0.05), as };
    const [world, bare] = [await worldOn(source), await worldOn(source)];
    const { points } = await bare.call('points.random', { radius: 0.4, queries: range(40).map(() => ({})) });
    const stops = points.map((point) => point.map((value) => Math.floor(value) + 0.5));
    const links = range(12).map((id) => ({
      id,
      from: stops[2 * id],
      to: stops[2 * id + 1],
      cost: 1 + 15 * random(),
      twoWay: id % 2 === 0,
    }));
    await world.batch('links.add', { links });

    const queries = stops.flatMap((from) => stops.map((to) => ({ from, to })));
    const costsIn = async (where) =>
      (await where.paths(queries, { partial: false })).map(({ status, cost }) =>
        status === 'complete' ? cost : Infinity,
      );
    const best = await costsIn(bare);
    const improve = (from, to, cost) => best.splice(40 * from + to, 1, Math.min(best[40 * from + to], cost));
    for (const { id, cost, twoWay } of links)
      for (const end of twoWay ? [0, 1] : [0]) improve(2 * id + end, 2 * id + 1 - end, cost);
    // Floyd and Warshall, by way of the links' ends.
    for (const via of range(24))
      for (const from of range(40))
        for (const to of range(40)) improve(from, to, best[40 * from + via] + best[40 * via + to]);
    for (const [index, cost] of (await costsIn(world)).entries()) {
      expect(cost).toBeGreaterThanOrEqual(best[index] - 1e-6);
      expect(cost).toBeLessThanOrEqual(1.06 * best[index] + 1e-6);
    }
  });
});
