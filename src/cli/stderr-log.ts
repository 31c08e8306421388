import { writeSync } from 'node:fs';
import { type Logger, pino } from 'pino';
import { MEBIBYTE } from '../core/limits.js';

const STDERR = 2;
/** Some thousands of lines, which outlast a reader's pause. */
const MAX_BACKLOG_BYTES = MEBIBYTE;
const RETRY_MILLISECONDS = 100;

/** Written at once, so that the lines before a crash or a kill are not the ones that are lost. */
export function stderrLog(level: string): Logger {
  // Opening `process.stderr` makes a pipe non-blocking. Other output goes through it, and must not end the process either.
  process.stderr.on('error', () => {});
  const output = new LogOutput(
    (bytes) => writeSync(STDERR, bytes),
    (lines) => log.error({ lines }, 'the log could not be written for a while, and lines were lost'),
  );
  const log = pino({ level }, output);
  process.once('exit', () => output.flush());
  return log;
}

/** Never throws and never waits. pino's own destination throws on a full disk, and sleeps on a full pipe. */
export class LogOutput {
  readonly #writeSome: (bytes: Buffer) => number;
  readonly #reportLoss: (lines: number) => void;
  readonly #backlog: Buffer[] = [];
  #backlogBytes = 0;
  #lostLines = 0;
  #retry: NodeJS.Timeout | undefined;

  /** `writeSome` returns how many bytes it took, or throws. */
  constructor(writeSome: (bytes: Buffer) => number, reportLoss: (lines: number) => void) {
    this.#writeSome = writeSome;
    this.#reportLoss = reportLoss;
  }

  write(line: string): void {
    if (this.#backlogBytes < MAX_BACKLOG_BYTES) {
      const bytes = Buffer.from(line);
      this.#backlog.push(bytes);
      this.#backlogBytes += bytes.length;
    } else {
      this.#lostLines++;
    }
    this.flush();
  }

  flush(): void {
    if (!this.#writeBacklog()) {
      this.#retry ??= setInterval(() => this.flush(), RETRY_MILLISECONDS).unref();
      return;
    }
    clearInterval(this.#retry);
    this.#retry = undefined;
    const lost = this.#lostLines;
    this.#lostLines = 0;
    if (lost > 0) this.#reportLoss(lost);
  }

  /** Returns whether all of it went out. A line that was cut is finished first, so that each line stays valid JSON. */
  #writeBacklog(): boolean {
    const backlog = this.#backlog;
    try {
      while (backlog.length > 0) {
        const written = this.#writeSome(backlog[0]);
        if (written === 0) return false;
        this.#backlogBytes -= written;
        if (written === backlog[0].length) backlog.shift();
        else backlog[0] = backlog[0].subarray(written);
      }
      return true;
    } catch {
      return false;
    }
  }
}
