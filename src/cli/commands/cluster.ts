import { Command } from 'commander';
import type { Flags } from '../../server/config/config-sources.js';

export interface ClusterFlags extends Flags {
  readonly drain?: string;
  readonly json?: boolean;
}

/** The flags that `serve` and `cluster` share. */
export function addNatsFlags(command: Command): Command {
  return command
    .option('--nats <urls>', 'the NATS of a cluster: nats://HOST:PORT or tls://HOST:PORT, with commas between')
    .option('--nats-creds <file>', 'a NATS credentials file; a password or token goes in the URL, in MARCHFIELD_NATS')
    .option('--nats-ca <file>', "the PEM authority of NATS's certificate")
    .option('--nats-cert <file>', 'a PEM certificate to show to NATS')
    .option('--nats-key <file>', 'the PEM private key of that certificate')
    .option('--cluster <name>', 'the name of the cluster (default: marchfield)');
}

export function clusterCommand(): Command {
  return addNatsFlags(new Command('cluster').description("List a cluster's nodes, its worlds and their load."))
    .option('--config <file>', "a server's config file, for its NATS settings")
    .option('--drain <node>', 'first move every world off this node, and give it no more')
    .option('--json', 'print the result of cluster.status')
    .action(async (flags: ClusterFlags) => {
      const { describeCluster } = await import('../cluster.js');
      console.log(await describeCluster(flags));
    });
}
