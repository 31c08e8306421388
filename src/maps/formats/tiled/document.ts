// A Tiled map with its groups flattened, and the tilesets and templates that it refers to.

import type { z } from 'zod';
import { CallError, quote, within } from '../../../core/errors.js';
import { LIMITS } from '../../../core/limits.js';
import { decodeText } from '../../../core/text.js';
import { pathBeside, type ReadFile } from '../../loading/map-file.js';
import type { Pair } from '../affine.js';
import { checkPartCount, HEAVY_NODE } from '../file-limits.js';
import type { EditorFile } from '../grid-read.js';
import { checkShape, parseJson } from '../json.js';
import { type Project, projectSchema } from './classes.js';
import { fromXml } from './from-xml.js';
import {
  mapSchema,
  type Properties,
  type StoredLayer,
  type StoredObject,
  type StoredTile,
  type StoredTileset,
  type TiledMap,
  templateSchema,
  tilesetSchema,
} from './schema.js';

/** A tile layer or an object layer. */
export interface Layer {
  readonly stored: StoredLayer;
  /** The names of its groups and its own, joined by slashes. */
  readonly path: string;
  /** Itself and then its groups, outward. */
  readonly lineage: readonly { readonly stored: StoredLayer; readonly path: string }[];
  /** In pixels on the screen. */
  readonly offset: Pair;
}

export interface Tileset {
  readonly stored: StoredTileset;
  /** Of the file that holds it. */
  readonly path: string;
  readonly tiles: ReadonlyMap<number, StoredTile>;
  /** Why its file could not be had. */
  readonly absence?: CallError;
}

export interface Tile {
  readonly tileset: Tileset;
  readonly stored: StoredTile | undefined;
  /** Its number in the map, without the flips. One that a template gives has none. */
  readonly number?: number;
  /** No tileset has its number. */
  readonly isUnknown: boolean;
  /** The top four bits of its number. */
  readonly flips: number;
}

/** With what its template gives. */
export type MapObject = StoredObject & {
  readonly tile?: Tile;
  /** Why its template could not be had. */
  readonly absence?: CallError;
};

type Numbering = readonly { readonly first: number; readonly tileset: Tileset }[];

const FLIP_SHIFT = 28;
export const TILE_BITS = (1 << FLIP_SHIFT) - 1;
const SHAPE_KEYS = ['ellipse', 'capsule', 'point', 'text', 'polygon', 'polyline'] as const;
const NO_TILES: Tileset = { stored: tilesetSchema.parse({}), path: '', tiles: new Map() };

export class TiledDocument {
  readonly map: TiledMap;
  /** From the lowest up. */
  readonly layers: Layer[];
  readonly path: string;
  private readonly readFile: ReadFile;
  private readonly findFiles: EditorFile['findFiles'];
  private readonly numbering: Numbering;
  private readonly tilesets = new Map<string, Tileset>();
  private readonly templates = new Map<string, MapObject>();
  /** Points and properties that templates have handed out, which multiply a small file. */
  private copiedParts = 0;

  constructor({ bytes, path, readFile, findFiles }: EditorFile) {
    this.findFiles = findFiles;
    this.path = path;
    this.readFile = readFile;
    this.map = parseAs('map', mapSchema, bytes);
    this.layers = flatten(this.map.layers, undefined, { parts: 0 });
    this.numbering = this.number(this.map.tilesets, path);
  }

  get hasImages(): boolean {
    const isImage = ({ type, layers }: StoredLayer): boolean => type === 'imagelayer' || layers.some(isImage);
    return this.map.layers.some(isImage);
  }

  get allTilesets(): Tileset[] {
    return [...new Set([...this.numbering.map(({ tileset }) => tileset), ...this.tilesets.values()])];
  }

  /** A map does not name its project. Of several, the first is taken. */
  readProjects(): { paths: string[]; project: Project } {
    const paths = this.findFiles('.tiled-project');
    if (paths.length === 0) return { paths, project: projectSchema.parse({}) };
    const bytes = this.readFile(paths[0]);
    return { paths, project: within(quote(paths[0]), () => checkShape(projectSchema, parseJson(decodeText(bytes)))) };
  }

  tileOf(number: number): Tile {
    return { ...findTile(this.numbering, number), number: number & TILE_BITS };
  }

  /** `path` is that of the file that holds the object. */
  complete(object: StoredObject, path = this.path): MapObject {
    const tile = object.gid ? this.tileOf(object.gid) : undefined;
    if (!object.template) return { ...object, tile };
    const source = pathBeside(path, object.template);
    const base = within(describeObject(object), () => this.templateAt(source));
    this.copiedParts += base.properties.length + (base.polygon ?? base.polyline ?? []).length;
    checkPartCount(this.copiedParts);
    const shape = SHAPE_KEYS.some((key) => object[key]) ? object : base;
    return {
      ...base,
      ...Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)),
      ...Object.fromEntries(SHAPE_KEYS.map((key) => [key, shape[key]])),
      line: object.line,
      tile: tile ?? base.tile,
      properties: [...base.properties, ...object.properties],
    };
  }

  private templateAt(path: string): MapObject {
    const known = this.templates.get(path);
    if (known) return known;
    const template = this.readTemplate(path);
    this.templates.set(path, template);
    return template;
  }

  private readTemplate(path: string): MapObject {
    const bytes = this.tryRead(path);
    if (bytes instanceof CallError) return { properties: [], absence: bytes };
    const { tileset, object } = within(quote(path), () => parseAs('template', templateSchema, bytes));
    const tile = object.gid ? findTile(this.number(tileset ? [tileset] : [], path), object.gid) : undefined;
    return { ...object, tile, x: 0, y: 0 };
  }

  private number(tilesets: StoredTileset[], path: string): Numbering {
    const open = (stored: StoredTileset): Tileset =>
      stored.source ? this.tilesetAt(pathBeside(path, stored.source)) : indexed(stored, path);
    return tilesets
      .map((stored) => ({ first: stored.firstgid, tileset: open(stored) }))
      .sort((a, b) => a.first - b.first);
  }

  private tilesetAt(path: string): Tileset {
    const tileset = this.tilesets.get(path) ?? this.readTileset(path);
    this.tilesets.set(path, tileset);
    return tileset;
  }

  private tryRead(path: string): Uint8Array | CallError {
    try {
      return this.readFile(path);
    } catch (error) {
      if (error instanceof CallError && error.code === 'badMap') return error;
      throw error;
    }
  }

  private readTileset(path: string): Tileset {
    const bytes = this.tryRead(path);
    if (bytes instanceof CallError) return { ...NO_TILES, path, absence: bytes };
    return indexed(
      within(quote(path), () => parseAs('tileset', tilesetSchema, bytes)),
      path,
    );
  }
}

export function describeObject({ line, id }: StoredObject): string {
  return line ? `line ${line}` : typeof id === 'number' ? `object ${id}` : 'an object';
}

/** Tiled 1.9 alone wrote `class` for what others call `type`. */
export function classOf(owner: { type?: string; class?: string } | undefined): string | undefined {
  return owner?.class || owner?.type || undefined;
}

/** A tile object has its tile's, and a later one replaces an earlier of its name. */
export function propertiesOf({ tile, properties }: MapObject): Properties {
  return tile?.stored ? [...tile.stored.properties, ...properties] : properties;
}

function parseAs<Schema extends z.ZodType>(kind: string, schema: Schema, bytes: Uint8Array): z.output<Schema> {
  const text = decodeText(bytes);
  if (text.trim() === '') throw new CallError('badMap', 'the file is empty');
  const value = /^\s*</.test(text) ? fromXml(text) : parseJson(text);
  checkPartCount(HEAVY_NODE * countParts(value));
  const { type = kind } = Object(value);
  if (type === kind) return checkShape(schema, value);
  const isPart = kind === 'map' && (type === 'tileset' || type === 'template');
  const cause = isPart
    ? `this is a Tiled ${type}; load a map that uses it`
    : `expected a Tiled ${kind}, and found ${quote(JSON.stringify(type).replaceAll('"', ''))}`;
  throw new CallError('badMap', cause);
}

function countParts(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  const { layers, objects, tilesets, tiles, objectgroup } = value as Record<string, unknown>;
  const parts = Array.isArray(value) ? value : [layers, objects, tilesets, tiles, objectgroup];
  return parts.reduce((sum, part) => sum + countParts(part), Number(!Array.isArray(value)));
}

function indexed(stored: StoredTileset, path: string): Tileset {
  return { stored, path, tiles: new Map(stored.tiles.map((tile) => [tile.id, tile])) };
}

function findTile(numbering: Numbering, number: number): Tile {
  const id = number & TILE_BITS;
  let [low, high] = [0, numbering.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (numbering[middle].first <= id) low = middle + 1;
    else high = middle;
  }
  const { first, tileset } = numbering[low - 1] ?? { first: 0, tileset: NO_TILES };
  const stored = tileset.tiles.get(id - first);
  // A collection of images may have ids beyond its count, and early versions gave no count.
  const isUnknown =
    (low === 0 && numbering.length > 0) || (!stored && id - first >= (tileset.stored.tilecount ?? Infinity));
  return { tileset, stored, isUnknown, flips: number >>> FLIP_SHIFT };
}

function flatten(layers: StoredLayer[], group: Layer | undefined, tally: { parts: number }): Layer[] {
  return layers.flatMap((stored) => {
    const path = group ? `${group.path}/${stored.name}` : stored.name;
    const [x, y] = group?.offset ?? [0, 0];
    const offset: Pair = [x + stored.offsetx, y + stored.offsety];
    const layer = { stored, path, lineage: [{ stored, path }, ...(group?.lineage ?? [])], offset };
    // Each layer repeats its groups' names and properties.
    for (const each of layer.lineage)
      tally.parts += 1 + each.stored.properties.length + each.path.length / LIMITS.nameLength;
    checkPartCount(tally.parts);
    return stored.type === 'group' ? flatten(stored.layers, layer, tally) : stored.type === 'imagelayer' ? [] : [layer];
  });
}
