import { readFileSync, statSync } from 'node:fs';
import { messageOf } from '../core/errors.js';
import { withoutByteOrderMark } from './json.js';
import { StartError, systemReason } from './start-error.js';

/** Reads the JSON of `name`, whose `.json` may be left off. */
export function readConfigFile(name: string): { path: string; content: unknown } {
  const { path, text } = readText(name);
  try {
    return { path, content: JSON.parse(text) };
  } catch (error) {
    throw new StartError(`${path}: line ${firstBadLine(text)}: ${syntaxReason(error)}`);
  }
}

function readText(name: string): { path: string; text: string } {
  try {
    const path = [name, `${name}.json`].find(isFile) ?? name;
    return { path, text: withoutByteOrderMark(readFileSync(path, 'utf8')) };
  } catch (error) {
    throw new StartError(`cannot read the config file ${name}: ${systemReason(error)}`);
  }
}

function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() === false;
}

/** V8's message, less the position or the excerpt that it ends with. */
function syntaxReason(error: unknown): string {
  return messageOf(error)
    .replace(/( in JSON)? at position \d+.*$|, (\.\.\.)?".* is not valid JSON$/s, '')
    .replace(/\s+/g, ' ');
}

/** V8 gives no position for an unexpected token, so search for the fewest lines that already hold a mistake. */
function firstBadLine(text: string): number {
  const lines = text.trimEnd().split('\n');
  let [sound, bad] = [0, lines.length];
  while (bad - sound > 1) {
    const middle = (sound + bad) >> 1;
    if (couldGoOn(`${lines.slice(0, middle).join('\n')}\n`)) sound = middle;
    else bad = middle;
  }
  return bad;
}

/** Whether the text is JSON, or fails only by ending too soon. */
function couldGoOn(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch (error) {
    const message = messageOf(error);
    return message.startsWith('Unexpected end') || Number(/ at position (\d+)/.exec(message)?.[1]) >= text.length;
  }
}
