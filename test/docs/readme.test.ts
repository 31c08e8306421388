import { expect, it } from 'vitest';
import { blocksOf } from '../support/pages.js';
import { pageFolder } from './page-folder.js';

it("sends an agent across the demo's map, as the README says", async () => {
  const { code } = blocksOf('../README.md').find((block) => block.code.startsWith('node '));
  const folder = await pageFolder();
  await folder.serve('marchfield serve --config config/default.json');
  const { status, stdout } = await folder.run(['sh', '-ec', code]);
  expect([status, stdout]).toEqual([0, expect.stringContaining("outcome: 'arrived'")]);
});
