import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import { BoxTree } from '../../../src/core/box-tree.js';
import { segmentTouchesBox } from '../../../src/core/geometry.js';
import { seededRandom } from '../../../src/core/random.js';
import { GridTerrain } from '../../../src/nav/grid/grid-terrain.js';
import { BlockDraft } from '../../../src/nav/mesh/write-block.js';
import { Routes } from '../../../src/sim/state/routes.js';
import { move, worldOn } from '../../support/engine.js';
import { openRows, range } from '../../support/oracle.js';
import { callsOf } from '../../support/work.js';

const post = (id, x, y) => ({
  id,
  box: [
    [x, y],
    [x + 1, y + 1],
  ],
});
const farPosts = range(400).map((id) => post(id, 150 + 2 * (id % 20), 150 + 2 * Math.floor(id / 20)));

async function walkers() {
  const world = await worldOn(openRows(200, 200));
  await world.spawn(...range(30).map((id) => ({ id, at: [2.5, 2.5 + 4 * id] })));
  await world.order(...range(30).map((id) => move([id], [100.5, 2.5 + 4 * id])));
  await world.step(3);
  return world;
}

it('tests a route against the edits near it, and plans only the one that is cut again', async () => {
  const world = await walkers();
  await world.add(...farPosts, post(400, 50, 2 + 4 * 7));
  expect(await callsOf(Routes.prototype, 'touches', () => world.step(3))).toBeLessThan(30 * 30);
  const { agents } = await world.call('agents.get', { detail: true });
  expect(agents.filter(({ route }) => route.length > 1).map(({ id }) => id)).toEqual([7]);
});

it('does not weigh every distant door as a shortcut for every agent', async () => {
  const world = await walkers();
  await world.add(...farPosts);
  await world.step(3);
  await world.batch('doors.set', { doors: range(400).map((id) => ({ id, open: true })) });
  expect(await callsOf(Math, 'sqrt', () => world.step())).toBeLessThan(30 * 100);
});

it('a tree of boxes finds one exactly when a search of them all does', () => {
  const random = seededRandom(1);
  const whole = (most) => Math.floor(random() * most);
  const boxes = range(300).map(() => {
    const [minX, minY] = [whole(200), whole(200)];
    return { minX, minY, maxX: minX + whole(3), maxY: minY + whole(3) };
  });
  const tree = new BoxTree([...boxes]);
  const tests = range(2000).map(() => {
    const [x, y, east, south] = [whole(200), whole(200), whole(30) - 15, whole(30) - 15];
    return (box) => segmentTouchesBox(x, y, x + east, y + south, box, 1);
  });
  expect(tests.map((test) => tree.some(test))).toEqual(tests.map((test) => boxes.some(test)));
});

it('edits at both ends of the map in one tick cost nothing for the agents between them', async () => {
  const world = await walkers();
  await world.add(post(1, 0, 150), post(2, 190, 0));
  expect(await callsOf(GridTerrain.prototype, 'nearest', () => world.step())).toBe(0);
});

it('many obstacles are written in time slices, whichever call first needs them', async () => {
  const world = await worldOn({ rows: openRows(200, 200), as: 'mesh', radii: [0.5, 1] });
  await world.spawn({ id: 1, at: [5, 5], team: 1 });
  // Every step of work seems to use up its time slice.
  let now = performance.now();
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => {
    now += 10;
    return now;
  });
  onTestFinished(() => clock.mockRestore());
  const blocksIn = (work) => callsOf(BlockDraft.prototype, 'write', work);
  for (const call of [
    () => world.add(...farPosts.slice(0, 100)),
    () => world.call('doors.set', { doors: [{ id: 0, open: [1] }] }),
    () => world.spawn({ id: 2, at: [9, 9], radius: 1 }),
    () => world.call('paths.find', { queries: [{ from: [2, 2], to: [9, 9] }], radius: 1, team: 1 }),
  ]) {
    let [most, isDone] = [0, false];
    const calling = call().then(() => {
      isDone = true;
    });
    while (!isDone) most = Math.max(most, await blocksIn(() => nextTurn()));
    await calling;
    expect([most, await blocksIn(() => world.step())]).toEqual([1, 0]);
  }
});
