// The calls that make, move and end a world. With a key, each acts only on the world that its first try found.

import { nameTaken, unknownName, wideInteger } from '../../engine/cluster-port/index.js';
import type { ClusterContext } from '../context.js';
import { hasCode, NotHere } from '../failures.js';
import type { GatewayContext } from '../routing/cluster-calls.js';
import { completeKey, type IdempotentCall } from '../routing/idempotent-call.js';
import type { CreateRequest } from '../routing/operations.js';
import { leaveLastAnswers, salvageAnswers } from '../storage/last-answers.js';
import { isStillFailed, type WorldRecord } from '../storage/records.js';
import { removeStoredData } from '../storage/stored-world.js';

export async function createWorld(
  { directory, router, placer, maps }: GatewayContext,
  { method, params, map }: Pick<CreateRequest, 'method' | 'params' | 'map'>,
  idempotent: IdempotentCall | undefined,
): Promise<unknown> {
  const digest = await maps.digestOf(map);
  await directory.catchUp();
  if (directory.find('world', params.world)) throw nameTaken('world', params.world);
  const maker = await idempotent?.beginCreate(params.world);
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

export async function completeKeyOfWorld({ resources, directory }: ClusterContext, world: string): Promise<void> {
  const madeBy = (await directory.read('world', world))?.value.madeBy;
  if (madeBy) await completeKey(resources, madeBy, () => ({ world, tick: wideInteger(madeBy.tick) }));
}

export async function targetIdOf(
  { directory }: ClusterContext,
  world: string,
  idempotent: IdempotentCall | undefined,
): Promise<string> {
  const present = (await directory.read('world', world))?.value.id;
  const id = idempotent ? await idempotent.pinTarget(present) : present;
  if (id === undefined) throw unknownName('world', world);
  return id;
}

export async function destroyWorld(
  gateway: GatewayContext,
  world: string,
  idempotent: IdempotentCall | undefined,
): Promise<void> {
  const id = await targetIdOf(gateway, world, idempotent);
  // Once the record is gone, nothing else tells a repeat of that call not to make the world again.
  await completeKeyOfWorld(gateway, world);
  while (!(await tryToDestroy(gateway, world, id)));
  await gateway.directory.catchUp().catch(() => {});
}

/** Resolves with whether the world of that id is gone. */
async function tryToDestroy(gateway: GatewayContext, world: string, worldId: string): Promise<boolean> {
  const { directory, router } = gateway;
  const record = (await directory.read('world', world))?.value;
  if (record?.id !== worldId) return true;
  try {
    if (record.fault !== undefined) return await removeFailed(gateway, world, record);
    await router.askOwner('destroy', { world, worldId }, true);
    return true;
  } catch (error) {
    if (!hasCode(error, 'unavailable', 'unknownWorld')) throw error;
    // It may have gone, failed or been tried again meanwhile.
    const present = (await directory.read('world', world))?.value;
    const isChanged =
      present?.fault !== record.fault || (record.fault !== undefined && present?.epoch !== record.epoch);
    if (present?.id === worldId && !isChanged) throw error;
    return false;
  }
}

/** Resolves with false if a node has tried to restore it meanwhile. */
async function removeFailed(cluster: ClusterContext, world: string, record: WorldRecord): Promise<boolean> {
  const { resources, directory } = cluster;
  await leaveLastAnswers(cluster, world, record, await salvageAnswers(resources, record));
  const removed = await directory.remove('world', world, (present) => isStillFailed(present, record));
  if (removed) await removeStoredData(resources, removed);
  return removed !== undefined;
}
