import { type SpawnSyncReturns, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect, it } from 'vitest';
import { generateRows, toMovingAi } from '../../maps/generators.js';

const COMMAND = fileURLToPath(new URL('../../dist/maps/generate.js', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'marchfield-maps-'));
const file = join(folder, 'new folder', 'made.map');

afterAll(() => rmSync(folder, { recursive: true }));

function generate(...flags: string[]): SpawnSyncReturns<string> {
  return spawnSync(process.execPath, [COMMAND, '--out', file, ...flags], { encoding: 'utf8' });
}

it('writes the map that was asked for, and prints where', () => {
  expect(generate('--kind', 'dungeon', '--size', '64', '--seed', '3')).toMatchObject({
    status: 0,
    stdout: `${file}\n`,
  });
  expect(readFileSync(file, 'utf8')).toBe(toMovingAi(generateRows('dungeon', 64, 3)));
});

it.each([
  ['--kind', 'forest', 'battlefield, dungeon, maze'],
  ['--size', '8', 'from 32 to 4096'],
  ['--seed', 'lucky', 'whole number'],
])('answers %s %s with what it takes', (flag, value, advice) => {
  expect(generate(flag, value)).toMatchObject({ status: 1, stderr: expect.stringContaining(advice) });
});
