import { createRequire } from 'node:module';
import { dirname } from 'node:path';

const require = createRequire(import.meta.url);
const { name, version }: { name: string; version: string } = require('marchfield/package.json');

export const RELEASE = { name, version } as const;

export const PACKAGE_ROOT = dirname(require.resolve('marchfield/package.json'));
