// A config's startup calls as one transaction. Each is stored as it is made, so a record lists the maps and worlds that
// they have made so far. Until that record is deleted no client may use those worlds, and a failure removes them again.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, quote } from '../../core/errors.js';
import { StartError } from '../../server/config/start-error.js';
import type { Service } from '../../server/service.js';
import type { ClusterContext } from '../context.js';
import { hasCode, RETRY_MILLISECONDS, unavailable } from '../failures.js';
import type { Directory } from '../storage/directory.js';
import type { StartupRecord } from '../storage/records.js';

/** There is one record, which is also a lock: only one node at a time runs its startup calls. */
const NAME = 'calls';
const CREATING_METHODS: Partial<Record<string, { kind: 'map' | 'world'; param: string }>> = {
  'map.load': { kind: 'map', param: 'name' },
  'world.create': { kind: 'world', param: 'world' },
  'world.restore': { kind: 'world', param: 'world' },
};

/** There is nothing to wait for unless this node's copy of the records says that a startup has one of the worlds. */
export function requireSetUp(directory: Directory, worlds: readonly string[]): Promise<void> | undefined {
  const unfinished = (): string | undefined =>
    directory.find('startup', NAME)?.made.find(({ kind, name }) => kind === 'world' && worlds.includes(name))?.name;
  if (unfinished() === undefined) return undefined;
  return directory.catchUp().then(() => {
    const world = unfinished();
    if (world !== undefined) throw unavailable(`the startup calls that make world ${quote(world)} have not finished`);
  });
}

export class StartupRun implements Service {
  private readonly id = randomUUID();
  private readonly cluster: ClusterContext;
  private readonly service: Service;
  private made: StartupRecord['made'] = [];

  constructor(cluster: ClusterContext, service: Service) {
    this.cluster = cluster;
    this.service = service;
  }

  /** `makeCalls` must make them through the service that it is given. */
  async run(makeCalls: (service: Service) => Promise<void>): Promise<void> {
    await this.acquireLock();
    await this.rollBack().catch((error) => {
      throw new StartError(`what an unfinished startup left in the cluster cannot be removed: ${messageOf(error)}`);
    });
    try {
      await makeCalls(this);
    } catch (error) {
      // If this fails too, the record stays for the next start.
      await this.rollBack()
        .then(() => this.replaceRecord(undefined))
        .catch(() => {});
      throw error;
    }
    await this.replaceRecord(undefined);
  }

  async call(method: string, params: unknown): Promise<unknown> {
    const creates = CREATING_METHODS[method];
    const name = creates && (params as Record<string, unknown>)[creates.param];
    const before = this.made;
    const isNew = creates && typeof name === 'string' && !(await this.cluster.directory.read(creates.kind, name));
    await this.setMade(isNew ? [...before, { kind: creates.kind, name }] : before);
    try {
      return await this.service.call(method, params);
    } catch (error) {
      // A client was quicker to take the name, and what it made is not this run's to remove.
      if (hasCode(error, 'duplicateId')) await this.setMade(before);
      throw error;
    }
  }

  /** Waits for a run on another node to end, or takes over its record if that node is gone. */
  private async acquireLock(): Promise<void> {
    const { directory } = this.cluster;
    for (; ; await sleep(RETRY_MILLISECONDS)) {
      const known = await directory.read('startup', NAME);
      if (known && (await directory.read('node', known.value.node))) continue;
      this.made = known?.value.made ?? [];
      const isTaken = known
        ? directory.replace('startup', NAME, known.revision, this.record())
        : directory.create('startup', NAME, this.record());
      if (await isTaken) return;
    }
  }

  /** Last made, first removed, so that a map's worlds go before it. */
  private async rollBack(): Promise<void> {
    // It throws if the record has become another node's, and the names with it.
    await this.setMade(this.made);
    for (const { kind, name } of this.made.toReversed()) {
      try {
        await (kind === 'world'
          ? this.service.call('world.destroy', { world: name })
          : this.service.call('map.unload', { name }));
      } catch (error) {
        // It was never made, or a client has put a world of its own on the map.
        if (!hasCode(error, 'unknownWorld', 'unknownMap', 'badParams', 'badState')) throw error;
      }
      await this.setMade(this.made.slice(0, -1));
    }
  }

  private setMade(made: StartupRecord['made']): Promise<void> {
    this.made = made;
    return this.replaceRecord(this.record());
  }

  private record(): StartupRecord {
    return { id: this.id, node: this.cluster.lease.node, made: this.made };
  }

  private async replaceRecord(record: StartupRecord | undefined): Promise<void> {
    const isOwn = ({ id }: StartupRecord): boolean => id === this.id;
    if (await this.cluster.directory.change('startup', NAME, isOwn, () => record)) return;
    throw new StartError('the node lost its lease during its startup calls, and another node has taken them over');
  }
}
