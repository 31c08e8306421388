import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import type { AccessSettings } from '../config/config.js';
import { StartError, systemReason } from '../config/start-error.js';

export interface TlsFiles {
  readonly cert: Buffer;
  readonly key: Buffer;
}

/** OpenSSL's own messages name no file, so each thing that can be wrong is tried alone. */
export function readTlsFiles({ tlsCert, tlsKey }: AccessSettings): TlsFiles | undefined {
  if (tlsCert === undefined && tlsKey === undefined) return undefined;
  if (tlsCert === undefined || tlsKey === undefined) throw new StartError('TLS needs both --tls-cert and --tls-key');
  const cert = attempt(() => readFileSync(tlsCert), `cannot read the TLS certificate ${tlsCert}`);
  const key = attempt(() => readFileSync(tlsKey), `cannot read the TLS key ${tlsKey}`);
  const certificate = attempt(() => new X509Certificate(cert.toString()), `${tlsCert} is not a PEM certificate`);
  const privateKey = attempt(
    () => createPrivateKey({ key, passphrase: '' }),
    `${tlsKey} is not a PEM private key without a passphrase`,
  );
  if (!certificate.checkPrivateKey(privateKey))
    throw new StartError(`the TLS key ${tlsKey} does not belong to the certificate ${tlsCert}`);
  attempt(() => createSecureContext({ cert, key }), `the TLS certificate ${tlsCert} cannot be used`);
  return { cert, key };
}

function attempt<Result>(action: () => Result, failure: string): Result {
  try {
    return action();
  } catch (error) {
    throw new StartError(`${failure}: ${systemReason(error)}`);
  }
}
