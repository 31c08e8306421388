// Each driver is run against a small server of the test's own, which answers rightly or wrongly as it is told.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { checkEcho } from '../../load/drive/checks.js';
import { driveHttp } from '../../load/drive/http.js';
import { MessageDecoder, packr, REPLY } from '../../load/drive/messages.js';
import { drivePipelined, Script } from '../../load/drive/pipeline.js';
import { percentiles, type Sample } from '../../load/drive/sample.js';
import { type Moves, Scene } from '../../load/drive/scene.js';

const SECONDS = 0.05;
const scene = new Scene(64, 100);
const nextRequest = (): Moves => scene.moves(1, 1);

describe('the pipelined driver', () => {
  const script = new Script(nextRequest);

  async function driveAgainst(answer: (id: number, params: unknown) => unknown[]): Promise<Sample> {
    const folder = mkdtempSync(join(tmpdir(), 'marchfield-test-'));
    const path = join(folder, 'test.sock');
    const server = createServer((socket) => {
      const decoder = new MessageDecoder();
      socket.on('error', () => socket.destroy());
      socket.on('data', (chunk: Buffer) => {
        const requests = decoder.take(chunk) as [number, number, string, unknown[]][];
        socket.write(Buffer.concat(requests.reverse().map(([, id, , [params]]) => packr.pack(answer(id, params)))));
      });
    });
    onTestFinished(() => {
      server.close();
      rmSync(folder, { recursive: true });
    });
    await once(server.listen(path), 'listening');
    return drivePipelined(path, script, checkEcho, SECONDS);
  }

  it('counts every reply once, in whatever order they come', async () => {
    let answered = 0;
    const sample = await driveAgainst((id, params) => {
      answered++;
      return [REPLY, id, null, params];
    });
    expect(sample.latenciesMs).toHaveLength(answered);
  });

  it.each<[string, (id: number, params: unknown) => unknown[]]>([
    ['the call failed', (id, params) => [REPLY, id, id === 1000 ? 'busy: try later' : null, params]],
    ['answers no waiting request', () => [REPLY, 0, null, script.requests[0]]],
    ['the echo differs', (id) => [REPLY, id, null, script.requests[0]]],
  ])('fails with "%s"', async (fault, answer) => {
    await expect(driveAgainst(answer)).rejects.toThrow(fault);
  });
});

describe('the HTTP driver', () => {
  async function driveAgainst(status: number, answer: (body: Buffer) => Buffer): Promise<Sample> {
    const server = createHttpServer((request, response) => {
      const respond = (body: Buffer): void => {
        const bytes = answer(body);
        response.writeHead(status).write(bytes.subarray(0, 5));
        response.end(bytes.subarray(5));
      };
      buffer(request).then(respond, () => response.destroy());
    });
    onTestFinished(() => void server.close());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    return driveHttp({ url, method: 'orders.submit', connections: 3, nextRequest, check: checkEcho }, SECONDS);
  }

  it('varies its bodies, and holds each reply against its own request', async () => {
    const bodies: string[] = [];
    const sample = await driveAgainst(200, (body) => {
      bodies.push(body.toString('hex'));
      return body;
    });
    expect(sample.latenciesMs.length).toBeGreaterThan(0);
    expect(new Set(bodies).size).toBeGreaterThan(0.9 * bodies.length);
  });

  it('fails on a wrong body', async () => {
    await expect(driveAgainst(200, () => packr.pack(nextRequest()))).rejects.toThrow('the echo differs');
  });

  it('fails on a refusal, and shows it', async () => {
    const refuse = (): Buffer => packr.pack({ error: 'busy: try later' });
    await expect(driveAgainst(503, refuse)).rejects.toThrow(/status is 503.*busy: try later/s);
  });
});

it('decodes a stream that is cut at any byte', () => {
  const messages = [1, 300, 70_000].map((id) => [REPLY, id, null, nextRequest()]);
  const bytes = Buffer.concat(messages.map((message) => packr.pack(message)));
  for (let cut = 1; cut < bytes.length; cut++) {
    const decoder = new MessageDecoder();
    expect([...decoder.take(bytes.subarray(0, cut)), ...decoder.take(bytes.subarray(cut))]).toEqual(messages);
  }
});

it('takes percentiles by rank', () => {
  expect(percentiles([10, 9, 8, 7, 6, 5, 4, 3, 2, 1], [0.5, 0.9, 0.99, 1])).toEqual([5, 9, 10, 10]);
});
