import { quote } from '../../core/errors.js';
import type { Caller, WorldPort } from '../../engine/cluster-port/index.js';
import { NotHere, unavailable } from '../failures.js';
import type { StoredWorld } from '../storage/stored-world.js';
import type { Lease } from './lease.js';

/** One connection, somewhere in the cluster, as a world knows it. */
interface RemoteCaller {
  readonly caller: Caller;
  /** The sequence number of its last call that was admitted. */
  sequence: number;
}

/** Where a forwarded call stands among those of its connection. */
export interface CallOrder {
  readonly caller: string;
  readonly isReadOnly: boolean;
  readonly encoding?: Caller['encoding'] | null;
  /** Its sequence number. */
  readonly ticket: number;
  /** The sequence number of the call that must have been admitted before, or 0. */
  readonly previous: number;
}

/** A caller is remembered for a generation after its last call. If it is forgotten too soon, it resends a call. */
const CALLERS_PER_GENERATION = 4096;

/** This node's ownership of one world, for one epoch. */
export class Ownership {
  readonly stored: StoredWorld;
  readonly hosted: WorldPort;
  /** While `leaving` it takes no more calls. What was said before it `left` stands, and after `lost` nothing does. */
  state: 'open' | 'leaving' | 'left' | 'lost' = 'open';
  isDestroyed = false;
  /** Stops taking the world's requests from NATS, before the next owner starts to. */
  drainRpc: () => Promise<unknown> = async () => {};
  /** What must stop when the world goes. */
  readonly onEnd = new Set<() => void>();
  private readonly lease: Lease;
  private readonly calls = new Set<Promise<unknown>>();
  private callers = new Map<string, RemoteCaller>();
  private olderCallers = new Map<string, RemoteCaller>();

  constructor(stored: StoredWorld, lease: Lease) {
    this.stored = stored;
    this.hosted = stored.hosted;
    this.lease = lease;
  }

  get isOver(): boolean {
    return this.state === 'left' || this.state === 'lost';
  }

  get isServing(): boolean {
    return this.state === 'open' && this.lease.isHeld(this.stored.node);
  }

  /** Throws unless the caller's earlier calls have all been admitted here. */
  admit({ caller, isReadOnly, encoding, ticket: sequence, previous }: CallOrder): Caller {
    const known = this.callers.get(caller) ??
      this.olderCallers.get(caller) ?? { caller: { isReadOnly, encoding: encoding ?? undefined }, sequence: 0 };
    if (previous !== 0 && known.sequence !== previous) throw new NotHere('an earlier call has not arrived');
    known.sequence = sequence;
    if (this.callers.set(caller, known).size >= CALLERS_PER_GENERATION)
      [this.olderCallers, this.callers] = [this.callers, new Map()];
    return known.caller;
  }

  /** Does a call's work, and lets out neither its result nor its refusal before the journal holds what they tell of. */
  answer<Value>(work: () => Value | Promise<Value>): Promise<Value> {
    const answer = async (): Promise<Value> => {
      try {
        return await work();
      } finally {
        await this.commit().finally(() => this.calls.delete(answered));
      }
    };
    const answered: Promise<Value> = answer();
    this.calls.add(answered);
    return answered;
  }

  /** After it, no failover undoes what has happened so far. */
  async commit(): Promise<void> {
    const { stored, hosted } = this;
    if (this.state === 'left') return;
    if (this.state === 'lost') throw unavailable(`world ${quote(stored.name)} has been taken from node ${stored.node}`);
    // Its journal is closed, and what the stop cut short is for the next owner to finish.
    if (hosted.isDisposed && !this.isDestroyed) throw unavailable(`node ${stored.node} has stopped`);
    hosted.flushJournal();
    await stored.journal.sync();
    this.lease.require(stored.node);
  }

  /** For an ownership that is `leaving`, since otherwise more calls keep coming. */
  async callsAnswered(): Promise<void> {
    while (this.calls.size > 0) await Promise.allSettled(this.calls);
  }

  /** Frees the world here. What is stored of it stays. */
  async end(state: 'left' | 'lost'): Promise<void> {
    if (this.isOver) return;
    this.state = state;
    if (state === 'lost')
      this.stored.journal.end(unavailable(`world ${quote(this.stored.name)} has been taken from this node`));
    for (const stop of this.onEnd) stop();
    await this.hosted.free();
  }
}
