// What a mind's operators compute.
import { clamp } from '../../../core/geometry.js';
import type { MindDefinition } from '../../../protocol/mind-nodes.js';
import type { Test, Value } from './expressions.js';

export const COMPARISONS: Record<string, (first: Value, second: Value) => Test> = {
  '<': (first, second) => (thinker) => first(thinker) < second(thinker),
  '<=': (first, second) => (thinker) => first(thinker) <= second(thinker),
  '>': (first, second) => (thinker) => first(thinker) > second(thinker),
  '>=': (first, second) => (thinker) => first(thinker) >= second(thinker),
  '==': (first, second) => (thinker) => first(thinker) === second(thinker),
  '!=': (first, second) => (thinker) => first(thinker) !== second(thinker),
};

/** The operators that make a test. */
export const TESTING: readonly string[] = ['not', 'and', 'or', 'chance', ...Object.keys(COMPARISONS)];

interface Operator {
  /** How many operands it takes. */
  readonly least: number;
  readonly most: number;
  make(operands: readonly Value[]): Value;
}

/** As numbers, `and`, `or` and `not` work on degrees of truth from 0 to 1. */
export const ARITHMETIC: Record<string, Operator> = {
  '+': folding((first, second) => first + second),
  '-': folding((first, second) => first - second),
  '*': folding((first, second) => first * second),
  '/': folding((first, second) => (second === 0 ? 0 : first / second)),
  min: folding(Math.min),
  max: folding(Math.max),
  and: folding(Math.min),
  or: folding(Math.max),
  not: applying((value) => 1 - clamp(value, 0, 1)),
  abs: applying(Math.abs),
};

export function degreeIn(value: Value, { rises, falls }: MindDefinition['terms'][string]): Value {
  const shareOf = (amount: number, [from, to]: readonly [number, number]): number =>
    amount >= to ? 1 : amount <= from ? 0 : (amount - from) / (to - from);
  return (thinker) => {
    const amount = value(thinker);
    return Math.min(rises ? shareOf(amount, rises) : 1, falls ? 1 - shareOf(amount, falls) : 1);
  };
}

/** The mean of the rules' scores, each weighted by its degree. 0 if none holds at all. */
export function weighRules(rules: readonly (readonly [Value, Value])[]): Value {
  return (thinker) => {
    let [weighted, total] = [0, 0];
    for (const [degreeOf, scoreOf] of rules) {
      const degree = clamp(degreeOf(thinker), 0, 1);
      weighted += degree * scoreOf(thinker);
      total += degree;
    }
    return total > 0 ? weighted / total : 0;
  };
}

function folding(combine: (first: number, second: number) => number): Operator {
  return {
    least: 2,
    most: Infinity,
    make: (operands) => operands.reduce((first, second) => (thinker) => combine(first(thinker), second(thinker))),
  };
}

function applying(change: (value: number) => number): Operator {
  return {
    least: 1,
    most: 1,
    make:
      ([operand]) =>
      (thinker) =>
        change(operand(thinker)),
  };
}
