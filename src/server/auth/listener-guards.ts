import type { AccessSettings } from '../config/config.js';
import { Quota } from '../rpc/quota.js';
import type { CallContext } from '../service.js';
import { AdmissionControl } from './admission.js';
import { readTlsFiles, type TlsFiles } from './tls-files.js';
import { Tokens } from './tokens.js';

/** The checks and limits that the listeners of one server have in common. */
export interface ListenerGuards {
  readonly tokens: Tokens;
  readonly tls: TlsFiles | undefined;
  readonly admission: AdmissionControl;
  /** The bytes of messages that have begun to arrive. */
  readonly inputQuota: Quota;
}

export function createGuards(settings: AccessSettings, context: CallContext): ListenerGuards {
  return {
    tokens: new Tokens(settings),
    tls: readTlsFiles(settings),
    admission: new AdmissionControl(context),
    inputQuota: new Quota('unfinishedBytes', context.limits.unfinishedBytes, context.counters),
  };
}
