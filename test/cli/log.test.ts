import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync } from 'node:fs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { LogOutput } from '../../src/cli/stderr-log.js';
import { encode } from '../../src/protocol/codec.js';
import { Peer, request } from '../server/harness.js';
import { BIN } from '../support/process.js';

/** Each failed notification is a line of the log, and together they are more than a pipe and the backlog hold. */
async function floodLog(stderr) {
  const child = spawn(process.execPath, [BIN, 'serve', '--stdio', '--workers', '0', '--log-level', 'debug'], {
    stdio: ['pipe', 'pipe', stderr],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const peer = new Peer(child.stdout, child.stdin);
  child.stdin.write(Buffer.concat([...Array(20_000).fill(encode([2, 'world.step', [{ world: 'none' }]])), request(1)]));
  expect(await peer.replies.first(1)).toMatchObject([[1, 1, null, {}]]);
  return child;
}

it.runIf(existsSync('/dev/full'))('serves and stops cleanly with a full disk under the log', async () => {
  const full = openSync('/dev/full', 'w');
  onTestFinished(() => closeSync(full));
  const child = await floodLog(full);
  child.stdin.end();
  expect(await once(child, 'exit')).toEqual([0, null]);
});

it.skipIf(process.platform === 'win32')('serves while nobody reads the log, and then says what was lost', async () => {
  const child = await floodLog('pipe');
  let text = '';
  for await (const chunk of child.stderr) {
    text += chunk;
    if (text.endsWith('lines were lost"}\n')) break;
  }
  const lines = text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(lines.filter(({ msg }) => msg.includes('notification')).length + lines.at(-1).lines).toBe(20_000);
});

it('finishes a line that the disk cut short, once there is space', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let [written, space] = ['', 6];
  const writeSome = (bytes) => {
    if (space === 0) throw new Error('ENOSPC');
    const taken = bytes.subarray(0, space);
    [written, space] = [written + taken, space - taken.length];
    return taken.length;
  };
  const output = new LogOutput(writeSome, () => expect.unreachable());
  for (const line of ['one\n', 'two\n', 'three\n']) output.write(line);
  expect(written).toBe('one\ntw');
  space = 100;
  vi.runOnlyPendingTimers();
  expect(written).toBe('one\ntwo\nthree\n');
});
