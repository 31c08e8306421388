import { readFileSync, statSync } from 'node:fs';
import { tryDecodeText } from '../../core/text.js';
import { describeJsonError } from '../../maps/formats/json-error.js';
import { StartError, systemReason } from './start-error.js';

/** Reads the JSON of `name`, whose `.json` may be left off. */
export function readConfigFile(name: string): { path: string; content: unknown } {
  const { path, bytes } = readBytes(name);
  const text = tryDecodeText(bytes);
  if (text === undefined) throw new StartError(`${path} is not UTF-8 text; save it as UTF-8`);
  try {
    return { path, content: JSON.parse(text) };
  } catch {
    throw new StartError(`${path}: ${describeJsonError(text)}`);
  }
}

function readBytes(name: string): { path: string; bytes: Uint8Array } {
  try {
    const path = [name, `${name}.json`].find(isFile) ?? name;
    return { path, bytes: readFileSync(path) };
  } catch (error) {
    throw new StartError(`cannot read the config file ${name}: ${systemReason(error)}`);
  }
}

function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() === false;
}
