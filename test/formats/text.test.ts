import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parseJson } from '../../src/maps/formats/json.js';
import { readConfigFile } from '../../src/server/config/config-file.js';
import { decodeJson } from '../../src/server/http/json.js';
import { startEngine } from '../support/engine.js';
import { temporaryFolder } from '../support/process.js';
import { GRID_SAMPLES, MESH_SAMPLES } from './samples.js';

const TEXTS = Object.entries({ ...GRID_SAMPLES, ...MESH_SAMPLES }).filter(([, sample]) => typeof sample === 'string');

it.each([...TEXTS, ['dat', '...']])('a .%s file in a legacy encoding is refused with the fix', async (format, text) => {
  const data = Buffer.from(`${text}\n# Créé`, 'latin1');
  const engine = await startEngine();
  const load = engine.call('map.load', { name: 'a', data, fileName: `a.${format}` });
  await expect(load).rejects.toThrow(/^badMap: .*save it as UTF-8/);
});

it('refuses a config file or a body that is not UTF-8, and replaces no letter', () => {
  const bytes = Buffer.from('{"maps": "carté"}', 'latin1');
  const path = join(temporaryFolder(), 'server.json');
  writeFileSync(path, bytes);
  expect(() => readConfigFile(path)).toThrow('server.json is not UTF-8 text');
  expect(() => decodeJson(bytes)).toThrow('badMessage: the body is not UTF-8 text');
});

it('gives the cause of a fault in JSON that is too long to search for its line', () => {
  expect(() => parseJson(`[${'1,\n'.repeat(100_000)}x]`)).toThrow(/^badMap: the JSON is broken: .*x/);
});
