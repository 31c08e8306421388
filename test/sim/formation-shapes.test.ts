import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { Vector3 } from '../../src/nav/vector.js';
import { FORMATIONS } from '../../src/protocol/tasks.js';
import { type Formation, formationOffsets } from '../../src/sim/navigation/formations/formation-shapes.js';

/** For members of one size. */
const evenOffsets = (shape, starts, pitch, facingX, facingY, turn?) =>
  formationOffsets(
    shape,
    starts,
    starts.map(() => pitch),
    facingX,
    facingY,
    turn,
  );

const PITCH = 1.25;
const [FACING_X, FACING_Y] = [0.6, -0.8];

function scattered(count: number): Vector3[] {
  const random = seededRandom(count);
  return Array.from({ length: count }, () => new Vector3(100 + 20 * random(), 50 + 20 * random(), 3));
}

/** The formation facing up the page, with two characters to a pitch. */
function picture(shape: Formation, count: number): string[] {
  const offsets = evenOffsets(shape, scattered(count), 1, 0, -1);
  const [left, top] = [Math.min(...offsets.map(({ x }) => x)), Math.min(...offsets.map(({ y }) => y))];
  const rows: string[][] = [];
  for (const { x, y } of offsets) {
    const row = Math.round(y - top);
    rows[row] ??= [];
    rows[row][Math.round(2 * (x - left))] = 'o';
  }
  return rows.map((row) => Array.from(row, (mark) => mark ?? ' ').join(''));
}

function overPairs(count: number, measure: (first: number, second: number) => number): number[] {
  return Array.from({ length: count }, (_, first) =>
    Array.from({ length: first }, (_, second) => measure(first, second)),
  ).flat();
}

function expectSame(actual: readonly Vector3[], expected: readonly Vector3[]): void {
  expect(actual).toHaveLength(expected.length);
  for (const [index, spot] of actual.entries()) expect(spot.distanceTo(expected[index])).toBeLessThan(1e-9);
}

describe('a formation', () => {
  it('looks like its name', () => {
    expect(picture('line', 5)).toEqual(['o o o o o']);
    expect(picture('column', 3)).toEqual(['o', 'o', 'o']);
    expect(picture('box', 8)).toEqual(['o o o', 'o o o', ' o o']);
    expect(picture('wedge', 6)).toEqual(['  o', ' o o', 'o o o']);
  });

  it('thickens a long line or column, and keeps it long', () => {
    expect([36, 37, 1000].map((count) => picture('line', count).length)).toEqual([1, 2, 12]);
    expect([36, 37, 1000].map((count) => picture('column', count).length)).toEqual([36, 19, 84]);
  });

  it.each(FORMATIONS)('may be a %s of nobody, or of one', (shape) => {
    expect(evenOffsets(shape, [], PITCH, 1, 0)).toEqual([]);
    expectSame(evenOffsets(shape, scattered(1), PITCH, 1, 0), [new Vector3()]);
  });
});

describe.each(['line', 'column', 'box', 'wedge'] as const)('a %s', (shape) => {
  const offsetsOf = (starts: readonly Vector3[]): Vector3[] => evenOffsets(shape, starts, PITCH, FACING_X, FACING_Y);

  it.each([2, 7, 37, 65, 200])('of %i is centred, and leaves a pitch between members', (count) => {
    for (const starts of [scattered(count), scattered(count).fill(new Vector3(4, 4))]) {
      const offsets = offsetsOf(starts);
      expect(offsets.reduce((sum, { x }) => sum + x, 0)).toBeCloseTo(0, 9);
      expect(offsets.reduce((sum, { y }) => sum + y, 0)).toBeCloseTo(0, 9);
      const gaps = overPairs(count, (first, second) => offsets[first].distanceTo(offsets[second]));
      expect(Math.min(...gaps)).toBeGreaterThan(PITCH - 1e-9);
    }
  });

  it.each([10, 200])('of %i that is already formed keeps every place', (count) => {
    const formed = offsetsOf(scattered(count));
    expectSame(offsetsOf(formed.map(({ x, y }) => new Vector3(x + 30, y - 7))), formed);
  });

  it.each([5, 20, 40, 64])('of %i has no pair that would gain by a swap', (count) => {
    const starts = scattered(count);
    const offsets = offsetsOf(starts);
    const walk = (start: number, place: number): number => starts[start].distanceTo(offsets[place]) ** 2;
    const gains = overPairs(
      count,
      (one, other) => walk(one, one) + walk(other, other) - walk(one, other) - walk(other, one),
    );
    expect(Math.max(...gains)).toBeLessThan(1e-6);
  });
});

describe('keeping the shape', () => {
  const starts = [new Vector3(12, 5), new Vector3(9, 6), new Vector3(9, 4)];

  it('ignores the pitch and the facing', () => {
    expectSame(evenOffsets('keep', starts, 10, 0, 1), [new Vector3(2, 0), new Vector3(-1, 1), new Vector3(-1, -1)]);
  });

  it('turns it when told where it faces now', () => {
    const offsets = evenOffsets('keep', starts, 10, 0, 1, { fromX: 1, fromY: 0 });
    expectSame(offsets, [new Vector3(0, 2), new Vector3(-1, -1), new Vector3(1, -1)]);
  });
});

describe('mixed sizes', () => {
  it.each(['line', 'column', 'box', 'wedge'] as const)(
    'keep their own distances in a %s, and need less ground than the largest',
    (shape) => {
      const starts = scattered(50);
      const pitches = starts.map((_, index) => (index % 5 === 0 ? 2.6 : 1.1));
      const offsets = formationOffsets(shape, starts, pitches, 1, 0);
      for (const [first, at] of offsets.entries()) {
        for (let second = 0; second < first; second++)
          expect(at.distanceTo(offsets[second])).toBeGreaterThan(0.99 * ((pitches[first] + pitches[second]) / 2));
      }
      const reach = (vectors) => Math.max(...vectors.map(({ x, y }) => Math.hypot(x, y)));
      expect(reach(offsets)).toBeLessThan(0.85 * reach(evenOffsets(shape, starts, 2.6, 1, 0)));
    },
  );
});
