// Installs and builds whatever is missing or stale, so that `npm start` and `npm test` each work on a fresh clone.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';

const modifiedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const installed = modifiedAt('node_modules/.package-lock.json') >= modifiedAt('package-lock.json');
const hasCompiler = modifiedAt('node_modules/typescript') > 0;

// An install ends by building, through the `prepare` script.
const command = installed && hasCompiler ? 'npm run --silent build' : 'npm ci --include=dev';
process.exitCode = spawnSync(command, { shell: true, stdio: 'inherit' }).status ?? 1;
