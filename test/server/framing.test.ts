import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { CallError } from '../../src/core/errors.js';
import { LIMITS } from '../../src/core/limits.js';
import { decode, encode } from '../../src/protocol/codec.js';
import { type MessageLimits, MessageReader, NO_LIMITS } from '../../src/protocol/framing.js';
import { JsonScanner } from '../../src/server/http/json.js';
import { CallReader } from '../../src/server/rpc/call-reader.js';
import { idInHead } from '../../src/server/rpc/message.js';

const hex = (text: string): Buffer => Buffer.from(text.replaceAll(' ', ''), 'hex');

function readAll(chunks: Buffer[], limits: Partial<MessageLimits> = {}): Buffer[] {
  const reader = new MessageReader({ ...LIMITS, ...limits });
  const messages: Buffer[] = [];
  for (const chunk of chunks) {
    reader.push(chunk);
    for (let bytes = reader.next(); bytes; bytes = reader.next()) messages.push(bytes);
  }
  return messages;
}

function split(bytes: Buffer, sizes: number[]): Buffer[] {
  const chunks: Buffer[] = [];
  for (let start = 0; start < bytes.length; start += (chunks.at(-1) as Buffer).length) {
    chunks.push(bytes.subarray(start, start + sizes[chunks.length % sizes.length]));
  }
  return chunks;
}

const chunkSizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });
const anyValue = fc.oneof(
  fc.jsonValue({ maxDepth: 4 }),
  fc.bigInt(-(2n ** 63n), 2n ** 64n - 1n),
  fc.uint8Array({ maxLength: 300, size: 'max' }),
  fc.string({ maxLength: 300, size: 'max', unit: 'binary' }),
);

describe('the message reader', () => {
  it('finds the same messages however the stream is cut', () => {
    const property = fc.property(fc.array(fc.array(anyValue)), chunkSizes, (values, sizes) => {
      const messages = values.map(encode);
      const read = readAll(split(Buffer.concat(messages), sizes));
      expect(read.map((bytes) => bytes.toString('hex'))).toEqual(messages.map((bytes) => bytes.toString('hex')));
    });
    fc.assert(property, { seed: 1 });
  });

  it('reads the long forms that other encoders may use for small values', () => {
    const message = hex(
      'dd00000007 db0000000161 c600000001ff df00000001a16bc0 de0000 dc0000 ca3fc00000 cf0000000000000007',
    );
    expect(readAll(split(message, [1])).map(decode)).toEqual([['a', hex('ff'), { k: null }, {}, [], 1.5, 7]]);
  });

  it('meets garbage with a message or a named error, the same however it is cut', () => {
    const outcome = (chunks: Buffer[]): unknown => {
      const calls: unknown[] = [];
      try {
        const reader = new CallReader(LIMITS, () => {});
        for (const chunk of chunks) {
          reader.push(chunk);
          for (let call = reader.next(); call; call = reader.next())
            calls.push([call.id, call.method, call.args, call.bytes.toString('hex', call.start, call.end)]);
        }
        return calls;
      } catch (error) {
        expect(error).toBeInstanceOf(CallError);
        return [...calls, (error as CallError).message];
      }
    };
    const heads = fc
      .constantFrom('', '94', '94 00 01 a178', '93 02 a178 91 81', '9302a17890 940001a17890 9400')
      .map(hex);
    const property = fc.property(heads, fc.uint8Array({ maxLength: 60 }), chunkSizes, (head, noise, sizes) => {
      const bytes = Buffer.concat([head, noise]);
      expect(outcome(split(bytes, sizes))).toEqual(outcome([bytes]));
    });
    fc.assert(property, { seed: 2, numRuns: 2000 });
  });

  it.each<readonly [string, string, RegExp]>([
    ['a 4 GiB string', '91 dbffffffff', /^tooLarge: .*messageBytes/],
    ['a 4 GiB bin', '91 c6ffffffff', /^tooLarge: .*messageBytes/],
    ['an array of 4 billion', 'ddffffffff', /^tooLarge: .*messageValues/],
    ['a map whose keys and values together are too many', '91 df003d0901', /^tooLarge: .*messageValues/],
    ['nesting 33 deep', '91'.repeat(33), /^tooLarge: .*messageDepth/],
    ['the byte that is never used', '91 c1', /^badMessage: .*0xc1/],
    ['a value that is no array', 'a5', /^badMessage: .*array/],
    ...['c7', 'c8', 'c9', 'd4', 'd5', 'd6', 'd7', 'd8'].map((tag) => [`ext ${tag}`, `91 ${tag}`, /extension/] as const),
  ])('refuses %s from its header alone', (_, bytes, error) => {
    expect(() => readAll([hex(bytes)])).toThrow(error);
  });

  it('allows each message exactly its limits', () => {
    const message = encode([[1, 'abc']]);
    const exact = { messageBytes: 7, messageDepth: 2, messageValues: 4 };
    expect(readAll([message, message], exact)).toHaveLength(2);
    for (const [name, limit] of Object.entries(exact)) {
      expect(() => readAll([message], { [name]: limit - 1 })).toThrow(name);
    }
  });

  it('takes linear time over a large message in small chunks', () => {
    // Copying all that has come at each chunk would move 500 GB.
    const message = encode([Buffer.alloc(16_000_000, 7), Array(500_000).fill(1)]);
    const began = performance.now();
    const [read] = readAll(split(message, [256]));
    expect(performance.now() - began).toBeLessThan(5000);
    expect(read.equals(message)).toBe(true);
  });

  it('leaves a decoded bin intact while later messages are read', () => {
    const fills = [1, 2, 3, 4];
    const stream = Buffer.concat(fills.map((fill) => encode([Buffer.alloc(50, fill)])));
    expect(readAll(split(stream, [20])).map(decode)).toEqual(fills.map((fill) => [Buffer.alloc(50, fill)]));
  });
});

describe('the codec', () => {
  it('writes bytes as bin, a bigint as an integer and undefined as nil', () => {
    const shared = new Uint8Array(new SharedArrayBuffer(4), 1, 2).fill(9);
    const value = [shared, Buffer.of(3), 2n ** 32n, { a: undefined }];
    expect(encode(value).toString('hex')).toBe(hex('94 c4020909 c40103 d30000000100000000 81a161c0').toString('hex'));
  });
});

describe('the id of a broken request', () => {
  it.each([
    ['94 00 07 db', 7],
    ['dc0004 cc00 ce00010000 d4', 65_536],
    ['94 00 cd01', undefined],
    ['94 00 d4', undefined],
    ['94 00 a178', undefined],
    ['93 02 07', undefined],
    ['68', undefined],
  ])('in %s is %s', (head, id) => {
    expect(idInHead(hex(head))).toBe(id);
  });
});

describe('the JSON scanner', () => {
  const depthOf = (value: unknown): number =>
    typeof value === 'object' && value !== null ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0;

  it('measures depth exactly, whatever the strings hold and however the text is cut', () => {
    const tricky = fc.string({ unit: fc.constantFrom('"', '\\', '[', '{', ']', 'é') });
    const property = fc.property(fc.tuple(tricky, fc.jsonValue(), tricky), chunkSizes, (value, sizes) => {
      const scanWithin = (messageDepth: number) => () => {
        const scanner = new JsonScanner({ ...NO_LIMITS, messageDepth });
        for (const chunk of split(Buffer.from(JSON.stringify(value)), sizes)) scanner.scan(chunk);
      };
      expect(scanWithin(depthOf(value))).not.toThrow();
      expect(scanWithin(depthOf(value) - 1)).toThrow('messageDepth');
    });
    fc.assert(property, { seed: 3 });
  });
});
