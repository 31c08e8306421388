// Holds the simulation to its revision. A change that moves an agent or an event needs a new SIMULATION_REVISION.
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { canonical } from '../../src/core/canonical.js';
import { SIMULATION_REVISION } from '../../src/sim/world/revision.js';
import { startEngine } from '../support/engine.js';
import { GAMES, playGame } from '../support/games/all.js';

const FILE = new URL('golden.json', import.meta.url);
const stored = JSON.parse(readFileSync(FILE, 'utf8'));
/** Only a higher revision starts the file afresh. */
const digests = stored.revision < SIMULATION_REVISION ? {} : stored.digests;

it.each(Object.keys(GAMES))('%s goes as its revision did', async (name) => {
  const played = await playGame(await startEngine({ maps: 'maps' }), GAMES[name]);
  const rounds = played.map((round) =>
    createHash('sha256')
      .update(JSON.stringify(canonical(round)))
      .digest('hex')
      .slice(0, 12),
  );
  if (digests[name] === undefined) {
    digests[name] = rounds.join(' ');
    writeFileSync(FILE, `${JSON.stringify({ revision: SIMULATION_REVISION, digests }, null, 2)}\n`);
    expect.fail('golden.json had no digest of this game at this revision, and has now: commit it');
  }
  expect(rounds.join(' '), 'the world differs: undo that, or raise SIMULATION_REVISION').toBe(digests[name]);
});
