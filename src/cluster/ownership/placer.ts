import { CallError, quote, quoteAll } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import type { NodeInfo } from '../../protocol/cluster.js';
import type { Directory } from '../storage/directory.js';
import { compareVersions, versionOf } from './versions.js';

/** A world counts for so many agents besides its own, so that new and empty ones spread. */
const AGENTS_PER_WORLD = 100;

/** The newest first, so that during an upgrade new worlds are all alike, and a world moves only once. */
function isBetter(node: NodeInfo, other: NodeInfo): boolean {
  return (compareVersions(node, other) || node.room - other.room) > 0;
}

/** Places each world on the node with the most free capacity, which `cluster.status` calls `room`. */
export class Placer {
  private readonly directory: Directory;
  /** Worlds on their way that the directory does not show yet, so that a burst does not all go one way. */
  private readonly reservations = new Set<{ node: string }>();

  constructor(directory: Directory) {
    this.directory = directory;
  }

  nodes(): NodeInfo[] {
    const { directory } = this;
    const shares = new Map<string, { worlds: number; agents: number }>();
    const count = (node: string, agents: number): void => {
      const share = shares.get(node) ?? { worlds: 0, agents: 0 };
      shares.set(node, { worlds: share.worlds + 1, agents: share.agents + agents });
    };
    for (const { value } of directory.all('world').values()) count(value.node, value.info.agents);
    for (const { node } of this.reservations) count(node, 0);
    const nodes = Array.from(directory.all('node'), ([node, { value, seenAt }]): NodeInfo => {
      const { release, busy, memoryMegabytes, agents, capacity, leaseSeconds } = value;
      const { worlds = 0, agents: stored = 0 } = shares.get(node) ?? {};
      // A world that is on its way is in the records and not yet in the node's own count.
      const room = capacity - Math.max(agents, stored) - AGENTS_PER_WORLD * worlds;
      const isSilent = performance.now() - seenAt > (1000 * leaseSeconds) / 2;
      const state = isSilent ? 'silent' : value.state === 'up' && worlds >= LIMITS.worlds ? 'full' : value.state;
      const { revision, settingsVersion } = versionOf(value);
      return { node, release, revision, settingsVersion, state, worlds, agents, room, busy, memoryMegabytes };
    });
    return nodes.sort((first, second) => (first.node < second.node ? -1 : 1));
  }

  /** Runs `place` with the best node. It counts as having one world more until that is done. */
  async onBest<Value>(place: (node: string) => Promise<Value>, except: readonly string[] = []): Promise<Value> {
    const open = this.nodes().filter(({ node, state }) => state === 'up' && !except.includes(node));
    if (open.length === 0)
      throw new CallError('busy', `no ${except.length > 0 ? 'other ' : ''}node is up and has room for a world`);
    const reservation = { node: open.reduce((best, each) => (isBetter(each, best) ? each : best)).node };
    this.reservations.add(reservation);
    try {
      const result = await place(reservation.node);
      await this.directory.catchUp().catch(() => {});
      return result;
    } finally {
      this.reservations.delete(reservation);
    }
  }

  /** By its whole id, or by its name if only one has it. */
  nodeNamed(given: string): NodeInfo {
    const nodes = this.nodes();
    const named = nodes.filter(
      ({ node, state }) => node === given || (state !== 'silent' && this.directory.find('node', node)?.name === given),
    );
    if (named.length === 1) return named[0];
    const known = quoteAll(nodes.map(({ node }) => node));
    throw new CallError(
      'badParams',
      `node: ${named.length === 0 ? 'no' : 'more than one'} node is called ${quote(given)}; there are ${known}`,
    );
  }
}
