import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { partialSchema, wholeSchema } from '../../dist/src/cli/schema/document.js';
import { CallError } from '../../src/core/errors.js';
import { CALLS, schemaOf } from '../../src/protocol/calls.js';
import { serverConfig } from '../../src/server/config/config.js';
import { encodeJson } from '../../src/server/http/json.js';
import { arbitraryOf } from '../support/arbitrary-calls.js';
import { move, startEngine } from '../support/engine.js';
import { ROOT, runCommand } from '../support/process.js';

const METHODS = Object.keys(CALLS);
const ROWS = ['........', '..##....', '..#..33.', '........', '........', '........'];
const WORDS = { world: ['w1'], toWorld: ['w2'], map: ['w1'], graph: ['roads'], class: ['ground'], mind: ['guard'] };
const STAGE = { world: 'w1', dimensions: 2, side: 6, words: WORDS } as const;

const asJson = (value) => JSON.parse(encodeJson(value).toString());
const compile = (schema) => new Ajv({ strict: true, allowUnionTypes: true, code: { optimize: false } }).compile(schema);
/** A result may gain keys, but those of this release must all be listed. */
const closed = (schema) =>
  JSON.parse(JSON.stringify(schema), (_, part) =>
    part?.type === 'object' && part.properties ? { additionalProperties: false, ...part } : part,
  );

const validate = compile(closed(wholeSchema()));
const faultsOf = (parts) => (validate(asJson(parts)) ? [] : validate.errors);
const expectValid = (method, sides) =>
  expect(faultsOf({ calls: { [method]: sides } }), String(encodeJson(sides)).slice(0, 500)).toEqual([]);
const samplesOf = (method, numRuns) => fc.sample(arbitraryOf(CALLS[method].params, STAGE), { seed: 1, numRuns });

/** A world with something of every kind. Each call's params and result are checked. */
async function busyWorld() {
  const engine = await startEngine({ maps: `${ROOT}/maps` });
  const world = await engine.world({ rows: ROWS });
  await engine.world({ rows: ROWS, hex: {} });
  const call = async (method, params) => {
    const result = await engine.call(method, structuredClone(params));
    expectValid(method, { params, result });
    return result;
  };
  const signal = {
    name: 'crier',
    root: {
      type: 'sequence',
      children: [
        { type: 'signal', signal: 'hi' },
        { type: 'ask', action: 'bow' },
      ],
    },
  };
  const setUp = {
    'minds.define': { files: ['guard.yaml'], minds: [signal] },
    'agents.spawn': {
      agents: ['guard', 'crier', false, false].map((mind, id) => ({ id, at: [id + 0.5, 4.5], team: id % 2, mind })),
    },
    'obstacles.add': { obstacles: [{ id: 1, circle: { at: [6.5, 0.5], radius: 0.4 } }], requestKey: 'once' },
    'links.add': { links: [{ id: 1, from: [3.5, 3.5], to: [0.5, 0.5], kind: 'teleporter' }] },
    'observers.set': { observers: [{ id: 1, agent: 2 }] },
    'triggers.add': {
      triggers: [
        {
          id: 1,
          box: [
            [0, 0],
            [2, 2],
          ],
        },
      ],
    },
    'graphs.define': { graph: 'roads', generate: true },
    'noises.report': { noises: [{ at: [1, 5], radius: 9 }] },
    'blackboard.set': { boards: [{ values: { gone: null, flag: true, place: [1, 2] } }] },
    'orders.submit': { orders: [move([3], [0.5, 0.5]), { type: 'chase', agents: [2], target: 1 }] },
  };
  for (const [method, params] of Object.entries(setUp)) await call(method, { world: world.name, ...params });
  return { call, world: world.name };
}

describe('the schema', () => {
  it.each(METHODS)('takes the params that %s takes', (method) => {
    const accepted = samplesOf(method, 20).filter((params) => schemaOf(method).safeParse(params).success);
    expect(accepted).not.toEqual([]);
    for (const params of accepted) expectValid(method, { params });
    expect(faultsOf({ calls: { [method]: { params: { ...accepted[0], misspelt: 1 } } } })).not.toEqual([]);
  });

  it('describes the results of generated calls', async () => {
    const { call } = await busyWorld();
    const answered = new Set();
    const turnOf = (method) => [/remove$|^unsubscribe$/, /destroy$|unload$/].findIndex((ending) => ending.test(method));
    for (const method of METHODS.toSorted((first, second) => turnOf(first) - turnOf(second))) {
      for (const params of samplesOf(method, 8)) {
        const refusal = await call(method, params).then(
          () => void answered.add(method),
          (error) => error,
        );
        if (refusal && !(refusal instanceof CallError)) throw refusal;
      }
    }
    expect(answered.size).toBeGreaterThan(0.7 * METHODS.length);
  });

  it('describes events, frames, and what generated calls seldom get', async () => {
    const { call, world } = await busyWorld();
    const streams = await Promise.all(['plain', 'packed'].map((format) => call('subscribe', { world, format })));
    const { events } = await call('world.step', { world, ticks: 80 });
    const kinds = ['done', 'linkEntered', 'triggerEntered', 'noticed', 'heard', 'inRange', 'signal', 'action'];
    expect(events.map(({ type }) => type)).toEqual(expect.arrayContaining(kinds));
    for (const { subscription } of streams) {
      expect(faultsOf({ frame: await call('frames.pull', { subscription }), event: events[0] })).toEqual([]);
      for (const method of ['frames.keyframe', 'unsubscribe']) await call(method, { subscription });
    }
    await call('agents.get', { world, detail: true });
    await call('agents.explain', { world, ids: [0, 1, 2, 3, 9] });
    await call('agents.find', {
      world,
      queries: [
        { agent: 1, nearest: 2 },
        { agent: 9, nearest: 2 },
      ],
    });
    await call('obstacles.check', { world, sites: [{ circle: { at: [1, 4], radius: 1 } }] });
    await call('fields.get', { world, to: [1, 1] });
    await call('paths.find', { world: 'w2', smooth: 'none', queries: [{ from: [1, 1], to: [6, 4] }] });
    await call('world.restore', { world: 'copy', data: (await call('world.snapshot', { world })).data });
    for (const method of ['world.pause', 'world.resume']) {
      await call('world.create', { world: method, map: 'w1', clock: 'realtime' });
      await call(method, { world: method });
    }
    await call('map.load', { name: 'file', file: 'skirmish.map' });
    await call('map.unload', { name: 'file' });
  });

  it('lists no key that a streamed agent lacks', async () => {
    const { call, world } = await busyWorld();
    const { definitions } = partialSchema('frame');
    const entered = async (format) => {
      const { subscription } = await call('subscribe', { world, format });
      return (await call('frames.pull', { subscription })).entered;
    };
    const keysOf = (map) => Object.keys(map).sort();
    expect(keysOf(definitions.StreamedAgent.properties)).toEqual(keysOf((await entered('plain'))[0]));
    expect(keysOf(definitions.AgentColumns.properties)).toEqual(keysOf(await entered('packed')));
  });

  it.each([
    ['agents.spawn', { params: { world: 'w', agents: [{ id: 1.5, at: [0, 0] }] } }],
    ['agents.spawn', { params: { world: 'w', agents: [{ id: 1, at: [0] }] } }],
    ['agents.spawn', { params: { agents: [] } }],
    ['orders.submit', { params: { world: 'w', orders: [{ type: 'dance', agents: [1] }] } }],
    ['orders.submit', { params: { world: 'w', orders: [{ type: 'follow', agents: [1] }] } }],
    ['world.restore', { params: { world: 'w', data: 'not base64' } }],
    ['world.step', { result: { tick: 0.5, events: [] } }],
    [
      'world.step',
      { result: { tick: 1, events: [{ type: 'done', seq: 1, tick: 1, order: 1, agent: 1, outcome: 'fine' }] } },
    ],
    ['world.hash', { result: { tick: 1 } }],
    ['points.nearest', { result: { mapVersion: 0, points: ['here'] } }],
  ])('refuses a wrong %s: %j', (method, sides) => {
    expect(faultsOf({ calls: { [method]: sides } })).not.toEqual([]);
  });

  it('takes the default config, refuses wrong ones, and has no default of this machine', () => {
    const schema = partialSchema('config');
    const isValid = compile(schema);
    const config = JSON.parse(readFileSync(`${ROOT}/config/default.json`, 'utf8'));
    expect(isValid(config)).toBe(true);
    for (const wrong of [
      { workers: -1 },
      { htp: ':1' },
      { startup: [{ method: 'dance' }] },
      { profiles: { a: { sped: 1 } } },
    ])
      expect(isValid({ ...config, ...wrong }), JSON.stringify(wrong)).toBe(false);
    const { properties } = schema.definitions.Config;
    expect(Object.keys(properties)).toEqual(Object.keys(serverConfig.shape));
    expect([properties.sync.default, properties.workers.default]).toEqual(['second', undefined]);
    expect(JSON.stringify(schema)).not.toContain(ROOT);
  });

  it('is printed whole or in part, and lets results gain keys', async () => {
    const [whole, part, wrong] = await Promise.all(
      [[], ['world.hash', 'result'], ['dance']].map((args) => runCommand(['schema', ...args])),
    );
    expect(JSON.parse(whole.stdout)).toEqual(wholeSchema());
    expect(
      [{ tick: 1, hash: 'a', more: 1 }, { tick: 1 }].map((result) => compile(JSON.parse(part.stdout))(result)),
    ).toEqual([true, false]);
    expect(wrong).toEqual({
      status: 1,
      stdout: '',
      stderr: 'error: "dance" is no call, nor one of frame, event, config\n',
    });
  });
});
