import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { table } from '../table.js';
import { mmo } from './mmo.js';
import { pageOf } from './page.js';
import { type Playing, play } from './play.js';
import { rts } from './rts.js';
import { headlineOf, tablesOf } from './tables.js';

const GAMES = { rts, mmo };

/** Plays in `folder`, writes the page in `out`, and returns the text for the terminal. */
export async function reportGame(
  name: keyof typeof GAMES,
  folder: string,
  playing: Playing,
  out: string,
): Promise<string> {
  mkdirSync(out, { recursive: true });
  const score = await play(GAMES[name], folder, playing);
  const file = resolve(join(out, `${name}.html`));
  writeFileSync(file, pageOf(score));
  return [headlineOf(score), ...tablesOf(score).map(table), score.replay, `The charts are in ${file}`].join('\n\n');
}
