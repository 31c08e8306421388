import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './process.js';

/** A page's `js` blocks are one program, and its `text` blocks are what that prints. */
export function programIn(page: string): { code: string; output: string } {
  const text = readFileSync(join(ROOT, 'docs', page), 'utf8');
  const blocks = (language: string): string =>
    [...text.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, 'gms'))].map(([, block]) => block).join('');
  return { code: blocks('js'), output: blocks('text') };
}
