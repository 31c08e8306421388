// Runs the built command, as a user would. Everything made here is cleaned up when its test ends.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import type { Addresses } from '../../src/server/listeners.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = join(ROOT, 'dist/src/cli/main.js');

export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'marchfield-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export class Marchfield {
  readonly child: ChildProcessWithoutNullStreams;
  /** The exit status, or the signal that killed it. */
  readonly exited: Promise<number | string>;
  stderr = '';

  /** The settings of whoever runs the tests are kept out, so that only `environment` counts. */
  constructor(args: string[], environment: Record<string, string> = {}, wrapper: string[] = []) {
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('MARCHFIELD_'));
    const env = { ...Object.fromEntries(inherited), ...environment };
    const [command, ...rest] = [...wrapper, process.execPath, BIN, ...args];
    this.child = spawn(command, rest, { cwd: ROOT, env });
    this.exited = once(this.child, 'close').then(([status, signal]) => status ?? signal);
    this.child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.stderr += text;
    });
    onTestFinished(async () => {
      this.child.kill('SIGKILL');
      this.child.stdout.resume();
      await this.exited;
    });
  }

  /** Waits until stderr matches, and fails with what it holds if the process ends first. */
  async printed(pattern: RegExp): Promise<RegExpExecArray> {
    let hasExited = false;
    const exit = this.exited.then(() => {
      hasExited = true;
    });
    for (;;) {
      const match = pattern.exec(this.stderr);
      if (match) return match;
      if (hasExited) throw new Error(`marchfield ended without printing ${pattern}:\n${this.stderr}`);
      await Promise.race([once(this.child.stderr, 'data'), exit]);
    }
  }

  /** Waits until every listener is open. */
  async ready(): Promise<Addresses> {
    const [line] = await this.printed(/^.*"msg":"ready"}$/m);
    return JSON.parse(line).addresses;
  }
}

/** Runs a command to its end. */
export async function runCommand(
  args: string[],
  environment: Record<string, string> = {},
  input: string | Buffer = '',
) {
  const command = new Marchfield(args, environment);
  command.child.stdin.on('error', () => {}).end(input);
  const [stdout, status] = await Promise.all([text(command.child.stdout), command.exited]);
  return { status, stdout, stderr: command.stderr };
}
