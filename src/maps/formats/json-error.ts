import { parseDocument } from 'yaml';
import { messageOf } from '../../core/errors.js';

/** The YAML parser takes about a kilobyte of heap for each value, so a longer text gets no line number. */
const MAX_LOCATED_CHARACTERS = 1 << 17;
/** YAML allows these, and JSON does not. */
const TRAILING_COMMA = /,\s*[}\]]/;

/**
 * `error` is that of `JSON.parse`, which has no position as data. JSON is YAML too, whose parser has. The error quotes
 * the text, so leave it out where that may hold a secret.
 */
export function describeJsonError(text: string, error?: unknown): string {
  const cause = `the JSON is broken${error ? `: ${messageOf(error).replace(/\s+/g, ' ')}` : ''}`;
  if (text.length > MAX_LOCATED_CHARACTERS) return cause;
  const lines = text.trimEnd().replace(/\r\n?/g, '\n');
  const { errors } = parseDocument(lines, { schema: 'json', prettyErrors: false, uniqueKeys: false });
  const offset = errors[0]?.pos[0] ?? lines.search(TRAILING_COMMA);
  return offset < 0 ? cause : `line ${lines.slice(0, offset).split('\n').length}: ${cause}`;
}
