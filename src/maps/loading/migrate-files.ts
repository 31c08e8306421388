// Rewrites a file that the first release read, so that today's readers take it and find the same ground in it.
import { PNG } from 'pngjs';
import { SaxesParser } from 'saxes';
import { parseJson } from '../formats/json.js';
import { readPng } from '../formats/png.js';
import { splitLines } from '../formats/text/text.js';
import type { LoadParams } from './read-map.js';

const BINARY_SIGNATURE = /^(\x89PNG|MFNAV|TES[MT][^ -~])/;
const GLB = { signature: 'glTF', lengthAt: 8, textLengthAt: 12, textAt: 20, alignment: 4 };

/** It needs no format, which can be told only from valid text. */
export function migrateEncoding(bytes: Uint8Array): Uint8Array {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const opening = file.toString('latin1', 0, GLB.lengthAt);
  if (BINARY_SIGNATURE.test(opening)) return bytes;
  return opening.startsWith(GLB.signature) ? migrateGlb(file) : toUtf8(file);
}

/** For a file whose encoding is migrated. `format` is that of the map, which may have referred to this file. */
export function migrateContent(bytes: Uint8Array, { format, legend = {}, heights }: LoadParams): Uint8Array {
  switch (format) {
    case 'txt':
      return withoutLines(bytes, (line) => (' ' in legend ? line : line.trimEnd()) === '');
    case 'csv':
    case 'tsv': {
      const isPadding = (letter: string): boolean => /[\s,;|"]/.test(letter) && !(letter in legend);
      return withoutLines(bytes, (line) => ('' in legend ? line === '' : [...line].every(isPadding)));
    }
    case 'png':
      return heights ? bytes : withEightBits(bytes);
    case 'tmx':
    case 'tmj': {
      const text = new TextDecoder().decode(bytes);
      return Buffer.from(/^\s*</.test(text) ? xmlWithoutTilesetProperties(text) : jsonWithoutTilesetProperties(text));
    }
    default:
      return bytes;
  }
}

/** The release took a zero among the first two bytes for UTF-16, and replaced the bytes that it could not decode. */
function toUtf8(bytes: Uint8Array): Buffer {
  const [first, second] = bytes;
  const isLittleEndian = (first === 0xff && second === 0xfe) || (first !== 0 && second === 0);
  const isBigEndian = (first === 0xfe && second === 0xff) || (first === 0 && second !== 0);
  return Buffer.from(new TextDecoder(isLittleEndian ? 'utf-16le' : isBigEndian ? 'utf-16be' : 'utf-8').decode(bytes));
}

/** The JSON is the first chunk. */
function migrateGlb(file: Buffer): Buffer {
  const end = GLB.textAt + file.readUInt32LE(GLB.textLengthAt);
  const text = toUtf8(file.subarray(GLB.textAt, end));
  const padding = Buffer.alloc(-text.length & (GLB.alignment - 1), ' ');
  const rest = file.subarray(end, file.readUInt32LE(GLB.lengthAt));
  const migrated = Buffer.concat([file.subarray(0, GLB.textAt), text, padding, rest]);
  migrated.writeUInt32LE(migrated.length, GLB.lengthAt);
  migrated.writeUInt32LE(text.length + padding.length, GLB.textLengthAt);
  return migrated;
}

/** The release left out blank lines between rows. */
function withoutLines(bytes: Uint8Array, isBlank: (line: string) => boolean): Buffer {
  const lines = splitLines(new TextDecoder().decode(bytes));
  return Buffer.from(lines.filter((line) => !isBlank(line)).join('\n'));
}

/** The release scaled down every colour of a 16-bit image if any was over 255. */
function withEightBits(bytes: Uint8Array): Uint8Array {
  const { width, height, samples, full } = readPng(bytes);
  if (full === 0xff) return bytes;
  const isAlpha = (at: number): boolean => at % 4 === 3;
  const isScaled = samples.some((sample, at) => sample > 0xff && !isAlpha(at));
  const image = new PNG({ width, height });
  for (let at = 0; at < samples.length; at++)
    image.data[at] = isScaled || isAlpha(at) ? Math.round((samples[at] * 0xff) / full) : samples[at];
  return PNG.sync.write(image);
}

/** The release read the properties of tiles, and not those of a tileset as a whole. */
function jsonWithoutTilesetProperties(text: string): string {
  const root = parseJson(text) as { layers?: unknown; properties?: unknown; tilesets?: { properties?: unknown }[] };
  for (const tileset of root.layers === undefined ? [root] : (root.tilesets ?? [])) tileset.properties = undefined;
  return JSON.stringify(root);
}

function xmlWithoutTilesetProperties(text: string): string {
  const parser = new SaxesParser();
  const open: string[] = [];
  let [kept, from] = ['', 0];
  const isOfTileset = (name: string): boolean => name === 'properties' && open.at(-1) === 'tileset';
  parser.on('opentagstart', ({ name }) => {
    if (isOfTileset(name)) kept += text.slice(from, text.lastIndexOf('<properties', parser.position));
    open.push(name);
  });
  parser.on('closetag', () => {
    if (isOfTileset(open.pop() as string)) from = parser.position;
  });
  parser.write(text).close();
  return kept + text.slice(from);
}
