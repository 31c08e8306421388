// How a node and NATS know each other.
import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { checkServerIdentity, type PeerCertificate } from 'node:tls';
import { type ConnectionOptions, credsAuthenticator } from '@nats-io/transport-node';
import type { NatsSettings } from '../server/config/cluster-settings.js';

export function urlsOf({ nats = '' }: NatsSettings): URL[] {
  return nats.split(',').map((url) => new URL(url));
}

export function hostOf({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$/g, '');
}

/** The first URL's password and scheme hold for all. */
export function credentialsOf(settings: NatsSettings, urls: URL[]): ConnectionOptions {
  const { natsCreds, natsCa, natsCert } = settings;
  const [user, pass] = [urls[0].username, urls[0].password].map(decodeURIComponent);
  const isSecure = urls[0].protocol === 'tls:' || natsCa !== undefined || natsCert !== undefined;
  return {
    ...(user && (pass ? { user, pass } : { token: user })),
    ...(natsCreds && { authenticator: credsAuthenticator(readFileSync(natsCreds)) }),
    ...(isSecure && { tls: tlsOf(settings, urls) }),
  };
}

export function tlsOf({ natsCa, natsCert, natsKey }: NatsSettings, urls: URL[]): ConnectionOptions['tls'] {
  const files = { caFile: natsCa, certFile: natsCert, keyFile: natsKey };
  return Object.assign(files, { checkServerIdentity: identityCheckOf(urls) });
}

/** NATS's client gives Node no name for a server that it dials by address, and Node then expects "localhost". */
function identityCheckOf(urls: URL[]): typeof checkServerIdentity {
  const hosts = urls.map(hostOf);
  const addresses = hosts.filter(isIP);
  return (name: string, certificate: PeerCertificate) => {
    const names = name === 'localhost' && !hosts.includes(name) && addresses.length > 0 ? addresses : [name];
    const faults = names.map((each) => checkServerIdentity(each, certificate));
    return faults.includes(undefined) ? undefined : faults[0];
  };
}
