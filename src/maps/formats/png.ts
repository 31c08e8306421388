// From a PNG file to its pixels. The library inflates without bound and pads what is short, so sizes are checked first.
import { inflateSync } from 'node:zlib';
import { PNG } from 'pngjs';
import { CallError, messageOf } from '../../core/errors.js';
import { checkGridSize } from './text/letter-grid.js';

export interface Picture {
  readonly width: number;
  readonly height: number;
  /** Red, green, blue and alpha of each pixel, as stored: no gamma or profile is applied. */
  readonly samples: Uint8Array | Uint16Array;
  /** The greatest that a sample can be. */
  readonly full: number;
}

const SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
/** A length, a type and a checksum. */
const CHUNK_FRAME_BYTES = 12;
/** In levels of eight bits: one channel may be one over, and another one under. */
const MAX_GREY_SPREAD = 2;
const HEADER_BYTES = 13;
const CHANNELS_BY_COLOUR_TYPE = [1, 0, 3, 1, 2, 0, 4];
/** The first column and row of each pass, and the steps between them. */
const ONE_PASS = [[0, 0, 1, 1]];
const INTERLACED_PASSES = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

export function readPng(bytes: Uint8Array): Picture {
  const { file, header, packed } = splitChunks(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  const [width, height] = [header.readUInt32BE(0), header.readUInt32BE(4)];
  checkGridSize(width, height);
  const [depth, colourType, , , interlace] = header.subarray(8);
  const channels = CHANNELS_BY_COLOUR_TYPE[colourType];
  if (!channels || ![1, 2, 4, 8, 16].includes(depth)) throw fault('its header is damaged');
  const expected = (interlace ? INTERLACED_PASSES : ONE_PASS).reduce((sum, [left, top, across, down]) => {
    const [columns, rows] = [Math.ceil((width - left) / across), Math.ceil((height - top) / down)];
    return columns > 0 ? sum + rows * (1 + Math.ceil((columns * channels * depth) / 8)) : sum;
  }, 0);
  checkPackedSize(packed, expected);
  try {
    const { data } = PNG.sync.read(file, { skipRescale: depth === 16 });
    return { width, height, samples: data, full: depth === 16 ? 0xffff : 0xff };
  } catch {
    // The library's own message tells only what it left unread.
    throw fault('it is damaged: a chunk, its checksum or a row of pixels is wrong');
  }
}

/** The middle one of three channels that differ by no more than converting a colour profile leaves in a grey. */
export function greyOf(red: number, green: number, blue: number, full: number): number | undefined {
  const least = Math.min(red, green, blue);
  const most = Math.max(red, green, blue);
  return most - least <= (MAX_GREY_SPREAD * full) / 0xff ? red + green + blue - least - most : undefined;
}

export function describePixel({ width }: Picture, pixel: number): string {
  return `in row ${Math.floor(pixel / width)} at x = ${pixel % width}`;
}

function splitChunks(file: Buffer): { file: Buffer; header: Buffer; packed: Buffer } {
  if (!file.subarray(0, SIGNATURE.length).equals(SIGNATURE))
    throw fault('it does not start as one; was another kind renamed, or was it copied as text?');
  let header: Buffer | undefined;
  const packed = Buffer.allocUnsafe(file.length);
  let packedBytes = 0;
  for (let at = SIGNATURE.length; at + CHUNK_FRAME_BYTES <= file.length; ) {
    const [type, start] = [file.toString('latin1', at + 4, at + 8), at + 8];
    const end = start + file.readUInt32BE(at);
    at = end + 4;
    if (at > file.length) break;
    if ((type === 'IHDR') === (header !== undefined)) throw fault('it does not have one header, at its start');
    header ??= file.subarray(start, end);
    if (header.length !== HEADER_BYTES) throw fault('its header is damaged');
    if (type === 'IDAT') packedBytes += file.copy(packed, packedBytes, start, end);
    if (type === 'IEND') return { file: file.subarray(0, at), header, packed: packed.subarray(0, packedBytes) };
  }
  throw fault('it is cut short');
}

function checkPackedSize(packed: Buffer, expected: number): void {
  let length: number;
  try {
    length = inflateSync(packed, { maxOutputLength: expected }).length;
  } catch (error) {
    if (!(error instanceof RangeError)) throw fault(`its pixels are damaged (${messageOf(error)})`);
    throw new CallError(
      'tooLarge',
      `PNG file: its pixels unpack to more than the ${expected} bytes that its size allows`,
    );
  }
  if (length < expected) throw fault(`its pixels are cut short: it has ${length} of ${expected} bytes`);
}

function fault(detail: string): CallError {
  return new CallError('badMap', `PNG file: ${detail}`);
}
