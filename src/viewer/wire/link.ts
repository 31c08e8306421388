// Keeps a connection to the server that served the page.
import { hasCode, Rpc } from './rpc.js';

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4000;
const TOKEN_KEY = 'marchfield.token';

export type ConnectionState = 'connecting' | 'reconnecting' | 'needsToken' | 'wrongToken' | 'readOnly' | 'full';

export class Link {
  state: ConnectionState = 'connecting';
  readonly #onChange: (opened?: Rpc) => void;
  #rpc: Rpc | undefined;
  #token = storedToken();
  #tryAgain: (() => void) | undefined;

  constructor(onChange: (opened?: Rpc) => void) {
    this.#onChange = onChange;
  }

  /** Whether the server has stopped answering, on a connection that is still open. */
  get isSilent(): boolean {
    return this.#rpc?.isSilent === true && !this.#rpc.ended.aborted;
  }

  async run(): Promise<never> {
    for (let retryMs = FIRST_RETRY_MS; ; retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS)) {
      let isRefused = false;
      try {
        await this.#converse();
        retryMs = FIRST_RETRY_MS;
      } catch (error) {
        isRefused = hasCode(error, 'unauthorized');
        this.#rpc?.close();
      }
      this.state = !isRefused ? 'reconnecting' : this.#token === undefined ? 'needsToken' : 'wrongToken';
      this.#onChange();
      await new Promise<void>((resolve) => {
        this.#tryAgain = resolve;
        // The same token would only be refused again.
        if (!isRefused) setTimeout(resolve, retryMs);
      });
    }
  }

  useToken(token: string): void {
    this.#token = token;
    this.state = 'connecting';
    this.#rpc?.close();
    this.#tryAgain?.();
  }

  async #converse(): Promise<void> {
    // Relative, so that it holds behind a proxy that serves the page under a path.
    const address = new URL('rpc', location.href);
    address.protocol = address.protocol.replace('http', 'ws');
    const rpc = await Rpc.open(address);
    this.#rpc = rpc;
    rpc.onSilence = () => this.#onChange();
    const ended = new Promise((resolve) => rpc.ended.addEventListener('abort', resolve));
    const { access = 'full' } = await rpc.call('hello', { token: this.#token });
    if (this.#token !== undefined) storeToken(this.#token);
    this.state = access;
    this.#onChange(rpc);
    await ended;
  }
}

// A browser that blocks storage throws. The token then lasts until the page is left.
function storedToken(): string | undefined {
  try {
    return sessionStorage.getItem(TOKEN_KEY) ?? undefined;
  } catch {
    return undefined;
  }
}

function storeToken(token: string): void {
  try {
    sessionStorage.setItem(TOKEN_KEY, token);
  } catch {}
}
