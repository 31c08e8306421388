import type { Random } from '../src/core/random.js';

export function between(random: Random, min: number, max: number): number {
  return min + random() * (max - min);
}

/** Both ends are included. */
export function wholeBetween(random: Random, min: number, max: number): number {
  return Math.floor(between(random, min, max + 1));
}

export function pick<Item>(random: Random, items: readonly Item[]): Item {
  return items[Math.floor(random() * items.length)];
}
