import { CallError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { WALL } from '../../nav/obstacles/obstacle.js';

export interface Ground {
  readonly type: string;
  readonly cost: number;
}

export type Legend = Readonly<Record<string, Ground>>;

/** Every grid has these types, so that one movement class can serve many maps. */
const BUILT_IN_TYPES = ['ground', 'wall', 'trees', 'swamp', 'water'];

export const GROUND = { type: 'ground', cost: 1 };
export const SOLID = { type: 'wall', cost: WALL };

/** The letters of Moving AI maps, with `#` and the digits. */
export const BUILT_IN_LEGEND: Legend = {
  ...Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8, 9].map((cost) => [cost, { type: 'ground', cost }])),
  '.': GROUND,
  G: GROUND,
  '#': SOLID,
  '@': SOLID,
  O: SOLID,
  T: { type: 'trees', cost: WALL },
  S: { type: 'swamp', cost: 1 },
  W: { type: 'water', cost: WALL },
};

export function groundOfCost(cost: number): Ground {
  return { type: cost === WALL ? 'wall' : 'ground', cost };
}

/** A built-in type at the cost of its letter. */
export function builtInGround(type: string): Ground | undefined {
  return Object.values(BUILT_IN_LEGEND).find((ground) => ground.type === type);
}

export function withBuiltInTypes(names: readonly string[]): string[] {
  const all = [...new Set([...BUILT_IN_TYPES, ...names])];
  if (all.length <= LIMITS.terrainTypes) return all;
  throw new CallError(
    'tooLarge',
    `${all.length} terrain types are over the limit terrainTypes of ${LIMITS.terrainTypes}`,
  );
}
