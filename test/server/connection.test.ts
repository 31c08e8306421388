import { PassThrough, Writable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { CallError } from '../../src/core/errors.js';
import { encode } from '../../src/protocol/codec.js';
import { Connection } from '../../src/server/rpc/connection.js';
import type { ServerContext } from '../../src/server/service.js';
import { holdCalls, Inbox, listen, Peer, request, requests, testContext } from './harness.js';

/** A connection over two streams in memory, as stdio has. */
function overPipes(context: ServerContext): Peer {
  const [input, output] = [new PassThrough(), new PassThrough()];
  new Connection(input, output, context);
  return new Peer(output, input);
}

const TRANSPORTS: Record<string, (context: ServerContext) => Promise<Peer>> = {
  'a Unix socket': async (context) => Peer.connect({ path: (await listen(context)).socket }),
  TCP: async (context) => Peer.connect((await listen(context)).tcp),
  'a pair of pipes': async (context) => overPipes(context),
};

const echoed = (id: number, params: unknown = {}): unknown[] => [1, id, null, { method: 'hello', params }];
const refused = (id: number, error: RegExp): unknown[] => [1, id, expect.stringMatching(error), null];

describe.each(Object.entries(TRANSPORTS))('over %s', (_, open) => {
  it('answers pipelined calls', async () => {
    const replies = await (await open(testContext())).exchange(requests(5000));
    expect(replies).toEqual(Array.from({ length: 5000 }, (_, id) => echoed(id)));
  });

  it('answers a slow call after the peer has closed its half, and lets a quick one overtake it', async () => {
    const { call, held } = holdCalls();
    const peer = await open(testContext((method, params) => (method === 'hello' ? 'quick' : call(method, params))));
    const ended = peer.exchange(request(1, 'map.load'), request(2));
    await peer.replies.first(1);
    await nextTurn();
    held.items[0].resolve('slow');
    expect(await ended).toEqual([
      [1, 2, null, 'quick'],
      [1, 1, null, 'slow'],
    ]);
  });

  it('answers what came before a message that is too large, says why, and ends', async () => {
    const peer = await open(testContext());
    const tooLarge = Buffer.of(0x94, 0, 2, 0xdb, 0xff, 0xff, 0xff, 0xff);
    peer.output.write(Buffer.concat([request(1), tooLarge, Buffer.alloc(300_000), request(3)]));
    expect(await peer.ended).toEqual([echoed(1), refused(2, /^tooLarge: .*messageBytes/)]);
  });
});

describe('a request', () => {
  it('may give its method as bin, and no params', async () => {
    const replies = await overPipes(testContext()).exchange(encode([0, 1, Buffer.from('hello'), []]));
    expect(replies).toEqual([echoed(1)]);
  });

  it('gets an id past 32 bits back as an integer', async () => {
    const [input, output] = [new PassThrough(), new PassThrough()];
    new Connection(
      input,
      output,
      testContext(() => 5),
    );
    input.end(encode([0, 2n ** 40n, 'hello', []]));
    expect(Buffer.concat(await output.toArray())).toEqual(Buffer.from(encode([1, 2n ** 40n, null, 5])));
  });

  it.each([[null], [{}], [[1]], [[[]]], [[null]], [[Buffer.of(1)]], [[{}, {}]]])(
    'with %j in place of [params] fails alone',
    async (args) => {
      const replies = await overPipes(testContext()).exchange(encode([0, 1, 'hello', args]), request(2));
      expect(replies).toEqual([refused(1, /^badParams: params/), echoed(2)]);
    },
  );

  it('is told a refusal, whether thrown or rejected', async () => {
    const error = new CallError('unknownWorld', '"x"');
    const context = testContext((method) => {
      if (method === 'hello') throw error;
      return Promise.reject(error);
    });
    const replies = await overPipes(context).exchange(request(1), request(2, 'world.step'));
    expect(replies).toEqual([refused(1, /^unknownWorld: "x"$/), refused(2, /^unknownWorld: "x"$/)]);
  });

  it('is told of a result that cannot be encoded, whose cause goes to the log', async () => {
    const context = testContext(() => Symbol('no wire form'));
    expect(await overPipes(context).exchange(request(1))).toEqual([refused(1, /^internal: /)]);
    expect(context.logged).toMatchObject([{ err: { message: expect.stringContaining('symbol') } }]);
  });
});

describe('a notification', () => {
  it('runs in its turn and gets no reply', async () => {
    const methods: string[] = [];
    const peer = overPipes(testContext((method) => methods.push(method)));
    expect(await peer.exchange(encode([2, 'world.step', [{}]]), request(1))).toEqual([[1, 1, null, 2]]);
    expect(methods).toEqual(['world.step', 'hello']);
  });

  it('is counted and ignored if unknown, whatever its params', async () => {
    const context = testContext();
    const unknown = [encode([2, 'nvim_set_client_info', ['x', 1]]), encode([2, 'constructor', 7])];
    expect(await overPipes(context).exchange(...unknown, request(1))).toEqual([echoed(1)]);
    expect(context.counters.unknownNotifications).toBe(2);
    expect(context.logged).toEqual([]);
  });

  it('is logged if it fails, but cannot flood the log', async () => {
    const context = testContext(() => Promise.reject(new CallError('unknownWorld', '"x"')));
    expect(await overPipes(context).exchange(...Array(50).fill(encode([2, 'world.step', []])))).toEqual([]);
    expect(context.counters.failedNotifications).toBe(50);
    expect(context.logged).toHaveLength(10);
    expect(context.logged[0]).toMatchObject({ error: 'unknownWorld: "x"', msg: expect.stringContaining('world.step') });
  });
});

describe('bytes that are not a call', () => {
  it.each([
    ['a line of text', Buffer.from('hello there\r\n'), false],
    ['a reply', encode([1, 9, null, null]), false],
    ['an id that is text', encode([0, 'a', 'hello', []]), false],
    ['a request with no params', encode([0, 9, 'hello']), true],
    ['a method that is a number', encode([0, 9, 5, []]), true],
    ['a timestamp extension', request(9, 'hello', { at: new Date(0) }), true],
    ['a map as a key', request(9, 'hello', new Map([[{}, 1]])), true],
  ])('%s ends that connection and no other', async (_, bytes, isAnswered) => {
    const { socket } = await listen(testContext());
    const [broken, other] = [await Peer.connect({ path: socket }), await Peer.connect({ path: socket })];
    broken.output.write(Buffer.concat([bytes, request(10)]));
    expect(await broken.ended).toEqual(isAnswered ? [refused(9, /^badMessage: /)] : []);
    expect(await other.exchange(request(1))).toEqual([echoed(1)]);
  });

  it('include a request that the end of input cuts short', async () => {
    const replies = await overPipes(testContext()).exchange(request(9).subarray(0, -1));
    expect(replies).toEqual([refused(9, /^badMessage: the input ended/)]);
  });
});

describe('back-pressure', () => {
  it('stops reading at the limit of calls in flight, and refuses none', async () => {
    const { call, held } = holdCalls();
    const peer = overPipes(testContext(call, { callsInFlight: 4 }));
    const ended = peer.exchange(requests(10));
    await held.first(4);
    await nextTurn();
    expect(held.items).toHaveLength(4);
    expect((peer.output as PassThrough).isPaused()).toBe(true);
    for (let id = 0; id < 10; id++) (await held.first(id + 1))[id].resolve(id);
    expect(await ended).toEqual(Array.from({ length: 10 }, (_, id) => [1, id, null, id]));
  });

  it('takes no calls while replies lie unread, and goes on when they are read', async () => {
    const calls = new Inbox<string>();
    const [input, output] = [new PassThrough(), new PassThrough()];
    const halfTheLimit = Buffer.alloc(512 * 1024);
    const context = testContext((method) => {
      calls.add(method);
      return halfTheLimit;
    });
    new Connection(input, output, context);
    input.end(requests(40));
    await calls.first(2);
    for (let turn = 0; turn < 40; turn++) await nextTurn();
    expect(calls.items.length).toBeLessThanOrEqual(4);
    expect(await new Peer(output, input).ended).toHaveLength(40);
  });

  it('sends the replies of one read together', async () => {
    let writes = 0;
    const input = new PassThrough();
    const output = new Writable({
      write(_chunk, _encoding, done) {
        writes++;
        done();
      },
    });
    input.end(requests(200));
    await new Connection(input, output, testContext()).closed;
    // One, unless the machine is so busy that the connection's turn runs out.
    expect(writes).toBeGreaterThan(0);
    expect(writes).toBeLessThan(10);
  });

  it('lets timers and other clients in while one client pipelines', async () => {
    const greedyCalls = new Inbox<null>();
    const context = testContext((method) => {
      if (method === 'hello') return greedyCalls.items.length;
      greedyCalls.add(null);
      return Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    });
    const { socket } = await listen(context);
    const [greedy, other] = [await Peer.connect({ path: socket }), await Peer.connect({ path: socket })];
    const ended = greedy.exchange(...Array(100).fill(request(1, 'world.step')));
    await greedyCalls.first(1);
    const takenAtTimer = new Promise((resolve) => setTimeout(() => resolve(greedyCalls.items.length)));
    const [[, , , takenAtOtherCall]] = await other.exchange(request(1));
    expect(takenAtOtherCall).toBeLessThan(30);
    expect(await takenAtTimer).toBeLessThan(30);
    expect(await ended).toHaveLength(100);
  });
});
