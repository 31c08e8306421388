// Replays the entries of a journal or a recording.
import { CallError, quote } from '../../core/errors.js';
import { type Checked, isMethod, type Method } from '../../protocol/calls.js';
import { checkerFor } from '../../protocol/check.js';
import { decodeEach } from '../../protocol/codec.js';
import { commands, eventsIn, FIRST_REVISION, type Reconciler, SIMULATION_REVISION } from '../../sim/world/index.js';
import type { Context } from '../context.js';
import { THE_SERVER } from '../dispatch/caller.js';
import { type Changer, changerFor } from '../dispatch/changes.js';
import type { IdempotencyKey } from '../dispatch/idempotency.js';
import { runSliced } from '../dispatch/time-slicing.js';
import { HostedWorld } from '../hosting/hosted-world.js';
import { type ArrivalBatch, removeDeparted, resumeOrders, spawnArriving } from '../transfer/arriving-agents.js';
import type { DepartureEntry, Entry, TransferEntry, WorldEntry } from './entries.js';
import { readSnapshotInSteps } from './snapshots/format.js';
import { restoreOnMap } from './snapshots/restore.js';

/** A realtime world trims its events this often while it catches up. */
const TICKS_AT_A_TIME = 64;

const calls = new Map<Method, { check: (params: unknown) => Checked<Method>; change: Changer }>();

/** A world that comes back from a snapshot of the store's own, and then from the entries that followed it. */
export class Playback {
  readonly hosted: HostedWorld;
  /** A step with a request key that has begun and not ended. */
  openStep: Extract<Entry, { type: 'stepBegun' }> | undefined;
  /** A departure that the other world has yet to answer. */
  openDeparture: DepartureEntry | undefined;
  /** Whether the world differs from its snapshot. */
  isDirty = false;
  private readonly context: Context;
  /** That of the journal that is being replayed. */
  private revision: number;
  private reconciler: Reconciler | undefined;

  private constructor(context: Context, hosted: HostedWorld, revision: number) {
    this.revision = revision;
    // What was acknowledged is brought back whatever memory it takes.
    this.context = { ...context, memory: undefined };
    this.hosted = hosted;
  }

  static async from(context: Context, data: Uint8Array): Promise<Playback> {
    const { maps, worlds, pool, log } = context;
    const snapshot = await runSliced(readSnapshotInSteps(data));
    const { label, sections } = snapshot;
    if (!sections.keeping) throw new CallError('badSnapshot', 'it was not written by a server for its own use');
    const { name, id, transfers, receipts, arrivals } = sections.keeping;
    const map = maps.get(label.map);
    const { world, displaced } = await restoreOnMap(snapshot, map, true, pool);
    if (displaced)
      log.warn(
        { world: name, map: map.name, displaced: displaced.length },
        'a world was carried over to a changed map',
      );
    const profiles = new Map(sections.profiles.entries);
    const hosted = new HostedWorld(world, { name, map, profiles, clock: label.clock, paused: label.paused }, context);
    Object.assign(hosted, { id, transfers });
    hosted.idempotencyCache.restore(receipts);
    for (const arrival of arrivals) hosted.arrivals.set(arrival.from.id, arrival);
    worlds.add(name, hosted);
    return Object.assign(new Playback(context, hosted, label.revision), { isDirty: displaced !== undefined });
  }

  async apply(entry: Entry): Promise<void> {
    if (!('tick' in entry)) return;
    const { hosted, revision } = this;
    this.isDirty = true;
    if (revision !== SIMULATION_REVISION)
      this.reconciler ??= commands.beginReconciling(hosted.world, revision > FIRST_REVISION);
    const { reconciler } = this;
    for (const event of reconciler ? eventsIn(entry.results) : []) {
      if (event.tick > hosted.world.tick) await this.advanceTo(event.tick);
      reconciler?.addJournalled(event);
    }
    await this.advanceTo(entry.tick);
    await this.redo(entry);
    reconciler?.endEntry(entry.results);
    hosted.storedSeq = entry.results?.events?.lastSeq ?? hosted.storedSeq;
  }

  /** The entries that follow were written by that revision of the simulation. A restart ends with its own. */
  setRevision(revision: number): void {
    const { reconciler, hosted, context } = this;
    if (reconciler && revision !== SIMULATION_REVISION) reconciler.hasEvents = revision > FIRST_REVISION;
    else if (reconciler && !hosted.isStopped) {
      // The replay's own events are in no journal, but the next restart would raise them again.
      hosted.storedSeq = hosted.world.events.lastSeq;
      reconciler.finish();
      this.reconciler = undefined;
      context.log.warn(
        { world: hosted.name, revision: this.revision },
        'positions were recomputed from a journal of another revision',
      );
    }
    this.revision = revision;
  }

  private async redo(entry: WorldEntry): Promise<void> {
    const { hosted } = this;
    if (entry.type === 'tick' || entry.type === 'hash') return;
    this.openStep = entry.type === 'stepBegun' ? entry : undefined;
    switch (entry.type) {
      case 'calls':
        return this.applyCalls(entry.messages as Buffer, entry.voucher ?? undefined);
      case 'transfer':
        return this.applyTransfer(entry);
      case 'departure':
        this.openDeparture = entry;
        hosted.transfers = entry.number;
        return;
      case 'arrival':
        hosted.arrivals.set(entry.arrival.from.id, entry.arrival);
        return this.applyArrival(entry.party);
      case 'departed':
        this.openDeparture = undefined;
        return this.applyDeparture(entry.ids, entry.receipt);
    }
  }

  /** One world that fails is no reason to keep the others down. */
  async applyOrStop(entry: Entry): Promise<void> {
    const { hosted } = this;
    if (entry.type === 'head') this.setRevision(entry.revision);
    if (!hosted.isStopped) await this.apply(entry).catch((error) => hosted.stop(error));
    // A later start may bring these agents back, so their source must not be told to keep them.
    if (entry.type === 'arrival') hosted.arrivals.set(entry.arrival.from.id, entry.arrival);
  }

  /** For a world that has its journal again. */
  async finishOpenStep(): Promise<void> {
    if (this.openStep === undefined) return;
    const { until, collect, voucher: idempotencyKey } = this.openStep;
    const ticks = Math.max(0, until - this.hosted.world.tick);
    await this.call('world.step', { ticks, collect }, idempotencyKey)?.catch(() => {});
  }

  async advanceTo(tick: number): Promise<void> {
    const { hosted } = this;
    while (hosted.world.tick < tick) {
      hosted.trimEvents();
      await hosted.step(Math.min(TICKS_AT_A_TIME, tick - hosted.world.tick));
      this.reconciler?.takeBackReplayed();
    }
  }

  private async applyCalls(bytes: Buffer, idempotencyKey: IdempotencyKey | undefined): Promise<void> {
    const messages: unknown[][] = [];
    decodeEach(bytes, (message) => void messages.push(message as unknown[]));
    for (const message of messages) {
      const [method, [params = {}]] = message.slice(-2) as [string | Buffer, object[]];
      const pending = this.call(method.toString(), params, idempotencyKey);
      if (pending) await pending;
    }
  }

  /** Only this world's side of it. */
  private async applyTransfer({ from, to, party, receipt }: TransferEntry): Promise<void> {
    const isLeaving = from.id === this.hosted.id;
    this.hosted.transfers = (isLeaving ? from : to).transfers;
    if (isLeaving)
      this.applyDeparture(
        party.passengers.map(({ id }) => id),
        receipt,
      );
    else await this.applyArrival(party);
  }

  private applyDeparture(ids: readonly number[], receipt: TransferEntry['receipt']): void {
    for (const id of ids) removeDeparted(this.hosted.world, id);
    if (receipt) this.hosted.idempotencyCache.add(receipt.voucher, receipt.result);
  }

  private async applyArrival({ passengers, minds }: ArrivalBatch): Promise<void> {
    const { world, map, name } = this.hosted;
    await map.requestLayers(passengers.map(({ traits }) => map.layerOf(traits.classIndex, traits.radius)))?.ready;
    for (const agent of passengers) {
      if (world.agents.slotOf(agent.newId) === undefined && spawnArriving(world, agent, minds)) continue;
      this.context.log.warn({ world: name, agent: agent.newId }, 'an agent could not arrive again');
    }
    for (const agent of passengers) resumeOrders(world, agent);
  }

  /** Another release may refuse what the first one took. The rest is still worth having. */
  private call(
    method: string,
    params: object,
    idempotencyKey: IdempotencyKey | undefined,
  ): Promise<unknown> | undefined {
    const { context, hosted } = this;
    const warn = (error: unknown): undefined => {
      if (hosted.isStopped || !(error instanceof CallError)) throw error;
      context.log.warn({ world: hosted.name, method, error: error.message }, 'a stored call is now refused');
    };
    try {
      const { check, change } = callNamed(method);
      const checked = check({ ...params, world: hosted.name });
      this.reconciler?.adapt(checked);
      const result = change(context, { params: checked, caller: THE_SERVER, idempotencyKey });
      return result instanceof Promise ? result.catch(warn) : undefined;
    } catch (error) {
      return warn(error);
    }
  }
}

function callNamed(method: string): NonNullable<ReturnType<typeof calls.get>> {
  if (!isMethod(method)) throw new CallError('unknownMethod', `there is no call ${quote(method)}`);
  const call = calls.get(method) ?? { check: checkerFor(method), change: changerFor(method) };
  calls.set(method, call);
  return call;
}
