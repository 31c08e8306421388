// Names, keys and signals come back as they were given, or are refused.
import { describe, expect, it, onTestFinished } from 'vitest';
import { connect, embed, spawnServer } from '../../dist/src/client/index.js';
import { encode } from '../../src/protocol/codec.js';
import { temporaryFolder } from '../support/process.js';
import { ask, engineContext, listen, Peer, request } from './harness.js';

const KEYS = ['__proto__', '__proto_', 'constructor', 'hasOwnProperty', 'then', 'toJSON', 'toString'];
const byKey = (make) => Object.fromEntries(KEYS.map((key, index) => [key, make(index, key)]));
const NUMBERS = byKey((index) => index + 1);
const world = 'w';

async function tcpClient() {
  const client = await connect((await listen(await engineContext())).tcp);
  onTestFinished(() => client.destroy());
  return (method, params) => client.call(method, params);
}

async function jsonClient() {
  const { http } = await listen(await engineContext());
  return async (method, json) => {
    const { status, text } = await ask(http, { path: `/rpc/${method}`, json });
    if (status !== 200) throw new Error(JSON.parse(text).error);
    return JSON.parse(text);
  };
}

async function embedded() {
  const server = await embed({ workers: 0 });
  onTestFinished(() => server.close());
  return (method, params) => server.call(method, params);
}

/** Each key is a terrain type, a class, a profile, a state, a subtree, a parameter and a key of every kind of blackboard. */
async function useKeys(call) {
  await call('map.load', {
    name: 'm',
    rows: ['0123456'],
    legend: Object.fromEntries(KEYS.map((type, index) => [index, { type }])),
    classes: byKey(() => ({ costs: NUMBERS })),
  });
  await call('world.create', { world, map: 'm', profiles: byKey((index, key) => ({ speed: index + 1, class: key })) });
  const mind = {
    name: '__proto__',
    blackboard: byKey(() => 0),
    subtrees: byKey((_, key) => ({ params: [key], root: { type: 'set', key: `self.${key}`, value: { param: key } } })),
    root: {
      type: 'machine',
      initial: KEYS[0],
      states: byKey((index, key) => ({ type: 'subtree', use: key, with: { [key]: index + 1 } })),
      transitions: KEYS.map((from, index) => ({ from, to: KEYS[(index + 1) % KEYS.length], on: 'done' })),
    },
  };
  await call('minds.define', { world, minds: [mind] });
  const agents = KEYS.map((profile, id) => ({ id, at: [id + 0.5, 0.5], profile, mind: '__proto__' }));
  expect((await call('agents.spawn', { world, agents })).errors).toEqual([]);
  await call('groups.set', { world, groups: [{ id: 1, agents: [1] }] });
  await call('blackboard.set', { world, boards: [{ values: NUMBERS }, { group: 1, values: NUMBERS }] });
  await call('world.step', { world, ticks: 100 });
}

async function expectKeys(call, name = world) {
  const { boards } = await call('blackboard.get', { world: name, boards: [{}, { group: 1 }, { agent: 0 }] });
  expect(boards.map((board) => new Map(Object.entries(board)))).toEqual(
    Array(3).fill(new Map(Object.entries(NUMBERS))),
  );
  const { agents } = await call('agents.get', { world: name, detail: true });
  expect(agents.map((agent) => [agent.class, agent.speed])).toEqual(Object.entries(NUMBERS));
}

describe.each([
  ['the Node client', tcpClient],
  ['JSON', jsonClient],
  ['embed', embedded],
])('through %s', (_, open) => {
  it("keeps the keys that JavaScript's objects have a use for, also in a snapshot", async () => {
    const call = await open();
    await useKeys(call);
    await expectKeys(call);
    await call('world.restore', { world: 'copy', data: (await call('world.snapshot', { world })).data });
    await expectKeys(call, 'copy');
    expect(await call('world.hash', { world: 'copy' })).toEqual(await call('world.hash', { world }));
  });

  it("keeps them among a marker's properties", async () => {
    const properties = [...KEYS.map((name) => ({ name, value: 1 })), { name: 'all', type: 'class', value: NUMBERS }];
    const layers = [
      { type: 'tilelayer', name: 'Ground', width: 1, height: 1, data: [1] },
      { type: 'objectgroup', name: 'Spawns', objects: [{ id: 1, name: 'a', x: 8, y: 8, point: true, properties }] },
    ];
    const tilesets = [{ firstgid: 1, name: 'tiles', tilecount: 1 }];
    const level = JSON.stringify({ width: 1, height: 1, tilewidth: 16, tileheight: 16, tilesets, layers });
    const { markers } = await (await open())('map.load', { name: 'm', fileName: 'a.tmj', data: btoa(level) });
    expect(Object.keys(markers[0].properties)).toEqual([...KEYS, 'all']);
    expect(Object.keys(markers[0].properties.all)).toEqual(KEYS);
  });

  it('checks what is under such a key, and tells keyed calls apart by it', async () => {
    const call = await open();
    await useKeys(call);
    const set = (value) =>
      call('blackboard.set', { world, requestKey: 'k', boards: [{ values: { ['__proto__']: value } }] });
    await expect(set('text')).rejects.toThrow('boards[0].values.__proto__: expected a number');
    await expect(call('blackboard.set', { world, boards: [{}] })).rejects.toThrow('boards[0].values: expected');
    await set(1);
    await expect(set(2)).rejects.toThrow('was used for another call');
  });

  it('refuses a lone surrogate wherever it stands, and takes a whole pair and U+FFFD', async () => {
    const call = await open();
    await call('map.load', { name: 'm', rows: ['..'] });
    for (const name of ['\u{1F600}', '\uFFFD', world])
      expect((await call('world.create', { world: name, map: 'm' })).world).toBe(name);
    for (const [method, params, where] of [
      ['world.create', { world: 'a\ud800', map: 'm' }, 'world'],
      ['world.step', { world, requestKey: `${'k'.repeat(99)}\udc00` }, 'requestKey'],
      ['blackboard.set', { world, boards: [{ values: { '\ud801': 1 } }] }, 'boards[0].values["\\ud801"]'],
      ['minds.define', { world, minds: [{ name: 'a', root: { type: 'signal', signal: '\ud800' } }] }, 'root.signal'],
      ['minds.define', { world, texts: ['{name: a, root: {type: signal, signal: "\\ud800"}}'] }, 'root.signal'],
    ]) {
      const { message } = await call(method, params).catch((error) => error);
      expect(message).toContain(`${where}: `);
      expect(message).toContain('lone surrogate');
    }
  });
});

it('keeps such keys in the journal', async () => {
  const options = { workers: 0, data: temporaryFolder(), logLevel: 'silent' };
  const first = await spawnServer(options);
  await useKeys((method, params) => first.call(method, params));
  first.destroy();
  await first.closed;
  const second = await spawnServer(options);
  onTestFinished(() => second.close());
  await expectKeys((method, params) => second.call(method, params));
});

it.each([
  ['a surrogate', [0xed, 0xa0, 0x80]],
  ['Latin-1', [0x61, 0xe9, 0x61]],
  ['a cut character', [0x61, 0xe2, 0x82]],
])('refuses a str that holds %s, and goes on with the connection', async (_, bad) => {
  const { tcp, http } = await listen(await engineContext());
  const spoil = (bytes) => {
    bytes.set(bad, bytes.indexOf('###'));
    return bytes;
  };
  const params = { name: `${'é'.repeat(20)}###`, rows: ['..'] };
  const replies = await (await Peer.connect(tcp)).exchange(
    spoil(request(1, 'map.load', params)),
    request(2, 'map.list'),
  );
  expect(replies).toEqual([
    [1, 1, expect.stringMatching(/^badParams: .* is not valid UTF-8/), null],
    [1, 2, null, { maps: [] }],
  ]);
  const headers = { 'content-type': 'application/msgpack' };
  const answer = await ask(http, { path: '/rpc/map.load', headers, body: spoil(encode(params)) });
  expect(answer).toMatchObject({ status: 400, text: expect.stringContaining('is not valid UTF-8') });
});
