// Writes all that is generated from the call table: the reference, and the clients' calls and types.
import { writeFileSync } from 'node:fs';
import { clientFiles } from './clients/generate.js';
import { reference } from './reference.js';

for (const [path, text] of Object.entries({ 'docs/reference/calls.md': reference(), ...clientFiles() }))
  writeFileSync(new URL(`../../${path}`, import.meta.url), text);
