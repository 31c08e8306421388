// The request keys of the calls that belong to no one world. Any node may get the repeat.
import { createHash } from 'node:crypto';
import { Later, type Turn } from '../../engine/lanes.js';
import { requireSameCall, type Voucher } from '../../engine/receipts.js';
import { decode, encode } from '../../protocol/codec.js';
import { bufferOf } from './parts.js';
import type { Resources } from './resources.js';

export async function once(
  { link, keys }: Resources,
  voucher: Voucher,
  perform: () => Turn<unknown>,
): Promise<unknown> {
  const key = createHash('sha256').update(voucher.key).digest('hex');
  const known = await link.guard(() => keys.get(key));
  if (known?.operation === 'PUT') {
    const [digest, result] = decode(bufferOf(known.value)) as [string, unknown];
    requireSameCall(voucher, digest);
    return result;
  }
  const keep = async (result: unknown): Promise<unknown> => {
    // The call has been carried out, so a failure costs only its key.
    await link.guard(() => keys.put(key, encode([voucher.digest, result]))).catch(() => {});
    return result;
  };
  const turn = await perform();
  return turn instanceof Later ? new Later(turn.result.then(keep)) : keep(turn);
}
