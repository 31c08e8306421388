// The tile numbers of a layer, from each of Tiled's encodings. One chunk is unpacked at a time.
import { gunzipSync, inflateSync } from 'node:zlib';
import { CallError, messageOf, quote, within } from '../../../core/errors.js';
import type { CellBudget } from '../canvas.js';
import { checkGridSize } from '../text/letter-grid.js';
import type { Layer, TiledDocument } from './document.js';
import type { Chunk, StoredLayer } from './schema.js';

export interface Tiles {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
  /** Row by row, with 0 for none. */
  readonly numbers: Uint32Array;
}

export type ReadTiles = (layer: Layer) => Generator<Tiles>;
type Unzstd = (packed: Uint8Array, capacity: number) => Uint8Array;

const TILE_BYTES = 4;
const MAX_NUMBER = 0xffff_ffff;

export async function tileReader({ map, layers }: TiledDocument, budget: CellBudget): Promise<ReadTiles> {
  const unzstd = layers.some(({ stored }) => stored.compression === 'zstd') ? await loadZstd() : undefined;
  const read = (chunk: Chunk, layer: StoredLayer): Tiles => {
    const { width = map.width, height = map.height, data } = chunk;
    checkGridSize(width, height);
    budget.spend(width * height);
    if (data === undefined) throw new CallError('badMap', 'it has no data');
    const numbers = decode(data, { ...layer, width, height }, unzstd);
    const [x, y] = chunk === layer ? [layer.x, layer.y] : [layer.x + chunk.x, layer.y + chunk.y];
    return { x: Math.round(x), y: Math.round(y), width, height, numbers };
  };
  return function* ({ stored, path }) {
    const isBlank = typeof stored.data === 'string' ? stored.data.trim() === '' : !stored.data?.length;
    if (stored.type !== 'tilelayer' || (map.infinite && isBlank && !stored.chunks)) return;
    for (const chunk of stored.chunks ?? [stored]) {
      const location = [
        chunk.line && `line ${chunk.line}`,
        `layer ${quote(path)}`,
        chunk !== stored && `chunk at ${chunk.x}, ${chunk.y}`,
      ];
      yield within(location.filter(Boolean).join(', '), () => read(chunk, stored));
    }
  };
}

async function loadZstd(): Promise<Unzstd> {
  const decoder = new (await import('zstddec')).ZSTDDecoder();
  await decoder.init();
  return (packed, capacity) => decoder.decode(packed, capacity);
}

type Shape = Pick<StoredLayer, 'encoding' | 'compression'> & { width: number; height: number };

function decode(data: string | unknown[], shape: Shape, unzstd: Unzstd | undefined): Uint32Array {
  const { width, height, encoding } = shape;
  const numbers = new Uint32Array(width * height);
  let count = 0;
  const add = (value: unknown): void => {
    if (typeof value !== 'number' || value !== value >>> 0) {
      const shown =
        typeof value === 'string' ? quote(value) : typeof value === 'number' && value ? value : 'what stands';
      throw new CallError(
        'badMap',
        `${shown} in row ${Math.floor(count / width)} at x = ${count % width} is not a tile's number`,
      );
    }
    numbers[count++] = value;
  };
  if (typeof data !== 'string') for (const value of data) add(value);
  else if (encoding === 'base64') {
    const bytes = unpack(data, shape, numbers.byteLength, unzstd);
    new Uint8Array(numbers.buffer).set(bytes.subarray(0, numbers.byteLength));
    count = bytes.length / TILE_BYTES;
  } else splitNumbers(data.trim(), add);
  if (count === numbers.length) return numbers;
  throw new CallError('badMap', `it has ${count} tiles, and ${height} rows of ${width} need ${numbers.length}`);
}

/** What is not a number is passed on as text. */
function splitNumbers(text: string, add: (value: number | string) => void): void {
  for (let start = 0; start < text.length; ) {
    const comma = text.indexOf(',', start);
    const end = comma < 0 ? text.length : comma;
    const word = text.slice(start, end).trim();
    add(/^\d+$/.test(word) && Number(word) <= MAX_NUMBER ? Number(word) : word);
    start = end + 1;
  }
}

function unpack(text: string, { compression }: Shape, expected: number, unzstd: Unzstd | undefined): Uint8Array {
  // Node skips what is not base64, which would shift every tile after it.
  const [stray] = /[^A-Za-z\d+/=\s]/.exec(text) ?? [];
  if (stray) throw new CallError('badMap', `its base64 has ${quote(stray)}`);
  const packed = Buffer.from(text, 'base64');
  if (!compression) return packed;
  const excess = `more than the ${expected} bytes that its size allows`;
  if (compression === 'zstd') {
    if (statedZstdSize(packed) > expected) throw new CallError('tooLarge', `its zstd data unpacks to ${excess}`);
    const bytes = unzstd?.(packed, expected);
    if (bytes?.length) return bytes;
    throw new CallError('badMap', `its zstd data is damaged, or unpacks to ${excess}`);
  }
  try {
    return (packed[0] === 0x1f ? gunzipSync : inflateSync)(packed, { maxOutputLength: expected });
  } catch (error) {
    if (error instanceof RangeError) throw new CallError('tooLarge', `its ${compression} data unpacks to ${excess}`);
    throw new CallError('badMap', `its ${compression} data is damaged (${messageOf(error)})`);
  }
}

/** What a frame's header says that it unpacks to, or 0 if it does not say (RFC 8878, 3.1.1.1). */
function statedZstdSize(frame: Buffer): number {
  const flags = frame[4];
  const isSingleSegment = (flags >> 5) & 1;
  const start = 6 - isSingleSegment + [0, 1, 2, 4][flags & 3];
  const length = [isSingleSegment, 2, 4, 8][flags >> 6];
  if (frame.toString('hex', 0, 4) !== '28b52ffd' || frame.length < start + length) return 0;
  return (
    frame.subarray(start, start + length).reduceRight((size, byte) => 256 * size + byte, 0) + (length === 2 ? 256 : 0)
  );
}
