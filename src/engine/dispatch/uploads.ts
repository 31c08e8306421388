import { CallError, quote } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { concatInSteps } from '../../protocol/long-values.js';
import { runSliced } from './time-slicing.js';

interface Upload {
  readonly parts: Uint8Array[];
  readonly expiry: NodeJS.Timeout;
  bytes: number;
}

/** The snapshots that are coming in parts, by the name of the world that each is to become. */
export class Uploads {
  private readonly byWorld = new Map<string, Upload>();
  private bytes = 0;

  /** A part at offset 0 starts afresh. Returns how much of the snapshot is there. */
  add(world: string, offset: number, part: Uint8Array): number {
    if (offset === 0) this.delete(world);
    const held = this.byWorld.get(world)?.bytes ?? 0;
    if (offset !== held) throw new CallError('badParams', `offset: ${held} bytes have come for world ${quote(world)}`);
    if (this.bytes + part.length > LIMITS.uploadBytes)
      throw new CallError('tooLarge', `the limit uploadBytes of ${LIMITS.uploadBytes} is reached`);
    if (!this.byWorld.has(world) && this.byWorld.size >= LIMITS.worlds)
      throw new CallError('tooLarge', `there are uploads for as many as the limit worlds of ${LIMITS.worlds}`);
    const upload = this.byWorld.get(world) ?? this.begin(world);
    upload.expiry.refresh();
    upload.parts.push(part);
    upload.bytes += part.length;
    this.bytes += part.length;
    return upload.bytes;
  }

  /** Joins the parts, if there are several. */
  async get(world: string): Promise<Uint8Array> {
    const parts = this.byWorld.get(world)?.parts;
    if (!parts) throw new CallError('badParams', `data: give it, or upload a snapshot for world ${quote(world)} first`);
    if (parts.length > 1) parts.splice(0, parts.length, await runSliced(concatInSteps(parts)));
    return parts[0];
  }

  delete(world: string): void {
    const upload = this.byWorld.get(world);
    clearTimeout(upload?.expiry);
    this.bytes -= upload?.bytes ?? 0;
    this.byWorld.delete(world);
  }

  private begin(world: string): Upload {
    const expiry = setTimeout(() => this.delete(world), 1000 * LIMITS.messageSeconds).unref();
    const upload = { parts: [], expiry, bytes: 0 };
    this.byWorld.set(world, upload);
    return upload;
  }
}
