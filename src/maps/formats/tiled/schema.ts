// The part of Tiled's files that shapes the ground, in the terms of its JSON format. Its XML is brought into the same.
import { z } from 'zod';
import { listOf } from '../json.js';
import { DECIMAL } from '../text/text.js';

/** Far beyond any map, and near enough that sums of them are exact. */
const MAX_PIXELS = 1e9;

/** XML has only text. */
function fromText(value: unknown): unknown {
  return typeof value === 'string' && DECIMAL.test(value.trim()) ? Number(value) : value;
}

const real = z.preprocess(fromText, z.number().min(-MAX_PIXELS).max(MAX_PIXELS));
const whole = (least: number, most = MAX_PIXELS) => z.preprocess(fromText, z.int().min(least).max(most));
const tileNumber = whole(0, 0xffff_ffff);
const line = z.number().optional();
const text = z.string().optional();

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Before Tiled 1.2, they were a map from name to value. */
const properties = z
  .preprocess(
    (given) => (isRecord(given) ? Object.entries(given).map(([name, value]) => ({ name, value })) : given),
    listOf(z.object({ name: z.string(), value: z.unknown(), propertytype: text })),
  )
  .default([]);

const points = listOf(z.object({ x: real, y: real })).optional();

/** Nothing has a default, since a template may give it. */
const objectSchema = z.object({
  line,
  id: z.unknown().optional(),
  name: text,
  type: text,
  class: text,
  template: text,
  gid: tileNumber.optional(),
  x: real.optional(),
  y: real.optional(),
  width: real.optional(),
  height: real.optional(),
  rotation: real.optional(),
  ellipse: z.boolean().optional(),
  capsule: z.boolean().optional(),
  point: z.boolean().optional(),
  text: z.unknown().optional(),
  polygon: points,
  polyline: points,
  properties,
});

const chunk = z.object({
  line,
  x: whole(-MAX_PIXELS).default(0),
  y: whole(-MAX_PIXELS).default(0),
  width: whole(0).optional(),
  height: whole(0).optional(),
  data: z
    .custom<string | unknown[]>((data) => typeof data === 'string' || Array.isArray(data), 'expected a list or text')
    .optional(),
});

const plainLayer = chunk.extend({
  type: z.enum(['tilelayer', 'objectgroup', 'imagelayer', 'group']),
  name: z.string().default(''),
  class: text,
  offsetx: real.default(0),
  offsety: real.default(0),
  encoding: z.enum(['csv', 'base64']).optional(),
  compression: z.enum(['', 'zlib', 'gzip', 'zstd']).optional(),
  chunks: listOf(chunk).optional(),
  objects: listOf(objectSchema).default([]),
  // Image layers of early versions have fractions here.
  x: real.default(0),
  y: real.default(0),
  properties,
});

export type StoredLayer = z.output<typeof plainLayer> & { layers: StoredLayer[] };
const layer: z.ZodType<StoredLayer> = plainLayer.extend({ layers: listOf(z.lazy(() => layer)).default([]) });

const tile = z.object({
  line,
  id: whole(0),
  type: text,
  class: text,
  width: real.optional(),
  height: real.optional(),
  imagewidth: real.optional(),
  imageheight: real.optional(),
  objectgroup: z.object({ objects: listOf(objectSchema).default([]) }).optional(),
  properties,
});

/** Before Tiled 1.2, tiles were a map by id, and their properties another. */
function withTileList(tileset: unknown): unknown {
  if (!isRecord(tileset) || Array.isArray(tileset.tiles)) return tileset;
  const [tiles, described] = [tileset.tiles ?? {}, tileset.tileproperties ?? {}];
  if (!isRecord(tiles) || !isRecord(described)) return tileset;
  const ids = Object.keys({ ...tiles, ...described });
  return { ...tileset, tiles: ids.map((id) => ({ ...Object(tiles[id]), id, properties: described[id] })) };
}

export const ALIGNMENTS = [
  'topleft',
  'top',
  'topright',
  'left',
  'center',
  'right',
  'bottomleft',
  'bottom',
  'bottomright',
] as const;

export const tilesetSchema = z.preprocess(
  withTileList,
  z.object({
    line,
    firstgid: whole(1).default(1),
    source: text,
    name: z.string().default(''),
    class: text,
    tilecount: whole(0).optional(),
    properties,
    tilewidth: whole(0).optional(),
    tileheight: whole(0).optional(),
    tileoffset: z.object({ x: real.default(0), y: real.default(0) }).default({ x: 0, y: 0 }),
    grid: z.object({ orientation: text, width: whole(0), height: whole(0) }).optional(),
    objectalignment: z.enum(['unspecified', ...ALIGNMENTS]).default('unspecified'),
    tilerendersize: z.enum(['tile', 'grid']).default('tile'),
    fillmode: z.enum(['stretch', 'preserve-aspect-fit']).default('stretch'),
    tiles: listOf(tile),
  }),
);

export const templateSchema = z.object({ tileset: tilesetSchema.optional(), object: objectSchema });

export const mapSchema = z.object({
  orientation: z.enum(['orthogonal', 'isometric', 'oblique', 'staggered', 'hexagonal']).default('orthogonal'),
  width: whole(0),
  height: whole(0),
  tilewidth: whole(1),
  tileheight: whole(1),
  infinite: z.preprocess(fromText, z.literal([0, 1, false, true])).default(false),
  staggeraxis: z.enum(['x', 'y']).default('y'),
  staggerindex: z.enum(['odd', 'even']).default('odd'),
  hexsidelength: whole(0).default(0),
  skewx: real.default(0),
  skewy: real.default(0),
  tilesets: listOf(tilesetSchema).default([]),
  layers: listOf(layer),
});

export type TiledMap = z.output<typeof mapSchema>;
export type Chunk = z.output<typeof chunk>;
export type StoredObject = z.output<typeof objectSchema>;
export type StoredTile = z.output<typeof tile>;
export type StoredTileset = z.output<typeof tilesetSchema>;
export type Properties = StoredObject['properties'];
