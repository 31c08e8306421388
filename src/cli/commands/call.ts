import { Command } from 'commander';
import { DEFAULT_LISTENERS } from '../../server/config/config.js';
import type { TargetFlags } from '../call/target.js';
import { numberWithin } from '../flag-values.js';

const MAX_TIMEOUT_SECONDS = 86_400;

const NOTES = `
With no address it takes MARCHFIELD_SOCKET, MARCHFIELD_TCP or MARCHFIELD_HTTP,
and otherwise TCP on ${DEFAULT_LISTENERS.tcp}. Bin is base64, both ways. A pushed stream
prints a frame a line until it ends.

Exit codes: 0 done, 1 the command is wrong, 2 the call was refused, 3 no answer
came, 4 some items of the batch were refused.

Example: marchfield call world.stats '{"world": "demo"}'`;

export function callCommand(): Command {
  return new Command('call')
    .description('make one call to a running server, and print its result as JSON')
    .argument('<method>', 'such as hello or world.list')
    .argument('[json]', 'the params; or - for stdin, or @FILE', '{}')
    .option('--socket <path>', "the server's Unix socket")
    .option('--tcp <host:port>', "the server's TCP port")
    .option('--http <host:port>', "the server's HTTP port, or a URL")
    .option('--token-file <file>', 'holds the token; or set MARCHFIELD_TOKEN')
    .option('--tls', 'speak TLS, as an https:// URL does')
    .option('--tls-ca <file>', 'the same, and trust only the PEM certificates in this file')
    .option(
      '--timeout <seconds>',
      'give up on the reply after this long',
      numberWithin(0.001, MAX_TIMEOUT_SECONDS, false),
    )
    .addHelpText('after', NOTES)
    .action(async (method: string, json: string, flags: TargetFlags & { timeout?: number }) => {
      const { call } = await import('../call/call.js');
      process.exitCode = await call(method, json, flags);
    });
}
