import { addToSet } from '../../core/lists.js';

/** A priority level that has been passed over this often goes next, so the least urgent gets about an eighth of the turns. */
const MAX_PASSES = 7;

/** Gives out items by priority, and within one priority to their owners in round robin. */
export class FairQueue<Item> {
  /** By priority. Maps and sets keep the order of arrival, and let an item leave from the middle. */
  private readonly levels = [0, 1, 2].map(() => ({ byOwner: new Map<unknown, Set<Item>>(), size: 0, passes: 0 }));

  get sizes(): number[] {
    return this.levels.map(({ size }) => size);
  }

  get isEmpty(): boolean {
    return this.levels.every(({ size }) => size === 0);
  }

  add(item: Item, priority: number, owner: unknown): void {
    const level = this.levels[priority];
    addToSet(level.byOwner, owner, item);
    level.size++;
  }

  /** Returns whether it was there. */
  delete(item: Item, priority: number, owner: unknown): boolean {
    const level = this.levels[priority];
    const items = level.byOwner.get(owner);
    if (!items?.delete(item)) return false;
    if (items.size === 0) level.byOwner.delete(owner);
    level.size--;
    return true;
  }

  shift(): Item | undefined {
    const waiting = this.levels.filter(({ size }) => size > 0);
    const level = waiting.find(({ passes }) => passes >= MAX_PASSES) ?? waiting.at(0);
    if (level === undefined) return undefined;
    for (const each of waiting) each.passes = each === level ? 0 : each.passes + 1;
    const [[owner, items]] = level.byOwner;
    const [item] = items;
    items.delete(item);
    level.size--;
    level.byOwner.delete(owner);
    if (items.size > 0) level.byOwner.set(owner, items);
    return item;
  }
}
