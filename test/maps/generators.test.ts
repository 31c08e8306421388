import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { generateRows, MAP_KINDS, toMovingAi } from '../../maps/generators.js';

/** The least size, odd and even ones, and some that no lattice divides. */
const SIZES = [32, 33, 47, 72, 128, 201];
const SEEDS = [0, 1, 2, 3];

function countOf(rows: string[], letters: string): number {
  return [...rows.join('')].filter((letter) => letters.includes(letter)).length;
}

/** Whether a square body fits with its least corner in the given cell. */
function fits(rows: string[], x: number, y: number, width: number): boolean {
  for (let down = 0; down < width; down++) {
    for (let across = 0; across < width; across++) {
      const letter = rows[y + down]?.[x + across];
      if (letter !== '.' && letter !== 'S') return false;
    }
  }
  return true;
}

/** The cells, numbered row by row, to which such a body can slide from `start`. */
function reachable(rows: string[], start: number, width: number): Set<number> {
  const size = rows.length;
  const reached = new Set([start]);
  const visit = (x: number, y: number): void => {
    if (!reached.has(y * size + x) && fits(rows, x, y, width)) reached.add(y * size + x);
  };
  for (const cell of reached) {
    for (const step of [-1, 1]) {
      visit((cell % size) + step, Math.floor(cell / size));
      visit(cell % size, Math.floor(cell / size) + step);
    }
  }
  return reached;
}

function expectBasesJoined(rows: string[], inset: number, width: number): void {
  const size = rows.length;
  const far = size - 1 - inset;
  const [first, ...others] = [inset, far].flatMap((y) => [inset, far].map((x) => y * size + x));
  const reached = reachable(rows, first, width);
  expect(others.map((base) => reached.has(base))).toEqual([true, true, true]);
}

describe.each(MAP_KINDS)('a %s', (kind) => {
  it('is the same for one seed, and different for another', () => {
    expect(generateRows(kind, 96, 7)).toEqual(generateRows(kind, 96, 7));
    expect(generateRows(kind, 96, 7)).not.toEqual(generateRows(kind, 96, 8));
  });

  it.each(SIZES)('of size %i is a square of known letters with one island', (size) => {
    for (const seed of SEEDS) {
      const rows = generateRows(kind, size, seed);
      expect(rows.join('\n')).toMatch(new RegExp(`^([.@TSW]{${size}}(\n|$)){${size}}$`));
      expect(reachable(rows, rows.join('').indexOf('.'), 1).size).toBe(countOf(rows, '.S'));
      expect(countOf(rows, '.S') / (size * size)).toBeGreaterThan(0.2);
    }
  });
});

describe('a battlefield', () => {
  it.each(SIZES)('of size %i looks the same turned half round', (size) => {
    const letters = generateRows('battlefield', size, 1).join('');
    expect([...letters].reverse().join('')).toBe(letters);
  });

  it.each(SEEDS)('from seed %i has every terrain, and roads for a body 5 cells wide', (seed) => {
    const rows = generateRows('battlefield', 256, seed);
    expect(new Set(rows.join(''))).toEqual(new Set('.@TSW'));
    expect(countOf(rows, '.S') / (256 * 256)).toSatisfy((share: number) => share > 0.55 && share < 0.72);
    expectBasesJoined(rows, 14, 5);
  });
});

describe('a maze', () => {
  it('lets a body 8 cells wide into every corner, and has no room for one of 9', () => {
    const rows = generateRows('maze', 64, 1);
    const reached = reachable(rows, 64 + 1, 8);
    expect([64 + 55, 55 * 64 + 1, 55 * 64 + 55].map((corner) => reached.has(corner))).toEqual([true, true, true]);
    expect(rows.some((row, y) => [...row].some((_, x) => fits(rows, x, y, 9)))).toBe(false);
  });
});

describe('skirmish.map', () => {
  const text = readFileSync(new URL('../../maps/skirmish.map', import.meta.url), 'utf8');
  const rows = text.trimEnd().split('\n').slice(4);

  it('is what the generator gives', () => {
    expect(text).toBe(toMovingAi(generateRows('battlefield', 128, 2)));
  });

  it.each([10, 117])('has open ground round the base on the diagonal at %i', (centre) => {
    const around = rows.slice(centre - 6, centre + 7).map((row) => row.slice(centre - 6, centre + 7));
    expect(around.join('')).toBe('.'.repeat(13 * 13));
  });

  it('joins its bases for a body 5 cells wide', () => {
    expectBasesJoined(rows, 10, 5);
  });
});

it('writes the Moving AI header', () => {
  expect(toMovingAi(['.@T', 'SW.'])).toBe('type octile\nheight 2\nwidth 3\nmap\n.@T\nSW.\n');
});

it.each([31, 4097, 64.5, Number.NaN])('refuses the size %d', (size) => {
  expect(() => generateRows('maze', size, 1)).toThrow('size must be a whole number from 32 to 4096');
});
