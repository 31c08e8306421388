// What the C# client has beyond the shared scenario.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { clientModel } from '../../dist/scripts/clients/model.js';
import { decode, encode } from '../../dist/src/protocol/codec.js';
import { selfSigned } from '../support/certificate.js';
import { Marchfield, temporaryFolder } from '../support/process.js';
import { needCsharp } from './programs.js';
import { CuttingProxy } from './proxy.js';
import { startRunner } from './runners.js';

const LONGEST = { timeout: 180_000 };
const { calls, types } = clientModel();
const DEFINITIONS = new Map(types.map((definition) => [definition.name, definition]));

const SAMPLES = {
  string: ['', 'wall', 'ünïcode ✓', 'long'.repeat(20), 'longer'.repeat(60)],
  integer: [0, 127, 128, -1, -33, -40_000, 255, 65_536, 2 ** 32 - 1, 2 ** 32, -(2 ** 40), 2 ** 53 - 1],
  number: [0, 0.1, -7, 2.5, 1e300],
  boolean: [true, false],
  bin: [0, 8, 264].map((length) => Buffer.alloc(length, 'column')),
  nil: [null],
  any: [{ tree: [1, 'two', { three: [null, true, 0.5] }] }],
};

/** Each turn takes the next choice of every union. `extra` is added to each map of known keys. */
function sampleOf(type, turn, extra = {}) {
  const pick = (choices) => choices[turn % choices.length];
  const sample = (part, offset = 0) => sampleOf(part, turn + offset, extra);
  if (type.kind === 'literal') return pick(type.values);
  if (type.kind === 'list') return [sample(type.item), sample(type.item, 1)];
  if (type.kind === 'tuple') return type.items.map(sample);
  if (type.kind === 'map') return { first: sample(type.value), second: sample(type.value, 1) };
  if (type.kind === 'union') {
    // Such a union is a plain object in C#, which keeps all that it is given.
    const isMixed = type.choices.some(({ kind, name }) => kind !== 'nil' && !DEFINITIONS.get(name)?.fields);
    return sampleOf(pick(type.choices), turn, isMixed ? {} : extra);
  }
  if (type.kind !== 'named') return pick(SAMPLES[type.kind]);
  if (type.name === 'Point') return [0.5, -3, 1e9].slice(turn % 2);
  const { alias, fields } = DEFINITIONS.get(type.name);
  if (alias) return sample(alias);
  const entries = fields.map(({ key, type, isRequired }, index) => [key, sample(type, index), isRequired]);
  const given = entries.filter(([, value, isRequired]) => isRequired || (value !== null && turn % 5 !== 4));
  return { ...extra, ...Object.fromEntries(given) };
}

async function startRecoder(context) {
  const play = await startRunner('C#', context);
  return async (method, ...values) => {
    const [params, result] = values.map((value) => encode(value).toString('hex'));
    return (await play({ do: 'recode', method, params, result })).map((hex) => decode(Buffer.from(hex, 'hex')));
  };
}

it('carries every key of every call through its types, and skips unknown keys', LONGEST, async (context) => {
  const recode = await startRecoder(context);
  const later = { later: { nested: [1, 2.5, 'three', Buffer.alloc(4), null, { five: true }] } };
  for (const { method, params, result } of calls) {
    for (let turn = 0; turn < 20; turn++) {
      const samples = (extra) => [params, result].map((name) => sampleOf({ kind: 'named', name }, turn, extra));
      expect(await recode(method, ...samples(later)), method).toEqual(samples({}));
    }
  }
});

it('reads a kind of event or a word of a later release as unknown', LONGEST, async (context) => {
  const recode = await startRecoder(context);
  const done = { type: 'done', seq: 2, tick: 1, order: 1, agent: 1 };
  const events = [
    { seq: 1, tick: 1, agent: 'not a number', type: 'sneezed' },
    { ...done, outcome: 'bored' },
  ];
  const [, result] = await recode('world.step', { world: 'w' }, { tick: 1, events });
  expect(result.events).toEqual([
    { type: 'unknown', seq: 1, tick: 1 },
    { ...done, outcome: 'unknown' },
  ]);
});

it('trusts its authority only for the names in the certificate', LONGEST, async (context) => {
  const play = await startRunner('C#', context);
  const { cert, key } = selfSigned();
  const file = join(temporaryFolder(), 'both.pem');
  writeFileSync(file, cert + key);
  const connect = { do: 'connect', port: await serve('tcp', '--tls-cert', file, '--tls-key', file), ca: cert };
  expect(await play({ ...connect, host: 'localhost' })).toEqual({ error: 'disconnected' });
  expect(await play({ ...connect, host: '127.0.0.1' })).toEqual({});
});

async function serve(transport, ...flags) {
  const server = new Marchfield(['serve', `--${transport}`, '127.0.0.1:0', '--workers', '0', ...flags]);
  return (await server.ready())[transport].port;
}

async function serveWithCut() {
  const proxy = await CuttingProxy.open();
  proxy.target = await serve('tcp');
  proxy.armed = { to: 'client', afterBytes: 8000 };
  return proxy.port;
}

/** It answers `hello`, and the next calls with these results, each with an unknown notification. Then it reads nothing. */
async function serveOnly(...results) {
  const listener = createServer((socket) => {
    const unsent = [{}, ...results];
    socket.on('error', () => {});
    socket.on('data', (request) => {
      socket.write(encode([1, decode(request)[1], null, unsent.shift()]));
      socket.write(encode([2, 'ofALaterRelease', [1, {}]]));
      if (unsent.length === 0) socket.pause();
    });
    onTestFinished(() => void socket.destroy());
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void listener.close());
  await once(listener, 'listening');
  return listener.address().port;
}

/** The methods of clients/csharp/tests/Checks.cs, and what each connects to. */
const CHECKS = {
  Cancelling: () => serve('tcp'),
  Pipelining: () => serve('tcp'),
  MainThread: () => serve('tcp'),
  FallingBehind: () => serve('tcp'),
  Columns: () => serve('tcp'),
  BadParams: () => serve('tcp'),
  WrongPort: () => serve('http'),
  Pulling: serveWithCut,
  BadResult: () => serveOnly({ tick: 'soon', events: [] }, { tick: 7, events: [] }),
  Backpressure: serveOnly,
};

it.for(Object.keys(CHECKS))('passes its check %s', LONGEST, async (check, context) => {
  const { dotnet, runner } = await needCsharp(context);
  const args = [runner, check, '127.0.0.1', String(await CHECKS[check]())];
  expect(await promisify(execFile)(dotnet, args, { signal: context.signal })).toEqual({ stdout: '', stderr: '' });
});
