// What a child and a thread have in common.
import type { Duplex } from 'node:stream';
import { fileURLToPath } from 'node:url';
import type { z } from 'zod';
import type { LocalAddresses } from '../protocol/local-server.js';
import { screenMessage } from '../protocol/screen.js';
import type { serverConfig } from '../server/config/config.js';
import { Client } from './client.js';
import { MarchfieldError } from './errors.js';

/** The folder of the maps that come with the package, for the option `maps`. */
export const BUNDLED_MAPS = fileURLToPath(new URL('../../../maps', import.meta.url));

/** The keys of the config file, with paths relative to the working folder. */
export type ServerOptions = Omit<z.input<typeof serverConfig>, 'stdio'> & {
  /** A config file, which the other options override. */
  config?: string;
  /** Environment variables, on top of this process's own. */
  env?: Record<string, string | undefined>;
};

/** The client of a server that is its own, and ends with it. */
export class LocalClient extends Client {
  /** Of the further listeners that the options asked for. */
  readonly addresses: LocalAddresses;
  /** A bad message ends its connection, and the end of this one would take every world with it. */
  protected override readonly screen = (bytes: Buffer): void => {
    try {
      screenMessage(bytes);
    } catch (error) {
      throw MarchfieldError.parse((error as Error).message);
    }
  };

  constructor(stream: Duplex, addresses: LocalAddresses) {
    super(stream);
    this.addresses = addresses;
  }
}

/** Node's flags are for the game's own code: `--input-type` stops a file from loading, and `--import` would run again. */
export function launchOf({ env, ...settings }: ServerOptions): {
  settings: object;
  node: { execArgv: string[]; env: NodeJS.ProcessEnv };
} {
  return {
    settings: { ...definedIn(settings), stdio: true },
    node: { execArgv: [], env: definedIn({ ...process.env, NODE_OPTIONS: undefined, ...env }) },
  };
}

export function startFailure(cause: unknown): MarchfieldError {
  return new MarchfieldError('startFailed', cause instanceof Error ? cause.message : String(cause), { cause });
}

function definedIn<Value>(record: Record<string, Value | undefined>): Record<string, Value> {
  return Object.fromEntries(Object.entries(record).filter(([, value]) => value !== undefined)) as Record<string, Value>;
}
