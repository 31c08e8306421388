import { setTimeout as sleep } from 'node:timers/promises';
import { CallError, quote } from '../../core/errors.js';
import {
  type Arrival,
  type DepartureEntry,
  type IdempotencyKey,
  itemsToStore,
  type RemoteTransfer,
  type TransferItem,
  type TransferOutcome,
} from '../../engine/cluster-port/index.js';
import type { BatchResult } from '../../protocol/fields.js';
import type { ClusterContext } from '../context.js';
import { hasCode, RETRY_MILLISECONDS, unavailable } from '../failures.js';
import type { Router } from '../routing/router.js';
import { withRefusal } from '../storage/last-answers.js';
import { outcomeOfDestroyed, outcomeOfFailed, refusalTo } from './ownerless-transfer.js';
import type { Ownership } from './ownership.js';

/** Each poll of a world that cannot be restored reads its whole journal. */
const SALVAGE_INTERVAL_MILLISECONDS = 2000;

/** The transfers into and out of one world. `engine/transfer/remote-transfer.ts` has what they do to it. */
export class TransferCoordinator {
  /** A departure holds the world's queue and waits for the other world. */
  isWaiting = false;
  private readonly ownership: Ownership;
  private readonly router: Router;
  private readonly cluster: ClusterContext;
  /** Arrivals that wait for the queue. A waiting departure lets them in, or two worlds could wait for each other. */
  private readonly pendingArrivals = new Set<() => Promise<void>>();
  private lastArrival: Promise<void> = Promise.resolve();

  constructor(ownership: Ownership, router: Router, cluster: ClusterContext) {
    this.ownership = ownership;
    this.router = router;
    this.cluster = cluster;
  }

  async depart(toWorld: string, items: TransferItem[], key: IdempotencyKey | undefined): Promise<BatchResult> {
    const { hosted } = this.ownership;
    const known = (): BatchResult | undefined => key && hosted.findTransferResult(key);
    hosted.requireRunning();
    const earlier = known();
    if (earlier) return earlier;
    // While this world still runs, since the other may be failing over, or may have to build a layer.
    const id = this.router.askOwner('expect', { world: toWorld, ...hosted.describeDeparting(items) }, true);
    const [storedItems] = await Promise.all([itemsToStore(items), Promise.allSettled([id])]);
    return hosted.inQueue(async () => {
      hosted.requireRunning();
      // The first sending may have been open until now. Then its result stands, even if the other world has gone since.
      const result = known();
      if (result) return result;
      const plan = { to: { name: toWorld, id: await id }, tickets: items, voucher: key };
      return this.complete(hosted.beginDeparture(plan, storedItems));
    });
  }

  /** The caller must hold the world's queue. Only the other world's answer or a lost ownership ends it. */
  complete(departure: DepartureEntry): Promise<BatchResult> {
    const { hosted } = this.ownership;
    const complete = async (): Promise<BatchResult> => {
      const transfer = await hosted.transferOf(departure);
      this.isWaiting = true;
      for (const enter of this.pendingArrivals) void enter();
      const answer = await this.deliver(departure, transfer).finally(() => {
        this.isWaiting = false;
      });
      await this.lastArrival;
      return hosted.endDeparture(departure, answer);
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
      void (this.isWaiting ? enter() : hosted.inQueue(enter));
    });
  }

  /** A stopped world cannot journal a refusal, so its record gets it. Otherwise a late repeat could get in after a revival. */
  private async acceptArrival(transfer: RemoteTransfer): Promise<Arrival> {
    const { hosted, stored } = this.ownership;
    try {
      return await this.orStop(hosted.arrive(transfer));
    } catch (error) {
      if (!hasCode(error, 'badState')) throw error;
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
      const outcome = await this.decideAlone(to, transfer).catch((error) => {
        if (!(error instanceof CallError)) throw error;
      });
      if (outcome) return outcome;
    }
  }

  /** Resolves with nothing while the other world may yet answer. */
  private async decideAlone(to: DepartureEntry['to'], { from }: RemoteTransfer): Promise<TransferOutcome | undefined> {
    const { cluster } = this;
    await this.ownership.commit();
    const record = (await cluster.directory.read('world', to.name))?.value;
    if (record?.id !== to.id) return outcomeOfDestroyed(cluster, from, to);
    if (record.fault === undefined) return undefined;
    const outcome = await outcomeOfFailed(cluster, from, to, record);
    return outcome ?? sleep(SALVAGE_INTERVAL_MILLISECONDS, undefined, { ref: false });
  }

  /** Any error but a refusal may have left a change half made. */
  private orStop<Value>(work: Promise<Value>): Promise<Value> {
    return work.catch((error) => {
      if (!(error instanceof CallError)) this.ownership.hosted.stop(error);
      throw error;
    });
  }
}
