// The weights that a query or an order gives to terrain types. A weighting only raises costs, as a stamp does, so it needs
// no layer of the map's: it is an overlay on one, and shares its landmarks. One that avoids influence also has stamps.
import { LIMITS } from '../../core/limits.js';
import { type Obstacle, WALL } from './obstacle.js';

/** By terrain type, what its cost is multiplied by. `WALL` bars it. */
export type TerrainWeights = Readonly<Record<string, number>>;

/** The names of layers of influence, each with its weight. */
export type Avoid = readonly (readonly [string, number])[];
/** In the map's own space. */
export type StampBox = [minX: number, minY: number, maxX: number, maxY: number, cost: number];

/** What an order or a query says of costs. */
export interface Weighed {
  readonly terrainWeights?: TerrainWeights;
  readonly avoid?: Readonly<Record<string, number>>;
}

/** Among the bits of movement classes in an edit: it concerns whoever has a weighting, of any class. */
export const ANY_WEIGHTING = 1 << LIMITS.movementClasses;

/** In a layer's number, above those of its class and size: barred types cost the most there is, and can be walked. */
export const LENIENT = 1 << 9;
const WEIGHTING_SHIFT = 10;

export const NO_WEIGHTING = 0;
/** Queries have ids of their own, after those of orders, since they must not change the world. */
const QUERY_WEIGHTINGS = 8;

export function weightingOfLayer(layer: number): number {
  return layer >> WEIGHTING_SHIFT;
}

export function hasWeighting(layer: number): boolean {
  return weightingOfLayer(layer) !== NO_WEIGHTING;
}

/** The layer of the map that it lies on. */
export function baseLayerOf(layer: number): number {
  return layer & (LENIENT - 1);
}

export function weightedLayer(layer: number, weighting: number): number {
  return baseLayerOf(layer) | (weighting << WEIGHTING_SHIFT);
}

export function withWeightingOf(weighted: number, base: number): number {
  return weighted - baseLayerOf(weighted) + base;
}

export function weighedCost(cost: number, weight: number): number {
  return cost === WALL || weight === WALL ? WALL : Math.min(cost * weight, WALL - 1);
}

/** For a navmesh. Its id puts it before every true obstacle. */
export function weightingAsObstacle(weights: Uint8Array): Obstacle {
  const cost = weights.some((weight) => weight > 1 && weight < WALL) ? WALL - 1 : WALL;
  return { id: -1, shape: { kind: 'circle', x: 0, y: 0, radius: 0 }, cost, classes: ANY_WEIGHTING, weights };
}

const keys = new WeakMap<TerrainWeights, string | undefined>();

/** A key is up to three lines of JSON: the weights of terrain types, what is avoided, and the stamps that stand for that. */
const KEY_PARTS = '\n';
const avoidedKeys = new WeakMap<object, string>();

/** The same for those that mean the same, and undefined for one that changes nothing. It has no stamps yet. */
export function keyOfWeighting({ terrainWeights, avoid }: Weighed): string | undefined {
  const weights = keyOfWeights(terrainWeights);
  if (avoid === undefined) return weights;
  if (!avoidedKeys.has(avoid))
    avoidedKeys.set(
      avoid,
      JSON.stringify(
        Object.keys(avoid)
          .sort()
          .map((name) => [name, avoid[name]]),
      ),
    );
  return `${weights ?? '[]'}${KEY_PARTS}${avoidedKeys.get(avoid)}`;
}

export function avoidsInfluence(key: string): boolean {
  return key.includes(KEY_PARTS);
}

/** For a key that avoids influence: one that says what that costs now. */
export function withStamps(key: string, stampsFor: (avoid: Avoid) => readonly StampBox[]): string {
  return `${key}${KEY_PARTS}${JSON.stringify(stampsFor(JSON.parse(key.split(KEY_PARTS)[1])))}`;
}

function keyOfWeights(weights: TerrainWeights | undefined): string | undefined {
  if (weights === undefined) return undefined;
  if (!keys.has(weights)) {
    const entries = Object.entries(weights).filter(([, weight]) => weight > 1);
    entries.sort(([first], [second]) => (first < second ? -1 : 1));
    keys.set(weights, entries.length > 0 ? JSON.stringify(entries) : undefined);
  }
  return keys.get(weights);
}

export function weighedOfKey(key: string): Weighed {
  const [weights, avoid] = key.split(KEY_PARTS, 2).map((part) => JSON.parse(part));
  return {
    ...(weights.length > 0 && { terrainWeights: Object.fromEntries(weights) }),
    ...(avoid && { avoid: Object.fromEntries(avoid) }),
  };
}

/** Numbers one world's weightings, by their keys. */
export class Weightings {
  /** Is told of an id that is about to mean another weighting, or none. */
  private readonly retire: (id: number) => void;
  private readonly ofOrders = new Map<string, number>();
  /** The least recently used comes first. */
  private readonly ofQueries = new Map<string, number>();

  constructor(retire: (id: number) => void) {
    this.retire = retire;
  }

  get isInUse(): boolean {
    return this.ofOrders.size + this.ofQueries.size > 0;
  }

  /** Those of orders, as keys and ids. */
  get entries(): ReadonlyMap<string, number> {
    return this.ofOrders;
  }

  /** Undefined if every id is in use. `findUsed` is called only when none is free, and gives those that must stay. */
  idForOrder(key: string, findUsed: () => ReadonlySet<number>): number | undefined {
    const { ofOrders } = this;
    if (!ofOrders.has(key) && ofOrders.size === LIMITS.weightings) this.keepOnly(findUsed());
    if (ofOrders.has(key) || ofOrders.size === LIMITS.weightings) return ofOrders.get(key);
    const taken = new Set(ofOrders.values());
    let id = 1;
    while (taken.has(id)) id++;
    ofOrders.set(key, id);
    return id;
  }

  /** It holds until the next call. */
  idForQuery(key: string): number {
    const { ofQueries } = this;
    const ofOrder = this.ofOrders.get(key);
    if (ofOrder !== undefined) return ofOrder;
    let id = ofQueries.get(key) ?? LIMITS.weightings + 1 + ofQueries.size;
    if (!ofQueries.delete(key) && ofQueries.size === QUERY_WEIGHTINGS) {
      const [[oldestKey, oldestId]] = ofQueries;
      ofQueries.delete(oldestKey);
      this.retire(oldestId);
      id = oldestId;
    }
    ofQueries.set(key, id);
    return id;
  }

  /** By terrain type. Undefined for a layer that weighs none. */
  weightsOf(layer: number, typeNames: readonly string[]): Uint8Array | undefined {
    const byName = new Map(Object.entries(weighedOfKey(this.keyOf(layer)).terrainWeights ?? {}));
    if (byName.size === 0) return undefined;
    const most = layer & LENIENT ? WALL - 1 : WALL;
    return Uint8Array.from(typeNames, (name) => Math.min(byName.get(name) ?? 1, most));
  }

  weighTypesAlike(first: number, second: number): boolean {
    return this.keyOf(first).split(KEY_PARTS, 1)[0] === this.keyOf(second).split(KEY_PARTS, 1)[0];
  }

  /** Their ids put them before every true obstacle. */
  stampsOf(layer: number): Obstacle[] {
    const boxes: StampBox[] = JSON.parse(this.keyOf(layer).split(KEY_PARTS)[2] ?? '[]');
    return boxes.map(([minX, minY, maxX, maxY, cost], index) => ({
      id: -2 - index,
      shape: { kind: 'polygon', corners: [minX, minY, maxX, minY, maxX, maxY, minX, maxY] },
      cost,
      classes: ANY_WEIGHTING,
    }));
  }

  restore(entries: Iterable<readonly [string, number]>): void {
    for (const [key, id] of entries) this.ofOrders.set(key, id);
  }

  private keyOf(layer: number): string {
    const id = weightingOfLayer(layer);
    if (id === NO_WEIGHTING) return '[]';
    return ([...this.ofOrders, ...this.ofQueries].find(([, each]) => each === id) as [string, number])[0];
  }

  private keepOnly(used: ReadonlySet<number>): void {
    for (const [key, id] of this.ofOrders) {
      if (used.has(id)) continue;
      this.retire(id);
      this.ofOrders.delete(key);
    }
  }
}
