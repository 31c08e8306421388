// Snapshots and maps in the object store.

import { createHash } from 'node:crypto';
import type { ObjectInfo, ObjectStorePutOpts } from '@nats-io/obj';
import { readSubject } from './read-subject.js';
import type { Resources } from './resources.js';

export async function putObject(
  { nats, objects }: Resources,
  name: string,
  bytes: Uint8Array,
  options?: ObjectStorePutOpts,
): Promise<void> {
  await nats.guard(() => objects.putBlob({ name, options: { max_chunk_size: nats.partBytes } }, bytes, options));
}

/**
 * Throws a plain `Error` for a damaged object, and `unavailable` if NATS fails. The client's own `get` does neither: it
 * waits for ever for an object that has lost its chunks.
 */
export async function findObject(resources: Resources, name: string): Promise<Buffer | undefined> {
  const info = await infoOf(resources, name);
  if (info === undefined) return undefined;
  const held = await countChunks(resources, info);
  if (held !== info.chunks) throw new Error(`NATS has ${held} of the ${info.chunks} chunks of the object ${name}`);
  const chunks = await readSubject(resources, {
    ...chunksOf(resources, info),
    firstSequence: 1,
    isLast: (_, count) => count === held,
  });
  if (chunks === undefined) throw new Error(`NATS did not deliver every chunk of the object ${name}`);
  const hash = createHash('sha256');
  for (const { data } of chunks) hash.update(data);
  if (!info.digest.startsWith(`SHA-256=${hash.digest('base64url')}`))
    throw new Error(`the object ${name} does not match its digest`);
  return Buffer.concat(chunks.map(({ data }) => data));
}

export async function getObject(resources: Resources, name: string): Promise<Buffer> {
  const bytes = await findObject(resources, name);
  if (bytes === undefined) throw new Error(`the object ${name} is missing from NATS`);
  return bytes;
}

/** Whether it is there with all its chunks, without reading them. */
export async function hasWholeObject(resources: Resources, name: string): Promise<boolean> {
  const info = await infoOf(resources, name);
  return info !== undefined && (await countChunks(resources, info)) === info.chunks;
}

async function infoOf({ nats, objects }: Resources, name: string): Promise<ObjectInfo | undefined> {
  const info = await nats.guard(() => objects.info(name));
  return info && !info.deleted ? info : undefined;
}

function chunksOf({ names }: Resources, { nuid }: ObjectInfo): { stream: string; subject: string } {
  return { stream: `OBJ_${names.objects}`, subject: `$O.${names.objects}.C.${nuid}` };
}

async function countChunks(resources: Resources, info: ObjectInfo): Promise<number> {
  const { stream, subject } = chunksOf(resources, info);
  const { state } = await resources.nats.guard(() => resources.streams.info(stream, { subjects_filter: subject }));
  return state.subjects?.[subject] ?? 0;
}

/** Deleting leaves a marker for good, which a snapshot every few seconds cannot afford. The subject is the store's own. */
export async function removeObject({ nats, objects, streams, names }: Resources, name: string): Promise<void> {
  const token = Buffer.from(name).toString('base64').replaceAll('+', '-').replaceAll('/', '_');
  await nats.guard(async () => {
    await objects.delete(name);
    await streams.purge(`OBJ_${names.objects}`, { filter: `$O.${names.objects}.M.${token}` });
  });
}
