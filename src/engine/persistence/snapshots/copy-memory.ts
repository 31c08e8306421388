// The memory that a world is copied into while it is saved. It is made of resizable buffers, whose pages come straight
// from the system and go back to it on demand. A plain buffer stays until the next full collection, and after that
// glibc keeps its pages, so a server that took snapshots would grow with each.
/// <reference lib="es2024.arraybuffer" />
import type { Steps } from '../../../core/steps.js';

/** About a millisecond of finding pages, or of giving them back. */
const BYTES_PER_STEP = 1024 * 1024;
const ALIGNMENT = 8;

export class CopyMemory {
  /** What has been taken, which is what the next copy of this world will want to have reserved. */
  takenBytes = 0;
  private readonly blocks: ArrayBuffer[] = [];
  /** Of the first block. */
  private reservedBytes = 0;

  /** The system finds a page only when it is first written to, which takes longer than the copy. This does that ahead. */
  static *reserve(bytes: number): Steps<CopyMemory> {
    const memory = new CopyMemory();
    const pages = new Uint8Array(memory.addBlock(bytes));
    memory.reservedBytes = bytes;
    for (let at = 0; at < bytes; at += BYTES_PER_STEP) {
      pages.fill(0, at, at + BYTES_PER_STEP);
      yield;
    }
    return memory;
  }

  /** What does not fit in the reserve gets a block of its own. */
  take(bytes: number): { buffer: ArrayBuffer; offset: number } {
    const offset = this.takenBytes;
    this.takenBytes += Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
    if (this.takenBytes <= this.reservedBytes) return { buffer: this.blocks[0], offset };
    return { buffer: this.addBlock(bytes), offset: 0 };
  }

  /** Every array in it is empty afterwards. */
  *release(): Steps<void> {
    this.reservedBytes = 0;
    for (const block of this.blocks.splice(0)) {
      while (block.byteLength > 0) {
        block.resize(Math.max(0, block.byteLength - BYTES_PER_STEP));
        yield;
      }
    }
  }

  private addBlock(bytes: number): ArrayBuffer {
    const block = new ArrayBuffer(bytes, { maxByteLength: bytes });
    this.blocks.push(block);
    return block;
  }
}
