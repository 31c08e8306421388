import { expect, it } from 'vitest';
import { programIn } from '../support/pages.js';
import { runGame } from '../support/servers.js';

it.each([
  'reference/node-client.md',
  'guides/rts-match.md',
  'guides/mmo-zone.md',
  'guides/rts-opponent.md',
  'concepts/senses/fog-of-war.md',
])('%s runs, prints what it says, and ends', async (page) => {
  const { code, output } = programIn(page);
  expect(output).not.toBe('');
  expect(await runGame(code).ended).toEqual({ status: 0, stdout: output, stderr: '' });
});
