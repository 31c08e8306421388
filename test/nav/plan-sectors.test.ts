import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { sectorsAlong } from '../../src/nav/flow/plan-sectors.js';
import { Polyline } from '../../src/nav/polyline.js';
import { boxObstacle, gridGround, pick, pointsOf, positionAt } from '../support/grid-ground.js';
import { between, brokenGround, openRows, range, rowsWhere } from '../support/oracle.js';

const SEEDS = range(Number(process.env.TEST_SEEDS ?? 3));
const SIDES = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];

function lineThrough(...points) {
  const line = new Polyline();
  for (const [x, y] of points) line.push(x, y, 0);
  return line;
}

const sectorsOf = (terrain, leaderPath, sources = [], keepTogether = true) => [
  ...sectorsAlong(terrain, leaderPath, Float64Array.from(sources.flat()), keepTogether),
];

/** Floods each sector in turn from the goal and from the cells reached before it. Says whether a point was reached. */
function flood({ cells, shift }, sectors, goal) {
  const indexOf = ([x, y]) => Math.floor(y - shift) * cells.width + Math.floor(x - shift);
  const reached = new Set([indexOf(goal)]);
  for (const sector of sectors) {
    const [left, top] = [32 * (sector % cells.sectorColumns), 32 * Math.floor(sector / cells.sectorColumns)];
    const pending = range(34 * 34)
      .map((index) => [left - 1 + (index % 34), top - 1 + Math.floor(index / 34)])
      .filter(([x, y]) => cells.contains(x, y) && reached.has(y * cells.width + x));
    for (const [fromX, fromY] of pending) {
      for (const [across, down] of SIDES) {
        const [x, y] = [fromX + across, fromY + down];
        if (!cells.isOpen(x, y) || cells.sectorAt(x, y) !== sector || reached.has(y * cells.width + x)) continue;
        reached.add(y * cells.width + x);
        pending.push([x, y]);
      }
    }
  }
  return (point) => reached.has(indexOf(point));
}

const findLeaderPath = (terrain, from, to, radius, out) =>
  terrain.route(from, to, radius, 'walking', out, 'hierarchical');

describe("a field's sectors", () => {
  it.each(SEEDS)('leads the field to the leader path and to every source (seed %i)', (seed) => {
    const random = seededRandom(seed, 9);
    const [width, height] = [130, 97];
    const rows = brokenGround(random, width, height, seed % 2 ? '##4' : '#', seed % 3 === 2 ? 0.25 : 0.01);
    const { ground, terrainFor } = gridGround(rows, [1, 2]);
    const anywhere = () => [Math.floor(random() * width) + 0.5, Math.floor(random() * height) + 0.5];
    for (const [id, [x, y]] of range(8).map(anywhere).entries())
      ground.add(boxObstacle(id, id % 2 ? [x, y, x + 45, y + 1] : [x, y, x + 1, y + 45]));
    for (const [leaderSize, size] of [
      [1 + (seed % 2), 1 + (seed % 2)],
      [2, 1],
    ]) {
      const [wide, terrain] = [terrainFor(leaderSize), terrainFor(size)];
      const standsOn = (layer) =>
        range(300)
          .map(() => anywhere().map((value) => value + layer.shift))
          .filter(([x, y]) => layer.patchAt(x, y) >= 0);
      const onIslandOf = (layer, goal) =>
        standsOn(layer).filter((point) => layer.islandAt(positionAt(point)) === layer.islandAt(positionAt(goal)));
      for (const keepTogether of [true, false]) {
        const goal = pick(random, standsOn(wide));
        const leaderPath = new Polyline();
        findLeaderPath(
          wide,
          positionAt(onIslandOf(wide, goal)[0] ?? goal),
          positionAt(goal),
          leaderSize / 2 - 0.1,
          leaderPath,
        );
        const points = pointsOf(leaderPath);
        const onLeaderPath = points
          .slice(1)
          .flatMap((to, leg) => range(50).map((step) => between(points[leg], to, step / 50)));
        const sources = onIslandOf(terrain, goal).slice(0, pick(random, [3, 20, 300]));
        const reaches = flood(terrain, sectorsOf(terrain, leaderPath, sources, keepTogether), goal);
        expect([...onLeaderPath, ...sources].filter((point) => !reaches(point))).toEqual([]);
      }
    }
  });

  const open = gridGround(openRows(96, 96)).terrainFor();

  it('goes round a corner of four sectors by their edges', () => {
    expect(sectorsOf(open, lineThrough([16, 16], [80, 80]))).toEqual([8, 7, 4, 3, 0]);
  });

  it('takes one side of a border that the leader path runs along', () => {
    expect(sectorsOf(open, lineThrough([32, 5], [32, 90]))).toEqual([7, 4, 1]);
  });

  it('adds nothing for a source that the leader path covers', () => {
    expect(sectorsOf(open, lineThrough([5, 5], [40, 5]), [[20, 30]])).toEqual([1, 0]);
  });

  const split = gridGround(rowsWhere(96, 32, (x, y) => (y === 16 && x < 40 ? '#' : '.'))).terrainFor();

  it('lists a sector again when the leader path comes back to it', () => {
    const leaderPath = new Polyline();
    findLeaderPath(split, positionAt([5, 5]), positionAt([5, 25]), 0.4, leaderPath);
    expect(sectorsOf(split, leaderPath)).toEqual([0, 1, 0]);
  });

  it('lists a sector again for a branch only if its tile came too early', () => {
    expect(sectorsOf(split, lineThrough([5, 5], [90, 5]), [[5, 25]])).toEqual([2, 1, 0]);
    expect(sectorsOf(split, lineThrough([90, 5], [5, 5]), [[5, 25]])).toEqual([0, 1, 2, 0]);
  });

  it('keeps a squad on a border to one side of a lake, unless told not to', () => {
    const rows = rowsWhere(320, 192, (x, y) => (x >= 40 && x < 280 && y >= 40 && y < 152 ? '#' : '.'));
    const terrain = gridGround(rows).terrainFor();
    const leaderPath = new Polyline();
    findLeaderPath(terrain, positionAt([10, 90]), positionAt([310, 96]), 0.4, leaderPath);
    const southOfLake = (keepTogether) => sectorsOf(terrain, leaderPath, [[10, 116]], keepTogether).includes(45);
    expect([southOfLake(true), southOfLake(false)]).toEqual([false, true]);
  });
});

describe('a patch', () => {
  it('is one region of one sector, and a wall has none', () => {
    const terrain = gridGround(rowsWhere(40, 4, (x) => (x === 10 ? '#' : '.'))).terrainFor();
    const [first, same, other, nextSector, ...none] = [1, 9, 11, 33, 10.5, -0.5, 40].map((x) => terrain.patchAt(x, 2));
    expect(same).toBe(first);
    expect(new Set([first, other, nextSector, -1]).size).toBe(4);
    expect(none).toEqual([-1, -1, -1]);
  });
});
