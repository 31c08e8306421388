// What each IntGrid value of an LDtk file means for the ground.

import { listNames } from '../../../core/errors.js';
import { checkPartCount } from '../file-limits.js';
import type { GridOptions } from '../grid-read.js';
import { builtInGround, GROUND, type Ground, SOLID } from '../legend.js';
import { isWallName, matchName, UsedParts } from '../wall-names.js';
import type { Layer, Levels } from './levels.js';

interface Value {
  readonly layer: string;
  readonly number: number;
  readonly identifier: string | undefined;
  /** With its layer, as in "Terrain/mud". */
  readonly label: string;
  /** What an option may call it, the most exact first. The last is its layer. */
  readonly names: string[];
}

export interface Meaning {
  readonly ground: Ground;
  readonly isWall: boolean;
}

export class Meanings {
  readonly used = new UsedParts();
  readonly warnings: string[] = [];
  /** By layer and number. One that is not here leaves the ground as it is. */
  readonly ofValues = new Map<string, Map<number, Meaning>>();
  private readonly blocked: Set<string> | undefined;
  private readonly legend: Map<string, Ground>;

  constructor({ levels, definitions }: Levels, { blocked, legend }: GridOptions) {
    const layers = levels.flatMap((level) => level.layers);
    const { defined, painted } = listValues(layers, definitions);
    const known = new Set([
      ...layers.filter(({ __type }) => __type !== 'Entities').map(({ __identifier }) => __identifier),
      ...[...defined, ...painted].flatMap(({ names }) => names.toReversed()),
      ...layers.flatMap(({ entityInstances }) => entityInstances.map(({ __identifier }) => __identifier)),
    ]);
    const match = (option: string, name: string): string[] => matchName(option, name, known, 'layer, value or entity');
    this.blocked = blocked && new Set(blocked.flatMap((name) => match('blocked', name)));
    this.legend = new Map(
      Object.entries(legend).flatMap(([key, ground]) => match('legend', key).map((name) => [name, ground])),
    );
    const open = painted.filter((value) => !this.explain(value));
    if (!blocked && this.legend.size === 0 && painted.length === 1 && open.length === 1 && !open[0].identifier) {
      this.give(open[0], { ground: SOLID, isWall: true });
      this.warnings.push(
        `the only value, ${listNames([open[0].label])}, was read as wall; blocked or legend changes that`,
      );
    } else if (open.length > 0) {
      this.warnings.push(
        `values read as plain ground: ${listNames(open.map(({ label }) => label))}; blocked or legend changes that`,
      );
    }
  }

  ofEntity(name: string): Meaning | undefined {
    return this.ofName('entity', name, true);
  }

  /** An auto-layer is a picture of an IntGrid layer, with shadows and edges, so only an option makes it wall. */
  ofTiles({ __identifier, __type }: Layer): Meaning | undefined {
    return this.ofName('layer', __identifier, __type === 'Tiles');
  }

  private ofName(kind: 'entity' | 'layer', name: string, allowsUsual: boolean): Meaning | undefined {
    const isWall = this.blocked ? this.blocked.has(name) : allowsUsual && isWallName(name);
    const ground = this.legend.get(name) ?? (isWall ? SOLID : undefined);
    if (ground) this.used.add(kind, name, isWall ? 'walls' : 'costs');
    return ground && { ground, isWall: ground === SOLID };
  }

  /** Returns whether an option or a usual name says what the value is. */
  private explain(value: Value): boolean {
    const { blocked, legend } = this;
    const { layer, identifier = '' } = value;
    const byOption = value.names.find((name) => legend.has(name) || blocked?.has(name));
    if (byOption !== undefined) {
      const ground = legend.get(byOption);
      return this.give(value, { ground: ground ?? SOLID, isWall: !ground }, byOption === layer);
    }
    const type = identifier.toLowerCase();
    const builtIn = type === 'floor' ? GROUND : type === 'wall' ? undefined : builtInGround(type);
    if (blocked) return false;
    if (builtIn) return this.give(value, { ground: builtIn, isWall: false });
    return (
      (isWallName(layer) || isWallName(identifier)) &&
      this.give(value, { ground: SOLID, isWall: true }, isWallName(layer))
    );
  }

  private give({ layer, number, label }: Value, meaning: Meaning, isByLayer = false): true {
    this.ofValues.set(layer, (this.ofValues.get(layer) ?? new Map()).set(number, meaning));
    this.used.add(isByLayer ? 'layer' : 'value', isByLayer ? layer : label, meaning.isWall ? 'walls' : 'costs');
    return true;
  }
}

function listValues(layers: Layer[], definitions: Levels['definitions']): Record<'defined' | 'painted', Value[]> {
  const defined = new Map<string, Value>();
  for (const { identifier: layer, intGridValues } of definitions) {
    // Early versions numbered values by their place.
    for (const [index, { value = index + 1, identifier }] of intGridValues.entries())
      defined.set(`${layer}/${value}`, describeValue(layer, value, identifier ?? undefined));
  }
  const painted = new Map<string, Value>();
  for (const { __identifier: layer, intGridCsv } of layers) {
    const numbers = new Set<number>();
    for (const number of intGridCsv) if (number > 0) checkPartCount(painted.size + numbers.add(number).size);
    for (const number of numbers)
      painted.set(`${layer}/${number}`, defined.get(`${layer}/${number}`) ?? describeValue(layer, number, undefined));
  }
  return { defined: [...defined.values()], painted: [...painted.values()] };
}

function describeValue(layer: string, number: number, identifier: string | undefined): Value {
  const own = identifier ? [identifier, String(number)] : [String(number)];
  const names = [...own.map((name) => `${layer}/${name}`), ...own, layer];
  return { layer, number, identifier, label: names[0], names };
}
