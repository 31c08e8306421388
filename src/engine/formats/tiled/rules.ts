// Which layers, tiles and objects of a Tiled map are walls, and what the others cost.
import { CallError, listNames, quote, within } from '../../../core/errors.js';
import { LIMITS } from '../../../core/limits.js';
import { builtInGround, type Ground, groundOfCost, SOLID } from '../../../nav/formats/letter-grid.js';
import { WALL } from '../../../nav/obstacle.js';
import type { UsedPart } from '../../../protocol/maps.js';
import type { GridOptions } from '../grid-read.js';
import { hintsAtWalls, isWallName, matchName, UsedParts } from '../wall-names.js';
import { classOf, type Layer, type MapObject, propertiesOf, type Tile, type TiledDocument } from './document.js';
import type { Properties } from './schema.js';

type Part = Pick<UsedPart, 'kind' | 'name'>;

/** What a layer, tile or object says of the ground. */
export interface Effect {
  /** The part that makes it a wall, or false where it says that it is none. */
  readonly wall?: Part | false;
  readonly cost?: { readonly ground: Ground; readonly part: Part };
}

const OPEN_NAME = /^(walkable|passable)$/i;
const TERRAIN_PROPERTY = 'terrain';

export class Rules {
  readonly used = new UsedParts();
  readonly usesShapes: boolean;
  private readonly document: TiledDocument;
  private readonly options: GridOptions;
  /** No option names the walls, so the usual names do. */
  private readonly isUsual: boolean;
  private readonly blocked: Set<string>;
  private readonly blockedTiles: Set<number>;
  private readonly floors: Set<string> | undefined;
  /** Each property or class, and whether it blocks by being true or by being false. */
  private readonly blockedBy = new Map<string, boolean>();
  private readonly legend = new Map<string, Ground>();
  /** What would have been walls but for an option. */
  private readonly passedOver = new Set<string>();
  private readonly missing = new Set<string>();

  constructor(document: TiledDocument, objects: MapObject[], options: GridOptions) {
    const { blocked, blockedBy, blockedTiles, floor, legend, costProperty } = options;
    this.document = document;
    this.options = options;
    this.isUsual = !blocked && !blockedBy && !blockedTiles;
    this.blockedTiles = new Set(blockedTiles);
    this.usesShapes = options.tileShapes ?? this.isUsual;
    const known = knownNames(document, objects);
    // A name that is not found may be in a tileset that is not.
    const absent = document.allTilesets.find(({ absence }) => absence);
    const match = (option: string, name: string, ...lists: (keyof typeof known)[]): string[] => {
      const names = new Set(lists.flatMap((list) => known[list]));
      if (absent?.absence && lists.some((list) => list !== 'layer') && !names.has(name)) throw absent.absence;
      return matchName(option, name, names, lists.join(' or '));
    };
    this.blocked = new Set(blocked?.flatMap((name) => match('blocked', name, 'layer')));
    this.floors = floor && new Set(floor.flatMap((name) => match('floor', name, 'layer')));
    for (const test of blockedBy ?? []) {
      const name = test.replace(/=false$/, '');
      for (const each of match('blockedBy', name, 'property', 'class')) this.blockedBy.set(each, name === test);
    }
    for (const [key, ground] of Object.entries(legend))
      for (const each of match('legend', key, 'layer', 'class')) this.legend.set(each, ground);
    if (costProperty) match('costProperty', costProperty, 'property');
  }

  get hasFloors(): boolean {
    return this.floors !== undefined;
  }

  isFloor({ lineage }: Layer): boolean {
    const named = lineage.find(({ stored, path }) => this.floors?.has(path) || this.floors?.has(stored.name));
    if (named) this.used.add('layer', named.path, 'floor');
    return named !== undefined;
  }

  ofLayer({ lineage }: Layer): Effect {
    const effects = lineage.map(({ stored, path }): Effect => {
      const own = within(`layer ${quote(path)}`, () => this.ofOwner(stored.properties, stored.class));
      const part: Part = { kind: 'layer', name: path };
      const ground = this.legend.get(path) ?? this.legend.get(stored.name);
      const isUsualWall = !ground && own.wall !== false && this.allowsUsual(isWallName(stored.name), part);
      const isWall = this.blocked.has(path) || this.blocked.has(stored.name) || isUsualWall;
      return { wall: isWall ? part : own.wall, cost: ground ? { ground, part } : own.cost };
    });
    const effect = effects.reduce(over);
    if (effect.wall) for (const { path } of lineage) this.passedOver.delete(`layer ${quote(path)}`);
    return effect;
  }

  /** `below` is its layer's effect. */
  ofTile(tile: Tile, below: Effect): Effect {
    const { stored, tileset } = tile;
    if (!below.wall) this.require(tile);
    const own = stored
      ? within(`tileset ${quote(tileset.stored.name)}, tile ${stored.id}`, () =>
          this.ofOwner(stored.properties, classOf(stored), below),
        )
      : {};
    if (!below.wall && !this.usesShapes && this.options.tileShapes === undefined && stored?.objectgroup?.objects.length)
      this.passedOver.add(`the collision shapes of ${quote(tileset.stored.name)}`);
    return over(over(own, this.ofNumber(tile)), below);
  }

  ofObject(object: MapObject, below: Effect): Effect {
    // Its tileset also says how a tile object is aligned.
    if (object.tile) this.require(object.tile, below.wall || below.cost || object.name ? 'places' : undefined);
    const own = this.ofOwner(propertiesOf(object), classOf(object) ?? classOf(object.tile?.stored), below);
    return over(over(own, this.ofNumber(object.tile)), below);
  }

  /** A collision shape is a wall unless it says otherwise. */
  ofShape(object: MapObject, { tileset }: Tile): Effect {
    const own = within(`tileset ${quote(tileset.stored.name)}`, () => this.ofOwner(object.properties, classOf(object)));
    return own.wall !== undefined || own.cost ? own : { wall: { kind: 'tileShapes', name: tileset.stored.name } };
  }

  /** Notes that the effect is used. A wall keeps a terrain type, so that boats can use blocked water. */
  groundOf({ wall, cost }: Effect): Ground | undefined {
    if (wall) this.used.add(wall.kind, wall.name, 'walls');
    const isTyped = cost && (!wall || cost.ground.type !== 'ground');
    if (isTyped) this.used.add(cost.part.kind, cost.part.name, 'costs');
    return wall ? { type: isTyped ? cost.ground.type : SOLID.type, cost: WALL } : cost?.ground;
  }

  warnings(): string[] {
    const { layers, allTilesets } = this.document;
    const warnings: string[] = [];
    const used = this.used.list();
    const unused = layers.filter((layer) => !this.ofLayer(layer).wall);
    const hinted = unused.filter(({ path }) => hintsAtWalls(path)).map(({ path }) => path);
    if (this.isUsual && used.length === 0)
      warnings.push(
        `no walls were found, so everything is open; name them with blocked, of ${listNames(layers.map(({ path }) => path))}`,
      );
    else if (this.isUsual && hinted.length > 0)
      warnings.push(`not read as walls: ${listNames(hinted)}; name them with blocked if they are`);
    if (this.blockedTiles.size > 0 && !used.some(({ kind }) => kind === 'tile'))
      warnings.push('blockedTiles: no open cell has any of those tiles');
    if (this.passedOver.size > 0)
      warnings.push(
        `not read as walls, since only what the options name is: ${[...this.passedOver].slice(0, 10).join(', ')}`,
      );
    for (const { path } of allTilesets.filter(({ absence }) => absence).slice(0, 10)) {
      const loss = this.missing.has(path) ? 'any costs on its tiles are left out' : 'nothing depends on it';
      warnings.push(`the tileset ${quote(path)} could not be read; ${loss}`);
    }
    return warnings;
  }

  private ofNumber(tile: Tile | undefined): Effect {
    return tile?.number && this.blockedTiles.has(tile.number)
      ? { wall: { kind: 'tile', name: String(tile.number) } }
      : {};
  }

  private require({ tileset: { absence, path } }: Tile, need?: 'places'): void {
    if (!absence) return;
    const { costProperty, blockedBy } = this.options;
    if (!need && !this.isUsual && !this.usesShapes && !blockedBy && !costProperty) return void this.missing.add(path);
    const why = need
      ? 'It says where its tile objects lie'
      : 'Its tiles may be walls: bring it, or name the walls with blocked alone';
    throw new CallError('badMap', `a tileset is needed, and ${absence.detail}. ${why}`);
  }

  private allowsUsual(isUsualWall: boolean, { kind, name }: Part, below?: Effect): boolean {
    if (isUsualWall && !this.isUsual && !below?.wall) this.passedOver.add(`${kind} ${quote(name)}`);
    return isUsualWall && this.isUsual;
  }

  private ofOwner(properties: Properties, className: string | undefined, below?: Effect): Effect {
    const values = new Map(properties.map(({ name, value }) => [name, value]));
    return { wall: this.wallIn(values, className, below), cost: this.costIn(values, className) };
  }

  private wallIn(values: Map<string, unknown>, className: string | undefined, below?: Effect): Effect['wall'] {
    let wall: Effect['wall'];
    for (const [name, value] of values) {
      const part: Part = { kind: 'property', name };
      const blocksWhen =
        this.blockedBy.get(name) ?? (isWallName(name) ? true : OPEN_NAME.test(name) ? false : undefined);
      if (blocksWhen === undefined) continue;
      if (isTrue(value) !== blocksWhen) wall = false;
      else if (this.blockedBy.has(name) || this.allowsUsual(true, part, below)) return part;
    }
    if (!className || wall === false) return wall;
    const part: Part = { kind: 'class', name: className };
    const isUsualWall = isWallName(className) && !this.legend.has(className);
    return this.blockedBy.get(className) || this.allowsUsual(isUsualWall, part, below) ? part : undefined;
  }

  private costIn(values: Map<string, unknown>, className = ''): Effect['cost'] {
    const { costProperty = 'cost' } = this.options;
    const ofClass = className && this.legend.get(className);
    if (ofClass) return { ground: ofClass, part: { kind: 'class', name: className } };
    if (costProperty === false) return undefined;
    const find = (wanted: string): [string, unknown] | undefined =>
      [...values].find(([name, value]) => name.toLowerCase() === wanted.toLowerCase() && value !== '');
    const [costed, typed] = [find(costProperty), find(TERRAIN_PROPERTY)];
    const type = typeof typed?.[1] === 'string' ? typed[1].slice(0, LIMITS.nameLength) : undefined;
    if (!costed)
      return typed && type
        ? { ground: builtInGround(type) ?? { type, cost: 1 }, part: { kind: 'property', name: typed[0] } }
        : undefined;
    const [name, value] = costed;
    const cost = typeof value === 'number' || typeof value === 'string' ? Number(value) : 0;
    if (!Number.isInteger(cost) || cost < 1 || cost > WALL) {
      throw new CallError(
        'badMap',
        `the property ${quote(name)} is ${quote(JSON.stringify(value ?? null).replaceAll('"', ''))}, and not a whole cost of 1 to 255; if it means something else, set costProperty`,
      );
    }
    return { ground: { type: type ?? groundOfCost(cost).type, cost }, part: { kind: 'property', name } };
  }
}

/** The inner's cost holds, and a wall of either. */
function over(inner: Effect, outer: Effect): Effect {
  return { wall: outer.wall || inner.wall, cost: inner.cost ?? outer.cost };
}

/** Early versions had only text for values, and a property with no value was a tag. */
function isTrue(value: unknown): boolean {
  return typeof value === 'string' ? !/^(false|no|none|0)$/i.test(value.trim()) : Boolean(value);
}

function knownNames(document: TiledDocument, objects: MapObject[]): Record<'layer' | 'property' | 'class', string[]> {
  const groups = document.layers.flatMap(({ lineage }) => lineage.toReversed());
  const tiles = document.allTilesets.flatMap(({ stored }) => stored.tiles);
  const owners = [...tiles, ...objects, ...tiles.flatMap(({ objectgroup }) => objectgroup?.objects ?? [])];
  return {
    layer: [...groups.map(({ stored }) => stored.name), ...groups.map(({ path }) => path)],
    property: [...owners, ...groups.map(({ stored }) => stored)].flatMap(({ properties }) =>
      properties.map(({ name }) => name),
    ),
    class: [...owners.map(classOf), ...groups.map(({ stored }) => stored.class)].flatMap((name) => name || []),
  };
}
