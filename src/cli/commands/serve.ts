import { Command } from 'commander';
import { DEFAULT_LISTENERS, LOG_LEVELS } from '../../server/config/config.js';
import type { Flags } from '../../server/config/config-sources.js';
import { addNatsFlags } from './cluster.js';

const SERVE_NOTES = `
If any listener is given, only those given open. Port 0 picks a free port.
With none, HTTP is on ${DEFAULT_LISTENERS.http} and TCP on ${DEFAULT_LISTENERS.tcp}.

Each flag has a variable, such as MARCHFIELD_LOG_LEVEL for --log-level.
Flags win over the environment, and that over the config file.`;

export function serveCommand(): Command {
  const command = new Command('serve')
    .description('run the server')
    .option('--socket <path>', 'serve MessagePack-RPC on a Unix socket')
    .option('--tcp <host:port>', 'serve MessagePack-RPC on TCP')
    .option('--stdio', 'serve MessagePack-RPC on stdin and stdout, and exit when stdin ends')
    .option('--http <host:port>', 'serve POST /rpc/METHOD, in JSON or MessagePack')
    .option('--workers <count>', 'worker threads; 0 runs everything on the main thread')
    .option('--maps <folder>', 'the only folder that map.load may read')
    .option('--data <folder>', 'keep maps and worlds here, and bring them back at the next start')
    .option('--sync <when>', 'when changes must reach the disk: always, second or never')
    .option('--record <folder>', 'write a recording of each world here, for marchfield replay')
    .option('--token-file <file>', 'holds the token that TCP and HTTP then need; or set MARCHFIELD_TOKEN')
    .option('--read-token-file <file>', 'holds a token that can only read; or set MARCHFIELD_READ_TOKEN')
    .option(
      '--allow-unauthenticated',
      'allow a port or a NATS off loopback with no credentials, behind a guard of your own',
    )
    .option('--tls-cert <file>', 'serve TCP and HTTP over TLS, with this PEM certificate chain')
    .option('--tls-key <file>', 'the PEM private key of that certificate')
    .option('--allowed-origins <list>', 'web origins whose pages may call, with commas between')
    .option('--allowed-hosts <list>', 'further host names that HTTP answers to, with commas between')
    .option('--connections <count>', 'the most connections at once')
    .option('--config <file>', 'a JSON file of settings')
    .option('--log-level <level>', `one of ${LOG_LEVELS.join(', ')}`);
  return addNatsFlags(command)
    .option('--nats-replicas <count>', 'how many NATS servers keep a copy; an existing cluster is raised to it')
    .option('--settings-version <number>', "raise it to change a running cluster's profiles or routeBudget")
    .option('--node-name <name>', "this node's name in a cluster (default: the host's)")
    .option('--capacity <agents>', 'the agents that this node is meant to hold; it guides placement')
    .option('--lease-seconds <seconds>', 'how long this node may be silent before its worlds go to others')
    .addHelpText('after', SERVE_NOTES)
    .action(async (flags: Flags) => {
      // Loaded here, so that --help does not wait for the engine.
      const { serve } = await import('../serve.js');
      process.exit(await serve(flags));
    });
}
