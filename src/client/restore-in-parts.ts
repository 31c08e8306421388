import type { Params, Result } from '../protocol/calls.js';
import type { Client } from './client.js';

/** Well under the limit of one message, so that the server's other callers get their turns between two. */
const PART_BYTES = 64 * 1024 * 1024;

export function needsParts(params: Params<'world.restore'> | undefined): boolean {
  return params?.data instanceof Uint8Array && params.data.length > PART_BYTES;
}

/** All the calls go out at once, so that later ones on that world still come after them. */
export async function restoreInParts(
  client: Client,
  { data, ...params }: Params<'world.restore'>,
): Promise<Result<'world.restore'>> {
  const bytes = data as Uint8Array;
  const uploads: Promise<unknown>[] = [];
  for (let offset = 0; offset < bytes.length; offset += PART_BYTES) {
    const part = bytes.subarray(offset, offset + PART_BYTES);
    uploads.push(client.call('world.upload', { world: params.world, offset, data: part }));
  }
  const [, result] = await Promise.all([Promise.all(uploads), client.call('world.restore', params)]);
  return result;
}
