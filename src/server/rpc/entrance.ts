import { Admission } from '../auth/admission.js';
import { readTlsFiles, type TlsFiles } from '../auth/tls-files.js';
import { Tokens } from '../auth/tokens.js';
import type { AccessSettings } from '../config/config.js';
import type { CallContext } from '../service.js';
import { Quota } from './quota.js';

/** The guards that the listeners of one server have in common. */
export interface Entrance {
  readonly tokens: Tokens;
  readonly tls: TlsFiles | undefined;
  readonly admission: Admission;
  /** The bytes of messages that have begun to arrive. */
  readonly uploads: Quota;
}

export function newEntrance(settings: AccessSettings, context: CallContext): Entrance {
  return {
    tokens: new Tokens(settings),
    tls: readTlsFiles(settings),
    admission: new Admission(context),
    uploads: new Quota('unfinishedBytes', context.limits.unfinishedBytes, context.counters),
  };
}
