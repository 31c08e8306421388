// What is stored is read by name. A rename in the source must keep the stored name, or come with a migration.
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { entry } from '../../../src/engine/persistence/entries.js';
import { label, sections } from '../../../src/engine/persistence/snapshots/format.js';

function namesIn(schema) {
  const names = new Set();
  JSON.stringify(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }), (key, value) => {
    if (key === 'properties') for (const name of Object.keys(value)) names.add(name);
    if (key === 'const' || key === 'enum') for (const name of [value].flat()) names.add(String(name));
    return value;
  });
  return [...names].sort();
}

const SCHEMAS = { label, ...sections.shape, entry };
const stored = JSON.parse(readFileSync(new URL('stored-names.json', import.meta.url), 'utf8'));

it.each(Object.keys(stored))('%s has every name that has been stored', (part) => {
  expect(namesIn(SCHEMAS[part])).toEqual(expect.arrayContaining(stored[part].split(' ')));
});
