// How the time and memory of a load grow, from a usual map to one with ten times its cells.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { generateRows } from '../../maps/generators.js';
import { gridFromRows } from '../../src/maps/formats/text/letter-grid.js';
import { WRITERS } from './loading-files.js';
import { figure } from './measure.js';

const SIDES = [512, 1616];
const LOAD_ONCE = fileURLToPath(new URL('load-once.js', import.meta.url));

export async function benchLoading(): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'marchfield-loading-'));
  const grids = SIDES.map((side) => gridFromRows(generateRows('battlefield', side, 1), {}));
  try {
    const rows = Object.entries(WRITERS).map(([name, write]) => {
      const [usual, large] = grids.map((grid) => measure(join(folder, name), write(grid)));
      const cells = usual.map(
        (value, at) => `${figure(value)} to ${figure(large[at])} (${figure(large[at] / value)} times)`,
      );
      return `| ${[name, ...cells].join(' | ')} |`;
    });
    const title = `Loading and indexing a map of ${SIDES.join(' and of ')} cells a side, each in a new process.\n`;
    return [title, '| File | KiB | CPU ms | Peak MiB added |', '| --- | --- | --- | --- |', ...rows].join('\n');
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function measure(path: string, content: string | Uint8Array): number[] {
  writeFileSync(path, content);
  const { milliseconds, mebibytes, area } = JSON.parse(
    execFileSync(process.execPath, [LOAD_ONCE, path], { encoding: 'utf8' }),
  );
  if (!(area > 0)) throw new Error(`${path} loaded with no ground`);
  return [content.length / 1024, milliseconds, mebibytes];
}
