// Which layers, tiles and objects of a Tiled map are walls, and what the others cost.

import { CallError, listNames, quote, within } from '../../../core/errors.js';
import { LIMITS } from '../../../core/limits.js';
import { WALL } from '../../../nav/obstacles/obstacle.js';
import type { UsedPart } from '../../../protocol/maps.js';
import type { GridOptions } from '../grid-read.js';
import { builtInGround, type Ground, groundOfCost, SOLID } from '../legend.js';
import { hintsAtWalls, isWallName, matchName, UsedParts } from '../wall-names.js';
import { Classes, namesIn, type Resolved, type Values } from './classes.js';
import {
  classOf,
  type Layer,
  type MapObject,
  propertiesOf,
  type Tile,
  type TiledDocument,
  type Tileset,
} from './document.js';
import { classNamesOf, knownNames } from './names.js';
import type { Properties } from './schema.js';
import { TiledWarnings } from './warnings.js';

type Part = Pick<UsedPart, 'kind' | 'name'>;

/** What a layer, tile or object says of the ground. */
export interface Effect {
  /** The part that makes it a wall, or false where it says that it is none. */
  readonly wall?: Part | false;
  readonly cost?: { readonly ground: Ground; readonly part: Part };
}

const OPEN_NAME = /^(walkable|passable)$/i;
const GROUND_NAME = /^\s*(ground|floors?)\s*$/i;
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
  private readonly classes: Classes;
  private readonly projectPaths: string[];
  private readonly ofTilesets = new Map<Tileset, Effect>();
  private readonly doubts = new TiledWarnings();

  constructor(document: TiledDocument, objects: MapObject[], options: GridOptions) {
    const { blocked, blockedBy, blockedTiles, floor, legend, costProperty } = options;
    this.document = document;
    this.options = options;
    this.isUsual = !blocked && !blockedBy && !blockedTiles;
    this.blockedTiles = new Set(blockedTiles);
    this.usesShapes = options.tileShapes ?? this.isUsual;
    const known = knownNames(document, objects);
    const hasClasses = known.class.length > 0 || known.propertyType.length > 0;
    const { paths, project } = hasClasses ? document.readProjects() : { paths: [], project: { propertyTypes: [] } };
    this.projectPaths = paths;
    known.property = [...known.property, ...namesIn(project.propertyTypes.flatMap(({ members }) => members))];
    this.classes = new Classes(project, (name) => this.matters(name));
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

  /** Whether the layer's name says that it holds all the ground, with no picture behind it that might hold more. */
  isUsualGround({ lineage }: Layer): boolean {
    return this.isUsual && lineage.some(({ stored }) => GROUND_NAME.test(stored.name)) && !this.document.hasImages;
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
    if (tile.isUnknown && !below.wall && !this.ofNumber(tile).wall) this.doubts.tiles.add(String(tile.number));
    const own = stored
      ? within(`tileset ${quote(tileset.stored.name)}, tile ${stored.id}`, () =>
          this.ofOwner(stored.properties, classOf(stored), below),
        )
      : {};
    if (!below.wall && !this.usesShapes && this.options.tileShapes === undefined && stored?.objectgroup?.objects.length)
      this.passedOver.add(`the collision shapes of ${quote(tileset.stored.name)}`);
    return over(over(this.withTileset(own, tile, below), this.ofNumber(tile)), below);
  }

  ofObject(object: MapObject, below: Effect): Effect {
    // Its tileset also says how a tile object is aligned.
    if (object.tile) this.require(object.tile, below.wall || below.cost || object.name ? 'places' : undefined);
    const own = this.ofOwner(
      propertiesOf(object),
      classOf(object) ?? classOf(object.tile?.stored),
      below,
      Boolean(object.name),
    );
    return over(over(this.withTileset(own, object.tile, below), this.ofNumber(object.tile)), below);
  }

  /** A template gives an object its shape and properties. It may be missing only where those cannot make a wall or a floor. */
  requireTemplate({ absence, template = '' }: MapObject, below: Effect, isFloor: boolean): void {
    if (!absence) return;
    if (below.wall || below.cost || isFloor || this.readsOwners || this.blockedTiles.size > 0) throw absence;
    this.doubts.templates.add(template);
  }

  /** A collision shape is a wall unless it says otherwise. */
  ofShape(object: MapObject, { tileset }: Tile): Effect {
    if (object.absence) throw object.absence;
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
    return [...warnings, ...this.doubts.warnings(this.projectPaths)];
  }

  /** Whether what a tile or an object says of itself can make a wall, or was asked for. */
  private get readsOwners(): boolean {
    const { costProperty, blockedBy } = this.options;
    return this.isUsual || this.usesShapes || Boolean(blockedBy || costProperty);
  }

  private matters(name: string): boolean {
    const lower = name.toLowerCase();
    const isCost = lower === TERRAIN_PROPERTY || lower === (this.options.costProperty || 'cost').toLowerCase();
    return isCost || this.blockedBy.has(name) || isWallName(name) || OPEN_NAME.test(name);
  }

  /** What a tileset says holds for its tiles, unless they say otherwise. */
  private withTileset(own: Effect, tile: Tile | undefined, below: Effect): Effect {
    if (!tile) return own;
    const { stored } = tile.tileset;
    const shared =
      this.ofTilesets.get(tile.tileset) ??
      within(`tileset ${quote(stored.name)}`, () => this.ofOwner(stored.properties, stored.class, below));
    this.ofTilesets.set(tile.tileset, shared);
    return { wall: own.wall ?? shared.wall, cost: own.cost ?? shared.cost };
  }

  private ofNumber(tile: Tile | undefined): Effect {
    return tile?.number && this.blockedTiles.has(tile.number)
      ? { wall: { kind: 'tile', name: String(tile.number) } }
      : {};
  }

  private require({ tileset: { absence, path } }: Tile, need?: 'places'): void {
    if (!absence) return;
    if (!need && !this.readsOwners) return void this.missing.add(path);
    const why = need
      ? 'It says where its tile objects lie'
      : 'Its tiles may be walls: bring it, or name the walls with blocked alone';
    throw new CallError('badMap', `a tileset is needed, and ${absence.detail}. ${why}`);
  }

  private allowsUsual(isUsualWall: boolean, { kind, name }: Part, below?: Effect): boolean {
    if (isUsualWall && !this.isUsual && !below?.wall) this.passedOver.add(`${kind} ${quote(name)}`);
    return isUsualWall && this.isUsual;
  }

  /** Named objects are mostly spawn points and triggers, whose classes are not worth a warning. */
  private ofOwner(properties: Properties, className: string | undefined, below?: Effect, isMarker = false): Effect {
    const resolved = this.classes.resolve(className, properties);
    const wall = this.wallIn(new Map([...resolved.members, ...resolved.own]), className, below);
    const effect = { wall, cost: this.costIn(this.costValues(resolved), className) };
    const isUndecided = wall === undefined && !effect.cost && !below?.wall && this.readsOwners;
    if (isUndecided && !isMarker && this.projectPaths.length === 0)
      for (const name of classNamesOf(properties, className)) this.doubts.classes.add(name);
    return effect;
  }

  /** A member named "cost" is as often a price in gold, so it counts only if `costProperty` names it. */
  private costValues({ own, members }: Resolved): Values {
    const { costProperty } = this.options;
    if (costProperty) return new Map([...members, ...own]);
    for (const name of members.keys())
      if (costProperty === undefined && /^cost$/i.test(name)) this.doubts.costs.add(name);
    return own;
  }

  private wallIn(values: Values, className: string | undefined, below?: Effect): Effect['wall'] {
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

  private costIn(values: Values, className = ''): Effect['cost'] {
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
