import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from '../support/process.js';

const MAX_FILES = 25;
/** It has a file for each group of calls. */
const EXEMPT = 'src/protocol';

function crowdedUnder(folder) {
  const entries = readdirSync(join(ROOT, folder), { withFileTypes: true });
  const count = entries.filter((entry) => entry.isFile() && !entry.name.startsWith('.')).length;
  const within = entries
    .filter((entry) => entry.isDirectory())
    .flatMap(({ name }) => crowdedUnder(`${folder}/${name}`));
  return count > MAX_FILES && folder !== EXEMPT ? [`${folder} has ${count}`, ...within] : within;
}

it.each(['src', 'test', 'load'])(`no folder of %s holds over ${MAX_FILES} files`, (folder) => {
  expect(crowdedUnder(folder)).toEqual([]);
});
