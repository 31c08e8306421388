// The programs besides Node that tests of the clients and of the manual need.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { buildCsharp, findDotnet } from '../../dist/scripts/clients/dotnet.js';
import { ROOT } from '../support/process.js';

export const works = (command, ...args) => spawnSync(command, args).status === 0;

/** CI sets the variable, so that nothing is skipped there. */
export function need(context, isThere, what) {
  if (isThere) return;
  if (process.env.REQUIRE_PROGRAMS) throw new Error(`there is no ${what}`);
  process.stderr.write(`Skipped "${context.task.name}": there is no ${what}.\n`);
  context.skip();
}

export const PYTHON_CLIENT = join(ROOT, 'clients/python');
/** With it the client can be imported, and leaves nothing in the repository. */
export const PYTHON_ENV = { PYTHONPATH: join(PYTHON_CLIENT, 'src'), PYTHONDONTWRITEBYTECODE: '1' };

/** Skips the test if there is none that the client runs on. */
export function needPython(context): string {
  const probe = 'import msgpack; from typing import Unpack';
  const python = ['/usr/bin/python3', 'python3'].find((command) => works(command, '-c', probe));
  need(context, python, 'Python 3.11 with msgpack');
  return python;
}

/** Skips the test if there is no SDK. The first test to need the C# client builds it, in about 15 s of one core. */
export async function needCsharp(context) {
  const dotnet = findDotnet();
  need(context, dotnet, '.NET 8 SDK');
  return { dotnet, ...(await buildCsharp(dotnet)) };
}
