// Every parser, given a small file with random damage, answers with a result or with a refusal of its own.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { exportNavMesh } from 'recast-navigation';
import { generateSoloNavMesh } from 'recast-navigation/generators';
import { expect, it } from 'vitest';
import { loadRecast } from '../../src/maps/baking/recast-tile.js';
import { startEngine } from '../support/engine.js';
import { pngChunk } from '../support/map-files.js';
import { rowsWhere } from '../support/oracle.js';
import { resealSnapshot } from '../support/stored.js';
import { GRID_SAMPLES, MESH_SAMPLES, optionsFor } from './samples.js';

const IS_SOAK = Boolean(process.env.MARCHFIELD_SOAK);
const RUNS = { seed: 9, numRuns: IS_SOAK ? 5000 : 100 };
const TIMEOUT = IS_SOAK ? 600_000 : 60_000;

const WORDS = [
  '0',
  '1',
  '3',
  '-1',
  '0.5',
  '1e-300',
  '4097',
  '999999999',
  '4294967296',
  '1e308',
  'NaN',
  'null',
  'true',
  '[]',
  '{}',
  '""',
  '',
  '__proto__',
];
const place = fc.noBias(fc.nat(1 << 20));
const replacing = (pattern: RegExp) =>
  fc.tuple(place, fc.constantFrom(...WORDS)).map(([at, word]) => (text: string) => {
    const found = [...text.matchAll(pattern)];
    const { index = 0, 0: old = '' } = found[at % found.length] ?? {};
    return text.slice(0, index) + word + text.slice(index + old.length);
  });
const splicing = (count: number, insert) =>
  fc.tuple(place, place, fc.nat(255)).map(([first, second, value]) => (text: string) => {
    const [at, from] = [first % (text.length + 1), second % (text.length + 1)];
    return (
      text.slice(0, at) +
      insert(text.slice(from, from + (value % 40)), String.fromCharCode(value)) +
      text.slice(at + count)
    );
  });

const changedByte = splicing(1, (_, byte) => byte);
const anyEdit = fc.oneof(
  { arbitrary: replacing(/-?\d[\d.]*/g), weight: 4 },
  replacing(/\w+|"\w*"|\[[^[\]]*\]|\{[^{}]*\}/g),
  changedByte,
  splicing(7, () => ''),
  splicing(0, (span) => span),
  splicing(Infinity, () => ''),
);
const keepingLength = fc.oneof({ arbitrary: changedByte, weight: 6 }, anyEdit);

function damaged(sample, edit = anyEdit) {
  const text = Buffer.from(sample).toString('latin1');
  return fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) =>
    Buffer.from(
      edits.reduce((sofar, each) => each(sofar), text),
      'latin1',
    ),
  );
}

/** Both answers must come up, or the damage is not reaching the parser. */
async function holds(files, refusal: RegExp, use) {
  const answers = new Set();
  const check = async (bytes) => {
    const answer = await use(bytes).then(
      () => 'read',
      (error) => error.message,
    );
    if (answer !== 'read') expect(answer).toMatch(refusal);
    answers.add(answer === 'read');
  };
  await fc.assert(fc.asyncProperty(files, check), RUNS);
  expect(answers.size).toBe(2);
}

/** Checksums are made good, so that the damage gets past them. */
const RESEAL = {
  snapshot: (bytes) => resealSnapshot(Buffer.from(bytes)),
  mfnav: (bytes) =>
    Buffer.concat([bytes.subarray(0, -32), createHash('sha256').update(bytes.subarray(0, -32)).digest()]),
  png: (bytes) => Buffer.concat([bytes.subarray(0, 8), pngChunk('IHDR', bytes.subarray(16, 29)), bytes.subarray(33)]),
};

await loadRecast();
const HILL = generateSoloNavMesh([0, 0, 0, 0, 0, 9, 9, 0, 9, 9, 1, 0], [0, 1, 2, 0, 2, 3], { cs: 0.5, ch: 0.5 });
const SAMPLES = { ...GRID_SAMPLES, ...MESH_SAMPLES, navmesh: exportNavMesh(HILL.navMesh) };

it.each(Object.entries(SAMPLES))(
  'a damaged .%s file loads or is refused',
  { timeout: TIMEOUT },
  async (format, sample) => {
    const engine = await startEngine();
    const files = damaged(sample, typeof sample === 'string' ? anyEdit : keepingLength).map(
      RESEAL[format] ?? ((bytes) => bytes),
    );
    await holds(files, /^(badMap|tooLarge): [^\n]+$/, async (data) => {
      await engine.call('map.load', { name: 'a', data, format, ...optionsFor(format) });
      await engine.call('map.unload', { name: 'a' });
    });
  },
);

it('damaged rows, or a damaged file of no stated format, load or are refused', { timeout: TIMEOUT }, async () => {
  const engine = await startEngine();
  const rows = damaged('..#\n.9W\nS..').map((bytes) => ({ rows: String(bytes).split('\n') }));
  const files = Object.values(GRID_SAMPLES).map((sample) => damaged(sample).map((data) => ({ data })));
  await holds(fc.oneof(rows, ...files), /^(badMap|tooLarge): [^\n]+$/, async (source) => {
    await engine.call('map.load', { name: 'a', ...source });
    await engine.call('map.unload', { name: 'a' });
  });
});

it('a damaged snapshot restores or is refused', { timeout: TIMEOUT }, async () => {
  const engine = await startEngine();
  await engine.call('map.load', {
    name: 'yard',
    rows: rowsWhere(30, 12, (x, y) => (x === 20 || (x === 8 && y !== 5) ? '#' : '.')),
  });
  const sample = readFileSync(new URL('../engine/fixtures/grid-1.snapshot', import.meta.url));
  await holds(damaged(sample, keepingLength), /^(badSnapshot|unknownMap|tooLarge): /, async (bytes) => {
    await engine.call('world.restore', { world: 'a', data: RESEAL.snapshot(bytes) });
    await engine.call('world.destroy', { world: 'a' });
  });
});

it.each(['guard', 'worker'])('a damaged %s.yaml is defined or refused', { timeout: TIMEOUT }, async (name) => {
  const world = await (await startEngine()).world({ rows: ['.'] });
  const sample = readFileSync(new URL(`../../config/minds/${name}.yaml`, import.meta.url));
  await holds(damaged(sample), /^(badMind|tooLarge): /, (bytes) =>
    world.call('minds.define', { texts: [String(bytes)] }),
  );
});
