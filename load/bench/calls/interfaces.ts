// The interfaces through which a call is timed.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { buildCsharp, findDotnet } from '../../../scripts/clients/dotnet.js';
import type { BatchResult, Client, Method } from '../../../src/client/index.js';
import { encode } from '../../../src/protocol/codec.js';
import { jsonOf } from '../../../src/protocol/json.js';
import type { HostPort } from '../../../src/server/address.js';

const PYTHON_DRIVER = fileURLToPath(new URL('../../../../load/bench/calls/driver.py', import.meta.url));

export interface Interface {
  /** Makes one call, and gives its milliseconds with all encoding and decoding. It throws if the call is refused. */
  time(method: Method, params: object): Promise<number>;
  close(): unknown;
}

async function timeWhole(call: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  const { error, errors } = (await call()) as Partial<BatchResult> & { error?: string };
  const milliseconds = performance.now() - startedAt;
  if (error ?? errors?.length) throw new Error(error ?? errors?.[0].error);
  return milliseconds;
}

export function throughClient(client: Client): Interface {
  return {
    time: (method, params) => timeWhole(() => client.call(method as 'hello', params)),
    close: () => client.close(),
  };
}

/** In JSON, on a connection that is kept open. */
export function throughHttp(address: HostPort): Interface {
  const agent = new Agent({ keepAlive: true });
  const post = async (method: Method, body: string): Promise<unknown> => {
    const headers = { 'content-type': 'application/json' };
    const sent = request({ ...address, agent, headers, method: 'POST', path: `/rpc/${method}` }).end(body);
    return JSON.parse(await text((await once(sent, 'response'))[0]));
  };
  const hasBins = (params: object): boolean => ['columns', 'data', 'grid'].some((key) => key in params);
  return {
    time: (method, params) => timeWhole(() => post(method, hasBins(params) ? jsonOf(params) : JSON.stringify(params))),
    close: () => agent.destroy(),
  };
}

/** For each line `METHOD FILE`, a driver makes a call with the MessagePack params in that file, and prints its milliseconds. */
export function throughDriver([command, ...args]: string[], { host, port }: HostPort, folder: string): Interface {
  const driver = spawn(command, [...args, host, String(port)], { stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface(driver.stdout)[Symbol.asyncIterator]();
  const file = join(folder, 'params');
  return {
    async time(method, params) {
      writeFileSync(file, encode(params));
      driver.stdin.write(`${method} ${file}\n`);
      const { value: line = 'its driver has ended' } = await lines.next();
      if (Number.isNaN(Number(line))) throw new Error(line);
      return Number(line);
    },
    close: () => void driver.stdin.end(),
  };
}

/** The command of each client's driver, or undefined if its program is not installed. */
export async function findDrivers(): Promise<Record<string, string[] | undefined>> {
  const probe = 'import msgpack; from typing import Unpack';
  const python = ['/usr/bin/python3', 'python3'].find((command) => spawnSync(command, ['-c', probe]).status === 0);
  const dotnet = findDotnet();
  return {
    Python: python === undefined ? undefined : [python, PYTHON_DRIVER],
    'C#': dotnet === undefined ? undefined : [dotnet, (await buildCsharp(dotnet)).runner, 'time'],
  };
}
