import type { Random } from '../src/core/random.js';

export function between(random: Random, least: number, greatest: number): number {
  return least + random() * (greatest - least);
}

/** Both ends are included. */
export function wholeBetween(random: Random, least: number, greatest: number): number {
  return Math.floor(between(random, least, greatest + 1));
}

export function pick<Item>(random: Random, items: readonly Item[]): Item {
  return items[Math.floor(random() * items.length)];
}
