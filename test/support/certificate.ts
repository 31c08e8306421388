// Node reads certificates but makes none, and a test cannot count on openssl, so this writes the least that X.509 allows.
import { generateKeyPairSync, sign, X509Certificate } from 'node:crypto';

const hex = (text) => Buffer.from(text, 'hex');
const ED25519 = hex('300506032b6570');
const VERSION_3 = hex('a003020102');
const SERIAL_1 = hex('020101');
const COMMON_NAME = hex('0603550403');
const ALTERNATIVE_NAMES = hex('0603551d11');

/** One DER value of under 256 bytes. */
function tagged(tag, ...parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.from(body.length < 128 ? [tag, body.length] : [tag, 0x81, body.length]), body]);
}

const sequence = (...parts) => tagged(0x30, ...parts);

/** A fresh key, and a certificate for 127.0.0.1 that it has signed, both in PEM. */
export function selfSigned() {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const name = sequence(tagged(0x31, sequence(COMMON_NAME, tagged(0x0c, 'test'))));
  const validity = sequence(tagged(0x17, '200101000000Z'), tagged(0x18, '99991231235959Z'));
  const address = sequence(ALTERNATIVE_NAMES, tagged(0x04, sequence(tagged(0x87, [127, 0, 0, 1]))));
  const key = publicKey.export({ type: 'spki', format: 'der' });
  const body = sequence(VERSION_3, SERIAL_1, ED25519, name, validity, name, key, tagged(0xa3, sequence(address)));
  const signed = sequence(body, ED25519, tagged(0x03, [0], sign(null, body, privateKey)));
  return { cert: new X509Certificate(signed).toString(), key: privateKey.export({ type: 'pkcs8', format: 'pem' }) };
}
