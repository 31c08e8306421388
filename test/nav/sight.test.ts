import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { sightPeers } from '../../load/bench/sight-peer.js';
import { seededRandom } from '../../src/core/random.js';
import { hexCellAt, hexCentre } from '../../src/nav/hex/hex-layout.js';
import { BUILT_IN_CLASSES } from '../../src/nav/movement-class.js';
import { isWholeShape } from '../../src/nav/sight/bvh.js';
import { Ray } from '../../src/nav/sight/ray.js';
import { NO_SCENERY, sceneryOf } from '../../src/nav/sight/scenery.js';
import { SightHit } from '../../src/nav/sight/sight.js';
import { buildTriangleBvh, NO_TRIANGLE, TriangleCaster } from '../../src/nav/sight/triangle-bvh.js';
import { WorldSight } from '../../src/nav/sight/world-sight.js';
import { Vector3 } from '../../src/nav/vector.js';
import { levelOf } from '../support/baking.js';
import { boxObstacle } from '../support/grid-ground.js';
import { range } from '../support/oracle.js';

const at = (x, y, height = 1) => new Vector3(x, y, height);
const between = (from, to, share) =>
  at(...(['x', 'y', 'height'].map((axis) => from[axis] + (to[axis] - from[axis]) * share) as [number, number]));

function bvhOf(vertices, corners = range(vertices.length / 3)) {
  const tags = new Uint16Array(corners.length / 3);
  return buildTriangleBvh({ vertices: Float64Array.from(vertices), corners: Int32Array.from(corners), tags });
}

function nearestHit(bvh, from, to) {
  const ray = new Ray();
  ray.aim(from, to, false);
  return new TriangleCaster(bvh).castRay(ray) === NO_TRIANGLE ? Infinity : ray.far;
}

/** The fraction at which the line is stopped, after checking that what a trace finds clear is seen. */
function stopOf(sight, from, to, team = 0) {
  const hit = new SightHit();
  const isClear = sight.trace(from, to, team, 1, hit);
  if (isClear) expect(sight.sees(from, to, team, 1)).toBe(true);
  return isClear ? Infinity : hit.fraction;
}

describe('a BVH of triangles', () => {
  it('finds the nearest of the hits that its triangles give one by one', () => {
    const random = seededRandom(1);
    const point = () => range(3).map(() => 20 * random());
    const triangles = range(300).map(() =>
      point().flatMap((_, __, centre) => centre.map((value) => value + 4 * random())),
    );
    const [whole, singles] = [bvhOf(triangles.flat()), triangles.map((triangle) => bvhOf(triangle))];
    const lines = range(300).map(() => [at(...point()), at(...point())]);
    const hits = lines.map(([from, to]) => nearestHit(whole, from, to));
    expect(hits).toEqual(lines.map(([from, to]) => Math.min(...singles.map((one) => nearestHit(one, from, to)))));
    expect(hits.filter(Number.isFinite).length).toBeGreaterThan(100);
  });

  it('agrees with three-mesh-bvh in the keep', () => {
    const { vertices, triangles } = levelOf(readFileSync('maps/keep.obj', 'utf8'));
    const [bvh, random] = [bvhOf(vertices, triangles), seededRandom(2)];
    const [peer] = sightPeers(bvh);
    const lines = range(2000).map(() => [0, 1].map(() => at(60 * random(), 60 * random(), 10 * random())));
    const own = lines.map(([from, to]) => nearestHit(bvh, from, to) === Infinity);
    expect(own).toEqual(lines.map((ends) => peer.sees(Float64Array.from(ends.flatMap((end) => end.toTuple())), 0)));
    expect(new Set(own).size).toBe(2);
  });

  it.each([0, 9000.123])('lets no ray through the seams of a fan %d from the origin', (offset) => {
    const random = seededRandom(3);
    const hub = at(offset + 0.3, 0.7, 0.1);
    const rim = range(9).map((spoke) => at(offset + 5 * Math.cos(0.7 * spoke), 5 * Math.sin(0.7 * spoke), random()));
    const bvh = bvhOf(rim.flatMap((tip, spoke) => [hub, tip, rim[(spoke + 1) % 9]].flatMap((each) => each.toTuple())));
    const leaks = range(5000).filter((index) => {
      const onSeam = between(hub, rim[index % 9], index % 4 === 0 ? 0 : 0.9 * random());
      const from = index % 5 === 0 ? at(onSeam.x, onSeam.y, 9) : at(offset + 9 * random(), 9 * random(), 9);
      return nearestHit(bvh, from, between(from, onSeam, 2)) === Infinity;
    });
    expect(leaks).toEqual([]);
  });

  it.each([
    ['no triangles', []],
    ['a thousand that coincide', range(1000).flatMap(() => [0, 0, 0, 1, 0, 0, 0, 1, 0])],
    ['each twice as far out as the last', range(120).flatMap((step) => [0, 0, 0, 2 ** (step - 80), 0, 0, 0, 1, 0])],
  ])('is a whole tree over %s', (_, vertices) => {
    const bvh = bvhOf(vertices);
    expect(isWholeShape(bvh.shape, bvh.tags.length)).toBe(true);
    expect(nearestHit(bvh, at(0.1, 0.1, 1), at(0.1, 0.1, -3))).toBe(vertices.length > 0 ? 0.25 : Infinity);
  });
});

function sightOver(rows, more = {}) {
  const types = Uint8Array.from(rows.join(''), (letter) => Number(letter === '#'));
  const cells = { kind: 'cells', width: rows[0].length, height: rows.length, types, ...more };
  return new WorldSight(sceneryOf(cells, ['ground', 'wall'], BUILT_IN_CLASSES, {})).current();
}

describe('sight over cells', () => {
  it.each([
    ['grazes a corner', ['.#', '..'], [0.5, 0.5], [1.5, 1.5], true],
    ['stops between two diagonal walls', ['.#', '#.'], [0.5, 0.5], [1.5, 1.5], false],
    ['stops there at a shallow angle', ['..#.', '.#..'], [0.5, 0.5], [3.5, 1.5], false],
    ['runs along a face', ['.#.', '...'], [0.5, 1], [2.5, 1], true],
    ['stops in the seam of two walls', ['.#.', '.#.'], [0.5, 1], [2.5, 1], false],
    ['stops in the seam of two diagonal walls', ['.#..', '..#.'], [0.5, 1], [3.5, 1], false],
    ['ends on a face', ['..#'], [0.5, 0.5], [2, 0.5], true],
    ['passes beside the map', ['##'], [-1e9, -0.5], [1e9, -0.5], true],
    ['crosses the map from afar', ['.#'], [-1e9, 0.5], [1e9, 0.5], false],
  ])('%s, either way', (_, rows, from, to, isClear) => {
    const sight = sightOver(rows);
    for (const [first, second] of [
      [from, to],
      [to, from],
    ]) {
      expect(sight.sees(at(...first), at(...second), 0, 1)).toBe(isClear);
      expect(stopOf(sight, at(...first), at(...second)) === Infinity).toBe(isClear);
    }
  });

  it('sees out of the cell that it stands in, and a trace does not', () => {
    const sight = sightOver(['##..']);
    expect([1.5, 0.5].map((x) => sight.sees(at(x, 0.5), at(3.5, 0.5), 0, 1))).toEqual([true, false]);
    expect(stopOf(sight, at(1.5, 0.5), at(3.5, 0.5))).toBe(0);
  });

  const HEXES = ['pointy', 'flat'].flatMap((orientation) =>
    ['odd', 'even'].map((shifted) => ({ orientation, shifted })),
  );

  it.each([undefined, ...HEXES])('stops where a walk in small steps does, with hex %j', (hex) => {
    const random = seededRandom(4);
    const rows = range(12).map(() =>
      range(14)
        .map(() => (random() < 0.1 ? '#' : '.'))
        .join(''),
    );
    const sight = sightOver(rows, { hex });
    const isWall = ({ x, y }) => {
      const [column, row] = hex ? hexCellAt(hex, x, y) : [Math.floor(x), Math.floor(y)];
      return rows[row]?.[column] === '#';
    };
    for (const _ of range(300)) {
      const [from, to] = [0, 1].map(() => at(20 * random() - 3, 18 * random() - 3));
      const stop = stopOf(sight, from, to);
      const earlier = range(200).map((step) => between(from, to, (step / 200) * Math.min(1, stop)));
      expect(stop > 0 && earlier.some(isWall)).toBe(false);
      if (stop < Infinity) expect(isWall(between(from, to, stop + 1e-7))).toBe(true);
    }
  });

  it.each(HEXES)('does not leak between the hexagons of a wall, with hex %j', (hex) => {
    const sight = sightOver(
      range(9).map((row) => (row === 4 ? '#########' : '.........')),
      { hex },
    );
    const centres = (rows) =>
      rows.flatMap((row) => range(7).map((column) => hexCentre(hex, column + 1, row, at(0, 0))));
    const pairs = centres([1, 2, 3]).flatMap((from) => centres([5, 6, 7]).map((to) => [from, to]));
    expect(pairs.filter(([from, to]) => sight.sees(from, to, 0, 1))).toEqual([]);
  });

  it('meets a ridge where the line goes under its slope', () => {
    const sight = sightOver(['.....'], { elevation: Float32Array.of(0, 0, 2, 0, 0) });
    expect(stopOf(sight, at(0.5, 0.5, 1), at(4.5, 0.5, 1))).toBe(1.5 / 4);
    expect(stopOf(sight, at(0.5, 0.5, 2), at(4.5, 0.5, 2))).toBe(Infinity);
  });
});

describe('sight past obstacles', () => {
  const worldWith = (obstacles) => {
    const world = new WorldSight(NO_SCENERY);
    for (const obstacle of obstacles) world.add(obstacle);
    return world;
  };

  it('does not leak where two boxes touch', () => {
    const sight = worldWith([
      boxObstacle(1, [1, 0, 2, 1]),
      boxObstacle(2, [1, 1, 2, 2]),
      boxObstacle(3, [2, 2, 3, 3]),
    ]).current();
    expect(stopOf(sight, at(0, 1), at(4, 1))).toBeCloseTo(0.25);
    expect(stopOf(sight, at(1, 3), at(3, 1))).toBeCloseTo(0.5);
  });

  it('meets a circle at its edge, and a low box on its top', () => {
    const circle = { ...boxObstacle(1, [0, 0, 0, 0]), shape: { kind: 'circle', x: 5, y: 0, radius: 1 } };
    const sight = worldWith([circle, { ...boxObstacle(2, [0, 4, 10, 6]), height: 1 }]).current();
    const hit = new SightHit();
    sight.trace(at(0, 0.6), at(10, 0.6), 0, 1, hit);
    expect([hit.obstacle, hit.at.x, hit.normal.x, hit.normal.y]).toEqual(
      [1, 4.2, -0.8, 0.6].map((value) => expect.closeTo(value)),
    );
    sight.trace(at(2, 5, 3), at(2, 5, -1), 0, 1, hit);
    expect([hit.obstacle, hit.fraction, hit.normal.height]).toEqual([2, 0.5, 1]);
  });

  it('gives through any edits what each obstacle gives alone, and an earlier version stays as it was', () => {
    const random = seededRandom(5);
    const [world, standing, versions] = [worldWith([]), new Map(), []];
    const lines = range(20).map(() => [0, 1].map(() => at(100 * random(), 100 * random())));
    for (const step of range(600)) {
      const id = Math.floor(150 * random());
      const [x, y] = [100 * random(), 100 * random()];
      if (standing.has(id)) world.remove(standing.get(id).obstacle);
      if (!standing.delete(id) && step < 450) {
        const obstacle = { ...boxObstacle(id, [x, y, x + 3, y + 2]), open: [id % 3] };
        const alone = worldWith([obstacle]).current();
        standing.set(id, { obstacle, stops: lines.map(([from, to]) => stopOf(alone, from, to)) });
        world.add(obstacle);
      }
      if (random() < 0.5) continue;
      const expected = lines.map((_, line) => Math.min(...Array.from(standing.values(), ({ stops }) => stops[line])));
      versions.push([world.current(), expected]);
      expect(world.current().view.blockers.trees.length).toBeLessThan(8);
    }
    for (const [sight, expected] of versions)
      expect(lines.map(([from, to]) => stopOf(sight, from, to))).toEqual(expected);
  });
});
