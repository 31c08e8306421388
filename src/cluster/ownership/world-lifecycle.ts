// The calls that make, move and end a world. With a key, each acts only on the world that its first try found.

import { CallError } from '../../core/errors.js';
import { wideInteger } from '../../engine/dispatch/wire.js';
import { nameTaken, unknownName } from '../../engine/hosting/registry.js';
import type { Commons } from '../commons.js';
import { isUnavailable, NotHere } from '../failures.js';
import type { Gate } from '../routing/cluster-calls.js';
import type { Making } from '../routing/operations.js';
import { completeKey, type KeyedCall } from '../routing/request-keys.js';
import { leaveLastAnswers, salvageAnswers } from '../storage/last-answers.js';
import { isStillFailed, type WorldRecord } from '../storage/records.js';
import { clearAway } from '../storage/stored-world.js';

export async function makeWorld(
  { directory, router, placer, maps }: Gate,
  { method, params, map }: Pick<Making, 'method' | 'params' | 'map'>,
  keyed: KeyedCall | undefined,
): Promise<unknown> {
  const digest = await maps.digestOf(map);
  await directory.catchUp();
  if (directory.find('world', params.world)) throw nameTaken('world', params.world);
  const maker = await keyed?.beginMaking(params.world);
  for (const tried: string[] = []; ; ) {
    try {
      return await placer.onBest((node) => {
        tried.push(node);
        return router.peers.ask(node, 'make', { method, params, map, digest, maker });
      }, tried);
    } catch (error) {
      if (!(error instanceof NotHere)) throw error;
    }
  }
}

export async function completeKeyOfWorld({ resources, directory }: Commons, world: string): Promise<void> {
  const madeBy = (await directory.read('world', world))?.value.madeBy;
  if (madeBy) await completeKey(resources, madeBy, () => ({ world, tick: wideInteger(madeBy.tick) }));
}

export async function targetIdOf({ directory }: Commons, world: string, keyed: KeyedCall | undefined): Promise<string> {
  const present = (await directory.read('world', world))?.value.id;
  const id = keyed ? await keyed.aimAt(present) : present;
  if (id === undefined) throw unknownName('world', world);
  return id;
}

export async function destroyWorld(gate: Gate, world: string, keyed: KeyedCall | undefined): Promise<void> {
  const id = await targetIdOf(gate, world, keyed);
  // Once the record is gone, nothing else tells a repeat of that call not to make the world again.
  await completeKeyOfWorld(gate, world);
  while (!(await tryToDestroy(gate, world, id)));
  await gate.directory.catchUp().catch(() => {});
}

/** Resolves with whether the world of that id is gone. */
async function tryToDestroy(gate: Gate, world: string, worldId: string): Promise<boolean> {
  const { directory, router } = gate;
  const record = (await directory.read('world', world))?.value;
  if (record?.id !== worldId) return true;
  try {
    if (record.fault !== undefined) return await removeFailed(gate, world, record);
    await router.askOwner('destroy', { world, worldId }, true);
    return true;
  } catch (error) {
    if (!(isUnavailable(error) || (error instanceof CallError && error.code === 'unknownWorld'))) throw error;
    // It may have gone, failed or been tried again meanwhile.
    const present = (await directory.read('world', world))?.value;
    const isChanged =
      present?.fault !== record.fault || (record.fault !== undefined && present?.epoch !== record.epoch);
    if (present?.id === worldId && !isChanged) throw error;
    return false;
  }
}

/** Resolves with false if a node has tried to restore it meanwhile. */
async function removeFailed(commons: Commons, world: string, record: WorldRecord): Promise<boolean> {
  const { resources, directory } = commons;
  await leaveLastAnswers(commons, world, record, await salvageAnswers(resources, record));
  const removed = await directory.remove('world', world, (present) => isStillFailed(present, record));
  if (removed) await clearAway(resources, removed);
  return removed !== undefined;
}
