/** Remembers the values of a pure function for the keys asked for most recently. One lasts as long as its thread. */
export class RecentCache<Key, Value> {
  private static readonly ofThread: Map<unknown, unknown>[] = [];
  private readonly capacity: number;
  private readonly values = new Map<Key, Value>();
  private latest: Key | undefined;

  constructor(capacity: number) {
    this.capacity = capacity;
    RecentCache.ofThread.push(this.values);
  }

  static clearAll(): void {
    for (const values of RecentCache.ofThread) values.clear();
  }

  get(key: Key, compute: () => Value): Value {
    const known = this.values.get(key);
    if (known !== undefined && key === this.latest) return known;
    const value = known ?? compute();
    this.latest = key;
    this.values.delete(key);
    this.values.set(key, value);
    if (this.values.size > this.capacity) this.dropOldest();
    return value;
  }

  all(): Value[] {
    return [...this.values.values()];
  }

  delete(key: Key): void {
    this.values.delete(key);
  }

  dropOldest(): void {
    this.values.delete(this.values.keys().next().value as Key);
  }
}
