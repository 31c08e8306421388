// Snapshots and maps in the object store.

import { bufferOf } from './parts.js';
import type { Resources } from './resources.js';

export async function putObject({ link, objects }: Resources, name: string, bytes: Uint8Array): Promise<void> {
  await link.guard(() => objects.putBlob({ name, options: { max_chunk_size: link.partBytes } }, bytes));
}

/** The client checks it against its digest. */
export async function findObject({ link, objects }: Resources, name: string): Promise<Buffer | undefined> {
  const bytes = await link.guard(() => objects.getBlob(name));
  return bytes === null ? undefined : bufferOf(bytes);
}

export async function getObject(resources: Resources, name: string): Promise<Buffer> {
  const bytes = await findObject(resources, name);
  if (bytes === undefined) throw new Error(`the object ${name} is missing from NATS`);
  return bytes;
}

/** Deleting leaves a marker for good, which a snapshot every few seconds cannot afford. The subject is the store's own. */
export async function removeObject({ link, objects, streams, names }: Resources, name: string): Promise<void> {
  const token = Buffer.from(name).toString('base64').replaceAll('+', '-').replaceAll('/', '_');
  await link.guard(async () => {
    await objects.delete(name);
    await streams.purge(`OBJ_${names.objects}`, { filter: `$O.${names.objects}.M.${token}` });
  });
}
