import fc from 'fast-check';
import { pino } from 'pino';
import { describe, expect, it } from 'vitest';
import { CallError } from '../../src/core/errors.js';
import { Engine } from '../../src/engine/engine.js';
import { engineSettings } from '../../src/engine/settings.js';
import { CALLS } from '../../src/protocol/calls.js';
import { decode, encode } from '../../src/protocol/codec.js';
import { encodeJson } from '../../src/server/http/json.js';
import { arbitraryCall, runs } from '../support/arbitrary-calls.js';
import { ROOT } from '../support/process.js';

const ROWS = ['........', '..##....', '..#..33.', '........', '....###.', '....#.#.', '....###.', '........'];
const square = (x, y, z) => [
  [x, y, z],
  [x + 4, y, z],
  [x + 4, y, z + 8],
  [x, y, z + 8],
];
/** In cells of this size, the furthest points have numbers too large to count on from. */
const MINUTE = 1e-6;
const SOURCES = {
  grid: { rows: ROWS },
  mesh: { rows: ROWS, as: 'mesh' },
  minuteGrid: { rows: ROWS, cellSize: MINUTE },
  minuteMesh: { rows: ROWS, cellSize: MINUTE, as: 'mesh' },
  floors: {
    mesh: {
      vertices: [...square(0, 0, 0), ...square(4, 0, 0), ...square(2, 3, 0)],
      polygons: [
        [0, 1, 2, 3],
        [4, 5, 6, 7],
        [8, 9, 10, 11],
      ],
    },
  },
};
const WORDS = {
  world: ['twin', 'main'],
  toWorld: ['twin', 'twin', 'main'],
  map: ['map', 'a'],
  name: ['a', 'b', 'c', 'd', 'e', 'map'],
  mind: ['guard', 'critter', 'squad', 'a'],
  minds: ['guard', 'critter'],
  files: ['worker.yaml', 'guard.yaml'],
  file: ['keep.map', 'README.md'],
  class: ['ground', 'air', 'water'],
  classes: ['ground', 'air'],
  profile: ['tank'],
  rows: ['....', '.#2.'],
};
const METHODS = Object.keys(CALLS);
const BUILDING = METHODS.filter((method) => CALLS[method].changes && !/^(map|world)\.|remove$/.test(method));
const SETTINGS = engineSettings.parse({ workers: 0, maps: `${ROOT}/maps`, profiles: { tank: { radius: 0.9 } } });

const unitOf = (kind) => SOURCES[kind].cellSize ?? 1;
const MAKE_WORLDS = ['world.create', 'world.restore'];
const stageOf = (kind, method) => ({
  world: MAKE_WORLDS.includes(method) ? 'fresh' : 'main',
  dimensions: kind === 'floors' ? 3 : 2,
  side: 8,
  cellSize: unitOf(kind),
  words: WORDS,
});

/** A world with something of every kind under the low ids, which the generator leans to. */
function setUp(kind) {
  const at = (x, y) => (kind === 'floors' ? [x, 0, y] : [x * unitOf(kind), y * unitOf(kind)]);
  const agents = [0, 1, 2, 3, 4].map((id) => ({ id, at: at(id + 0.5, 3.5), team: id % 2 }));
  const inMain = {
    'minds.define': { files: ['guard.yaml', 'critter.yaml', 'squad.yaml'] },
    'agents.spawn': { agents: [...agents, { id: 5, at: at(6.5, 0.5), mind: 'guard' }] },
    'obstacles.add': { obstacles: [{ id: 1, box: [at(1, 6), at(2, 7)] }] },
    'links.add': { links: [{ id: 1, from: at(0.5, 0.5), to: at(5.5, 5.5) }] },
    'observers.set': { observers: [{ id: 1, at: at(1, 1) }] },
    'triggers.add': { triggers: [{ id: 1, box: [at(0, 0), at(4, 4)] }] },
    'groups.set': { groups: [{ id: 1, agents: [2, 3] }] },
    'orders.submit': { orders: [{ type: 'move', agents: [0, 1], to: at(7.5, 7.5) }] },
    subscribe: {},
  };
  return [
    ['map.load', { name: 'map', ...SOURCES[kind] }],
    ...['main', 'twin'].map((world) => ['world.create', { world, map: 'map' }]),
    ...Object.entries(inMain).map(([method, params]) => [method, { world: 'main', ...params }]),
  ];
}

async function play(kind, calls) {
  const faults = [];
  const engine = await Engine.start(SETTINGS, pino({ level: 'error' }, { write: (line) => faults.push(line) }));
  // Through the codec, as from the wire. The engine may also write in what it is given.
  const call = async (method, params = {}) => engine.call(method, decode(encode(params)));
  const manualWorlds = async () => (await call('world.list')).worlds.filter(({ clock }) => clock === 'manual');
  const hashes = async () =>
    Promise.all((await manualWorlds()).map(async ({ world }) => [world, (await call('world.hash', { world })).hash]));
  try {
    for (const [method, params] of setUp(kind)) expect((await call(method, params)).errors ?? []).toEqual([]);
    for (const { method, params } of calls) {
      const before = await hashes();
      const outcome = await call(method, params).catch((error) => error);
      expect(faults).toEqual([]);
      if (outcome instanceof Error) expect(outcome).toBeInstanceOf(CallError);
      else for (const write of [encode, encodeJson]) write(outcome);
      expect(String(outcome?.message ?? outcome?.errors?.[0]?.error)).not.toMatch(/^internal/);
      if (outcome instanceof Error || !CALLS[method].changes) expect(await hashes(), method).toEqual(before);
      for (const { world } of await manualWorlds())
        await call('world.step', { world, ticks: 2 }).catch(() => undefined);
      expect(faults).toEqual([]);
    }
    // What was let in must also come back from a snapshot.
    for (const { world } of await manualWorlds()) {
      const { data } = await call('world.snapshot', { world });
      await call('world.restore', { world: 'copy', data });
      expect(await call('world.hash', { world: 'copy' })).toEqual(await call('world.hash', { world }));
      await call('world.destroy', { world: 'copy' });
    }
  } finally {
    await engine.stop();
  }
}

const TIMEOUT_MS = process.env.MARCHFIELD_SOAK ? 3_600_000 : 60_000;

const KINDS = Object.keys(SOURCES);

/** Checks that `play` passes for lists of up to `maxLength` calls of these methods. */
function holds(kind, methods, maxLength, count) {
  const call = fc.oneof(...methods.map((method) => arbitraryCall(method, stageOf(kind, method))));
  const property = fc.asyncProperty(fc.array(call, { minLength: 1, maxLength, size: 'max' }), (calls) =>
    play(kind, calls),
  );
  return fc.assert(property, {
    ...runs(count, METHODS.indexOf(methods[0])),
    unbiased: true,
    includeErrorInReport: true,
  });
}

const FAR = [1e12, 1e12];

it.each([
  ['agents.find', { queries: [{ at: FAR, radius: 1 }] }],
  ['noises.report', { noises: [{ at: [0, 0], radius: 1e12 }] }],
  ['observers.set', { observers: [{ id: 2, at: FAR }] }],
  ['triggers.add', { triggers: [{ id: 2, circle: { at: FAR, radius: MINUTE } }] }],
])('%s ends for a point that is too many cells away to count', (method, params) =>
  play('minuteGrid', [{ method, params: { world: 'main', ...params } }]),
);

describe('a result or a named error, and no change unless a change was accepted', { timeout: TIMEOUT_MS }, () => {
  // Outside a soak, each call has one kind of world to itself, and meets the others in the mixed runs.
  const alone = METHODS.flatMap((method, index) =>
    (process.env.MARCHFIELD_SOAK ? KINDS : [KINDS[index % KINDS.length]]).map((kind) => [method, kind]),
  );
  it.each(alone)('come of %s in a %s world', (method, kind) => holds(kind, [method], 16, 1));
  it.each(KINDS)('come of changes that build on each other in a %s world', (kind) => holds(kind, BUILDING, 60, 4));
  it.each(KINDS)('come of all calls mixed in a %s world', (kind) => holds(kind, METHODS, 60, 2));
});
