import { addToSet } from '../core/lists.js';

/** Few islands reach many others, and it is those that are asked about again. */
const MAX_REMEMBERED = 16;
const NONE: ReadonlySet<number> = new Set();

/** Which islands links lead to from which. It holds the edges of `base` too. */
export class IslandGraph {
  private readonly base: IslandGraph | undefined;
  private readonly nexts = new Map<number, Set<number>>();
  private readonly reached = new Map<number, ReadonlySet<number>>();
  private parents: Map<number, number> | undefined;

  constructor(base?: IslandGraph) {
    this.base = base;
  }

  /** All edges must be added before anything is asked. */
  add(from: number, to: number): void {
    if (from !== to) addToSet(this.nexts, from, to);
  }

  leads(from: number, to: number): boolean {
    return from === to || (this.reached.get(from) ?? this.spread(from, to)).has(to);
  }

  /** With the island itself. */
  reachedFrom(from: number): ReadonlySet<number> {
    return this.reached.get(from) ?? this.spread(from, undefined);
  }

  /** The same for islands that its own edges join, in either direction. */
  componentOf(island: number): number {
    this.parents ??= this.joinAll();
    return rootOf(this.parents, island);
  }

  /** It stops as soon as `goal` is in sight, so that the many neighbours of a mainland need not be listed. */
  private spread(from: number, goal: number | undefined): ReadonlySet<number> {
    const reached = new Set([from]);
    for (const island of reached) {
      const lists = [this.nexts.get(island) ?? NONE, this.base?.nexts.get(island) ?? NONE];
      if (goal !== undefined && lists.some((nexts) => nexts.has(goal))) return reached.add(goal);
      for (const nexts of lists) for (const next of nexts) reached.add(next);
    }
    if (this.reached.size === MAX_REMEMBERED) this.reached.clear();
    if (reached.size > MAX_REMEMBERED) this.reached.set(from, reached);
    return reached;
  }

  private joinAll(): Map<number, number> {
    const parents = new Map<number, number>();
    for (const [from, nexts] of this.nexts) {
      for (const to of nexts) {
        const [first, second] = [rootOf(parents, from), rootOf(parents, to)];
        if (first !== second) parents.set(second, first);
      }
    }
    return parents;
  }
}

function rootOf(parents: Map<number, number>, island: number): number {
  let at = island;
  for (let parent = parents.get(at); parent !== undefined; parent = parents.get(at)) {
    const above = parents.get(parent) ?? parent;
    parents.set(at, above);
    at = above;
  }
  return at;
}
