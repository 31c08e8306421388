import type { BatchResult } from '../../protocol/fields.js';
import type { WorldInfo } from '../../protocol/worlds.js';
import type { Context } from '../context.js';
import type { IdempotencyKey } from '../dispatch/idempotency.js';
import { betweenTicks } from '../dispatch/time-slicing.js';
import { describeWorld } from '../handlers/results/describe-world.js';
import type { HostedWorld } from '../hosting/hosted-world.js';
import type { LoadedMap } from '../hosting/loaded-map.js';
import type { Arrival, DepartureEntry } from '../persistence/entries.js';
import { bodiesOf, originOf, prepareFor, type TransferItem } from '../transfer/convert-agents.js';
import {
  arrive,
  beginDeparture,
  endDeparture,
  type RemoteTransfer,
  remoteTransferOf,
  type TransferOutcome,
} from '../transfer/remote-transfer.js';

/** A loaded map as a cluster sees it. */
export type MapPort = Readonly<Pick<LoadedMap, 'name' | 'stored' | 'builtLayers' | 'describe' | 'withLayers'>>;

/** What a world must know of some agents to build the layers that they will need. */
export type ExpectedAgents = Pick<RemoteTransfer, 'bodies' | 'origin'>;

/** A hosted world as a cluster sees it: its clock, its journal and its transfers, and nothing of the simulation. */
export class WorldPort {
  readonly name: string;
  /** Tells it from an earlier or later world of the same name. */
  readonly id: string;
  readonly map: MapPort;
  /** Its answer to the latest departure of each other world, by that world's id. */
  readonly arrivals: Map<string, Arrival>;
  private readonly context: Context;
  private readonly hosted: HostedWorld;

  constructor(context: Context, hosted: HostedWorld) {
    this.context = context;
    this.hosted = hosted;
    this.name = hosted.name;
    this.id = hosted.id;
    this.map = hosted.map;
    this.arrivals = hosted.arrivals;
  }

  get lastEventSeq(): number {
    return this.hosted.world.events.lastSeq;
  }

  /** The number of its latest departure. */
  get transfers(): number {
    return this.hosted.transfers;
  }

  get isStopped(): boolean {
    return this.hosted.isStopped;
  }

  get isDisposed(): boolean {
    return this.hosted.isDisposed;
  }

  describe(): WorldInfo {
    return describeWorld(this.hosted);
  }

  requireRunning(): void {
    this.hosted.requireRunning();
  }

  requireAlive(): void {
    this.hosted.requireAlive();
  }

  /** Runs `task` in turn with the world's calls. */
  async inQueue<Value>(task: () => Value | Promise<Value>): Promise<Value> {
    return this.context.queues.inWorld(this.name, task);
  }

  startClock(): void {
    this.hosted.goLive();
  }

  holdClockUntil(work: Promise<unknown>): void {
    this.hosted.holdClockUntil(work);
  }

  /** Stops the world after a fault that may have left a change half made. */
  stop(error: unknown): void {
    this.hosted.stop(error);
  }

  /** Hands the journal's buffered entries to the storage. */
  flushJournal(): void {
    this.hosted.journal?.write();
  }

  /** Stops the clock and stores a snapshot, for a world that takes no more calls. */
  async saveLast(): Promise<void> {
    await this.inQueue(() => this.hosted.stopClock());
    await this.context.store?.checkpointers.get(this.hosted)?.saveLast();
  }

  /** Removes the world from this engine. What is stored of it stays. */
  async free(): Promise<void> {
    const { context, hosted, name } = this;
    hosted.abandon();
    await this.inQueue(async () => {
      if (context.worlds.find(name) !== hosted) return;
      context.worlds.delete(name);
      hosted.dispose();
      await context.store?.release(hosted);
    });
  }

  /** The result of an earlier transfer with this key. */
  findTransferResult(key: IdempotencyKey): BatchResult | undefined {
    return this.hosted.idempotencyCache.find(key) as BatchResult | undefined;
  }

  describeDeparting(items: readonly TransferItem[]): ExpectedAgents {
    return { bodies: bodiesOf(this.hosted, items), origin: { ...originOf(this.hosted), minds: [] } };
  }

  async prepareFor({ bodies, origin }: ExpectedAgents): Promise<void> {
    this.requireRunning();
    await prepareFor(this.hosted, [], bodies, origin)?.ready;
  }

  beginDeparture(plan: Parameters<typeof beginDeparture>[2], storedItems: TransferItem[] | Uint8Array): DepartureEntry {
    return beginDeparture(this.context, this.hosted, plan, storedItems);
  }

  transferOf(departure: DepartureEntry): RemoteTransfer | Promise<RemoteTransfer> {
    return betweenTicks(this.hosted, remoteTransferOf(this.hosted, departure));
  }

  endDeparture(departure: DepartureEntry, outcome: TransferOutcome): Promise<BatchResult> {
    return endDeparture(this.hosted, departure, outcome);
  }

  arrive(transfer: RemoteTransfer): Promise<Arrival> {
    return arrive(this.context, this.hosted, transfer);
  }
}
