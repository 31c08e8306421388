// Routes that may use links, on any terrain. The search goes from link to link, and takes each walk between two at a
// lower bound until it turns out to matter. Only then is that walk searched for, so most links cost next to nothing.
import { Heap } from '../core/heap.js';
import { effort } from './effort.js';
import { PASSAGE } from './link.js';
import { Polyline } from './polyline.js';
import { Spot } from './spot.js';
import type { Algorithm, Smoothing, Terrain } from './terrain.js';

/** A smoothed way is shorter than the landmarks' by up to a twelfth, and starts up to a cell from where they measure. */
const BOUND_SHARE = 0.9;
const BOUND_SLACK = 1.5;
/** Links are ranked until they look this much worse than the best way. Walks are seldom that much over their bounds. */
const RANKING_REACH = 1.5;

/** How the walks between links are searched for. */
interface Manner {
  readonly smoothing: Smoothing;
  readonly algorithm: Algorithm;
}

/** A spot on the ground, with what is needed to bound the cost of a walk from it. */
interface Stop {
  readonly at: Spot;
  readonly island: number;
  readonly distances: Float64Array;
  readonly slack: number;
}

interface Passage {
  readonly passage: number;
  readonly cost: number;
  readonly entry: Stop;
  readonly exit: Stop;
}

/** A way from the start to the entry of a passage or, with none, to the goal. */
interface Way {
  readonly before: Way | undefined;
  readonly passage: Passage | undefined;
  /** Up to the start of its last walk, and with that walk once it has been searched for. */
  readonly costBefore: number;
  cost: number | undefined;
}

const DIRECT: Way = { before: undefined, passage: undefined, costBefore: 0, cost: undefined };

const scratch = new Polyline();

/** The passages of one version of a world, for one layer and team. All that it remembers is a pure function of those. */
export class LinkGraph {
  private readonly passages: Passage[] = [];
  private readonly walkCosts = new Map<string, { cost: number; expanded: number }>();

  /** A link is left out if either end has no ground, as under an obstacle or where the body does not fit. */
  constructor(terrain: Terrain, packed: Float64Array) {
    const stopAt = (at: number): Stop | undefined => {
      const spot = new Spot().read(packed, at);
      return terrain.linkEnd(spot, spot) ? stopOf(terrain, spot) : undefined;
    };
    for (let at = 0; at < packed.length; at += PASSAGE.size) {
      const [entry, exit] = [stopAt(at + PASSAGE.entry), stopAt(at + PASSAGE.exit)];
      if (entry && exit)
        this.passages.push({ passage: packed[at + PASSAGE.passage], cost: packed[at + PASSAGE.cost], entry, exit });
    }
  }

  /** A spot on each island that can be reached from `start`, by the island. */
  reachableFrom(terrain: Terrain, start: Spot): Map<number, Spot> {
    const reached = new Map([[terrain.islandAt(start), start]]);
    for (const island of reached.keys()) {
      for (const { entry, exit } of this.passages)
        if (entry.island === island && !reached.has(exit.island)) reached.set(exit.island, exit.at);
    }
    return reached;
  }

  /** Like `Terrain.route`, for a goal that is reachable. Each link is marked in `out`. */
  route(terrain: Terrain, from: Spot, to: Spot, radius: number, manner: Manner, out: Polyline): number {
    const { smoothing, algorithm } = manner;
    const walk = (start: Spot, end: Spot): number => terrain.route(start, end, radius, smoothing, out, algorithm);
    const last = this.chooseWay(terrain, stopOf(terrain, from), stopOf(terrain, to), manner);
    let [at, cost] = [from, 0];
    for (const { passage, entry, exit, cost: toll } of passagesOf(last)) {
      cost += effort.repeat(() => walk(at, entry.at)) + toll;
      out.links.push({ point: out.count - 1, passage });
      at = exit.at;
    }
    if (last.cost !== undefined) return cost + effort.repeat(() => walk(at, to));
    const { shortfall } = effort;
    effort.shortfall = undefined;
    cost += walk(at, last.passage?.entry.at ?? to);
    effort.shortfall ??= shortfall;
    return cost;
  }

  /** If the cap on work stops it, it gives the way whose last walk was being searched for, and takes back that search's count. */
  private chooseWay(terrain: Terrain, start: Stop, goal: Stop, manner: Manner): Way {
    const remaining = this.rankPassages(terrain, start, goal);
    const ways: Way[] = [];
    const open = new Heap();
    const offer = (way: Way, walk: number): void => {
      const total = way.costBefore + walk + (way.passage ? (remaining.get(way.passage) as number) : 0);
      if (total < Infinity) open.push(ways.push(way) - 1, total);
    };
    const branch = (before: Way | undefined, costBefore: number): void => {
      const from = before?.passage?.exit ?? start;
      offer({ before, passage: undefined, costBefore, cost: undefined }, boundOf(terrain, from, goal));
      for (const passage of remaining.keys())
        offer({ before, passage, costBefore, cost: undefined }, boundOf(terrain, from, passage.entry));
    };
    if (remaining.size === 0) return DIRECT;
    for (branch(undefined, 0); open.size > 0; ) {
      const way = ways[open.pop()];
      if (way.passage && !remaining.has(way.passage)) continue;
      if (way.cost === undefined) {
        const { expanded } = effort;
        const walk = this.walkCost(terrain, way, start, goal, manner);
        if (effort.isCapped) {
          effort.expanded = expanded;
          return way;
        }
        way.cost = way.costBefore + walk;
        offer(way, way.cost - way.costBefore);
      } else if (way.passage) {
        remaining.delete(way.passage);
        branch(way, way.cost + way.passage.cost);
      } else {
        return way;
      }
    }
    // Hex steps may not lead where the ground does.
    return DIRECT;
  }

  /** A lower bound on the cost from each passage's entry to the goal, by Dijkstra's search backward over bounds. */
  private rankPassages(terrain: Terrain, start: Stop, goal: Stop): Map<Passage, number> {
    const unranked = this.passages.map((passage) => ({
      passage,
      bound: passage.cost + boundOf(terrain, passage.exit, goal),
    }));
    const ranked = new Map<Passage, number>();
    let best = boundOf(terrain, start, goal);
    while (unranked.length > 0) {
      const next = unranked.reduce((least, each, index) => (each.bound < unranked[least].bound ? index : least), 0);
      const { passage, bound } = unranked[next];
      if (bound === Infinity) break;
      if (bound > RANKING_REACH * best) {
        for (const rest of unranked) ranked.set(rest.passage, bound);
        break;
      }
      unranked.splice(next, 1);
      ranked.set(passage, bound);
      best = Math.min(best, boundOf(terrain, start, passage.entry) + bound);
      for (const each of unranked) {
        const floor = each.passage.cost + bound;
        if (floor < each.bound)
          each.bound = Math.min(each.bound, floor + boundOf(terrain, each.passage.exit, passage.entry));
      }
    }
    return ranked;
  }

  /** A walk between two links is measured for the layer's widest body, so that one answer serves every query. */
  private walkCost(terrain: Terrain, { before, passage }: Way, start: Stop, goal: Stop, manner: Manner): number {
    const { smoothing, algorithm } = manner;
    const key =
      before?.passage &&
      passage &&
      `${before.passage.passage} ${passage.passage} ${smoothing} ${JSON.stringify(algorithm)}`;
    const known = key ? this.walkCosts.get(key) : undefined;
    if (known !== undefined) {
      effort.charge(known.expanded);
      return known.cost;
    }
    const { expanded } = effort;
    scratch.clear();
    const [from, to] = [before?.passage?.exit ?? start, passage?.entry ?? goal];
    const found = terrain.route(from.at, to.at, key ? terrain.widestRadius : 0, smoothing, scratch, algorithm);
    if (effort.isCapped) return Infinity;
    const cost = effort.shortfall ? Infinity : found;
    effort.shortfall = undefined;
    if (key) this.walkCosts.set(key, { cost, expanded: effort.expanded - expanded });
    return cost;
  }
}

function stopOf(terrain: Terrain, at: Spot): Stop {
  return {
    at,
    island: terrain.islandAt(at),
    distances: terrain.landmarkDistances(at),
    slack: (BOUND_SLACK * terrain.costAt(at)) / 2,
  };
}

function boundOf(terrain: Terrain, from: Stop, to: Stop): number {
  if (from.island !== to.island) return Infinity;
  let apart = 0;
  for (let landmark = 0; landmark < from.distances.length; landmark++) {
    apart = Math.max(apart, Math.abs(from.distances[landmark] - to.distances[landmark]));
  }
  return Math.max(
    0,
    Math.max(BOUND_SHARE * apart, terrain.cheapestCost * from.at.distanceTo(to.at)) - from.slack - to.slack,
  );
}

function passagesOf(last: Way): Passage[] {
  const passages: Passage[] = [];
  for (let way = last.before; way?.passage; way = way.before) passages.push(way.passage);
  return passages.reverse();
}
