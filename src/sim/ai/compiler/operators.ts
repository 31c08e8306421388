// The operators of a mind's expressions.
import { clamp } from '../../../core/geometry.js';
import type { MindDefinition } from '../../../protocol/mind-nodes.js';
import type { Test, Value } from './expressions.js';

export const COMPARISONS: Record<string, (first: Value, second: Value) => Test> = {
  '<': (first, second) => (context) => first(context) < second(context),
  '<=': (first, second) => (context) => first(context) <= second(context),
  '>': (first, second) => (context) => first(context) > second(context),
  '>=': (first, second) => (context) => first(context) >= second(context),
  '==': (first, second) => (context) => first(context) === second(context),
  '!=': (first, second) => (context) => first(context) !== second(context),
};

/** The operators that give a boolean. */
export const TEST_OPERATORS: readonly string[] = ['not', 'and', 'or', 'chance', ...Object.keys(COMPARISONS)];

interface Operator {
  readonly minOperands: number;
  readonly maxOperands: number;
  make(operands: readonly Value[]): Value;
}

/** As numbers, `and`, `or` and `not` are fuzzy: they work on degrees of truth from 0 to 1. */
export const ARITHMETIC: Record<string, Operator> = {
  '+': variadic((first, second) => first + second),
  '-': variadic((first, second) => first - second),
  '*': variadic((first, second) => first * second),
  '/': variadic((first, second) => (second === 0 ? 0 : first / second)),
  min: variadic(Math.min),
  max: variadic(Math.max),
  and: variadic(Math.min),
  or: variadic(Math.max),
  not: unary((value) => 1 - clamp(value, 0, 1)),
  abs: unary(Math.abs),
};

export function fuzzyMembership(value: Value, { rises, falls }: MindDefinition['terms'][string]): Value {
  const shareOf = (amount: number, [from, to]: readonly [number, number]): number =>
    amount >= to ? 1 : amount <= from ? 0 : (amount - from) / (to - from);
  return (context) => {
    const amount = value(context);
    return Math.min(rises ? shareOf(amount, rises) : 1, falls ? 1 - shareOf(amount, falls) : 1);
  };
}

/** Defuzzifies: the mean of the rules' scores, weighted by their degrees of truth. Gives 0 if no rule holds. */
export function defuzzify(rules: readonly (readonly [Value, Value])[]): Value {
  return (context) => {
    let [weighted, total] = [0, 0];
    for (const [degreeOf, scoreOf] of rules) {
      const degree = clamp(degreeOf(context), 0, 1);
      weighted += degree * scoreOf(context);
      total += degree;
    }
    return total > 0 ? weighted / total : 0;
  };
}

function variadic(combine: (first: number, second: number) => number): Operator {
  return {
    minOperands: 2,
    maxOperands: Infinity,
    make: (operands) => operands.reduce((first, second) => (context) => combine(first(context), second(context))),
  };
}

function unary(change: (value: number) => number): Operator {
  return {
    minOperands: 1,
    maxOperands: 1,
    make:
      ([operand]) =>
      (context) =>
        change(operand(context)),
  };
}
