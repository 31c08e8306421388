import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { benchCalls } from '../../dist/load/bench/calls/calls.js';
import { COMMANDS } from '../../dist/load/bench/calls/commands.js';
import { generatedCase } from '../../dist/load/bench/paths/grid-cases.js';
import { CALLS } from '../../dist/src/protocol/calls.js';
import { ROOT } from '../support/process.js';

it('has a case that is accepted for every call', async () => {
  const calls = Object.keys(CALLS);
  const text = await benchCalls(generatedCase('battlefield', 64), {
    items: 20,
    figureMilliseconds: 1,
    calls,
    drivers: { Cobol: undefined },
  });
  for (const call of calls) expect(text).toMatch(new RegExp(`^${call}(( +[\\d,.]+){3}| is not timed: )`, 'm'));
  expect(text).toContain('The Cobol client is skipped');
}, 120_000);

it('has a case for every command', () => {
  const help = execFileSync(process.execPath, [`${ROOT}/dist/src/cli/main.js`, '--help'], { encoding: 'utf8' });
  const listed = [...help.split('Commands:')[1].matchAll(/^ {2}(\w+)/gm)].map(([, name]) => name);
  expect([...Object.keys(COMMANDS), 'help'].sort()).toEqual(listed.sort());
});
