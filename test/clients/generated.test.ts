import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { clientFiles } from '../../dist/scripts/clients/generate.js';
import { ROOT } from '../support/process.js';

it.each(Object.entries(clientFiles()))('has the %s that the call table gives', (path, text) => {
  const isFresh = readFileSync(join(ROOT, path), 'utf8').replaceAll('\r\n', '\n') === text;
  expect(isFresh, 'it is stale; run `npm run reference`').toBe(true);
});
