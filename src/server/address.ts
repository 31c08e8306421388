import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { type AddressInfo, BlockList, isIPv6, type Server } from 'node:net';
import { z } from 'zod';
import { quote } from '../core/errors.js';
import { StartError, systemReason } from './config/start-error.js';

export interface HostPort {
  host: string;
  port: number;
}

const LOOPBACK = '127.0.0.1';
const MAX_PORT = 65_535;
const HOST_PORT = /^(?:(?:\[(?<bracketed>[^\]]+)\]|(?<plain>[^\s:/[\]]*)):)?(?<port>\d{1,5})$/;

const LOOPBACK_RANGES = new BlockList();
LOOPBACK_RANGES.addSubnet('127.0.0.0', 8);
LOOPBACK_RANGES.addAddress('::1', 'ipv6');

/** `HOST:PORT`, with an IPv6 host in brackets. With no host it is loopback, never every interface. */
export const hostPort = z.string().transform((text, context): HostPort => {
  const parts = HOST_PORT.exec(text)?.groups;
  if (parts !== undefined && Number(parts.port) <= MAX_PORT) {
    return { host: parts.bracketed || parts.plain || LOOPBACK, port: Number(parts.port) };
  }
  context.addIssue(`expected HOST:PORT with a port up to ${MAX_PORT}, received ${quote(text)}`);
  return z.NEVER;
});

export function formatHostPort({ host, port }: HostPort): string {
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}

/** Takes a numeric address, in any of its spellings. */
export function isLoopback(host: string): boolean {
  return LOOPBACK_RANGES.check(host, isIPv6(host) ? 'ipv6' : 'ipv4');
}

/** The numeric address that a host stands for. It is this that is judged and then bound, so the two cannot differ. */
export async function resolveHost(address: HostPort, transport: string): Promise<HostPort> {
  try {
    return { host: (await lookup(address.host)).address, port: address.port };
  } catch (error) {
    throw cannotListen(address, transport, systemReason(error));
  }
}

/** Returns the address that was really bound, which differs for port 0. */
export async function bindPort(server: Server, address: HostPort, transport: string): Promise<HostPort> {
  try {
    await once(server.listen(address), 'listening');
  } catch (error) {
    throw cannotListen(address, transport, systemReason(error));
  }
  const bound = server.address() as AddressInfo;
  return { host: bound.address, port: bound.port };
}

export function cannotListen(address: HostPort, transport: string, reason: string): StartError {
  return new StartError(`cannot listen for ${transport.toUpperCase()} on ${formatHostPort(address)}: ${reason}`);
}
