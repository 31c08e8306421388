import { describe, expect, it } from 'vitest';
import { checkEcho, checkPaths, OrderChecker } from '../../load/drive/checks.js';
import type { Moves } from '../../load/drive/scene.js';

const ONE_MOVE: Moves = { world: 'load', orders: [{ type: 'move', agents: [7], to: [1.5, 2.5] }] };

describe('the order check', () => {
  it('takes ids in any order, but none twice', () => {
    const checker = new OrderChecker();
    for (const id of [5, 0, 100_000]) checker.check(ONE_MOVE, { ids: [id], errors: [] });
    expect(() => checker.check(ONE_MOVE, { ids: [5], errors: [] })).toThrow('given twice');
  });

  it.each([
    ['was refused', { ids: [1], errors: [{ index: 0, error: 'unknownAgent: 7' }] }],
    ['one id for each order', { ids: [], errors: [] }],
    ['not a whole number', { ids: [null], errors: [] }],
    ['not a whole number', { ids: [1.5], errors: [] }],
    ['not a whole number', { ids: ['1'], errors: [] }],
  ])('says "%s" of %j', (fault, result) => {
    expect(() => new OrderChecker().check(ONE_MOVE, result)).toThrow(fault);
  });
});

describe('the echo check', () => {
  it('takes the request, and no other', () => {
    expect(() => checkEcho(ONE_MOVE, structuredClone(ONE_MOVE))).not.toThrow();
    expect(() => checkEcho(ONE_MOVE, { orders: [{ agents: [8], to: [1.5, 2.5] }] })).toThrow('differs');
  });
});

describe('the path check', () => {
  const rows = ['.@.', '.S.'];
  const [from, to] = [
    [0.5, 0.5],
    [2.5, 0.5],
  ];
  const request = { world: 'load', queries: [{ from, to }] };
  const right = { status: 'complete', points: [from, [1, 1], [2, 1], to], length: 1 + Math.SQRT2, cost: 3 };

  it('takes a path that runs along the edge of a wall', () => {
    expect(() => checkPaths(rows, request, { paths: [right] })).not.toThrow();
  });

  it('misses no path', () => {
    expect(() => checkPaths(rows, request, { paths: [] })).toThrow('one path for each query');
  });

  it.each([
    ['is not complete', { status: 'partial' }],
    ['starts elsewhere', { points: [] }],
    ['starts elsewhere', { points: right.points.slice(1) }],
    ['ends elsewhere', { points: right.points.slice(0, -1) }],
    ['crosses a wall', { points: [from, to], length: 2 }],
    ['is not as long as it says', { length: 1.9 }],
    ['is not as long as it says', { length: Number.NaN }],
    ['costs less than its length', { cost: 2 }],
  ])('says "%s" of %j', (fault, change) => {
    expect(() => checkPaths(rows, request, { paths: [{ ...right, ...change }] })).toThrow(fault);
  });
});
