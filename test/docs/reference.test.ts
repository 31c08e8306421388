import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { reference } from '../../dist/scripts/reference.js';
import { PAGES } from '../support/pages.js';
import { ROOT } from '../support/process.js';

const read = (path) => readFileSync(join(ROOT, path), 'utf8').replaceAll('\r\n', '\n');

it('has the reference that the call table gives', () => {
  expect(read('docs/reference/calls.md'), 'it is stale; run `npm run reference`').toBe(reference());
});

/** As GitHub makes them: one that is taken gets a number. */
function anchorsOf(text) {
  const plain = Array.from(text.matchAll(/^#+ (.*)$/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
  return plain.map((anchor, at) => {
    const earlier = plain.slice(0, at).filter((other) => other === anchor).length;
    return earlier > 0 ? `${anchor}-${earlier}` : anchor;
  });
}

it.each(['README.md', 'CHANGELOG.md', ...PAGES.map((name) => `docs/${name}`)])('has no broken link in %s', (page) => {
  const broken = [...new Set(read(page).match(/(?<=\]\()[^):]+(?=\))/g))].filter((link) => {
    const [file, anchor] = link.split('#');
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(read(target)).includes(anchor));
  });
  expect(broken).toEqual([]);
});

it('has every page in its index', () => {
  expect(PAGES.filter((page) => page !== 'README.md' && !read('docs/README.md').includes(`](${page})`))).toEqual([]);
});

it('explains every error code', () => {
  const codes = read('src/core/errors.ts').match(/(?<=^ {2}\| ')\w+/gm);
  const [, table] = /^## Errors$(.*?)^## /ms.exec(read('docs/reference/protocol.md'));
  expect(codes).toContain('badParams');
  expect(codes.filter((code) => !table.includes(`\`${code}\``))).toEqual([]);
});
