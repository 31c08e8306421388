import type { Page } from '../../protocol/survey.js';

/** Pages may differ in `mapVersion`. The first one's is the oldest, so it tells when to read again. */
export async function allPages<Each extends Page>(read: (first: number) => Promise<Each>): Promise<Each[]> {
  const pages: Each[] = [];
  for (let next: number | null = 0; next !== null; next = pages[pages.length - 1].next) pages.push(await read(next));
  return pages;
}

/** One bin of every page, copied to where a typed array can start. */
export function joined<Key extends string>(pages: Record<Key, Uint8Array>[], key: Key): ArrayBuffer {
  const whole = new Uint8Array(pages.reduce((sum, page) => sum + page[key].length, 0));
  let at = 0;
  for (const page of pages) {
    whole.set(page[key], at);
    at += page[key].length;
  }
  return whole.buffer;
}

/** A bin may start at any byte of a message, which a typed array does not allow. */
export function aligned(bytes: Uint8Array): ArrayBuffer {
  return new Uint8Array(bytes).buffer;
}
