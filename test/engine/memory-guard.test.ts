import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';

const GUARD = new URL('../../dist/src/engine/dispatch/memory-guard.js', import.meta.url);

/** In a process of its own, since the guard weighs the whole of one. */
function answerAfter(code) {
  const script = `
    import { MemoryGuard } from '${GUARD}';
    const limit = Math.ceil(process.memoryUsage.rss() / 2 ** 20) + 100;
    globalThis.held = Buffer.alloc(200 * 2 ** 20, 1);
    const guard = new MemoryGuard(limit);
    ${code};
    try { guard.check(); console.log('taken'); } catch (error) { console.log(error.message); }`;
  return execFileSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' });
}

it('refuses for memory that is in use, and not for garbage', () => {
  expect(answerAfter('')).toMatch(/^busy: .* memoryMegabytes/);
  expect(answerAfter('globalThis.held = undefined')).toBe('taken\n');
});
