/** A line that has been passed over this often goes next, so the least urgent gets about an eighth of the turns. */
const MAX_PASSES = 7;

/** Gives out items by priority, and within one priority to their owners by turns. */
export class FairQueue<Item> {
  /** By priority. Maps and sets keep the order of arrival, and let an item leave from the middle. */
  private readonly lines = [0, 1, 2].map(() => ({ byOwner: new Map<unknown, Set<Item>>(), size: 0, passes: 0 }));

  get sizes(): number[] {
    return this.lines.map(({ size }) => size);
  }

  get isEmpty(): boolean {
    return this.lines.every(({ size }) => size === 0);
  }

  add(item: Item, priority: number, owner: unknown): void {
    const line = this.lines[priority];
    line.byOwner.set(owner, (line.byOwner.get(owner) ?? new Set<Item>()).add(item));
    line.size++;
  }

  /** Returns whether it was there. */
  delete(item: Item, priority: number, owner: unknown): boolean {
    const line = this.lines[priority];
    const items = line.byOwner.get(owner);
    if (!items?.delete(item)) return false;
    if (items.size === 0) line.byOwner.delete(owner);
    line.size--;
    return true;
  }

  shift(): Item | undefined {
    const waiting = this.lines.filter(({ size }) => size > 0);
    const line = waiting.find(({ passes }) => passes >= MAX_PASSES) ?? waiting.at(0);
    if (line === undefined) return undefined;
    for (const each of waiting) each.passes = each === line ? 0 : each.passes + 1;
    const [[owner, items]] = line.byOwner;
    const [item] = items;
    items.delete(item);
    line.size--;
    line.byOwner.delete(owner);
    if (items.size > 0) line.byOwner.set(owner, items);
    return item;
  }
}
