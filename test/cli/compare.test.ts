import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, it } from 'vitest';
import { toMovingAi } from '../../maps/generators.js';
import { faultOf } from '../../src/cli/compare/measure.js';
import { randomQueries, readQueries } from '../../src/cli/compare/queries.js';
import { loadRepresentations } from '../../src/cli/compare/representations.js';
import { Polyline } from '../../src/nav/polyline.js';
import { BIN, temporaryFolder } from '../support/process.js';

const MAP = 'a<b>&.map';
const scenario = (...lines) => `version 1\r\n${lines.map((line) => `0\tmy maps/a.map\t5\t3\t${line}\r\n`).join('')}`;
const FILES = {
  [MAP]: toMovingAi(['.....', '.@@@.', '.....']),
  'right.scen': scenario('0 1 4 1 6', '0 0 4 0 4'),
  'wrong.scen': scenario('0 1 4 1 5'),
  'walled.scen': scenario('0 1 4 1 6', '2 1 4 1 2'),
  'short.scen': 'version 1\n0 a.map 5 3 0 1\n',
};

let folder: string;

beforeEach(() => {
  folder = temporaryFolder();
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
});

const compare = (...words) =>
  spawnSync(process.execPath, [BIN, 'compare', '--seconds', '0', ...words], { cwd: folder, encoding: 'utf8' });

it("measures every representation on a scenario's queries", () => {
  const { status, stdout } = compare(MAP, 'right.scen', '--json');
  const { queries, rows } = JSON.parse(stdout);
  expect([status, queries]).toEqual([0, 2]);
  expect(rows.map(({ representation }) => representation)).toEqual(
    ['grid', 'waypoints', 'triangles', 'convex'].flatMap((name) => [name, name]),
  );
  expect(rows[0].length).toBe(5);
  for (const row of rows.filter(({ smoothed }) => smoothed)) expect(row.length).toBeCloseTo((7 + Math.SQRT2) / 2, 1);
  for (const { microseconds, bytes } of rows) expect(Math.min(microseconds, bytes)).toBeGreaterThan(0);
});

it('draws charts, and fails if an answer is not what the scenario says', () => {
  const { status, stdout, stderr } = compare(MAP, 'wrong.scen', '--svg', 'chart.svg');
  expect([status, stderr]).toEqual([1, expect.stringContaining('line 2: it costs 6.000, and the scenario says 5')]);
  expect(stdout).toMatch(/\| convex, funnel +\|.*█{40}/s);
  expect(readFileSync(join(folder, 'chart.svg'), 'utf8')).toContain('a&#60;b&#62;&#38;.map');
});

it('seeds its random queries, names the faults of a scenario, and notices a path through a wall', async () => {
  const [grid] = await loadRepresentations(join(folder, MAP));
  expect(randomQueries(grid, 9, 1)).toEqual(randomQueries(grid, 9, 1));
  expect(randomQueries(grid, 9, 1)).not.toEqual(randomQueries(grid, 9, 2));
  expect(() => readQueries(join(folder, 'walled.scen'), grid)).toThrow('line 3: no way joins its ends');
  expect(() => readQueries(join(folder, 'short.scen'), grid)).toThrow('line 2: expected');
  const [query] = readQueries(join(folder, 'right.scen'), grid);
  const straight = new Polyline();
  grid.linkedTerrain.terrain.straightLine(query.from, query.to, straight);
  expect(faultOf('complete', straight, query, grid.linkedTerrain.terrain)).toBe('its leg 1 goes through a wall');
});
