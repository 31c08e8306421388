// The pages of the manual, and the blocks of code in them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './process.js';

type Program = { language: string; isServer: boolean; code: string; output?: string };

export const PAGES = readdirSync(join(ROOT, 'docs'), { recursive: true })
  .filter((name) => name.endsWith('.md'))
  .map((name) => name.replaceAll('\\', '/'))
  .sort();

export const textOf = (page: string) => readFileSync(join(ROOT, 'docs', page), 'utf8').replaceAll('\r\n', '\n');

/** `note` is the word after the language: `output`, `server`, `test=FILE` or the name of a file. */
export function blocksOf(page: string): { language: string; note: string; code: string }[] {
  return Array.from(
    textOf(page).matchAll(/^( *)```(\S*) *(.*)\n([\s\S]*?)^\1```$/gm),
    ([, indent, language, note, code]) => ({
      language,
      note,
      code: code.replace(new RegExp(`^${indent}`, 'gm'), ''),
    }),
  );
}

/**
 * Each `sh` block is a program, and all the blocks of another language are one. A program's `output` is that of the
 * `text output` blocks that follow its own, or undefined if the page does not say.
 */
export function programsIn(page: string): Program[] {
  const programs = [];
  let latest: Program | undefined;
  for (const { language, note, code } of blocksOf(page)) {
    if (language === 'text' && note === 'output') latest.output = (latest.output ?? '') + code;
    if (language === 'text' || (note !== '' && note !== 'server')) continue;
    latest = programs.find((program) => program.language === language && language !== 'sh');
    if (latest === undefined) {
      latest = { language, isServer: note === 'server', code: '' };
      programs.push(latest);
    }
    latest.code += code;
  }
  return programs;
}

export const programIn = (page: string) => programsIn(page).find(({ language }) => language === 'js');
