import { setTimeout as sleep } from 'node:timers/promises';
import { CallError, quote } from '../../core/errors.js';
import type { Context } from '../../engine/context.js';
import type { Voucher } from '../../engine/receipts.js';
import {
  arrive,
  beginDeparture,
  endDeparture,
  type RemoteTransfer,
  remoteTransferOf,
  type Verdict,
} from '../../engine/remote-transfer.js';
import type { Arrival, DepartureEntry } from '../../engine/store/entries.js';
import { bodiesOf, originOf, type TransferItem } from '../../engine/travellers.js';
import type { BatchResult } from '../../protocol/fields.js';
import type { Commons } from './commons.js';
import { MILLISECONDS_BETWEEN_TRIES, unavailable } from './failures.js';
import { findLastAnswer } from './last-answers.js';
import type { Router } from './router.js';
import type { Tenure } from './tenure.js';

/** The transfers into and out of one world. `engine/remote-transfer.ts` has what they do to it. */
export class Border {
  /** A departure holds the world's lane and waits for the other world. */
  isWaiting = false;
  private readonly tenure: Tenure;
  private readonly context: Context;
  private readonly router: Router;
  private readonly commons: Commons;
  /** Arrivals that wait for the lane. A waiting departure lets them in, or two worlds could wait for each other. */
  private readonly knocking = new Set<() => Promise<void>>();
  private lastArrival: Promise<void> = Promise.resolve();

  constructor(tenure: Tenure, context: Context, router: Router, commons: Commons) {
    this.tenure = tenure;
    this.context = context;
    this.router = router;
    this.commons = commons;
  }

  async depart(toWorld: string, tickets: TransferItem[], voucher: Voucher | undefined): Promise<BatchResult> {
    const { tenure } = this;
    const { hosted } = tenure;
    const known = (): BatchResult | undefined => voucher && (hosted.receipts.find(voucher) as BatchResult | undefined);
    hosted.requireRunning();
    const earlier = known();
    if (earlier) return earlier;
    // While this world still runs, since the other may be failing over, or may have to build a layer.
    const expected = { world: toWorld, bodies: bodiesOf(hosted, tickets), origin: { ...originOf(hosted), minds: [] } };
    const to = { name: toWorld, id: await this.router.askOwner('expect', expected, true) };
    return tenure.inLane(() => {
      hosted.requireRunning();
      return known() ?? this.complete(beginDeparture(this.context, hosted, { to, tickets, voucher }));
    });
  }

  /** For one who holds the lane. It ends only with the other world's answer, or with this tenure. */
  complete(departure: DepartureEntry): Promise<BatchResult> {
    const { hosted } = this.tenure;
    const complete = async (): Promise<BatchResult> => {
      const transfer = remoteTransferOf(hosted, departure);
      this.isWaiting = true;
      for (const enter of this.knocking) void enter();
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
    const { hosted } = this.tenure;
    const { id, name } = transfer.from;
    // What was answered to a world that is gone has been forgotten, and its old owner may only now have woken.
    if (!hosted.arrivals.has(id) && (await this.commons.directory.read('world', name))?.value.id !== id)
      throw unavailable(`world ${quote(name)} is gone`);
    return new Promise((resolve, reject) => {
      const enter = async (): Promise<void> => {
        if (this.knocking.delete(enter))
          this.lastArrival = this.lastArrival.then(() =>
            this.orStop(arrive(this.context, hosted, transfer)).then(resolve, reject),
          );
        return this.lastArrival;
      };
      this.knocking.add(enter);
      void (this.isWaiting ? enter() : this.tenure.inLane(enter));
    });
  }

  private async deliver({ to }: DepartureEntry, transfer: RemoteTransfer): Promise<Verdict> {
    for (; ; await sleep(MILLISECONDS_BETWEEN_TRIES, undefined, { ref: false })) {
      this.tenure.hosted.requireAlive();
      try {
        await this.tenure.commit();
        return await this.askToTakeIn(to, transfer);
      } catch (error) {
        if (!(error instanceof CallError)) throw error;
      }
    }
  }

  /** If it throws, the agents may have got in or not. */
  private async askToTakeIn({ name, id }: DepartureEntry['to'], transfer: RemoteTransfer): Promise<Verdict> {
    try {
      return await this.router.askOwner('arrive', { world: name, worldId: id, transfer }, true);
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      const refused = { errors: [], refusal: { code: error.code, detail: error.detail } };
      // A stopped world would have told of those who got in before.
      if (error.code === 'badState') return refused;
      if (error.code !== 'unknownWorld') throw error;
      return (await findLastAnswer(this.commons.resources, id, transfer.from)) ?? refused;
    }
  }

  /** Any error but a refusal may have left a change half made. */
  private orStop<Value>(work: Promise<Value>): Promise<Value> {
    return work.catch((error) => {
      if (!(error instanceof CallError)) this.tenure.hosted.stop(error);
      throw error;
    });
  }
}
