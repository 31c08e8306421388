import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { canonical, canonicalInSteps } from '../../src/core/canonical.js';
import { bytesOf, savedArray } from '../../src/core/saved.js';
import { runToEnd } from '../../src/core/steps.js';
import { splitKey, splitKeyInSteps } from '../../src/engine/dispatch/idempotency.js';
import { checkerFor, checkInParts } from '../../src/protocol/check.js';
import { decode, encode } from '../../src/protocol/codec.js';
import { parseInParts } from '../../src/protocol/long-lists.js';
import { decodeInSteps, encodeWholeInSteps, LONG } from '../../src/protocol/long-values.js';

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const LARGE = {
  'a long list in a message': [0, 1, 'a', [{ world: 'w', agents: many(70_000, (id) => ({ id, at: [id / 3, 2] })) }]],
  'large items among small ones': [1, 'é'.repeat(70_000), null, Buffer.alloc(70_000, 7), many(40_000, String), {}, []],
  'a bin and a text just over a step': [Buffer.alloc(65_535, 1), 'a'.repeat(65_535)],
  'a map of many keys': Object.fromEntries(many(70_000, (index) => [`k${index}`, index])),
  'a key __proto__ beside a long list': JSON.parse(`{"__proto__": {"a": [${many(70_000, Number)}]}, "9": 1, "10": 2}`),
  'a long list under many levels': [[[[[[[many(70_000, Number)]]]]]]],
};

function expectSameAsAtOnce(value) {
  const bytes = Buffer.from(encode(value));
  expect(runToEnd(encodeWholeInSteps(value)).equals(bytes)).toBe(true);
  expect(encode(runToEnd(decodeInSteps(bytes))).equals(Buffer.from(encode(decode(bytes))))).toBe(true);
  expect(encode(runToEnd(canonicalInSteps(value))).equals(Buffer.from(encode(canonical(value))))).toBe(true);
}

describe('a value that is taken in steps', () => {
  it.each(Object.entries(LARGE))('is read, written and sorted as it is at once: %s', (_, value) => {
    expectSameAsAtOnce(value);
  });

  it('is so whatever its shape', () => {
    fc.assert(fc.property(fc.jsonValue({ size: 'large', maxDepth: 7 }), expectSameAsAtOnce), { seed: 1, numRuns: 60 });
  });

  it('has the digest that it has at once', () => {
    const params = {
      world: 'w',
      requestKey: 'k',
      orders: many(300, (id) => ({ weights: { 10: 1, 9: id }, a: undefined })),
    };
    expect(runToEnd(splitKeyInSteps('orders.submit', params))).toEqual(splitKey('orders.submit', params));
  });
});

it('reads a large column of a snapshot as it does at once', () => {
  const schema = z.object({ section: z.object({ column: savedArray(Float64Array).optional() }) });
  const column = Float64Array.from({ length: LONG.bytes / 4 }, (_, index) => index);
  const read = () =>
    runToEnd(parseInParts(schema, { section: { column: bytesOf(column) } }, (part, value) => part.parse(value)).rest);
  expect(Buffer.compare(bytesOf(read().section.column), bytesOf(column))).toBe(0);
  column[column.length - 1] = Number.NaN;
  expect(read).toThrow('expected finite numbers');
});

describe('params that are checked in parts', () => {
  const spawn = (count, change = () => {}) => {
    const params = { world: 'w', agents: many(count, (id) => ({ id, at: [1, 2] })) };
    change(params);
    return params;
  };
  const outcomeOf = (check) => {
    try {
      return check();
    } catch (error) {
      return error.message;
    }
  };
  const count = LONG.items + 1000;

  it.each([
    ['nothing wrong', spawn(count), { world: 'w' }],
    ['a nil', spawn(count, ({ agents }) => Object.assign(agents[9000], { team: null })), { world: 'w' }],
    ['a late fault', spawn(count, ({ agents }) => agents[count - 1].at.pop()), `agents[${count - 1}].at`],
    ['an early fault', spawn(count, ({ agents }) => Object.assign(agents[3], { x: 1 })), 'agents[3]: unknown key'],
    ['a fault beside the list', spawn(count, (params) => Object.assign(params, { world: 1 })), 'badParams: world'],
    ['too many items', spawn(200_001), 'tooLarge: agents'],
  ])('end as they do at once, with %s', (_, params, expected) => {
    const inParts = outcomeOf(() => runToEnd(checkInParts('agents.spawn', structuredClone(params)).rest));
    expect(JSON.stringify(inParts)).toBe(JSON.stringify(outcomeOf(() => checkerFor('agents.spawn')(params))));
    if (typeof expected === 'string') expect(inParts).toContain(expected);
    else expect(inParts).toMatchObject(expected);
  });
});
