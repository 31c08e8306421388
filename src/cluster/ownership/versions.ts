// Nodes must make the same world from the same calls. They may differ only during an upgrade, in which one is plainly newer.

import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { canonical } from '../../core/canonical.js';
import { type EngineSettings, FIRST_REVISION, SIMULATION_REVISION } from '../../engine/cluster-port/index.js';
import { encode } from '../../protocol/codec.js';
import { type ClusterSettings, FIRST_SETTINGS_VERSION } from '../../server/config/cluster-settings.js';
import { StartError } from '../../server/config/start-error.js';
import type { ClusterContext } from '../context.js';
import { RETRY_MILLISECONDS } from '../failures.js';
import type { NodeRecord, NodeVersion } from '../storage/records.js';

export function ownVersionOf({
  profiles,
  routeBudget,
  settingsVersion,
}: EngineSettings & ClusterSettings): NodeVersion {
  const digest = createHash('sha256').update(encode(canonical(profiles)));
  const settings = { profiles: digest.digest('base64url'), routeBudget };
  return { revision: SIMULATION_REVISION, settingsVersion, settings };
}

export function versionOf({ version }: NodeRecord): NodeVersion {
  return version ?? { revision: FIRST_REVISION, settingsVersion: FIRST_SETTINGS_VERSION };
}

/** It is positive if the first is newer. */
export function compareVersions(first: Omit<NodeVersion, 'settings'>, second: Omit<NodeVersion, 'settings'>): number {
  return first.revision - second.revision || first.settingsVersion - second.settingsVersion;
}

/** Throws if a node that is running keeps this one out. One that has died does not, once its lease has run out. */
export class VersionCheck {
  private readonly cluster: ClusterContext;
  private readonly own: NodeVersion;
  private readonly log: Logger;
  private readonly warnedOf = new Set<string>();

  constructor(cluster: ClusterContext, own: NodeVersion, log: Logger) {
    this.cluster = cluster;
    this.own = own;
    this.log = log;
  }

  async run(): Promise<void> {
    const { directory } = this.cluster;
    await directory.catchUp();
    for (const [node, { value, revision, seenAt }] of [...directory.all('node')]) {
      const other = versionOf(value);
      const conflict = conflictOf(this.own, other);
      if (conflict === undefined) this.warnIfOlder(node, other);
      else if (await this.isRenewed(node, revision, seenAt + 1000 * value.leaseSeconds))
        throw new StartError(`this node cannot join the cluster: node ${node} ${conflict}`);
    }
  }

  private async isRenewed(node: string, revision: number, until: number): Promise<boolean> {
    for (; ; await sleep(RETRY_MILLISECONDS)) {
      const isOver = performance.now() > until;
      const known = await this.cluster.directory.read('node', node);
      if (known?.revision !== revision || isOver) return known !== undefined && known.revision !== revision;
    }
  }

  private warnIfOlder(node: string, other: NodeVersion): void {
    if (compareVersions(this.own, other) <= 0 || this.warnedOf.has(node)) return;
    this.warnedOf.add(node);
    this.log.warn(
      { node, revision: other.revision, settingsVersion: other.settingsVersion },
      'a node has an older simulation or older settings; worlds go to the newer nodes until it is replaced',
    );
  }
}

function conflictOf(own: NodeVersion, other: NodeVersion): string | undefined {
  if (other.revision > own.revision)
    return `runs revision ${other.revision} of the simulation, and this release has the older ${own.revision}`;
  const differing = (['profiles', 'routeBudget'] as const).filter(
    (key) => other.settings && other.settings[key] !== own.settings?.[key],
  );
  if (differing.length === 0 || own.settingsVersion > other.settingsVersion) return undefined;
  return (
    `differs in ${differing.join(' and ')}. Give all nodes the same, or to change them node by node, ` +
    `raise --settings-version above its ${other.settingsVersion}`
  );
}
