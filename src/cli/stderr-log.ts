import { destination, type Logger, pino } from 'pino';

const STDERR = 2;

/** Written at once, so that the lines before a crash or a kill are not the ones that are lost. */
export function stderrLog(level: string): Logger {
  return pino({ level }, destination({ dest: STDERR, sync: true }));
}
