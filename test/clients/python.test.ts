import { execFile } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { blocksOf } from '../support/pages.js';
import { Marchfield, ROOT, temporaryFolder } from '../support/process.js';
import { need, needPython, PYTHON_CLIENT, PYTHON_ENV, works } from './programs.js';

const run = (command, args, cwd, env) => promisify(execFile)(command, args, { cwd, env: { ...process.env, ...env } });

it('passes its own tests', async (context) => {
  const python = needPython(context);
  const { tcp } = await new Marchfield(['serve', '--tcp', '127.0.0.1:0', '--workers', '0']).ready();
  const env = { ...PYTHON_ENV, MARCHFIELD_PORT: String(tcp.port) };
  const { stderr } = await run(python, ['-m', 'unittest', 'discover', 'tests'], PYTHON_CLIENT, env);
  expect(stderr).toMatch(/^\.+\n-+\nRan \d+ tests in \S+\n\nOK\n$/);
});

it('installs with pip as the manual says, with its types and the version of the server', async (context) => {
  const python = needPython(context);
  need(context, works(python, '-c', 'import setuptools, wheel, pip'), 'pip with setuptools and wheel');
  // A copy, since pip builds in the folder. The system's packages stand in for the registry.
  const folder = temporaryFolder();
  cpSync(PYTHON_CLIENT, join(folder, 'clients/python'), { recursive: true });
  await run(python, ['-m', 'venv', '--system-site-packages', '--without-pip', 'venv'], folder);
  // pip reads the second as the value of `--build-isolation`.
  const offline = { PIP_NO_INDEX: '1', PIP_NO_BUILD_ISOLATION: '0' };
  const env = { ...offline, PATH: `${join(folder, 'venv/bin')}${delimiter}${process.env.PATH}` };
  const { code } = blocksOf('reference/python-client.md').find(({ language }) => language === 'sh');
  await run('sh', ['-ec', code], folder, env);

  const probe = `
from importlib import metadata, resources
import marchfield
print(metadata.version("marchfield"), (resources.files(marchfield) / "py.typed").is_file(), "venv" in marchfield.__file__)`;
  const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  expect((await run('python3', ['-c', probe], folder, env)).stdout).toBe(`${version} True True\n`);
});
