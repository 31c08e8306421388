// A cluster answers these before they reach an engine.
import { CallError } from '../../core/errors.js';
import type { clusterCalls } from '../../protocol/cluster.js';
import type { Handlers } from './handler.js';

export function needsCluster(): never {
  throw new CallError('badState', 'this server is not in a cluster; start it with --nats');
}

export const clusterHandlers: Handlers<keyof typeof clusterCalls> = {
  'cluster.status': needsCluster,
  'cluster.drain': needsCluster,
  'world.migrate': needsCluster,
};
