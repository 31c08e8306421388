import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { face, floor } from '../support/baking.js';
import { Marchfield, runCommand, temporaryFolder } from '../support/process.js';

const GROUND = floor(0, 0, 3000, 2000);
const WALL = face([0, 0, 900], [2000, 0, 900], [2000, 300, 900], [0, 300, 900]);

function bakeArguments(obj) {
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'in.obj'), obj);
  return ['bake', join(folder, 'in.obj'), join(folder, 'out.mfnav')];
}

it('bake refuses a level in centimetres before any tile, and takes it with its scale', async () => {
  const args = bakeArguments(GROUND + WALL);
  const { status, stderr } = await runCommand(args);
  expect([status, existsSync(args[2])]).toEqual([1, false]);
  expect(stderr).toMatch(/^[^\n]*centimetres, set scale to 0\.01[^\n]*\n$/);
  expect((await runCommand([...args, '--scale', '0.01', '--radii', '0'])).status).toBe(0);
});

it('bake speaks of scale before it starts on vast open ground', async () => {
  const command = new Marchfield(bakeArguments(GROUND));
  await command.printed(/baking radius 0/);
  expect(command.stderr).toMatch(/^warning: .*set scale to 0\.01\n/);
});
