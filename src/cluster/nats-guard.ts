// NATS is one more way in to a node, so it is held to the rule for ports: no way in without credentials once a token is
// set, and none from other machines unless the operator says that something else guards it.
import { lookup } from 'node:dns/promises';
import { type ConnectionOptions, connect } from '@nats-io/transport-node';
import type { Logger } from 'pino';
import { isLoopback } from '../server/address.js';
import { Tokens } from '../server/auth/tokens.js';
import type { NatsSettings } from '../server/config/cluster-settings.js';
import type { AccessSettings } from '../server/config/config.js';
import { StartError } from '../server/config/start-error.js';
import { hostOf, tlsOf, urlsOf } from './credentials.js';

const CONNECT_MILLISECONDS = 10_000;

export async function requireGuardedNats(settings: NatsSettings & AccessSettings, log: Logger): Promise<void> {
  const urls = urlsOf(settings);
  const tls = tlsOf({ ...settings, natsCert: undefined, natsKey: undefined }, urls);
  const check = async (url: URL): Promise<void> => {
    // A server that asks for a certificate over TLS may still take clients in the clear.
    const listenHost = (await enterAnonymously(url, null)) ?? (await enterAnonymously(url, tls));
    if (listenHost === undefined) return;
    const fault = `NATS at ${url.host} lets in clients that have no credentials`;
    if (new Tokens(settings).areNeeded)
      throw new StartError(`${fault}, and they would not need this node's token. Give NATS users or a token`);
    if ((await isLocal(hostOf(url))) && (await isLocal(listenHost))) return;
    if (!settings.allowUnauthenticated)
      throw new StartError(
        `${fault}, and other machines can reach it. Give NATS users or a token, bind it to loopback with ` +
          '--addr 127.0.0.1, or pass --allow-unauthenticated if something else guards it',
      );
    log.warn({ nats: url.host }, 'there is no authentication: whoever reaches NATS has control');
  };
  await Promise.all(urls.map(check));
}

/**
 * Resolves with the host that the server says it listens on, if it lets the client in. Its `auth_required` will not do:
 * a server with a `no_auth_user` may set that too.
 */
async function enterAnonymously(url: URL, tls: ConnectionOptions['tls']): Promise<string | undefined> {
  const options = { servers: url.host, tls, reconnect: false, timeout: CONNECT_MILLISECONDS };
  const connection = await connect({ ...options, name: 'marchfield access check' }).catch(() => undefined);
  const host = connection?.info?.host;
  await connection?.close();
  return host;
}

function isLocal(host: string): Promise<boolean> {
  return lookup(host, { all: true }).then(
    (found) => found.every(({ address }) => isLoopback(address)),
    () => false,
  );
}
