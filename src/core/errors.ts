import type { Integer } from './integer.js';

export type ErrorCode =
  | 'unknownMethod'
  | 'badMessage'
  | 'badParams'
  | 'badMap'
  | 'badMind'
  | 'badSnapshot'
  | 'badState'
  | 'unknownMap'
  | 'unknownWorld'
  | 'unknownAgent'
  | 'unknownObstacle'
  | 'unknownPiece'
  | 'unknownLink'
  | 'unknownGraph'
  | 'unknownObserver'
  | 'unknownTrigger'
  | 'unknownFog'
  | 'unknownInfluence'
  | 'unknownSubscription'
  | 'unknownMind'
  | 'unknownGroup'
  | 'unknownOffer'
  | 'unknownRequest'
  | 'unknownProfile'
  | 'unknownClass'
  | 'duplicateId'
  | 'offMap'
  | 'tooLarge'
  | 'busy'
  | 'unavailable'
  | 'unauthorized'
  | 'internal';

/** A refusal that the caller is told about. Its message is the wire's `"code: what was wrong"`. */
export class CallError extends Error {
  readonly code: ErrorCode;
  readonly detail: string;

  constructor(code: ErrorCode, detail: string) {
    super(refusal(code, detail));
    this.name = 'CallError';
    this.code = code;
    this.detail = detail;
  }
}

/** One item of a batch that could not be carried out. */
export interface ItemError {
  index: Integer;
  error: string;
}

/** The text of an error without the cost of a stack trace, for batches that may refuse thousands of items. */
export function refusal(code: ErrorCode, detail: string): string {
  return `${code}: ${detail}`;
}

const QUOTED_CHARACTERS = 120;

/** A user's text as it may stand in a message: quoted, escaped and of bounded length. */
export function quote(text: string): string {
  return JSON.stringify(text.length > QUOTED_CHARACTERS ? `${text.slice(0, QUOTED_CHARACTERS)}…` : text);
}

export function quoteAll(texts: Iterable<string>): string {
  return Array.from(texts, quote).join(', ') || 'none';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Without its code, if it is a refusal. */
export function detailOf(error: unknown): string {
  return error instanceof CallError ? error.detail : messageOf(error);
}

/** A file may have hundreds of names, and a message is one line. */
const NAMES_SHOWN = 40;

export function listNames(names: Iterable<string>): string {
  const all = [...new Set(names)];
  return (
    quoteAll(all.slice(0, NAMES_SHOWN)) + (all.length > NAMES_SHOWN ? ` and ${all.length - NAMES_SHOWN} more` : '')
  );
}

/** Says of any refusal in `read` where it arose. */
export function within<Value>(location: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw located(location, error);
  }
}

/** Any error but a refusal stays as it is. */
export function located(location: string, error: unknown): unknown {
  return error instanceof CallError ? new CallError(error.code, `${location}: ${error.detail}`) : error;
}
