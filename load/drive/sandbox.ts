import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** A shell reports death by a signal as this plus the signal's number. */
const SIGNAL_STATUS_BASE = 128;
/** Enough of a child's log to show why it died. */
const KEPT_LOG_CHARACTERS = 4000;

export interface Child {
  readonly match: RegExpExecArray;
  kill(): Promise<void>;
}

/** A temporary folder and child processes, all of which go when this process exits, for whatever reason. */
export class Sandbox {
  readonly folder = mkdtempSync(join(tmpdir(), 'marchfield-load-'));
  readonly #children: ChildProcessWithoutNullStreams[] = [];
  readonly #onDeath: (error: Error) => void;

  /** No child is meant to end by itself, so one that does is reported to `onDeath`. */
  constructor(onDeath: (error: Error) => void) {
    this.#onDeath = onDeath;
    process.once('exit', () => this.#clear());
    for (const signal of SIGNALS)
      process.on(signal, () => process.exit(SIGNAL_STATUS_BASE + constants.signals[signal]));
  }

  /** Runs a script or a program, and resolves once its log on stderr matches `ready`. */
  start(program: URL | string, flags: string[], ready: RegExp): Promise<Child> {
    const file = program instanceof URL ? fileURLToPath(program) : program;
    const [command, ...rest] = program instanceof URL ? [process.execPath, file, ...flags] : [file, ...flags];
    const child = spawn(command, rest, { cwd: this.folder, env: withoutServerSettings(process.env) });
    this.#children.push(child);
    let log = '';
    child.on('error', this.#onDeath);
    child.on('close', (status, signal) => {
      if (child.killed) return;
      this.#onDeath(new Error(`${basename(file)} ${flags[0]} ended with ${signal ?? `status ${status}`}\n${log}`));
    });
    const kill = async (): Promise<void> => {
      if (child.kill('SIGKILL')) await once(child, 'close');
    };
    return new Promise((resolve) => {
      child.stderr.setEncoding('utf8').on('data', (text: string) => {
        const match = ready.exec(log + text);
        if (match !== null) resolve({ match, kill });
        log = (log + text).slice(-KEPT_LOG_CHARACTERS);
      });
    });
  }

  #clear(): void {
    // The children hold nothing worth saving, and an exit handler cannot wait for a gentle stop.
    for (const child of this.#children) child.kill('SIGKILL');
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** Settings meant for a real server could open a public port, or quieten the log that tells when this one is ready. */
function withoutServerSettings(environment: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(environment).filter(([name]) => !name.startsWith('MARCHFIELD_')));
}
