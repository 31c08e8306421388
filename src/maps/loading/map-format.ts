// Which format a file has: the one that the call gives, or that its name or its content shows.

import { CallError, quote } from '../../core/errors.js';
import { tryDecodeText } from '../../core/text.js';
import { MAP_FORMATS, type MapFormat } from '../../protocol/maps.js';
import { extensionOf } from '../formats/file-names.js';
import { BUILT_IN_LEGEND } from '../formats/legend.js';
import { splitLines } from '../formats/text/text.js';
import type { MapFiles } from './folder-files.js';
import { sourceBytes, sourceName } from './map-file.js';
import type { LoadParams } from './read-map.js';

/** Files of any format have these, so the content has the first word. */
const VAGUE_EXTENSIONS = new Map<string, MapFormat>([
  ['txt', 'txt'],
  ['bin', 'navmesh'],
]);

const SIGNATURES: [string, MapFormat][] = [
  ['\x89PNG', 'png'],
  ['glTF', 'glb'],
  ['MFNAV', 'mfnav'],
  ['TESM', 'navmesh'],
  ['TEST', 'navmesh'],
  ['MSET\0', 'navmesh'],
  ['VAND\x07', 'navmesh'],
  ['PAMM\x07', 'mmtile'],
  ['PAMM\x10', 'mmap'],
];

const OPENINGS: [RegExp, MapFormat][] = [
  [/^\s*(type\s+\w|height\s+\d|width\s+\d)/i, 'map'],
  [/^\s*mesh\s+\d/i, 'mesh'],
  [/^\s*\[gd_scene\b/, 'tscn'],
  [/^\s*\[gd_resource\b/, 'tres'],
  [/^v[ \t]+[-+.\d]\S*[ \t]+[-+.\d]/m, 'obj'],
];

/** Keys that only this format has. */
const JSON_KEYS: [RegExp, MapFormat][] = [
  [/"(jsonVersion|layerInstances)"\s*:/, 'ldtk'],
  [/"tilewidth"\s*:/, 'tmj'],
  [/"asset"\s*:\s*\{/, 'gltf'],
];

/** What people bring by mistake, by the start of the file. */
const NEAR_MISSES: [RegExp, string][] = [
  [/^PK[^ -~]{2}/, 'a zip archive or a workbook; unpack it, or save the sheet as CSV'],
  [/^(\xff\xd8\xff|GIF8|RIFF|II\*|BM.{4}[^ -~]{4})/s, 'an image that is not PNG; save it as PNG'],
  [/^RS[RC]C[^ -~]/, "in Godot's binary format; save it as .tres or .tscn"],
  [/^(%YAML 1\.1\s+%TAG|UnityFS)/, "one of Unity's own files; export its navmesh or its level as OBJ or glTF"],
  [/^\xc1\x83\x2a\x9e/, "one of Unreal's own files; export its navmesh or its level as OBJ or glTF"],
  [/^Kaydara FBX|^BLENDER/, 'an FBX or Blender file; export it as glTF or OBJ'],
  [/^version[ \t]+\d/, 'a list of queries; load the map that it is for'],
];

const SAMPLE_CHARACTERS = 1 << 16;
/** A line of only values and separators. */
const TABLE_ROW = /^["\s]*-?\d[-\d.eE+"]*[,;\t| ][",;\t| ]*-?\d[-\d.eE+",;\t| ]*$/;
const SAMPLE_ROW_LETTERS = 200;

/** Without reading the file. */
export function formatOf(params: LoadParams): MapFormat | undefined {
  const extension = extensionOf(sourceName(params));
  return params.format ?? MAP_FORMATS.find((format) => format === extension) ?? VAGUE_EXTENSIONS.get(extension);
}

/** The params with `format` filled in, if their source is a file. */
export function withFormat(params: LoadParams, settings: MapFiles): LoadParams {
  if (params.format || (params.file ?? params.data) === undefined) return params;
  const byName = formatOf(params);
  if (byName && !VAGUE_EXTENSIONS.has(extensionOf(sourceName(params)))) return { ...params, format: byName };
  const bytes = sourceBytes(params, settings);
  const format = bytes.length > 0 && (formatOfContent(bytes, params) ?? byName);
  if (format) return { ...params, format };
  const label = sourceName(params) ? quote(sourceName(params)) : 'data';
  const opening = openingOf(bytes);
  const what = bytes.length === 0 ? 'empty' : NEAR_MISSES.find(([pattern]) => pattern.test(opening))?.[1];
  const kinds = MAP_FORMATS.map((each) => `.${each}`).join(', ');
  const hint = tryDecodeText(bytes) === undefined ? '; if it is text, save it as UTF-8' : '';
  throw new CallError(
    'badMap',
    `${label} is ${what ?? `not of a kind that can be read${hint}`}. The kinds are ${kinds}`,
  );
}

function openingOf(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes.subarray(0, 16));
}

function formatOfContent(bytes: Uint8Array, { legend = {} }: LoadParams): MapFormat | undefined {
  const opening = openingOf(bytes);
  const signed = SIGNATURES.find(([signature]) => opening.startsWith(signature));
  if (signed) return signed[1];
  if (NEAR_MISSES.some(([pattern]) => pattern.test(opening))) return undefined;
  const whole = tryDecodeText(bytes);
  if (whole === undefined) return undefined;
  const text = whole.slice(0, SAMPLE_CHARACTERS);
  if (/^\s*</.test(text) && /<(map|tileset|template)[\s>]/.test(text)) return 'tmx';
  if (/^\s*\{\s*"/.test(text)) return JSON_KEYS.find(([pattern]) => pattern.test(whole))?.[1];
  const opened = OPENINGS.find(([pattern]) => pattern.test(text));
  if (opened) return opened[1];
  const lines = splitLines(text).map((line) => line.trim().slice(0, SAMPLE_ROW_LETTERS));
  const isLetter = (letter: string): boolean => letter in BUILT_IN_LEGEND || letter in legend;
  const filled = lines.filter(Boolean);
  if (filled.length > 0 && filled.every((line) => [...line].every(isLetter))) return 'txt';
  return 2 * filled.filter((line) => TABLE_ROW.test(line)).length >= Math.max(1, filled.length) ? 'csv' : undefined;
}
