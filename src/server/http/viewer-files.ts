// The viewer's page, as the build left it in dist/viewer. It holds nothing of any world, so it needs no token.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../engine/release.js';
import type { Answer } from './http-routes.js';

const FILES = new Map([
  ['/', { name: 'index.html', type: 'text/html' }],
  ['/viewer.js', { name: 'viewer.js', type: 'text/javascript' }],
  ['/viewer.css', { name: 'viewer.css', type: 'text/css' }],
  ['/icon.svg', { name: 'icon.svg', type: 'image/svg+xml' }],
]);

/** Nothing from elsewhere, no text that becomes markup, and no frame in which another site could steer a click. */
const POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'img', 'connect'].map((kind) => `${kind}-src 'self'`),
  ...['base-uri', 'form-action', 'frame-ancestors'].map((directive) => `${directive} 'none'`),
  "require-trusted-types-for 'script'",
].join('; ');

/** Undefined for a path that is not the viewer's. */
export function viewerFile(path: string): (() => Promise<Answer>) | undefined {
  const file = FILES.get(path);
  return file && (() => answerWith(file.name, file.type));
}

async function answerWith(name: string, type: string): Promise<Answer> {
  const headers = {
    'content-type': `${type}; charset=utf-8`,
    'content-security-policy': POLICY,
    'cache-control': 'no-cache',
    'x-content-type-options': 'nosniff',
  };
  return { status: 200, headers, body: await readFile(join(PACKAGE_ROOT, 'dist', 'viewer', name)) };
}
