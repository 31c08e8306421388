/** Union-find over the integers below `count`. */
export class DisjointSets {
  private readonly parents: Int32Array;

  constructor(count: number) {
    this.parents = new Int32Array(count);
    for (let member = 0; member < count; member++) this.parents[member] = member;
  }

  find(member: number): number {
    const { parents } = this;
    let at = member;
    while (parents[at] !== at) {
      parents[at] = parents[parents[at]];
      at = parents[at];
    }
    return at;
  }

  join(first: number, second: number): void {
    const firstRoot = this.find(first);
    const secondRoot = this.find(second);
    this.parents[Math.max(firstRoot, secondRoot)] = Math.min(firstRoot, secondRoot);
  }

  /** Numbers the sets from 0, in the order of their least members. It uses the structure up. */
  label(): { labels: Int32Array; count: number } {
    const labels = this.parents;
    let count = 0;
    // A parent is always less than its child, so it has its label by the time the child is reached.
    for (let member = 0; member < labels.length; member++) {
      labels[member] = labels[member] === member ? count++ : labels[labels[member]];
    }
    return { labels, count };
  }
}
