// JSON that is read and written in steps, beside the same in one go.
import { describe, expect, it } from 'vitest';
import { runToEnd } from '../../src/core/steps.js';
import { NO_LIMITS } from '../../src/protocol/framing.js';
import { jsonInSteps, jsonOf } from '../../src/protocol/json.js';
import { decodeJsonParams, JsonScanner } from '../../src/server/http/json.js';
import { decodeJsonInSteps } from '../../src/server/http/long-json.js';
import { range } from '../support/oracle.js';

const CHUNK_BYTES = 10_007;
const agents = range(12_000).map((id) => ({ id, at: [id / 8, 2], name: 'a,]"\\' }));
const SPAWN = JSON.stringify({ world: 'w', agents, after: [1, 2] });

function runsIn(bytes) {
  const scanner = new JsonScanner(NO_LIMITS);
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) scanner.scan(bytes.subarray(at, at + CHUNK_BYTES));
  return scanner.runs;
}

function outcomeOf(decode) {
  try {
    return JSON.stringify(decode());
  } catch (error) {
    return error.message;
  }
}

function expectSameAsAtOnce(bytes) {
  const outcome = outcomeOf(() => runToEnd(decodeJsonInSteps(bytes, runsIn(bytes))));
  expect(outcome).toBe(outcomeOf(() => decodeJsonParams(bytes)));
  return outcome;
}

describe('a long text', () => {
  it.each(
    Object.entries({
      'a long list': SPAWN,
      'long lists in a long list': JSON.stringify([
        range(20_000),
        range(60_000),
        ...range(40_000),
        { a: range(50_000) },
        1,
      ]),
      'white space and a byte order mark': `\uFEFF${JSON.stringify({ agents }, null, 2)}`,
      'text past ASCII': JSON.stringify({ rows: range(9000).map((row) => `é😀${row}`.repeat(5)) }),
      'a key __proto__, and a key twice': `{"__proto__": [${range(40_000)}], "a": [${range(40_000)}], "a": 1}`,
    }),
  )('is mostly read in runs, and gives what it does at once: %s', (_, text) => {
    const bytes = Buffer.from(text);
    expect(expectSameAsAtOnce(bytes)).toMatch(/^[[{]/);
    expect(runsIn(bytes).reduce((sum, { start, end }) => sum + end - start, 0)).toBeGreaterThan(bytes.length / 2);
  });

  it('is read as UTF-16 too', () => {
    const text = JSON.stringify({ ids: range(40_000) });
    expect(expectSameAsAtOnce(Buffer.from(`\uFEFF${text}`, 'utf16le'))).toBe(text);
  });

  it.each([
    ['a missing comma', SPAWN.replace('{"id":7000,', '{"id":7000 '), /is not JSON.*position \d{6}/],
    ['a fault after text past ASCII', `${SPAWN.replaceAll('a,]', 'é😀').slice(0, -1)} 1}`, /position \d{6}/],
    ['two commas', SPAWN.replace('{"id":7000,', ',{"id":7000,'), /is not JSON/],
    ['no end', SPAWN.slice(0, -1), /is not JSON/],
    ['too many ends', `${SPAWN}]],1`, /is not JSON/],
    ['a lone surrogate', SPAWN.replace('{"id":7000,', '{"id":"\\ud800",'), /agents\[7000\]\.id: .* lone surrogate/],
  ])('is refused in the same words for %s', (_, text, error) => {
    expect(expectSameAsAtOnce(Buffer.from(text))).toMatch(error);
  });
});

it('writes a long result as it does at once', () => {
  const data = Buffer.alloc(1_000_001, 'marchfield');
  const result = {
    absent: undefined,
    tick: 2n ** 40n,
    agents,
    data,
    inner: { empty: {}, ids: [...range(257), undefined] },
  };
  expect(Buffer.concat(runToEnd(jsonInSteps(result))).toString()).toBe(jsonOf(result));
});
