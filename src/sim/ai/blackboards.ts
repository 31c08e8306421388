// A mind's blackboards: a local one in its row, and shared ones for its group and its world.
import { z } from 'zod';
import { clamp } from '../../core/geometry.js';
import { LIMITS } from '../../core/limits.js';
import { type BoardValue, boardValue } from '../../protocol/mind-nodes.js';
import type { Row, RowLayout } from './nodes/node.js';

/** A shared blackboard. Points are in the game's units, as they are in a row. */
export type Blackboard = Map<string, BoardValue>;

export const savedBlackboard = z.array(z.tuple([z.string(), boardValue]));

export interface LocalKey {
  readonly offset: number;
  /** Also fixes the key's type. */
  readonly initial: BoardValue;
}

export function layOutKeys(
  layout: RowLayout,
  initials: Readonly<Record<string, BoardValue>>,
): Record<string, LocalKey> {
  return Object.fromEntries(
    Object.keys(initials)
      .sort()
      .map((key) => {
        const initial = initials[key];
        return [key, { offset: layout.allocate(isPoint(initial) ? initial.length - 1 : 0), initial }];
      }),
  );
}

export function isPoint(value: unknown): value is number[] {
  return Array.isArray(value) && typeof value[0] === 'number';
}

export function isPointList(value: unknown): value is number[][] {
  return Array.isArray(value) && !isPoint(value);
}

/** None for a number or a test. */
export function pointsIn(value: BoardValue | undefined): readonly number[][] {
  return isPoint(value) ? [value] : isPointList(value) ? value : [];
}

export function readLocal({ memory, base, pointLists }: Row, { offset, initial }: LocalKey): BoardValue {
  if (typeof initial === 'number') return memory[base + offset];
  if (typeof initial === 'boolean') return memory[base + offset] !== 0;
  if (isPoint(initial)) return initial.map((_, axis) => memory[base + offset + axis]);
  return pointLists.get(base + offset) ?? initial;
}

export function writeLocal({ memory, base, pointLists }: Row, { offset, initial }: LocalKey, value: BoardValue): void {
  if (!Array.isArray(value)) memory[base + offset] = storable(Number(value));
  else if (isPoint(value)) memory.set(value.map(storable), base + offset);
  else if (isSameList(value, initial as number[][])) pointLists.delete(base + offset);
  else pointLists.set(base + offset, storableList(value));
}

/** Returns false if the blackboard is full. */
export function writeShared(blackboard: Blackboard, key: string, value: BoardValue): boolean {
  if (blackboard.size >= LIMITS.blackboardKeys && !blackboard.has(key)) return false;
  if (typeof value === 'boolean') blackboard.set(key, value);
  else if (typeof value === 'number') blackboard.set(key, storable(value));
  else blackboard.set(key, isPoint(value) ? value.map(storable) : storableList(value));
  return true;
}

export function matchesKeyType(value: BoardValue, { initial }: LocalKey): boolean {
  if (isPoint(initial)) return isPoint(value) && value.length === initial.length;
  return isPointList(initial) ? isPointList(value) : typeof value === typeof initial;
}

export function blackboardEntriesOf(blackboard: Blackboard): [string, BoardValue][] {
  return [...blackboard].sort(([first], [second]) => (first < second ? -1 : 1));
}

/** A snapshot holds no NaN, no infinity and no -0. */
function storable(value: number): number {
  return clamp(value, -LIMITS.coordinate, LIMITS.coordinate) + 0 || 0;
}

function storableList(points: readonly number[][]): number[][] {
  return points.map((point) => point.map(storable));
}

/** By value, since a restored world must store just what the first one does. */
function isSameList(first: readonly number[][], second: readonly number[][]): boolean {
  return first === second || (first.length === second.length && String(first) === String(second));
}
