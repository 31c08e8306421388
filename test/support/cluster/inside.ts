// A node in the test's own process, so that a test can make it fail at an exact point.
import { pino } from 'pino';
import { onTestFinished, vi } from 'vitest';
import { ClusterNode } from '../../../src/cluster/cluster-node.js';
import { loadConfig } from '../../../src/server/config/config-sources.js';

export async function joinInside(nats, nodeName, settings = {}) {
  const config = loadConfig({ settings: { nats: nats.url, workers: 0, nodeName, leaseSeconds: 30, ...settings } }, {});
  const node = await ClusterNode.create(config, pino({ level: 'silent' }));
  onTestFinished(() => node.stop());
  await node.start();
  return {
    context: node.engine.context,
    stop: () => node.stop(),
    /** Each is a connection of its own, so that one may overtake another. */
    call: async (method, params = {}) => node.service.call(method, params, {}),
    askOwner: (...request) => node.parts.router.askOwner(...request),
    hosted: (world) => node.engine.context.worlds.find(world),
  };
}

/** Until the test ends or the spy is restored, `replacement` gets the real call, and the method's arguments. */
export function intercept(type, method, replacement) {
  const real = type.prototype[method];
  const spy = vi.spyOn(type.prototype, method).mockImplementation(function (...args) {
    return replacement(() => real.apply(this, args), ...args);
  });
  onTestFinished(() => spy.mockRestore());
  return spy;
}
