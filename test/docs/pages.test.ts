// Runs every block of code in the manual. With PICTURES set, it also keeps the pictures that the pages draw.
import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { needPython, PYTHON_ENV } from '../clients/programs.js';
import { blocksOf, PAGES, programsIn, textOf } from '../support/pages.js';
import { ROOT } from '../support/process.js';
import { runCsharp } from './csharp-page.js';
import { pageFolder } from './page-folder.js';

const LONGEST_MILLISECONDS = 180_000;
/** A screenshot, which no command draws. */
const SCREENSHOT = 'viewer.png';

/** How to run a program of each language in a page's folder. */
const RUNNERS = {
  js: (folder, code) => folder.run([process.execPath, '--input-type=module', '--eval', code]),
  python: (folder, code, context) => folder.run([needPython(context), '-c', code], PYTHON_ENV),
  csharp: runCsharp,
  sh: (folder, code) => folder.run(['sh', '-ec', code]),
};

const isFile = ({ note }) => !/^(|output|server|test=.*)$/.test(note);

it.each(PAGES)('leaves no block of %s unused', (page) => {
  const programs = programsIn(page);
  const blocks = blocksOf(page);
  expect(programs.filter(({ language }) => !(language in RUNNERS))).toEqual([]);
  for (const block of blocks.filter(isFile)) {
    const others = blocks.filter((other) => other !== block && other.note !== 'output').map(({ code }) => code);
    expect(others.join(''), 'nothing uses the file').toContain(block.note);
  }
  for (const { note } of blocks.filter(({ note }) => note.startsWith('test=')))
    expect(readFileSync(join(ROOT, 'test', note.slice('test='.length)), 'utf8')).toContain(`blocksOf('${page}')`);
});

const WITH_PROGRAMS = PAGES.filter((page) => programsIn(page).length > 0);

it.for(WITH_PROGRAMS)('runs %s', { timeout: LONGEST_MILLISECONDS }, async (page, context) => {
  const programs = programsIn(page);
  const folder = await pageFolder();
  for (const { note, code } of blocksOf(page).filter(isFile)) folder.write(note, code);
  const callsServer = programs.some(({ code }) => /\b748[01]\b|marchfield call/.test(code.replace(/\/\/ .*/g, '')));
  if (callsServer && !programs.some(({ isServer }) => isServer))
    await folder.serve('marchfield serve --config config/default.json');

  for (const { language, isServer, code, output } of programs) {
    if (isServer) {
      await folder.serve(code);
      continue;
    }
    const { status, stdout, stderr } = await RUNNERS[language](folder, code, context);
    expect(status, `${code}\n${stdout}${stderr}`).toBe(0);
    if (output !== undefined) expect(stdout).toBe(folder.withPorts(output));
  }

  for (const [picture] of textOf(page).matchAll(/(?<=pictures\/)[\w-]+\.png(?=\))/g)) {
    if (picture === SCREENSHOT) continue;
    expect(existsSync(join(folder.path, picture)), `the page does not draw ${picture}`).toBe(true);
    if (process.env.PICTURES) copyFileSync(join(folder.path, picture), join(ROOT, 'docs/pictures', picture));
  }
});
