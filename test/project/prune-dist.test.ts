import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { ROOT } from '../support/process.js';

const outputsOf = (name, kind = '') =>
  [`.${kind}js`, `.${kind}js.map`, `.d.${kind}ts`].map((end) => `dist/${name}${end}`);

it('deletes the output of sources that are gone, and keeps the rest', () => {
  const sources = ['src/new/a.ts', 'workers/b.cts'];
  const current = [
    ...outputsOf('src/new/a'),
    ...outputsOf('workers/b', 'c'),
    'dist/crowd.wasm',
    'dist/kernels/marching.js',
    'dist/.tsbuildinfo',
    'dist/viewer/viewer.js',
    'dist/src/cli/schema/results.json',
  ];
  const stale = [...outputsOf('src/old/deep/a'), ...outputsOf('workers/b'), 'dist/src/new/results.json'];
  const clone = mkdtempSync(join(tmpdir(), 'marchfield-'));
  onTestFinished(() => rmSync(clone, { recursive: true }));
  for (const path of [...sources, ...current, ...stale]) {
    mkdirSync(dirname(join(clone, path)), { recursive: true });
    writeFileSync(join(clone, path), '');
  }
  execFileSync(process.execPath, [join(ROOT, 'prune-dist.mjs')], { cwd: clone });
  const left = [...sources, ...current, ...stale, 'dist/src/old'].filter((path) => existsSync(join(clone, path)));
  expect(left).toEqual([...sources, ...current]);
});
