// The keys that a mind reads and writes: its own, in its row, and those of its group and its world, by name.
import { clamp } from '../../core/geometry.js';
import { LIMITS } from '../../core/limits.js';
import type { BoardValue } from '../../protocol/mind-nodes.js';
import type { RowLayout, ThinkContext } from './nodes/node.js';

/** A group's or the world's. Points are in the game's units, here as in a row. */
export type Blackboard = Map<string, BoardValue>;

export interface OwnKey {
  readonly cell: number;
  /** Its type is that of every value that the key takes. */
  readonly initial: BoardValue;
}

export function layOutKeys(layout: RowLayout, initials: Readonly<Record<string, BoardValue>>): Record<string, OwnKey> {
  return Object.fromEntries(
    Object.keys(initials)
      .sort()
      .map((key) => {
        const initial = initials[key];
        return [key, { cell: layout.take(Array.isArray(initial) ? initial.length - 1 : 0), initial }];
      }),
  );
}

export function readOwn(
  { memory, base }: Pick<ThinkContext, 'memory' | 'base'>,
  { cell, initial }: OwnKey,
): BoardValue {
  if (Array.isArray(initial)) return initial.map((_, axis) => memory[base + cell + axis]);
  return typeof initial === 'boolean' ? memory[base + cell] !== 0 : memory[base + cell];
}

export function writeOwn(
  { memory, base }: Pick<ThinkContext, 'memory' | 'base'>,
  { cell }: OwnKey,
  value: BoardValue,
): void {
  if (Array.isArray(value)) memory.set(value.map(storable), base + cell);
  else memory[base + cell] = storable(Number(value));
}

/** Returns false if the board is full. */
export function writeShared(board: Blackboard, key: string, value: BoardValue): boolean {
  if (board.size >= LIMITS.blackboardKeys && !board.has(key)) return false;
  board.set(key, Array.isArray(value) ? value.map(storable) : typeof value === 'number' ? storable(value) : value);
  return true;
}

export function matchesKeyType(value: BoardValue, { initial }: OwnKey): boolean {
  return Array.isArray(initial)
    ? Array.isArray(value) && value.length === initial.length
    : typeof value === typeof initial;
}

export function sortedEntriesOf(board: Blackboard): [string, BoardValue][] {
  return [...board].sort(([first], [second]) => (first < second ? -1 : 1));
}

/** A snapshot holds no NaN, no infinity and no -0. */
function storable(value: number): number {
  return clamp(value, -LIMITS.coordinate, LIMITS.coordinate) + 0 || 0;
}
