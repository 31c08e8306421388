// Which server to call, and how, from flags and the environment.
import { quote } from '../../core/errors.js';
import { formatHostPort, type HostPort, hostPort } from '../../server/address.js';
import { readTokens } from '../../server/auth/token-files.js';
import { DEFAULT_LISTENERS, token } from '../../server/config/config.js';
import { readInput } from '../read-input.js';

const TRANSPORTS = ['socket', 'tcp', 'http'] as const;

export type TargetFlags = Partial<Record<(typeof TRANSPORTS)[number] | 'tokenFile' | 'tlsCa', string>> & {
  tls?: boolean;
};
type Environment = Record<string, string | undefined>;

export type StreamTarget = { socket: string } | (HostPort & { token?: string; tls?: { ca?: Buffer } });
export type HttpTarget = { url: URL; token?: string; ca?: Buffer };

export async function targetOf(flags: TargetFlags, environment: Environment): Promise<StreamTarget | HttpTarget> {
  const [transport, address] = addressOf(flags, environment);
  const isSecure = flags.tls === true || flags.tlsCa !== undefined;
  if (transport === 'socket') {
    if (isSecure) throw new Error('a Unix socket has no TLS; give --tcp or --http');
    return { socket: address };
  }
  const token = tokenOf(flags, environment);
  const ca = flags.tlsCa === undefined ? undefined : await readInput(flags.tlsCa);
  if (transport === 'tcp') return { ...hostPortOf(address), token, tls: isSecure ? { ca } : undefined };
  return { url: urlOf(address, isSecure), token, ca };
}

/** The variables are the server's own, so one environment serves both ends. */
function addressOf(flags: TargetFlags, environment: Environment): [(typeof TRANSPORTS)[number], string] {
  if (TRANSPORTS.filter((key) => flags[key] !== undefined).length > 1)
    throw new Error('give only one of --socket, --tcp and --http');
  for (const transport of TRANSPORTS) {
    if (flags[transport] === '') throw new Error(`--${transport} is empty`);
    if (flags[transport]) return [transport, flags[transport]];
  }
  for (const transport of TRANSPORTS) {
    const address = environment[`MARCHFIELD_${transport.toUpperCase()}`];
    if (address) return [transport, address];
  }
  return ['tcp', DEFAULT_LISTENERS.tcp];
}

function tokenOf(flags: TargetFlags, { MARCHFIELD_TOKEN, MARCHFIELD_TOKEN_FILE }: Environment): string | undefined {
  if (flags.tokenFile !== undefined || !MARCHFIELD_TOKEN)
    return readTokens({ tokenFile: flags.tokenFile ?? (MARCHFIELD_TOKEN_FILE || undefined) }).token;
  const { data, error } = token.safeParse(MARCHFIELD_TOKEN);
  if (error) throw new Error(`MARCHFIELD_TOKEN: ${error.issues[0].message}`);
  return data;
}

function hostPortOf(address: string): HostPort {
  const { data, error } = hostPort.safeParse(address);
  if (error) throw new Error(`the address: ${error.issues[0].message}`);
  return data;
}

/** It ends with a slash, so that a proxy's prefix stays in front of `rpc/`. */
function urlOf(address: string, isSecure: boolean): URL {
  const text = address.includes('://')
    ? address
    : `${isSecure ? 'https' : 'http'}://${formatHostPort(hostPortOf(address))}`;
  if (!/^https?:/i.test(text) || !URL.canParse(text)) throw new Error(`${quote(address)} is no HTTP address`);
  const url = new URL(text);
  if (isSecure && url.protocol === 'http:') throw new Error('TLS was asked for, but the URL begins with http://');
  url.pathname = url.pathname.replace(/\/*$/, '/');
  return url;
}
