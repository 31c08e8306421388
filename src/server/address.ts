import { once } from 'node:events';
import type { AddressInfo, Server } from 'node:net';
import { z } from 'zod';
import { quote } from '../core/errors.js';
import { StartError, systemReason } from './start-error.js';

export interface HostPort {
  host: string;
  port: number;
}

const LOOPBACK = '127.0.0.1';
const HIGHEST_PORT = 65_535;
const HOST_PORT = /^(?:(?:\[(?<bracketed>[^\]]+)\]|(?<plain>[^\s:/[\]]*)):)?(?<port>\d{1,5})$/;

/** `HOST:PORT`, with an IPv6 host in brackets. With no host it is loopback, never every interface. */
export const hostPort = z.string().transform((text, context): HostPort => {
  const parts = HOST_PORT.exec(text)?.groups;
  if (parts !== undefined && Number(parts.port) <= HIGHEST_PORT) {
    return { host: parts.bracketed || parts.plain || LOOPBACK, port: Number(parts.port) };
  }
  context.addIssue(`expected HOST:PORT with a port up to ${HIGHEST_PORT}, received ${quote(text)}`);
  return z.NEVER;
});

export function formatHostPort({ host, port }: HostPort): string {
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}

/** Takes the numeric address that a listener is bound to. */
export function isLoopback(host: string): boolean {
  return host === '::1' || /^(::ffff:)?127\./.test(host);
}

/** Returns the address that was really bound, which differs for port 0 and for a host given by name. */
export async function bindPort(server: Server, address: HostPort, transport: string): Promise<HostPort> {
  try {
    await once(server.listen(address), 'listening');
  } catch (error) {
    throw new StartError(`cannot listen for ${transport} on ${formatHostPort(address)}: ${systemReason(error)}`);
  }
  const bound = server.address() as AddressInfo;
  return { host: bound.address, port: bound.port };
}
