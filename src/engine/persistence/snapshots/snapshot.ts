// Takes a snapshot of a hosted world.

import { type Deferrable, Deferred } from '../../../core/saved.js';
import type { Steps } from '../../../core/steps.js';
import { concatInSteps } from '../../../protocol/long-values.js';
import { commands, queries, SIMULATION_REVISION } from '../../../sim/world/index.js';
import { PendingResult } from '../../dispatch/call-queues.js';
import { runSliced } from '../../dispatch/time-slicing.js';
import type { HostedWorld } from '../../hosting/hosted-world.js';
import { Capture, pack } from './capture.js';
import { CopyMemory } from './copy-memory.js';
import { encodeSnapshot, type Sections, type SnapshotLabel } from './format.js';

/** A guess at what a snapshot will copy: a little more than the last one did, or else what agents usually take. */
const SIZE_GUESS = { growth: 1.1, bytesPerAgent: 320 };

/** Does the part of a snapshot's work that can come before its moment, and returns the memory to copy the world into. */
export function* prepareSnapshot({ world, snapshotBytes }: HostedWorld): Steps<CopyMemory> {
  yield* commands.prepareToSave(world);
  const guess = Math.max(SIZE_GUESS.growth * snapshotBytes, SIZE_GUESS.bytesPerAgent * world.agents.slotCount);
  return yield* CopyMemory.reserve(Math.ceil(guess));
}

/**
 * Copies the world, which must stand still for that. The steps that it returns give the snapshot's bytes, and need no
 * more of it. Those come in pieces, which last until the memory is released.
 */
export function* takeSnapshot(
  hosted: HostedWorld,
  memory: CopyMemory,
  isCheckpoint: boolean,
  enclosed?: number[],
): Steps<Steps<Uint8Array[]>> {
  const { name, fingerprint, landmarkCount, transform, nav } = hosted.map;
  const about: SnapshotLabel = {
    revision: SIMULATION_REVISION,
    map: name,
    fingerprint,
    landmarks: landmarkCount,
    frame: transform,
    classes: nav.classes.map((each) => each.name),
    clock: hosted.clock,
    paused: hosted.isPaused,
  };
  const capture = yield* Capture.of(
    { ...(yield* sectionsOf(hosted)), enclosed, keeping: isCheckpoint ? hostStateOf(hosted) : undefined },
    memory,
  );
  hosted.snapshotBytes = memory.takenBytes;
  return encodeSnapshot(pack(about), capture);
}

/** For a world whose call queue the caller holds. Its clock is held only for the copy. */
export async function snapshotOf(
  hosted: HostedWorld,
  isCheckpoint: boolean,
  mayBeRemapped = !isCheckpoint,
): Promise<PendingResult<{ tick: number; data: Buffer }>> {
  const enclosed = mayBeRemapped ? await runSliced(queries.findEnclosed(hosted.world)) : undefined;
  const memory = await runSliced(prepareSnapshot(hosted));
  return hosted.whenSettled(async () => {
    const { tick } = hosted.world;
    const joined = runSliced(await runSliced(takeSnapshot(hosted, memory, isCheckpoint, enclosed)))
      .then(async (pieces) => ({ tick, data: await runSliced(concatInSteps(pieces)) }))
      .finally(() => runSliced(memory.release()));
    return new PendingResult(joined);
  });
}

export function* sectionsOf({ world, profiles }: HostedWorld): Steps<Record<string, unknown>> {
  const saved: Sections['profiles'] = { version: 1, entries: [...profiles] };
  return { ...(yield* queries.saveWorld(world)), profiles: saved };
}

function hostStateOf({
  name,
  id,
  transfers,
  idempotencyCache,
  arrivals,
}: HostedWorld): Deferrable<Sections['keeping']> {
  const saved = idempotencyCache.save();
  return { version: 1, name, id, transfers, receipts: Deferred.of(() => saved), arrivals: [...arrivals.values()] };
}
