import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { CallError, type ErrorCode } from '../core/errors.js';

const require = createRequire(import.meta.url);
const { name, version }: { name: string; version: string } = require('marchfield/package.json');

export const RELEASE = { name, version } as const;

export const PACKAGE_ROOT = dirname(require.resolve('marchfield/package.json'));

/** What a later release has stored is not damaged, and a start must not go on without it. */
export class LaterFormat extends CallError {}

/** Every version up to the latest is read. */
export function requireReadable(code: ErrorCode, what: string, version: number, latest: number): void {
  if (version > latest)
    throw new LaterFormat(code, `the ${what} has format version ${version}, and this release reads up to ${latest}`);
}
