export type Transport = 'socket' | 'tcp' | 'http' | 'stdio';

/** Why a caller was turned away: a check of access, or the name of a limit. */
const REFUSALS = [
  'token',
  'readOnly',
  'origin',
  'host',
  'tls',
  'connections',
  'waitingConnections',
  'waitingSeconds',
  'callsInFlight',
  'httpCalls',
  'httpOutputBytes',
  'unfinishedBytes',
  'messageSeconds',
  'stallSeconds',
] as const;

export type Refusal = (typeof REFUSALS)[number];

export interface Counters {
  unknownNotifications: number;
  failedNotifications: number;
  /** Open now, with those that have yet to show a token. */
  readonly connections: Record<Transport, number>;
  readonly refusals: Record<Refusal, number>;
}

export function newCounters(): Counters {
  return {
    unknownNotifications: 0,
    failedNotifications: 0,
    connections: { socket: 0, tcp: 0, http: 0, stdio: 0 },
    refusals: Object.fromEntries(REFUSALS.map((reason) => [reason, 0])) as Counters['refusals'],
  };
}
