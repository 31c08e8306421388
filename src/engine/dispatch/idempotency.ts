// Idempotency keys, which let a caller repeat a call whose reply it never got. On the wire one is a `requestKey`.
import { createHash } from 'node:crypto';
import { z } from 'zod';
import { canonical, canonicalInSteps } from '../../core/canonical.js';
import { CallError, quote } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import type { Steps } from '../../core/steps.js';
import { decodeResult, encode } from '../../protocol/codec.js';
import { bytes } from '../../protocol/fields.js';
import { digestOf, encodeInSteps, encodeWholeInSteps } from '../../protocol/long-values.js';

/** A request key, and a digest of the call that it came with. */
export const savedIdempotencyKey = z.object({ key: z.string(), digest: z.string() });
export type IdempotencyKey = z.output<typeof savedIdempotencyKey>;

/** Each is a key, a digest and the encoded result, oldest first. */
export const savedCache = z.array(z.tuple([z.string(), z.string(), bytes]));
export type SavedCache = z.output<typeof savedCache>;

const DIGEST_LENGTH = 16;
/** The keys that a reconnecting client makes are `~session#number`. */
const SESSION = /^~[^#]+(?=#)/;

/** Takes the request key out of a call's params. */
export function splitKey<Params extends object>(
  method: string,
  keyed: Params & { requestKey?: string },
): { params: Params; idempotencyKey?: IdempotencyKey } {
  if (keyed.requestKey === undefined) return { params: keyed };
  const { requestKey, ...params } = keyed;
  return { params: params as Params, idempotencyKey: idempotencyKeyFor(requestKey, method, params) };
}

/** The same for params with long lists. */
export function* splitKeyInSteps<Params extends object>(
  method: string,
  keyed: Params & { requestKey?: string },
): Steps<{ params: Params; idempotencyKey?: IdempotencyKey }> {
  if (keyed.requestKey === undefined) return { params: keyed };
  const { requestKey, ...params } = keyed;
  const digest = yield* digestOf(yield* encodeInSteps([method, yield* canonicalInSteps(params)]));
  return { params: params as Params, idempotencyKey: keyWith(requestKey, digest) };
}

/** Some encoders write a map's keys in another order each time. */
function idempotencyKeyFor(key: string, method: string, params: unknown): IdempotencyKey {
  return keyWith(
    key,
    createHash('sha256')
      .update(encode([method, canonical(params)]))
      .digest(),
  );
}

function keyWith(key: string, digest: Buffer): IdempotencyKey {
  return { key, digest: digest.toString('base64').slice(0, DIGEST_LENGTH) };
}

export function requireSameCall({ key, digest }: IdempotencyKey, known: unknown): void {
  if (known !== digest) throw new CallError('duplicateId', `requestKey: ${quote(key)} was used for another call`);
}

/** The results of the latest calls that had a request key. */
export class IdempotencyCache {
  private readonly byKey = new Map<string, SavedCache[number]>();
  /** A session can repeat only its latest calls. Its older keys go first, so that its flood pushes out nobody else's. */
  private readonly bySession = new Map<string, Set<string>>();
  private readonly capacity: number;
  private bytes = 0;

  constructor(capacity: number) {
    this.capacity = capacity;
  }

  find({ key, digest }: IdempotencyKey): object | undefined {
    const [, known, result] = this.byKey.get(key) ?? [];
    if (result === undefined) return undefined;
    requireSameCall({ key, digest }, known);
    return decodeResult(result) as object;
  }

  add({ key, digest }: IdempotencyKey, result: unknown): void {
    // A copy, or it would hold on to the encoder's whole buffer.
    this.insert([key, digest, new Uint8Array(encode(result))]);
  }

  *addInSteps({ key, digest }: IdempotencyKey, result: unknown): Steps<void> {
    this.insert([key, digest, yield* encodeWholeInSteps(result)]);
  }

  save(): SavedCache {
    return [...this.byKey.values()];
  }

  restore(saved: SavedCache): void {
    for (const [key, digest, result] of saved) this.insert([key, digest, new Uint8Array(result)]);
  }

  private insert(cached: SavedCache[number]): void {
    const { byKey } = this;
    byKey.set(cached[0], cached);
    this.bytes += cached[2].length;
    const session = SESSION.exec(cached[0])?.[0];
    if (session !== undefined) {
      const keys = this.bySession.get(session) ?? new Set();
      this.bySession.set(session, keys.add(cached[0]));
      if (keys.size > LIMITS.callsInFlight) this.evictFirst(keys);
    }
    while (byKey.size > this.capacity || (this.bytes > LIMITS.requestKeyBytes && byKey.size > 1))
      this.evictFirst(byKey.keys());
  }

  private evictFirst([key]: Iterable<string>): void {
    this.bytes -= this.byKey.get(key)?.[2].length ?? 0;
    this.byKey.delete(key);
    const session = SESSION.exec(key)?.[0] ?? '';
    const keys = this.bySession.get(session);
    if (keys?.delete(key) && keys.size === 0) this.bySession.delete(session);
  }
}
