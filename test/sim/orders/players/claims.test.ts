import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../../../src/core/random.js';
import { box, face, floor } from '../../../support/baking.js';
import { worldOn } from '../../../support/engine.js';
import { BOXES, COURSE, GRAVITY, HonestClient, LAKE, level, playerIn } from './course.js';

const play = async (at, agent = {}, source = COURSE, options = {}) =>
  playerIn(await worldOn(source, { gravity: GRAVITY, ...options }), { at, ...agent });
const jump = (tick) => Math.max(0, 7.9 * (tick / 20) - (GRAVITY / 2) * (tick / 20) ** 2);
/** Eastward at full speed. */
const along =
  ([x, y, z], heightAt) =>
  (tick) => ({ at: [x + 0.35 * tick, y + heightAt(tick), z] });

describe.each([
  [30, 0],
  [20, 0.4],
  [10, 0.3],
  [5, 0.2],
])('an honest client that claims %i times a second, up to %f s late', (rate, lag) => {
  it('is never corrected as it runs and jumps at random', async () => {
    const random = seededRandom(rate);
    const client = new HonestClient([4, 6, 4]);
    const world = await play([...client.at]);
    const boxes = Object.values(BOXES);
    const [sent, falls] = [[], []];
    let [goal, rests] = [[], false];
    for (let frame = 0; frame < 60 * 60; frame++) {
      if (frame % 120 === 0) {
        const [west, , north, east, , south] = boxes[Math.floor(random() * boxes.length)];
        goal = [west - 1 + random() * (east - west + 2), north - 1 + random() * (south - north + 2)];
        rests = random() < 0.2;
      }
      const toward = [goal[0] - client.at[0], goal[1] - client.at[2]];
      const length = rests ? Infinity : Math.max(Math.hypot(...toward), 0.2);
      client.frame([toward[0] / length, toward[1] / length], !rests && random() < 0.03, 1 / 60);
      if (frame % (60 / rate) === 0) sent.push({ at: [...client.at], arrival: frame + 60 * lag * random() });
      while (sent[0]?.arrival <= frame) {
        const { at } = sent.shift();
        const result = await world.send({ at });
        expect(result, `at ${at}`).toMatchObject({ status: 'accepted' });
        expect(Math.abs(result.at[1] - at[1])).toBeLessThan(0.5);
      }
      if (frame % 3 === 2) falls.push(...(await world.step()));
    }
    const isHard = (height) => height > 2.5;
    expect(falls.filter(({ type }) => type !== 'landed')).toEqual([]);
    expect(falls.length).toBeGreaterThan(15);
    if (rate >= 20)
      expect(falls.filter(({ height }) => isHard(height)).length).toBe(client.landings.filter(isHard).length);
  });
});

describe('a cheat', () => {
  it.each([
    ['hovers', [24, 0, 36], (tick) => Math.min(0.4 * tick, 1.2), 'gravity'],
    ['hovers low', [24, 0, 36], (tick) => Math.min(0.4 * tick, 0.8), 'gravity'],
    ['jumps too high', [24, 0, 36], (tick) => 2 * jump(tick), 'jumpHeight'],
    ['jumps again in the air', [24, 0, 36], (tick) => (tick < 8 ? jump(tick) : 1.6 + jump(tick - 8)), 'jumpHeight'],
    ['jumps through a wall', [18, 0, 28], jump, 'wall'],
    ['walks through a fence', [18, 0, 15], () => 0, 'wall'],
    ['jumps through a roof', [27, 0, 17], jump, 'wall'],
    ['sinks into the floor', [24, 0, 36], (tick) => -0.1 * tick, 'wall'],
    ['glides off a tower', [6, 6, 6], (tick) => -0.02 * tick, 'gravity'],
  ])('that %s is corrected', async (_, start, heightAt, reason) => {
    const { reasons } = await (await play(start)).run(30, along(start, heightAt));
    expect(reasons[0]).toBe(reason);
  });

  it('gets over no gap by saving up its claims', async () => {
    const world = await play([5.5, 3, 33], { jumpHeight: 0.3 });
    for (const x of [9, 12]) {
      await world.send({ at: [x, 3, 33] });
      await world.step(9);
    }
    expect((await world.agent(0)).at[1]).toBeLessThan(2.5);
  });

  it.each([2.6, 1.5])('crosses no moat at a height of %f by claiming seldom', async (height) => {
    const moat = level(floor(0, 0, 50, 10) + box([0, 0, 0, 5, 3, 10]) + box([35, 0, 0, 50, 3, 10]));
    const world = await play([4, 3, 5], {}, moat);
    for (let count = 1; count <= 12; count++) {
      await world.step(20);
      await world.send({ at: [4 + 3 * count, count < 10 ? height - 0.3 * (count % 2) : 3, 5] });
    }
    expect((await world.agent(0)).at[0]).toBeLessThan(35);
  });

  it('climbs no wall by leaning on it', async () => {
    const world = await play([19.5, 0, 28]);
    const { results } = await world.run(100, (tick) => ({ at: [19.6, 0.1 * tick, 28] }));
    expect(Math.max(...results.map(({ at }) => at[1]))).toBeLessThan(2.1);
  });

  it('climbs no slope that is too steep', async () => {
    const cliff = level(floor(0, 0, 10, 10) + face([10, 0, 0], [10, 0, 10], [20, 15, 10], [20, 15, 0]));
    const world = await play([9, 0, 5], {}, cliff);
    const { results } = await world.run(100, (tick) => ({ at: [9 + 0.1 * tick, Math.max(0, 0.15 * (tick - 10)), 5] }));
    expect(Math.max(...results.map(({ at }) => at[1]))).toBeLessThan(2.6);
  });

  it('squeezes through no slit', async () => {
    const slit = level(floor(0, 0, 20, 10) + box([10, 0, 0, 11, 5, 4.85]) + box([10, 0, 5.15, 11, 5, 10]));
    expect(
      (
        await (
          await play([8, 0, 5], {}, slit)
        ).run(
          20,
          along([8, 0, 5], () => 0),
        )
      ).last.at[0],
    ).toBeLessThan(10);
  });

  it('walks through no railing', async () => {
    const railed = level(floor(0, 0, 20, 10) + box([10, 1.1, 0, 10.05, 1.15, 10]));
    const { last } = await (await play([8, 0, 5], {}, railed)).run(
      20,
      along([8, 0, 5], () => 0),
    );
    expect(last.at[0]).toBeLessThan(10);
  });

  it('jumps through no shut door, even one of glass', async () => {
    const world = await play([24, 0, 36]);
    await world.add({
      id: 1,
      box: [
        [26, 0, 30],
        [26.2, 5, 40],
      ],
      opaque: false,
    });
    expect((await world.run(20, along([24, 0, 36], jump))).last.at[0]).toBeLessThan(26);
  });
});

it('goes round the end of a wall between two claims', async () => {
  const world = await play([19.3, 0, 24.2]);
  expect(await world.send({ at: [21.1, 0, 24.2] })).toMatchObject({ status: 'accepted' });
  expect(await world.send({ at: [19.3, 0, 24.2] })).toMatchObject({ status: 'corrected' });
});

it.each([0, 1])(
  'follows a navmesh that cuts the corner of a buttress, with jumps of %i times the height',
  async (times) => {
    const wall = box([0, 0, 0, 20, 3, 1]) + box([9, 0, 1, 10, 3, 1.5]);
    const hall = level(floor(0, 0, 20, 10) + wall, { bake: { maxEdgeError: 1.5 } });
    const { reasons } = await (await play([6, 0, 1.65], {}, hall)).run(
      20,
      along([6, 0, 1.65], (tick) => times * jump(tick)),
    );
    expect(reasons).toEqual([]);
  },
);

it('jumps under no lintel that is too low for it', async () => {
  const world = await play([7, 0, 5], {}, level(floor(0, 0, 20, 10) + box([10, 2.6, 0, 10.5, 5, 10])));
  expect((await world.run(15, along([7, 0, 5], jump))).reasons[0]).toBe('wall');
});

it.each([8.8, 9.2])('gets into no step that it could walk up, by a low jump from x = %f', async (x) => {
  const world = await play([x, 0, 5], {}, level(floor(0, 0, 20, 10) + box([10, 0, 0, 20, 0.8, 10])));
  const { results } = await world.run(
    8,
    along([x, 0, 5], () => 0.3),
  );
  expect(results.filter(({ at }) => at[0] > 10 && at[1] < 0.6)).toEqual([]);
});

it('jumps an obstacle that is low enough', async () => {
  const world = await play([23, 0, 36]);
  await world.add({
    id: 1,
    box: [
      [26, 0, 30],
      [26.2, 1, 40],
    ],
  });
  expect((await world.run(20, along([23, 0, 36], jump))).reasons).toEqual([]);
});

describe('with no jumpHeight', () => {
  it('a jump is corrected, and a fall is believed and measured', async () => {
    const world = await play([7, 6, 6], { jumpHeight: 0 });
    expect(await world.send({ at: [7, 6.5, 6] })).toMatchObject({ status: 'corrected', reason: 'jumpHeight' });
    const fall = (tick) => Math.max(-6, -(GRAVITY / 2) * Math.max(0, (tick - 4) / 20) ** 2);
    const { reasons, events } = await world.run(25, along([7, 6, 6], fall));
    expect(reasons).toEqual([]);
    expect(events).toMatchObject([{ type: 'landed', agent: 0, height: expect.closeTo(6, 0), inWater: false }]);
  });

  it.each([
    ['the edge of the level', level(floor(0, 0, 11, 20))],
    ['water', LAKE],
    [
      'ground that is barred',
      level(`${floor(0, 0, 11, 20)}usemtl lava\n${floor(11, 0, 30, 20)}`, { areas: { lava: { cost: 255 } } }),
    ],
  ])('it stops at %s', async (name, source) => {
    const world = await play([8, 0, 10], { jumpHeight: 0 }, source);
    const down = (tick) => (name === 'water' ? Math.min(0, (2 - 0.35 * tick) / 2) : 0);
    expect((await world.run(30, along([8, 0, 10], down))).last.at[0]).toBeLessThan(11.3);
  });
});

it('lets a client that has gone silent in the air come down', async () => {
  const world = await play([24, 0, 36]);
  await world.run(8, along([24, 0, 36], jump));
  expect(await world.step(10)).toEqual([]);
  expect(await world.step(30)).toMatchObject([{ type: 'landed', height: expect.closeTo(1.6, 1) }]);
  expect(await world.agent(0)).toMatchObject({ state: 'holding', velocity: [0, 0, 0] });
});

it('shows others the rise of a jump', async () => {
  const world = await play([24, 0, 36]);
  await world.run(3, along([24, 0, 36], jump));
  expect(await world.agent(0)).toMatchObject({
    state: 'falling',
    velocity: [expect.closeTo(7), expect.closeTo(5.5, 0), 0],
  });
});

describe('in a lake', () => {
  it('a client wades in, swims at any depth, and no faster than it may', async () => {
    const world = await play([9, 0, 10], { swimSpeed: 4 }, LAKE);
    const path = (tick) => ({ at: [9 + 0.18 * tick, Math.max(Math.min(0, (1 - 0.18 * tick) / 2), -1.5), 10] });
    const { reasons, last, events } = await world.run(80, path);
    expect([reasons, last.state, events]).toEqual([[], 'swimming', []]);
    expect((await world.run(40, (tick) => ({ at: [23.4, -1.5 - 0.1 * tick, 10] }))).reasons).toEqual([]);
    await world.step(100);
    expect((await world.agent(0)).at[1]).toBeCloseTo(-5.5);
    expect(
      (
        await world.run(
          30,
          along([23.4, -5.5, 10], () => 0),
        )
      ).reasons,
    ).toEqual(['speed']);
  });

  it('a dive ends in the water', async () => {
    const world = await play([35, 8, 10], {}, LAKE);
    const dive = (tick) => ({
      at: [35 - 0.3 * tick, Math.max(-2, 8 - (GRAVITY / 2) * Math.max(0, (tick - 5) / 20) ** 2), 10],
    });
    const { reasons, events } = await world.run(30, dive);
    expect(reasons).toEqual([]);
    expect(events).toMatchObject([{ type: 'landed', inWater: true }]);
  });

  it('a player can come back where it swam', async () => {
    const world = await play([28, -2, 10], {}, LAKE);
    await world.step(40);
    expect(await world.agent(0)).toMatchObject({ at: [28, -2, 10], state: 'swimming' });
  });
});

describe('the tolerances', () => {
  it.each([
    [{}, 'corrected'],
    [{ seconds: 1 }, 'accepted'],
    [{ distance: 3 }, 'accepted'],
  ])('%j let a claim from 0.9 s ahead be %s', async (inputTolerance, status) => {
    const world = await play([24, 0, 36], {}, COURSE, { inputTolerance });
    expect((await world.send({ at: [30.3, 0, 36] })).status).toBe(status);
  });

  it('suit a level in centimetres', async () => {
    const bake = { cellSize: 20, cellHeight: 20, bodyHeight: 200, climb: 90 };
    const scaled = level(floor(0, 0, 4000, 4000), { radii: [40], bake });
    const world = await play([500, 0, 500], { radius: 40, height: 200, speed: 700, jumpHeight: 165 }, scaled, {
      gravity: 1930,
    });
    const { reasons, events } = await world.run(20, (tick) => ({ at: [500 + 35 * tick, 100 * jump(tick), 500] }));
    expect(reasons).toEqual([]);
    expect(events).toMatchObject([{ type: 'landed', height: expect.closeTo(161, -1) }]);
  });
});
