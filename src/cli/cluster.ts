import { NoRespondersError } from '@nats-io/transport-node';
import { NatsClient } from '../cluster/nats-client.js';
import { Assembler } from '../cluster/routing/parts.js';
import { quote } from '../core/errors.js';
import type { Method, Params, Result } from '../protocol/calls.js';
import { loadConfig } from '../server/config/config-sources.js';
import type { ClusterFlags } from './commands/cluster.js';

/** A request may go to a node that is frozen, so it is sent again. A drain takes as long as its worlds do. */
const STATUS = { tries: 4, milliseconds: 5000 };
const DRAIN_MILLISECONDS = 600_000;

export async function describeCluster({ drain, json, ...flags }: ClusterFlags): Promise<string> {
  const config = loadConfig(flags, process.env);
  if (config.nats === undefined) throw new Error('give --nats URL, or set MARCHFIELD_NATS');
  const nats = await NatsClient.open(config, 'marchfield cluster');
  try {
    if (drain !== undefined) {
      const { node } = await request(nats, 'call', 'hello', {}, STATUS);
      await request(
        nats,
        `node.${node}`,
        'cluster.drain',
        { node: drain },
        { tries: 1, milliseconds: DRAIN_MILLISECONDS },
      );
    }
    const status = await request(nats, 'call', 'cluster.status', {}, STATUS);
    return json ? JSON.stringify(status, null, 2) : report(status);
  } finally {
    await nats.close();
  }
}

async function request<Name extends Method>(
  nats: NatsClient,
  to: string,
  method: Name,
  params: Params<Name>,
  { tries, milliseconds }: typeof STATUS,
): Promise<Result<Name>> {
  for (let tried = 0; tried < tries; tried++) {
    const assembler = new Assembler(Infinity);
    try {
      const options = { strategy: 'timer', maxWait: milliseconds } as const;
      for await (const message of await nats.connection.requestMany(
        `${nats.cluster}.${to}.${method}`,
        JSON.stringify(params),
        options,
      )) {
        const whole = assembler.add(message);
        if (whole === undefined) continue;
        const { result, error } = JSON.parse(whole.toString());
        if (error !== undefined) throw new Error(error);
        return result;
      }
    } catch (error) {
      if (error instanceof NoRespondersError)
        throw new Error(`no node of the cluster ${quote(nats.cluster)} is running`);
      throw error;
    }
  }
  throw new Error(`${method} was not answered in time`);
}

function report({ nodes, worlds }: Result<'cluster.status'>): string {
  const ofNodes = table([
    ['Node', 'State', 'Release', 'Worlds', 'Agents', 'Room', 'Busy', 'Memory', 'Revision', 'Settings'],
    ...nodes.map((each) => [
      each.node,
      each.state,
      each.release,
      each.worlds,
      each.agents,
      each.room,
      `${Math.round(100 * each.busy)}%`,
      `${each.memoryMegabytes} MB`,
      each.revision,
      each.settingsVersion,
    ]),
  ]);
  const ofWorlds = table([
    ['World', 'State', 'Node', 'Epoch', 'Map', 'Tick', 'Agents'],
    ...worlds.map((each) => [
      quote(each.world),
      each.state,
      each.node,
      each.epoch,
      quote(each.map),
      each.tick,
      each.agents,
    ]),
  ]);
  const faults = worlds.flatMap(({ world, fault }) =>
    fault === undefined ? [] : `${quote(world)} cannot be restored: ${fault}`,
  );
  return [ofNodes, worlds.length > 0 ? ofWorlds : 'There are no worlds.', ...faults].join('\n\n');
}

function table(rows: (string | number)[][]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => String(row[column]).length)));
  return rows
    .map((row) =>
      row
        .map((cell, column) => String(cell).padEnd(widths[column]))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
