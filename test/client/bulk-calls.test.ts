// Every form of a bulk read gives the same answers: objects, MessagePack, JSON and packed columns.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { decodeMessage } from '../../src/client/bulk-replies.js';
import { connect, PATH_STATUS_NAMES, packColumns, RAY_STATUS_NAMES, unpackColumns } from '../../src/client/index.js';
import { LIMITS } from '../../src/core/limits.js';
import { seededRandom } from '../../src/core/random.js';
import { ListWriter } from '../../src/engine/lists/list-writer.js';
import { decode, encode } from '../../src/protocol/codec.js';
import { TIERS } from '../../src/protocol/frames.js';
import { toJsonValue } from '../../src/protocol/json.js';
import { decodeBulkRequest } from '../../src/server/rpc/bulk-queries.js';
import { engineContext, listen } from '../server/harness.js';

const ROWS = [
  '..........',
  '..##..T...',
  '..#..33...',
  '..........',
  '....###...',
  '....#.#...',
  '....###...',
  '..........',
];
const floor = (x, y) => [
  [x, y, 0],
  [x + 5, y, 0],
  [x + 5, y, 8],
  [x, y, 8],
];
const SOURCES = {
  grid: { rows: ROWS, cellSize: 2, origin: [-3, 1] },
  hexagons: { rows: ROWS, hex: { orientation: 'pointy', shifted: 'odd' } },
  floors: {
    mesh: {
      vertices: [...floor(0, 0), ...floor(5, 0), ...floor(2, 3)],
      polygons: [
        [0, 1, 2, 3],
        [4, 5, 6, 7],
        [8, 9, 10, 11],
      ],
    },
  },
};
/** More than one slice of each kind of list. */
const COUNT = 2100;
const range = (length) => Array.from({ length }, (_, index) => index);

async function serve(kind = 'grid') {
  const context = await engineContext();
  const { socket, http } = await listen(context);
  const client = await connect({ socket });
  const call = (method, params) => client.call(method, { world: 'w', ...params });
  await client.call('map.load', { name: 'm', ...SOURCES[kind] });
  await call('world.create', { map: 'm', historySeconds: 1 });
  const post = async (method, params) => {
    const body = JSON.stringify(toJsonValue({ world: 'w', ...params }));
    const headers = { 'content-type': 'application/json' };
    return (await fetch(`http://127.0.0.1:${http.port}/rpc/${method}`, { method: 'POST', headers, body })).json();
  };
  return { call, post, direct: async (method, params) => context.service.call(method, { world: 'w', ...params }) };
}

/** The plain list that a result's columns stand for. */
function rowsOf(method, columns, axes) {
  const next = {};
  const take = (name, count) => {
    next[name] = (next[name] ?? 0) + count;
    return [...columns[name].subarray(next[name] - count, next[name])];
  };
  const one = (name) => take(name, 1).map((value) => (Number.isNaN(value) ? null : value))[0];
  const point = (name) => [take(name, axes)].map((numbers) => (numbers.every(Number.isNaN) ? null : numbers))[0];
  const ray = () => ({
    status: RAY_STATUS_NAMES[one('status')],
    at: point('at'),
    fraction: one('fraction'),
    normal: point('normal'),
  });
  const [counted, row] = {
    'paths.find': [
      'status',
      () => {
        const [points, links] = [range(one('pointCount')), range(one('linkCount'))];
        return {
          status: PATH_STATUS_NAMES[one('status')],
          points: points.map(() => point('points')),
          length: one('length'),
          cost: one('cost'),
          expanded: one('expanded'),
          links: links.length > 0 ? links.map(() => ({ link: one('link'), point: one('linkPoint') })) : undefined,
          cells: columns.cells.length > 0 ? points.map(() => take('cells', 2)) : undefined,
        };
      },
    ],
    'paths.reachable': ['reachable', () => one('reachable') === 1],
    'rays.cast': ['status', ray],
    'rays.trace': [
      'status',
      () => ({ ...ray(), obstacle: one('obstacle'), type: columns.typeNames[one('type')] ?? null }),
    ],
    'agents.find': [
      'idCount',
      () => {
        const count = one('idCount');
        return { ids: take('ids', count), distances: take('distances', count), truncated: one('truncated') === 1 };
      },
    ],
    'agents.get': [
      'id',
      () => ({
        id: one('id'),
        at: point('at'),
        velocity: point('velocity'),
        heading: point('heading'),
        tier: TIERS[one('tier')],
        input: one('input') ?? undefined,
      }),
    ],
  }[method] ?? ['at', () => point('at')];
  return range(columns[counted].length / (counted === 'at' ? axes : 1)).map(row);
}

describe.each(Object.keys(SOURCES))('on %s', (kind) => {
  it('every form of each bulk read gives the same answers', async () => {
    const { call, post, direct } = await serve(kind);
    const [random, axes] = [seededRandom(1, 2, 3), kind === 'floors' ? 3 : 2];
    const somewhere = () => {
      const [x, y] = [22 * random() - 5, 20 * random() - 3].map((value) =>
        random() < 0.2 ? Math.round(value) : value,
      );
      return axes === 2 ? [x + 0, y + 0] : [x + 0, 3 * random(), y + 0];
    };
    const [from, to] = [range(COUNT).map(somewhere), range(COUNT).map(somewhere)];
    const { points } = await call('points.random', { queries: range(1100).map(() => ({})) });
    const ids = points.map((_, index) => 1_000_003 * index);
    await call('agents.spawn', {
      agents: points.map((at, index) => ({ id: ids[index], at, team: index % 3, solid: false })),
    });
    await call('obstacles.add', { obstacles: [{ id: 70_000, circle: { at: points[0], radius: 0.4 } }] });
    const [near, beyond] =
      {
        grid: [
          [-2, 2],
          [8, 12],
        ],
        floors: [
          [1, 0, 1],
          [4, 3, 4],
        ],
      }[kind] ?? [];
    if (near) await call('links.add', { links: [{ id: 9, from: near, to: beyond, twoWay: true }] });
    await call('orders.submit', { orders: [{ type: 'move', agents: ids.slice(0, 9), to: points[20] }] });
    await call('avatars.input', { inputs: [{ agent: ids[30], number: 2 ** 33, direction: points[1].map(() => 0.5) }] });
    await call('world.step', { ticks: 5 });

    const journeys = [
      { queries: from.map((at, index) => ({ from: at, to: to[index] })) },
      packColumns({ from: from.flat(), to: to.flat() }),
    ];
    const spots = [{ points: from }, packColumns({ at: from.flat() })];
    const reaches = from.map(() => 0.4 * random());
    const filters = { exceptTeams: [1] };
    const cases = [
      ['paths.find', 'paths', ...journeys, kind === 'hexagons' ? { smooth: 'none' } : {}],
      ['paths.reachable', 'reachable', ...journeys],
      ['rays.cast', 'rays', ...journeys],
      ['rays.trace', 'rays', ...journeys],
      ['points.slide', 'points', ...journeys],
      ['points.nearest', 'points', ...spots, { within: 1 }],
      ['points.below', 'points', ...spots],
      ['points.random', 'points', { queries: from.map(() => ({})) }, { count: COUNT }],
      [
        'points.random',
        'points',
        { queries: from.map((around, index) => ({ around, within: reaches[index] })) },
        { count: COUNT, ...packColumns({ around: from.flat(), within: reaches }) },
      ],
      [
        'agents.find',
        'results',
        { queries: from.map((at, index) => ({ at, radius: 4 * reaches[index] })) },
        packColumns({ at: from.flat(), radius: reaches.map((reach) => 4 * reach) }),
        { limit: 12 },
      ],
      [
        'agents.find',
        'results',
        { queries: ids.map((agent) => ({ agent, nearest: 2, ...filters })) },
        { ...packColumns({ agent: ids, nearest: ids.map(() => 2) }), ...filters },
        { atTick: 3 },
      ],
      [
        'agents.find',
        'results',
        { queries: [{ box: [from[0], to[0]] }] },
        packColumns({ box: [...from[0], ...to[0]] }),
      ],
      ['agents.get', 'agents', {}, {}],
      ['agents.get', 'agents', { ids: [ids[4], 5, ids[2]] }, packColumns({ ids: [ids[4], 5, ids[2]] }), { atTick: 3 }],
      ['rays.cast', 'rays', { queries: [] }, packColumns({ from: [], to: [] })],
    ];
    const seen = new Set();
    for (const [method, key, plain, columns, more] of cases) {
      const result = await call(method, { ...plain, ...more });
      const text = JSON.stringify(result);
      expect(JSON.stringify(toJsonValue(await direct(method, { ...plain, ...more }))), method).toBe(text);
      expect(JSON.stringify(await post(method, { ...plain, ...more })), method).toBe(text);
      const packed = await call(method, { columns, ...more });
      expect(packed[key]).toEqual([]);
      const rows = rowsOf(method, unpackColumns(packed), axes);
      expect(JSON.stringify({ ...packed, columns: undefined, [key]: rows }), method).toBe(text);
      expect(await post(method, { columns, ...more }), method).toEqual(toJsonValue(packed));
      for (const [, word] of text.matchAll(/"(links|cells|input|offMap|hit|error)"/g)) seen.add(word);
    }
    expect([...seen].sort()).toEqual(
      [kind === 'hexagons' ? 'cells' : 'links', 'error', 'hit', 'input', 'offMap'].sort(),
    );
  }, 60_000);
});

describe('packed columns', () => {
  const [one, two] = [
    [1, 1],
    [1, 1, 2, 2],
  ];
  const floats = (...numbers) => new Uint8Array(Float64Array.from(numbers).buffer);

  it('are refused as strictly as plain queries, with the item at fault', async () => {
    const { call } = await serve();
    const tooMany = new Float64Array(2 * LIMITS.batchItems + 2);
    for (const [method, params, message] of [
      ['rays.cast', {}, 'badParams: queries: give one of queries and columns'],
      ['rays.cast', { queries: [], columns: packColumns({ from: [], to: [] }) }, 'give one of queries and columns'],
      ['rays.cast', { columns: packColumns({ from: one }) }, 'columns.to: expected bin'],
      ['rays.cast', { columns: packColumns({ from: one, to: two }) }, 'columns.to: it has 2 items, and from has 1'],
      [
        'rays.cast',
        { columns: packColumns({ from: [1, 2, 3], to: one }) },
        'columns.from: 24 bytes are not a whole count of items of 2 float64',
      ],
      [
        'paths.find',
        { columns: { from: floats(...two), to: floats(1, 1, 2, NaN) } },
        'columns.to[1][1]: expected number, received NaN',
      ],
      ['points.below', { columns: { at: floats(-2e12, 1) } }, 'columns.at[0][0]: it is over the limit coordinate'],
      [
        'points.below',
        { columns: packColumns({ at: tooMany }) },
        'tooLarge: columns.at: it is over the limit batchItems',
      ],
      ['points.random', { columns: { count: 1, within: floats(1) } }, 'columns.within: give around too'],
      ['points.random', { columns: { count: 3, around: floats(...one) } }, 'it has 1 items, and count has 3'],
      ['agents.find', { columns: packColumns({ at: one }) }, 'columns: give radius, nearest or both'],
      ['agents.find', { columns: packColumns({ at: one, radius: [-1] }) }, 'columns.radius[0]: Too small'],
      [
        'agents.find',
        { columns: packColumns({ at: one, nearest: [3e6] }) },
        'columns.nearest[0]: it is over the limit agents',
      ],
      ['agents.get', { columns: {}, detail: true }, 'detail: columns have only poses'],
      ['agents.get', { columns: {}, ids: [] }, 'ids: give one of ids and columns'],
    ])
      await expect(call(method, params)).rejects.toThrow(message);
  });

  it('leave a refused query empty, and list it in the errors', async () => {
    const { call } = await serve();
    await call('agents.spawn', { agents: [1, 2].map((id) => ({ id, at: [id, 2] })) });
    const result = await call('agents.find', { columns: packColumns({ agent: [7, 1], nearest: [1, 1] }) });
    expect(result.errors).toEqual([{ index: 0, error: 'unknownAgent: there is no agent 7' }]);
    expect(unpackColumns(result)).toMatchObject({ idCount: Uint32Array.of(0, 1), ids: Uint32Array.of(2) });
  });

  it('are not made of numbers that their type would change', () => {
    expect(() => packColumns({ ids: [1, -1] })).toThrow('ids[1]: -1');
    expect(() => packColumns({ at: [[1, 2]] })).toThrow('at[0]');
  });
});

describe('a long list of plain queries', () => {
  const good = () => range(200).map((index) => ({ from: [index % 7, 2.5], to: [-1, 70_000] }));
  const requestOf = (queries, method = 'rays.cast') => encode([0, 1, method, [{ queries, world: 'w' }]]);

  it('is read into columns only if it is all of one kind', () => {
    expect(unpackColumns(decodeBulkRequest(requestOf(good()))[3][0]).to.slice(0, 2)).toEqual(
      Float64Array.of(-1, 70_000),
    );
    expect(decodeBulkRequest(requestOf(good().with(9, { to: [1, 1], from: [1, 1] })))).toBeUndefined();
    expect(decodeBulkRequest(requestOf(good(), 'points.random'))).toBeUndefined();
    expect(decodeBulkRequest(Buffer.concat([requestOf(good()), requestOf([])]))).toBeUndefined();
  });

  it('is answered in order when it takes several turns to read', async () => {
    const { call } = await serve();
    const queries = range(30_000).map((index) => ({ at: [index % 9, 2], radius: 0.5 }));
    const found = call('agents.find', { queries });
    await call('agents.spawn', { agents: [{ id: 1, at: [1, 2] }] });
    expect((await found).results.map(({ ids }) => ids.length)).toEqual(queries.map(() => 0));
    expect((await call('agents.find', { queries })).results[29_998].ids).toEqual([1]);
  });

  it('is refused in just the words of a call that was never encoded', async () => {
    const { call, direct } = await serve();
    const finds = (query) =>
      range(300)
        .map(() => ({ agent: 1, nearest: 2 }))
        .with(150, query);
    for (const [method, queries] of [
      ...[
        { from: [1, NaN], to: [1, 1] },
        { from: [1, 1], to: [2e12, 1] },
        { from: [1, 1] },
        { from: [1, 1], to: [1, 1, 1] },
        { from: [1, '1'], to: [1, 1] },
        { from: [1, 1], to: [1, 1], at: 1 },
        { from: 1, to: [1, 1] },
        null,
        'from',
      ].flatMap((query) => [0, 150].map((index) => ['rays.cast', good().with(index, query)])),
      ['paths.find', good().map(() => ({ from: [1, 2], to: [1, 2, 3] }))],
      ['agents.find', finds({ agent: 1.5, nearest: 2 })],
      ['agents.find', finds({ agent: -1, nearest: 2 })],
      ['agents.find', range(300).map(() => ({ at: [1.5, 1] }))],
      ['agents.find', range(300).map(() => ({ at: [1, 1, 1], radius: 1 }))],
    ]) {
      const { message } = await direct(method, { queries: structuredClone(queries) }).catch((error) => error);
      expect(message).toMatch(/^badParams: queries\[/);
      await expect(call(method, { queries })).rejects.toMatchObject({ message });
    }
  });
});

describe('the readers and the writer of lists', () => {
  it('write a number as the encoder does', () => {
    const writer = new ListWriter();
    const edges = [0, 32, 128, 256, 2 ** 15, 2 ** 16, 2 ** 31, 2 ** 32].flatMap((edge) => [
      edge - 1,
      edge,
      -edge,
      -edge - 1,
    ]);
    const check = (number) => {
      writer.writeNumber(number);
      expect(writer.take()).toEqual(encode(number));
    };
    edges.forEach(check);
    fc.assert(fc.property(fc.double({ noNaN: true }), check));
  });

  it('read any reply as the general decoder does', () => {
    const ray = { status: 'hit', at: [1.5, -200], fraction: 1, normal: null };
    const key = fc.constantFrom('rays', 'paths', 'points', 'results', 'agents', 'columns', '__proto__', 'other');
    const item = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom(ray, { ...ray, more: 1 }, { ...ray, at: [1] }),
    );
    fc.assert(
      fc.property(key, item, (name, last) => {
        const bytes = encode([1, 7, null, { [name]: [...Array(200).fill(ray), last], bin: new Uint8Array(70_000) }]);
        expect(JSON.stringify(toJsonValue(decodeMessage(bytes)))).toBe(JSON.stringify(toJsonValue(decode(bytes))));
      }),
    );
  });
});
