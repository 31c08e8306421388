// A real server behind a proxy that can cut.
import { onTestFinished } from 'vitest';
import { connect } from '../../dist/src/client/index.js';
import { Marchfield, temporaryFolder } from '../support/process.js';
import { CuttingProxy } from './proxy.js';

export const TOKEN = 'for-the-clients';

export async function openStage({ isDurable = false, flags = [] } = {}) {
  const proxy = await CuttingProxy.open();
  const data = isDurable ? ['--data', temporaryFolder()] : [];
  let server: Marchfield;
  const stage = {
    proxy,
    async start(token = TOKEN) {
      const args = ['serve', '--tcp', '127.0.0.1:0', '--workers', '0', ...data, ...flags];
      server = new Marchfield(args, { MARCHFIELD_TOKEN: token });
      proxy.target = (await server.ready()).tcp.port;
    },
    async kill(signal = 'SIGKILL') {
      // Its port may become another test's.
      proxy.target = undefined;
      server.child.kill(signal);
      await server.exited;
    },
    /** A client that does not go through the proxy. */
    async direct() {
      const client = await connect({ port: proxy.target, token: TOKEN });
      onTestFinished(() => client.destroy());
      return client;
    },
  };
  await stage.start();
  return stage;
}
