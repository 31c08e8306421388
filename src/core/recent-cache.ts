/** Remembers the values of a pure function for the keys asked for most recently. */
export class RecentCache<Key, Value> {
  private readonly capacity: number;
  private readonly values = new Map<Key, Value>();

  constructor(capacity: number) {
    this.capacity = capacity;
  }

  get(key: Key, compute: () => Value): Value {
    const value = this.values.get(key) ?? compute();
    this.values.delete(key);
    this.values.set(key, value);
    if (this.values.size > this.capacity) this.values.delete(this.values.keys().next().value as Key);
    return value;
  }
}
