// Times every call through each interface, with one item and with many.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { z } from 'zod';
import { connect, embed, type Method, spawnServer } from '../../../src/client/index.js';
import { messageOf } from '../../../src/core/errors.js';
import { CALLS } from '../../../src/protocol/calls.js';
import type { HostPort } from '../../../src/server/address.js';
import { table } from '../../table.js';
import { figure, median } from '../measure.js';
import type { GridCase } from '../paths/grid-cases.js';
import { CASES, type Case, type Prepare } from './cases.js';
import { timeCommands } from './commands.js';
import { findDrivers, type Interface, throughClient, throughDriver, throughHttp } from './interfaces.js';
import { Stage, WORLD } from './stage.js';

export interface CallOptions {
  /** Of a large batch, and the agents in the world. */
  readonly items: number;
  /** Only the calls whose names begin with one of these. `commands` is the table of commands. */
  readonly calls?: readonly string[];
  /** No further round is begun once a figure has taken this long, with its preparation. There are at least two. */
  readonly figureMilliseconds: number;
  /** The command of each further client's driver. By default they are looked for. */
  readonly drivers?: Record<string, string[] | undefined>;
}

interface Contender {
  readonly name: string;
  readonly stage: Stage;
  readonly through: Interface;
}

/** Some rounds leave something behind, such as a subscription. */
const MAX_ROUNDS = 500;

export async function benchCalls(gridCase: GridCase, options: CallOptions): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'mf-'));
  try {
    const calls = await timeCalls(gridCase, options, folder);
    return isChosen('commands', options) ? `${calls}\n\n${await timeCommands(gridCase, options.items, folder)}` : calls;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function isChosen(name: string, { calls }: CallOptions): boolean {
  return calls?.some((prefix) => name.startsWith(prefix)) ?? true;
}

async function timeCalls(gridCase: GridCase, options: CallOptions, folder: string): Promise<string> {
  const { items, drivers = await findDrivers() } = options;
  const [socket, anyPort, settings] = [
    join(folder, 'calls.sock'),
    '127.0.0.1:0',
    { workers: 0, logLevel: 'warn' } as const,
  ];
  const [server, embedded] = await Promise.all([
    spawnServer({ ...settings, socket, tcp: anyPort, http: anyPort }),
    embed(settings),
  ]);
  const [outside, inside] = [server, embedded].map((client) => new Stage(client, gridCase, items));
  const { tcp, http } = server.addresses as Record<'tcp' | 'http', HostPort>;
  const contenders: Contender[] = [
    { name: 'socket', stage: outside, through: throughClient(await connect({ socket })) },
    { name: 'HTTP', stage: outside, through: throughHttp(http) },
    { name: 'embed', stage: inside, through: throughClient(embedded) },
  ];
  const notes: string[] = [];
  for (const [name, command] of Object.entries(drivers)) {
    if (command) contenders.push({ name, stage: outside, through: throughDriver(command, tcp, folder) });
    else notes.push(`The ${name} client is skipped: its program is not installed.`);
  }
  const rows = [['Call', 'items', ...contenders.map(({ name }) => name)]];
  const failures: string[] = [];
  const noteFailure = (error: unknown): never[] => {
    failures.push(messageOf(error));
    return [];
  };
  try {
    for (const stage of [outside, inside]) await stage.loadMaps();
    for (const [method, given] of Object.entries(CASES) as [Method, Case<Method>][]) {
      if (!isChosen(method, options)) continue;
      if ('untimed' in given) notes.push(`${method} is not timed: ${given.untimed}.`);
      else rows.push(...(await timeCase(contenders, method, given, options).catch(noteFailure)));
    }
  } finally {
    for (const { through } of contenders) await through.close();
    await server.close();
  }
  const title = `Milliseconds for a call, on ${gridCase.name} with ${figure(items)} agents and no workers`;
  const report = [title, table(rows), ...notes].join('\n');
  if (failures.length > 0) throw new Error([...failures, report].join('\n'));
  return report;
}

async function timeCase(
  contenders: readonly Contender[],
  method: Method,
  given: Exclude<Case<Method>, { untimed: string }>,
  { items, figureMilliseconds }: CallOptions,
): Promise<string[][]> {
  const forms: [label: string, count: number, prepare: Prepare<Method>][] = [];
  if ('single' in given) forms.push([method, 1, given.single]);
  else {
    const many = Math.min(items, given.most ?? Math.ceil(items * (given.share ?? 1)));
    forms.push([method, 1, given.batch], [method, many, given.batch]);
    if (given.packed) forms.push([`${method}, packed`, many, given.packed]);
  }
  for (const stage of new Set(contenders.map(({ stage }) => stage))) await stage.reset();
  const rows: string[][] = [];
  for (const [label, count, prepare] of forms) {
    const times = await timeRounds(contenders, method, prepare, count, figureMilliseconds);
    rows.push([label, 'single' in given ? '' : figure(count), ...times.map(figure)]);
  }
  return rows;
}

/** Each one's median. They take turns, so that a noisy spell falls on all alike, and the first half of the rounds warm the code up. */
async function timeRounds(
  contenders: readonly Contender[],
  method: Method,
  prepare: Prepare<Method>,
  count: number,
  milliseconds: number,
): Promise<number[]> {
  const world = 'world' in (CALLS[method].params as z.ZodObject).shape ? { world: WORLD } : {};
  const times = contenders.map((): number[] => []);
  const endsAt = performance.now() + milliseconds * contenders.length;
  for (let round = 0; round < 2 || (round < MAX_ROUNDS && performance.now() < endsAt); round++) {
    for (const [index, { name, stage, through }] of contenders.entries()) {
      try {
        times[index].push(await through.time(method, { ...world, ...(await prepare(stage, count)) }));
      } catch (cause) {
        throw new Error(`${method} through ${name}: ${messageOf(cause)}`, { cause });
      }
      stage.round++;
    }
  }
  return times.map((own) => median(own.slice(own.length >> 1)));
}
