// Parsers for the values of flags.
import { InvalidArgumentError } from 'commander';
import type { Point } from '../protocol/fields.js';

export function numberWithin(min: number, max: number, isWhole: boolean): (text: string) => number {
  return (text) => {
    const value = text.trim() === '' ? Number.NaN : Number(text);
    if (value >= min && value <= max && (!isWhole || Number.isInteger(value))) return value;
    throw new InvalidArgumentError(`It must be a ${isWhole ? 'whole ' : ''}number from ${min} to ${max}.`);
  };
}

export function numbers(text: string): number[] {
  return text.split(',').map(number);
}

export function number(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}

/** `3,4` or `3,0,-4`, in brackets or not. */
export function point(text: string): Point {
  const parts = text.trim().replace(/^\[(.*)\]$/, '$1');
  if (/^[^,]+(,[^,]+){1,2}$/.test(parts)) return numbers(parts);
  throw new InvalidArgumentError('Write it as x,y or x,y,z.');
}

export function list(count: number): (text: string) => number[] {
  return (text) => {
    if (text.split(',').length === count) return numbers(text);
    throw new InvalidArgumentError(`It must be ${count} numbers, with commas between.`);
  };
}
