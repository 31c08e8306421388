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
        return [key, { offset: layout.allocate(Array.isArray(initial) ? initial.length - 1 : 0), initial }];
      }),
  );
}

export function readLocal({ memory, base }: Row, { offset, initial }: LocalKey): BoardValue {
  if (Array.isArray(initial)) return initial.map((_, axis) => memory[base + offset + axis]);
  return typeof initial === 'boolean' ? memory[base + offset] !== 0 : memory[base + offset];
}

export function writeLocal({ memory, base }: Row, { offset }: LocalKey, value: BoardValue): void {
  if (Array.isArray(value)) memory.set(value.map(storable), base + offset);
  else memory[base + offset] = storable(Number(value));
}

/** Returns false if the blackboard is full. */
export function writeShared(blackboard: Blackboard, key: string, value: BoardValue): boolean {
  if (blackboard.size >= LIMITS.blackboardKeys && !blackboard.has(key)) return false;
  blackboard.set(key, Array.isArray(value) ? value.map(storable) : typeof value === 'number' ? storable(value) : value);
  return true;
}

export function matchesKeyType(value: BoardValue, { initial }: LocalKey): boolean {
  return Array.isArray(initial)
    ? Array.isArray(value) && value.length === initial.length
    : typeof value === typeof initial;
}

export function sortedEntriesOf(blackboard: Blackboard): [string, BoardValue][] {
  return [...blackboard].sort(([first], [second]) => (first < second ? -1 : 1));
}

/** A snapshot holds no NaN, no infinity and no -0. */
function storable(value: number): number {
  return clamp(value, -LIMITS.coordinate, LIMITS.coordinate) + 0 || 0;
}
