import { writeFileSync } from 'node:fs';
import { reference } from './reference.js';

writeFileSync('docs/reference/calls.md', reference());
