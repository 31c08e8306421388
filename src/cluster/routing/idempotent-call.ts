// Idempotency for the calls that belong to no single world. Any node may get the repeat.
// A node may die between such a call's effect and the storing of its result. So a call first stores its intent: which very
// map or world it acts on. And what a call makes carries its key, from which the result can be stored later.

import { createHash } from 'node:crypto';
import {
  type HandlerResult,
  type IdempotencyKey,
  PendingResult,
  requireSameCall,
} from '../../engine/cluster-port/index.js';
import { decode, encode } from '../../protocol/codec.js';
import { isUnavailable, winsCompareAndSet } from '../failures.js';
import type { CreatorKey } from '../storage/records.js';
import type { Resources } from '../storage/resources.js';
import { bufferOf } from './parts.js';

/** The digest of a call, and its result or its target. */
type Stored = [digest: string, value: unknown];

/** One try at a call that has a request key. */
export class IdempotentCall {
  readonly key: IdempotencyKey;
  private readonly resources: Resources;
  private readonly hash: string;
  private hasStoredIntent = false;

  constructor(resources: Resources, key: IdempotencyKey) {
    this.resources = resources;
    this.key = key;
    this.hash = createHash('sha256').update(key.key).digest('hex');
  }

  /** `recover` stores the result of an earlier try, if that has made something. */
  async once(perform: () => HandlerResult<unknown>, recover: () => Promise<void>): Promise<unknown> {
    const findResult = (): Promise<unknown> => recover().then(() => this.read(this.hash));
    const known = await findResult();
    if (known !== undefined) return known;
    const keep = async (result: unknown): Promise<unknown> => {
      // The call has been carried out, and its intent is enough for a repeat.
      await create(this.resources, this.hash, [this.key.digest, result]).catch(() => {});
      return result;
    };
    const refuse = async (error: unknown): Promise<unknown> => {
      if (isUnavailable(error)) throw error;
      // Another try may have run beside this one.
      const result = await findResult();
      if (result !== undefined) return result;
      if (this.hasStoredIntent) await this.resources.nats.guard(() => this.resources.keys.delete(intentOf(this.hash)));
      throw error;
    };
    try {
      const handled = await perform();
      return handled instanceof PendingResult ? new PendingResult(handled.result.then(keep, refuse)) : keep(handled);
    } catch (error) {
      return refuse(error);
    }
  }

  /** Takes the id of what has the name now, and resolves with the id that the call's first try found. */
  async pinTarget<Id extends string | number>(present: Id | undefined): Promise<Id | undefined> {
    const key = intentOf(this.hash);
    this.hasStoredIntent = present !== undefined && (await create(this.resources, key, [this.key.digest, present]));
    return this.hasStoredIntent ? present : (((await this.read(key)) as Id | undefined) ?? present);
  }

  /** Resolves with what the record of the new map or world is to carry. */
  async beginCreate(name: string): Promise<CreatorKey> {
    await this.pinTarget(name);
    return { key: this.hash, digest: this.key.digest };
  }

  private async read(key: string): Promise<unknown> {
    const stored = await read(this.resources, key);
    if (stored) requireSameCall(this.key, stored[0]);
    return stored?.[1];
  }
}

/** Stores the result of the call that made a map or a world, unless it is stored or the key has expired. */
export async function completeKey(
  resources: Resources,
  { key, digest }: CreatorKey,
  resultOf: () => unknown,
): Promise<void> {
  if ((await read(resources, key)) || (await read(resources, intentOf(key)))?.[0] !== digest) return;
  const result = await resultOf();
  if (result !== undefined) await create(resources, key, [digest, result]);
}

function intentOf(hash: string): string {
  return `${hash}.intent`;
}

async function read({ nats, keys }: Resources, key: string): Promise<Stored | undefined> {
  const known = await nats.guard(() => keys.get(key));
  return known?.operation === 'PUT' ? (decode(bufferOf(known.value)) as Stored) : undefined;
}

function create({ nats, keys }: Resources, key: string, stored: Stored): Promise<boolean> {
  return nats.guard(() => winsCompareAndSet(keys.create(key, encode(stored))));
}
