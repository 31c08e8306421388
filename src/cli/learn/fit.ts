// What the fitting of a tree and of a network share.
import type { ModelOf } from '../../protocol/models.js';
import { TESTS, VALUES } from '../../sim/world/index.js';

export interface Fit {
  readonly model: ModelOf<'tree' | 'network'>;
  /** The prediction of what was fitted, before it was written as a model: the probability of each class, or one number. */
  predict(inputs: number[]): number[];
}

/** As many as a 32-bit float has. */
const DIGITS = 7;

export function rounded(value: number): number {
  return Number(value.toPrecision(DIGITS));
}

/** A column's name is a sense, a key with its scope, or else a key of the agent's own. */
export function inputFor(name: string): { name: string; value: string } {
  const sense = Object.keys({ ...VALUES, ...TESTS }).find((each) => each.toLowerCase() === name.toLowerCase());
  return { name, value: sense ?? (/^(self|group|world)\../.test(name) ? name : `self.${name}`) };
}
