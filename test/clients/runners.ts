// Each client has a runner: a program that takes a step as a line of JSON, and prints what it saw as another.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { ROOT } from '../support/process.js';
import { needCsharp, needPython, PYTHON_ENV } from './programs.js';

/** Each gives the command, or skips the test. */
const COMMANDS = {
  Node: () => [process.execPath, 'test/clients/runner.mjs'],
  Python: (context) => [needPython(context), '-W', 'default', 'clients/python/tests/runner.py'],
  'C#': (context) => needCsharp(context).then(({ dotnet, runner }) => [dotnet, runner]),
};

export const CLIENTS = Object.keys(COMMANDS);

/** Returns a function that plays one step. A runner that writes to stderr fails it, since that is a fault or a leak. */
export async function startRunner(client: string, context) {
  const [command, ...args] = await COMMANDS[client](context);
  const child = spawn(command, args, { cwd: ROOT, env: { ...process.env, ...PYTHON_ENV } });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  let stderr = '';
  child.stdin.on('error', () => {});
  child.stderr.on('data', (chunk) => (stderr += chunk));
  onTestFinished(() => void child.kill('SIGKILL'));

  async function play(step) {
    if (step.do === 'call') return (await play({ ...step, do: 'send' })) && play({ do: 'wait' });
    child.stdin.write(`${JSON.stringify(step)}\n`);
    const { value, done } = await lines.next();
    if (done || stderr) throw new Error(`the ${client} runner failed at ${JSON.stringify(step)}:\n${stderr}`);
    return JSON.parse(value);
  }
  return play;
}
