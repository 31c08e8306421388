// Keeps pages on other sites from calling the server through their visitors' browsers.
import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';
import type { AccessSettings } from '../config/config.js';

const HOST_HEADER = /^(?:\[(?<bracketed>[^\]]+)\]|(?<plain>[^:]+?)\.?)(?::\d*)?$/;

export class SiteCheck {
  readonly #origins: Set<string>;
  /** Undefined where any name will do. */
  readonly #hosts: Set<string> | undefined;
  /** Nearly every request has the same one as the last. */
  #lastAllowedHost: string | undefined;

  /**
   * `ownName` is the host that the listener was given. A port that `isPublic`, off loopback and behind a token, is known
   * by names that it cannot guess, and a page that borrows one still has no token.
   */
  constructor({ allowedOrigins = [], allowedHosts }: AccessSettings, ownName: string, isPublic: boolean) {
    const names = ['localhost', ownName, ...(allowedHosts ?? [])].map((name) => name.toLowerCase());
    this.#origins = new Set(allowedOrigins);
    this.#hosts = isPublic && allowedHosts === undefined ? undefined : new Set(names);
  }

  /** Whether the page is one of those that the settings let in. */
  isListed(origin: string | undefined): origin is string {
    return origin !== undefined && this.#origins.has(origin);
  }

  /** A browser names the page in every POST. Other clients name none. */
  allowsOrigin({ origin, host }: IncomingHttpHeaders): boolean {
    return origin === undefined || this.isListed(origin) || origin === `http://${host}` || origin === `https://${host}`;
  }

  /** A site can point its own name at this machine, and so become the same origin. It cannot do so with an address. */
  allowsHost({ host }: IncomingHttpHeaders): boolean {
    if (host === undefined || host === this.#lastAllowedHost || this.#hosts === undefined) return true;
    const parts = HOST_HEADER.exec(host.toLowerCase())?.groups;
    const name = parts?.bracketed ?? parts?.plain ?? '';
    if (!this.#hosts.has(name) && isIP(name) === 0) return false;
    this.#lastAllowedHost = host;
    return true;
  }
}
