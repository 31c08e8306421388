import { setTimeout as sleep } from 'node:timers/promises';
import { CallError, quote } from '../../core/errors.js';
import type { Context } from '../../engine/context.js';
import type { IdempotencyKey } from '../../engine/dispatch/idempotency.js';
import type { Arrival, DepartureEntry } from '../../engine/persistence/entries.js';
import { bodiesOf, originOf, type TransferItem } from '../../engine/transfer/convert-agents.js';
import {
  arrive,
  beginDeparture,
  endDeparture,
  type RemoteTransfer,
  remoteTransferOf,
  type TransferOutcome,
} from '../../engine/transfer/remote-transfer.js';
import type { BatchResult } from '../../protocol/fields.js';
import type { ClusterContext } from '../context.js';
import { RETRY_MILLISECONDS, unavailable } from '../failures.js';
import type { Router } from '../routing/router.js';
import { withRefusal } from '../storage/last-answers.js';
import { refusalTo, verdictOfDestroyed, verdictOfFailed } from './ownerless-transfer.js';
import type { Ownership } from './ownership.js';

/** Each look at a world that cannot be restored reads its whole journal. */
const SALVAGE_INTERVAL_MILLISECONDS = 2000;

/** The transfers into and out of one world. `engine/remote-transfer.ts` has what they do to it. */
export class TransferCoordinator {
  /** A departure holds the world's lane and waits for the other world. */
  isWaiting = false;
  private readonly ownership: Ownership;
  private readonly context: Context;
  private readonly router: Router;
  private readonly cluster: ClusterContext;
  /** Arrivals that wait for the lane. A waiting departure lets them in, or two worlds could wait for each other. */
  private readonly pendingArrivals = new Set<() => Promise<void>>();
  private lastArrival: Promise<void> = Promise.resolve();

  constructor(ownership: Ownership, context: Context, router: Router, cluster: ClusterContext) {
    this.ownership = ownership;
    this.context = context;
    this.router = router;
    this.cluster = cluster;
  }

  async depart(toWorld: string, tickets: TransferItem[], voucher: IdempotencyKey | undefined): Promise<BatchResult> {
    const { ownership } = this;
    const { hosted } = ownership;
    const known = (): BatchResult | undefined =>
      voucher && (hosted.idempotencyCache.find(voucher) as BatchResult | undefined);
    hosted.requireRunning();
    const earlier = known();
    if (earlier) return earlier;
    // While this world still runs, since the other may be failing over, or may have to build a layer.
    const expected = { world: toWorld, bodies: bodiesOf(hosted, tickets), origin: { ...originOf(hosted), minds: [] } };
    const id = this.router.askOwner('expect', expected, true);
    await Promise.allSettled([id]);
    return ownership.inLane(async () => {
      hosted.requireRunning();
      // The first sending may have been open until now. Then its result stands, even if the other world has gone since.
      const result = known();
      if (result) return result;
      const plan = { to: { name: toWorld, id: await id }, tickets, voucher };
      return this.complete(beginDeparture(this.context, hosted, plan));
    });
  }

  /** For one who holds the lane. It ends only with the other world's answer, or with this tenure. */
  complete(departure: DepartureEntry): Promise<BatchResult> {
    const { hosted } = this.ownership;
    const complete = async (): Promise<BatchResult> => {
      const transfer = remoteTransferOf(hosted, departure);
      this.isWaiting = true;
      for (const enter of this.pendingArrivals) void enter();
      const answer = await this.deliver(departure, transfer).finally(() => {
        this.isWaiting = false;
      });
      await this.lastArrival;
      return endDeparture(hosted, departure, answer);
    };
    const completed = this.orStop(complete());
    hosted.holdClockUntil(completed);
    return completed;
  }

  async arrive(transfer: RemoteTransfer): Promise<Arrival> {
    const { hosted } = this.ownership;
    const { id, name } = transfer.from;
    // What was answered to a world that is gone has been forgotten, and its old owner may only now have woken.
    if (!hosted.arrivals.has(id) && (await this.cluster.directory.read('world', name))?.value.id !== id)
      throw unavailable(`world ${quote(name)} is gone`);
    return new Promise((resolve, reject) => {
      const enter = async (): Promise<void> => {
        if (this.pendingArrivals.delete(enter))
          this.lastArrival = this.lastArrival.then(() => this.acceptArrival(transfer).then(resolve, reject));
        return this.lastArrival;
      };
      this.pendingArrivals.add(enter);
      void (this.isWaiting ? enter() : this.ownership.inLane(enter));
    });
  }

  /** A stopped world cannot journal a refusal, so its record gets it. Otherwise a late repeat could get in after a revival. */
  private async acceptArrival(transfer: RemoteTransfer): Promise<Arrival> {
    const { hosted, stored } = this.ownership;
    try {
      return await this.orStop(arrive(this.context, hosted, transfer));
    } catch (error) {
      if (!(error instanceof CallError && error.code === 'badState')) throw error;
      const refusal = refusalTo(transfer.from, error);
      await stored.change((record) => withRefusal(record, refusal));
      hosted.arrivals.set(refusal.from.id, refusal);
      return refusal;
    }
  }

  private async deliver({ to }: DepartureEntry, transfer: RemoteTransfer): Promise<TransferOutcome> {
    for (; ; await sleep(RETRY_MILLISECONDS, undefined, { ref: false })) {
      this.ownership.hosted.requireAlive();
      try {
        await this.ownership.commit();
        return await this.router.askOwner('arrive', { world: to.name, worldId: to.id, transfer }, true);
      } catch (error) {
        if (!(error instanceof CallError)) throw error;
      }
      const verdict = await this.decideAlone(to, transfer).catch((error) => {
        if (!(error instanceof CallError)) throw error;
      });
      if (verdict) return verdict;
    }
  }

  /** Resolves with nothing while the other world may yet answer. */
  private async decideAlone(to: DepartureEntry['to'], { from }: RemoteTransfer): Promise<TransferOutcome | undefined> {
    const { cluster } = this;
    await this.ownership.commit();
    const record = (await cluster.directory.read('world', to.name))?.value;
    if (record?.id !== to.id) return verdictOfDestroyed(cluster, from, to);
    if (record.fault === undefined) return undefined;
    const verdict = await verdictOfFailed(cluster, from, to, record);
    return verdict ?? sleep(SALVAGE_INTERVAL_MILLISECONDS, undefined, { ref: false });
  }

  /** Any error but a refusal may have left a change half made. */
  private orStop<Value>(work: Promise<Value>): Promise<Value> {
    return work.catch((error) => {
      if (!(error instanceof CallError)) this.ownership.hosted.stop(error);
      throw error;
    });
  }
}
