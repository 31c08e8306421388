import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { keepObj } from '../../maps/keep.js';
import { bake, MUD } from '../support/baking.js';

const COURTYARD = [20, 0, 40];
const REACHABLE = [
  [40, 0, 52],
  [53, 0, 42.5],
  [7.5, 2, 32],
  [14, 0, 10],
  [14, 4, 10],
  [32, 0, 20.5],
  [32, 4, 20.5],
  [48, 4, 14],
  [32, 6, 7.5],
  [14, 8, 10],
];
const NARROW_DOORWAY = [30.8, 0, 42.5];
const PLATFORM = [49, 4, 32];

it('keep.obj is what the generator writes', () => {
  expect(readFileSync(new URL('../../maps/keep.obj', import.meta.url), 'utf8')).toBe(keepObj());
});

it.each([0, 0.4, 0.9, 1.4, 2.4])('a body of radius %d reaches all of the keep but the platform', async (radius) => {
  const survey = await bake(keepObj(), radius);
  expect(REACHABLE.filter((point) => !survey.joins(COURTYARD, point))).toEqual([]);
  expect(survey.joins(COURTYARD, NARROW_DOORWAY)).toBe(radius <= 0.4);
  expect([survey.joins(PLATFORM, PLATFORM), survey.joins(COURTYARD, PLATFORM)]).toEqual([true, false]);
  expect(survey.islandCount).toBe(2);
  expect(survey.surface.types[survey.polygonAt([22, 0, 32])]).toBe(MUD.type);
});
